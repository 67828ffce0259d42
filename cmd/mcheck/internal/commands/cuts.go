package commands

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"mcheck/cmd/mcheck/internal/cuts"
	"mcheck/internal/base/files"
	"mcheck/internal/base/machine"
	"mcheck/internal/base/units"
	"mcheck/internal/base/words"
	"mcheck/internal/cli"
	"mcheck/internal/report"
	"mcheck/properties/causality"
)

// Counting holds little in memory, so memory alone would never stop a hopeless
// count. These limits apply unless the user gives either.
const (
	defaultCutLimit   = 100_000_000
	defaultCutTimeout = 30 * time.Second
)

func cutsCommand() cli.Command {
	return cli.Command{
		Name:    "cuts",
		Usage:   "FILE [flags]",
		Summary: "count and judge the cuts of a recorded execution",
		About: "Reads a log with vector clocks in ShiViz's format, as GoVector writes it, and counts its consistent cuts " +
			"and its linearizations. FILE may be - for standard input.\n\n" +
			`An event is usually a line such as p0 {"p0":2, "p1":1} and then a line of text. For another layout, ` +
			"give a regular expression with the groups host, clock and event, on the log's first line or with --regex.\n\n" +
			fmt.Sprintf("Unless --max-states or --timeout is given, counting stops at %s or after %v.\n\n",
				words.Count(defaultCutLimit, "cut"), defaultCutTimeout) +
			"It exits 1 if the cut given with --cut is not consistent, else 3 if a limit stopped the counting, and 2 for bad input.",
		Example: "mcheck cuts run.log --cut p0=2,p1=1 --graph lattice.dot\n" +
			`mcheck cuts run.log --regex '(?<host>\w+): (?<event>.*) (?<clock>{.*})'`,
		Graceful: true,
		Setup: func(a *cli.App, f *cli.Flags) cli.Action {
			r := &cutsRun{App: a}
			cli.Option(f, &r.cut, "cut", "judge the cut `HOST=N,...` of each host's first N events; a host left out has none", cli.AsText)
			cli.Option(f, &r.options.Pattern, "regex", "the `PATTERN` of an event, in place of the log's own", cli.AsText)
			cli.Option(f, &r.options.Execution, "execution", "the `LABEL` or number of the execution to read, in a log of several", cli.AsText)
			cli.Option(f, &r.graph, "graph", "write the lattice of consistent cuts to `FILE.dot`", cli.ReadGraphFile)
			cli.Option(f, &r.maxCuts, "max-states", "stop counting at `N` consistent cuts", units.Count)
			cli.Option(f, &r.maxDepth, "max-depth", "count only if the log has at most `N` events", units.Count)
			cli.Option(f, &r.maxMemory, "max-memory", "count in at most `SIZE`, such as 2GiB (default: what the machine can spare)", units.Size)
			cli.Option(f, &r.timeout, "timeout", "stop counting after `TIME`, such as 90s or 5m", units.Duration)
			f.JSON()
			return r.analyse
		},
	}
}

type cutsRun struct {
	*cli.App
	options           cuts.Options
	cut, graph        string
	maxCuts, maxDepth int
	maxMemory         int64
	timeout           time.Duration
}

func (r *cutsRun) analyse(ctx context.Context, args []string) error {
	if err := r.Expect(args, 1, 1, "the log"); err != nil {
		return err
	}
	if r.graph != "" {
		if err := errors.Join(cli.Distinct(r.graph, args[0]), files.Writable(r.graph)); err != nil {
			return err
		}
	}
	var log *cuts.Log
	err := cli.Abandonable(ctx, func() (err error) { log, err = r.read(args[0]); return err })
	if err != nil {
		return err
	}
	var cut causality.Cut
	if r.cut != "" {
		if cut, err = log.ParseCut(r.cut); err != nil {
			return fmt.Errorf("%s: %w", words.Command("--cut", r.cut), err)
		}
	}
	found := log.Report(cut)
	if !r.JSON {
		found.PrintSummary(r.Out) // before the counting, which may be long
	}
	if r.count(ctx, log, found); r.JSON {
		err = report.WriteJSON(r.Stdout, found)
	} else {
		found.PrintCounts(r.Out)
	}
	drawn, failure := r.writeGraph(log, found, cut)
	switch err = errors.Join(err, failure); {
	case err != nil:
		return err
	case cut != nil && !found.Cut.Consistent:
		return cli.ExitViolated
	case !found.Complete || r.graph != "" && !drawn:
		return cli.ExitUnknown
	}
	return nil
}

func (r *cutsRun) read(source string) (*cuts.Log, error) {
	var text string
	var err error
	if source != "-" {
		text, err = files.ReadText(source, cuts.MaxLogSize)
	} else if text, err = files.Text(r.Env.Stdin, cuts.MaxLogSize); err != nil {
		err = fmt.Errorf("cannot read standard input: %w", err)
	} else {
		source = "standard input"
	}
	if err != nil {
		return nil, err
	}
	log, err := cuts.Read(text, r.options)
	if _, inLog := errors.AsType[*cuts.LineError](err); inLog {
		err = fmt.Errorf("%s, %w", source, err)
	}
	return log, err
}

// count puts the counts in the report, or else the reason why they are unknown.
func (r *cutsRun) count(ctx context.Context, log *cuts.Log, found *cuts.Report) {
	if r.maxDepth > 0 && found.Events > r.maxDepth {
		found.Reason = fmt.Sprintf("the lattice is more than %s deep (--max-depth)", words.Count(r.maxDepth, "event"))
		return
	}
	if r.maxCuts == 0 && r.timeout == 0 {
		r.maxCuts, r.timeout = defaultCutLimit, defaultCutTimeout
	}
	if r.maxMemory == 0 {
		r.maxMemory = machine.SpareMemory()
	}
	if r.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.timeout)
		defer cancel()
	}
	switch counts, err := log.Execution.Count(ctx, causality.Limits{Cuts: int64(r.maxCuts), Memory: r.maxMemory}); {
	case err == nil:
		found.SetCounts(counts)
	case errors.Is(err, causality.ErrCutLimit):
		found.Reason = fmt.Sprintf("counting would pass the limit of %s (--max-states)", words.Count(r.maxCuts, "cut"))
	case errors.Is(err, causality.ErrMemoryLimit):
		found.Reason = fmt.Sprintf("counting would pass the limit of %s of memory (--max-memory)", units.RoughSize(r.maxMemory))
	case errors.Is(err, context.DeadlineExceeded):
		found.Reason = fmt.Sprintf("counting stopped at the limit of %v (--timeout)", r.timeout)
	default:
		found.Reason = "counting was interrupted"
	}
}

func (r *cutsRun) writeGraph(log *cuts.Log, found *cuts.Report, marked causality.Cut) (drawn bool, err error) {
	if r.graph == "" {
		return false, nil
	}
	if why := found.Undrawable(); why != "" {
		r.Warn(why + ", so " + r.graph + " was not written")
		return false, nil
	}
	text, err := log.Graph(marked)
	if err != nil {
		return false, err
	}
	if err := files.Write(r.graph, func(w io.Writer) error { _, err := w.Write(text); return err }); err != nil {
		return false, err
	}
	r.Errs.Line(report.Cell{Text: "Wrote " + r.graph + "."})
	return true, nil
}
