package commands

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mcheck/cmd/mcheck/internal/schedule"
	"mcheck/internal/base/files"
	"mcheck/internal/cli"
	"mcheck/internal/report"
	"mcheck/properties/serial"
)

func scheduleCommand() cli.Command {
	return cli.Command{
		Name:    "schedule",
		Usage:   "TEXT-OR-FILE [flags]",
		Summary: "judge a schedule of transactions, with reasons",
		About: "Says whether a schedule is conflict-serializable, view-serializable, recoverable, cascadeless and strict. " +
			"Give it in quotes, in a file, or as - for standard input.\n\n" +
			"r1(x) reads, w1(x) writes, c1 commits and a1 aborts; R1(X), r1[x], r_1(x) and commit1 work too. " +
			"So do a column or a row for each transaction, and versions as in r1(x0) w2(x2). " +
			"With locks, such as sl1(x), xl1(x) and u1(x), it also says whether the locking is legal, two-phase and strict. " +
			"If nothing commits or aborts, each transaction is taken to commit after its last operation.\n\n" +
			"It exits 0 if the schedule is conflict-serializable, 1 if it is not, and 2 for bad input.",
		Example: "mcheck schedule 'r1(x) w2(x) c1 c2'\n" +
			"mcheck schedule homework.txt --graph precedence.dot",
		Setup: func(a *cli.App, f *cli.Flags) cli.Action {
			r := &scheduleRun{App: a}
			cli.Option(f, &r.graph, "graph", "write the precedence graph to `FILE.dot`", cli.ReadGraphFile)
			f.JSON()
			return r.judge
		},
	}
}

type scheduleRun struct {
	*cli.App
	graph string
}

func (r *scheduleRun) judge(_ context.Context, args []string) error {
	if err := r.Expect(args, 1, len(args), "the schedule"); err != nil {
		return err
	}
	if r.graph != "" {
		if err := errors.Join(cli.Distinct(r.graph, args[0]), files.Writable(r.graph)); err != nil {
			return err
		}
	}
	s, err := r.read(args)
	if err != nil {
		return err
	}
	judged := schedule.Judge(s)
	if r.JSON {
		err = report.WriteJSON(r.Stdout, judged)
	} else {
		judged.Print(r.Out)
	}
	err = errors.Join(err, r.writeGraph(judged))
	if err != nil {
		return err
	}
	if judged.Answers[serial.ConflictSerializable].Verdict != serial.Yes {
		return cli.ExitViolated
	}
	return nil
}

// read takes the arguments as the schedule itself, unless the first names a file.
func (r *scheduleRun) read(args []string) (s schedule.Schedule, err error) {
	source, text := args[0], strings.Join(args, " ")
	if _, missing := os.Stat(source); missing != nil && source != "-" {
		s, err = schedule.Parse(text)
		if err == nil || !looksLikePath(text) {
			return s, err
		}
	}
	if err := r.Expect(args, 1, 1, ""); err != nil {
		return s, err
	}
	source, text, err = readInput(r.App, source, schedule.MaxBytes)
	if err != nil {
		return s, err
	}
	s, err = schedule.Parse(text)
	if err != nil {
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
	return writeOutput(r.App, r.graph, text)
}
