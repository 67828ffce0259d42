package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"mcheck/internal/base/files"
	"mcheck/internal/report"
	"mcheck/internal/schedule"
	"mcheck/properties/serial"
)

func scheduleCommand() command {
	return command{
		name:    "schedule",
		usage:   "TEXT-OR-FILE [flags]",
		summary: "judge a schedule of transactions, with reasons",
		about: "Says whether a schedule is conflict-serializable, view-serializable, recoverable, cascadeless and strict. " +
			"Give it in quotes, in a file, or as - for standard input.\n\n" +
			"r1(x) reads, w1(x) writes, c1 commits and a1 aborts; R1(X), r1[x], r_1(x) and commit1 work too. " +
			"If nothing commits or aborts, each transaction is taken to commit after its last operation.\n\n" +
			"It exits 0 if the schedule is conflict-serializable, 1 if it is not, and 2 for bad input.",
		example: "mcheck schedule 'r1(x) w2(x) c1 c2'\n" +
			"mcheck schedule homework.txt --graph precedence.dot",
		setup: func(a *app, f *flags) action {
			r := &scheduleRun{app: a}
			option(f, &r.graph, "graph", "write the precedence graph to `FILE.dot`", readGraphFile)
			f.json()
			return r.judge
		},
	}
}

func readGraphFile(path string) (string, error) {
	if filepath.Ext(path) != "" && !isDOT(path) {
		return "", errors.New("the graph is written as DOT, so name a .dot file; Graphviz turns that into a picture")
	}
	return path, nil
}

type scheduleRun struct {
	*app
	graph string
}

func (r *scheduleRun) judge(_ context.Context, args []string) error {
	if err := r.expect(args, 1, len(args), "the schedule"); err != nil {
		return err
	}
	if r.graph != "" {
		if err := errors.Join(distinct(r.graph, args[0]), files.Writable(r.graph)); err != nil {
			return err
		}
	}
	s, err := r.read(args)
	if err != nil {
		return err
	}
	judged := schedule.Judge(s)
	if r.json {
		err = report.WriteJSON(r.stdout, judged)
	} else {
		judged.Print(r.out)
	}
	if err = errors.Join(err, r.writeGraph(judged)); err != nil {
		return err
	}
	if judged.Answers[serial.ConflictSerializable].Verdict != serial.Yes {
		return exitViolated
	}
	return nil
}

// read takes the arguments as the schedule itself, unless the first names a file.
func (r *scheduleRun) read(args []string) (s schedule.Schedule, err error) {
	source, text := args[0], strings.Join(args, " ")
	if _, missing := os.Stat(source); missing != nil && source != "-" {
		if s, err = schedule.Parse(text); err == nil || !looksLikePath(text) {
			return s, err
		}
	}
	if err := r.expect(args, 1, 1, ""); err != nil {
		return s, err
	}
	if source != "-" {
		text, err = files.ReadText(source, schedule.MaxBytes)
	} else if text, err = files.Text(r.env.Stdin, schedule.MaxBytes); err != nil {
		err = fmt.Errorf("cannot read standard input: %w", err)
	} else {
		source = "standard input"
	}
	if err != nil {
		return s, err
	}
	if s, err = schedule.Parse(text); err != nil {
		return s, fmt.Errorf("%s, %w", source, err)
	}
	return s, nil
}

func looksLikePath(text string) bool {
	return !strings.ContainsAny(text, "([#\n") && (strings.ContainsAny(text, `/\`) || len(filepath.Ext(text)) > 1)
}

func (r *scheduleRun) writeGraph(judged *schedule.Report) error {
	if r.graph == "" {
		return nil
	}
	text, err := judged.Graph()
	if err != nil {
		return err
	}
	if err := files.Write(r.graph, func(w io.Writer) error { _, err := w.Write(text); return err }); err != nil {
		return err
	}
	r.errs.Line(report.Cell{Text: "Wrote " + r.graph + "."})
	return nil
}
