package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"mcheck/checker"
	"mcheck/internal/base/files"
	"mcheck/internal/base/units"
	"mcheck/internal/report"
	"mcheck/internal/runner"
	"mcheck/traces/format"
)

func conformCommand() Command {
	return Command{
		Name:    "conform",
		Usage:   "TARGET LOG... [flags]",
		Summary: "ask whether some run of a model explains a program's log",
		About: "A LOG is JSON Lines with an event a line, or - for standard input. Each keeps its own order, and mcheck searches for an interleaving of them.\n\n" +
			`  {"process": "p0", "action": "receive", "from": "p1", "message": "REQ"}` + "\n\n" +
			`"from", "message" and "state" (after the step) are optional, and may be partial. Other keys are ignored, and lines with no "action" skipped.` + "\n\n" +
			"It exits 0 if a run explains the log, 1 if none does, 3 at a limit, and 2 for a mistake in the log or the model.",
		Example:  "mcheck conform ricart-agrawala run.log\nmcheck conform ./lock server.log p0.log p1.log --set losses=any --hidden lose",
		Graceful: true,
		Setup: func(a *App, f *Flags) Action {
			c := &conformRun{App: a, request: runner.Request{Settings: f.settings()}}
			options(f, &c.options.Hidden, "hidden", "the program need not log the steps of `ACTION`, or of 'PROCESS ACTION'", AsText)
			f.BoolVar(&c.strict, "strict", false, "exit 1 also if the run that explains the log violates an invariant")
			Option(f, &c.options.MaxStates, "max-states", "stop at `N` states (default 500,000, and 50 for each event)", units.Count)
			Option(f, &c.options.MaxHidden, "max-hidden", "try at most `N` hidden steps in a row (default 1,000)", units.Count)
			resourceFlags(f, &c.request.Options)
			options(f, &c.traceFiles, "trace", "write the run that explains the most to `FILE`", readTraceFile)
			f.JSON()
			return c.conform
		},
	}
}

type conformRun struct {
	*App
	request    runner.Request
	options    checker.ConformOptions
	strict     bool
	traceFiles []traceFile
}

func (c *conformRun) conform(ctx context.Context, args []string) error {
	name, paths := c.splitArguments(args)
	if len(name) > 0 && len(paths) == 0 {
		return c.Misuse("LOG is missing")
	}
	t, err := c.model(ctx, name)
	if err != nil {
		return err
	}
	var logs []checker.Log
	for _, path := range paths {
		for _, file := range c.traceFiles {
			if err := errors.Join(Distinct(file.path, t.name), file.writable(path)); err != nil {
				return err
			}
		}
		if path == "-" {
			logs = append(logs, checker.Log{Name: "standard input", Text: c.Env.Stdin})
			continue
		}
		f, err := os.Open(path)
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", path, files.Cause(err))
		}
		defer f.Close()
		logs = append(logs, checker.Log{Name: path, Text: f})
	}
	return c.judge(ctx, t.Model, logs)
}

// splitArguments parts TARGET from the logs. A program of one model needs none.
func (c *conformRun) splitArguments(args []string) (name, paths []string) {
	if len(args) == 0 && len(c.Models) != 1 {
		return nil, nil
	}
	if len(c.Models) != 1 {
		return args[:1], args[1:]
	}
	if len(args) > 1 {
		info, err := os.Stat(args[0])
		if IsGoFile(args[0]) || err == nil && info.IsDir() || err != nil && c.builtIn(args[0]) != nil {
			args = args[1:]
		}
	}
	return []string{c.Models[0].Name}, args
}

func (c *conformRun) judge(ctx context.Context, m checker.Model, logs []checker.Log) error {
	ctx, cancel := c.request.WithTimeout(ctx)
	defer cancel()
	c.options.MaxMemory, c.options.Trace = c.request.Options.MaxMemory, len(c.traceFiles) > 0
	in, err := m.ConfigureWithin(ctx, c.request.Settings, c.options.MaxMemory)
	if err != nil {
		return err
	}
	r, err := in.Conform(ctx, c.options, logs...)
	if err != nil {
		return err
	}
	if c.JSON {
		err = report.WriteJSON(c.Stdout, report.ConformJSON(in, r))
	} else {
		c.print(func(p report.Printer) { p.Conformance(in, r) })
	}
	if r.Trace != nil {
		err = errors.Join(err, c.saveTrace(c.traceFiles, r.Trace, format.Limits{}))
	} else if len(c.traceFiles) > 0 {
		c.Warn("the search was broken off, so no trace was written")
	}
	doubted := slices.ContainsFunc(r.Invariants, func(i checker.RunInvariant) bool { return i.Doubt != "" })
	switch {
	case err != nil:
		return err
	case !r.Conforms && r.Limit == "", c.strict && r.Conforms && len(report.Violated(r)) > 0:
		return ExitViolated
	case !r.Conforms, c.strict && doubted:
		return ExitUnknown
	}
	return nil
}

// hideable lists the actions that a model's log may leave out.
func hideable(d *runner.Description) (names []string) {
	for _, a := range d.Actions {
		names = append(names, a.Name)
	}
	if len(d.Processes) > 0 {
		names = append(names, "receive", "drop", "lose", "duplicate", "crash", "recover")
	}
	slices.Sort(names)
	return slices.Compact(names)
}
