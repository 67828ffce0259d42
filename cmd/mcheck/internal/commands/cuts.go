package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
		Usage:   "FILE... [flags]",
		Summary: "count and judge the cuts of a recorded execution",
		About: "Reads a log with vector clocks in ShiViz's format, as GoVector writes it, and counts its consistent cuts " +
			"and its linearizations. Give several files if each process wrote its own, or - for standard input.\n\n" +
			`An event is usually a line such as p0 {"p0":2, "p1":1} and then a line of text. For another layout, ` +
			"give a regular expression with the groups host, clock and event, on the log's first line or with --regex.\n\n" +
			fmt.Sprintf("Unless --max-states or --timeout is given, counting stops at %s or after %v.\n\n",
				words.Count(defaultCutLimit, "cut"), defaultCutTimeout) +
			"It exits 1 if the cut given with --cut is not consistent, else 3 if a limit stopped the work, and 2 for bad input.",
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
			cli.Option(f, &r.maxMemory, "max-memory", "use at most `SIZE`, such as 2GiB (default: what the machine can spare)", units.Size)
			cli.Option(f, &r.timeout, "timeout", "stop after `TIME`, such as 90s or 5m", units.Duration)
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
	if err := r.Expect(args, 1, len(args), "the log"); err != nil {
		return err
	}
	if r.graph != "" {
		faults := []error{files.Writable(r.graph)}
		for _, source := range args {
			faults = append(faults, cli.Distinct(r.graph, source))
		}
		if err := errors.Join(faults...); err != nil {
			return err
		}
	}
	if r.maxMemory == 0 {
		r.maxMemory = machine.SpareMemory()
	}
	ctx, stop := watch(ctx, r.timeout, r.maxMemory)
	defer stop()
	log, err := limited(ctx, func() (*cuts.Log, error) { return r.read(args) })
	if why := r.stopped("reading the log", err); why != "" {
		return r.unread(why)
	} else if err != nil {
		return err
	}
	var cut causality.Cut
	if r.cut != "" {
		cut, err = log.ParseCut(r.cut)
		if err != nil {
			return fmt.Errorf("%s: %w", words.Command("--cut", r.cut), err)
		}
	}
	found := log.Report(cut)
	if !r.JSON {
		found.PrintSummary(r.Out) // before the counting, which may be long
	}
	r.count(ctx, log, found)
	if r.JSON {
		err = report.WriteJSON(r.Stdout, found)
	} else {
		found.PrintCounts(r.Out)
	}
	drawn, failure := r.writeGraph(ctx, log, found, cut)
	err = errors.Join(err, failure)
	switch {
	case err != nil:
		return err
	case cut != nil && !found.Cut.Consistent:
		return cli.ExitViolated
	case !found.Complete || r.graph != "" && !drawn:
		return cli.ExitUnknown
	}
	return nil
}

func (r *cutsRun) read(sources []string) (*cuts.Log, error) {
	var texts []cuts.File
	room := (max(r.maxMemory, leastMemory) - memoryInUse()) / 4 // a text is copied as it is read, faster than the watch can see
	for _, source := range sources {
		name, text, err := readInput(r.App, source, min(room, cuts.MaxLogSize))
		if errors.Is(err, files.ErrTooLarge) && room < cuts.MaxLogSize {
			return nil, causality.ErrMemoryLimit
		} else if err != nil {
			return nil, err
		}
		room -= int64(len(text))
		texts = append(texts, cuts.File{Name: name, Text: text})
	}
	return cuts.Read(texts, r.options)
}

// stopped says which limit err is from, or is empty.
func (r *cutsRun) stopped(work string, err error) string {
	switch {
	case errors.Is(err, causality.ErrCutLimit):
		return fmt.Sprintf("%s would pass the limit of %s (--max-states)", work, words.Count(r.maxCuts, "cut"))
	case errors.Is(err, causality.ErrMemoryLimit):
		return fmt.Sprintf("%s would pass the limit of %s of memory (--max-memory)", work, units.RoughSize(r.maxMemory))
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Sprintf("%s stopped at the limit of %v (--timeout)", work, r.timeout)
	}
	return ""
}

// unread reports a limit that was reached before anything was known.
func (r *cutsRun) unread(why string) error {
	if !r.JSON {
		r.Out.Wrap(report.Plain, "Nothing is known because "+why+".")
		return cli.ExitUnknown
	}
	unknown := struct {
		Complete bool   `json:"complete"`
		Reason   string `json:"reason"`
	}{Reason: why}
	return cmp.Or[error](report.WriteJSON(r.Stdout, unknown), cli.ExitUnknown)
}

// count puts the counts in the report, or else the reason why they are unknown.
func (r *cutsRun) count(ctx context.Context, log *cuts.Log, found *cuts.Report) {
	if r.maxDepth > 0 && found.Events > r.maxDepth {
		found.Reason = fmt.Sprintf("the lattice is more than %s deep (--max-depth)", words.Count(r.maxDepth, "event"))
		return
	}
	if r.maxCuts == 0 && r.timeout == 0 {
		r.maxCuts, r.timeout = defaultCutLimit, defaultCutTimeout
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.timeout)
		defer cancel()
	}
	limits := causality.Limits{Cuts: int64(r.maxCuts), Memory: min(r.maxMemory, max(1, max(r.maxMemory, leastMemory)-memoryInUse()))}
	unknown := *found
	counted, err := limited(ctx, func() (cuts.Report, error) {
		counts, err := log.Execution.Count(ctx, limits)
		with := unknown
		if err == nil {
			with.SetCounts(counts) // which takes long for a number of a million digits
		}
		return with, err
	})
	if err != nil {
		found.Reason = cmp.Or(r.stopped("counting", err), "counting was interrupted")
		return
	}
	*found = counted
}

func (r *cutsRun) writeGraph(ctx context.Context, log *cuts.Log, found *cuts.Report, marked causality.Cut) (drawn bool, err error) {
	if r.graph == "" {
		return false, nil
	}
	if why := found.Undrawable(); why != "" {
		r.Warn(why + ", so " + r.graph + " was not written")
		return false, nil
	}
	text, err := limited(ctx, func() ([]byte, error) { return log.Graph(marked) })
	if why := r.stopped("drawing", err); why != "" {
		r.Warn(why + ", so " + r.graph + " was not written")
		return false, nil
	}
	if err != nil {
		return false, err
	}
	err = writeOutput(r.App, r.graph, text)
	return err == nil, err
}
