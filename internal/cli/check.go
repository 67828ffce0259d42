package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"mcheck/internal/mpi"
	"mcheck/internal/ranks"
	"mcheck/internal/report"
	"mcheck/internal/runner"
	"mcheck/traces/format"
)

func checkCommand() Command {
	return Command{
		Name:    "check",
		Usage:   "TARGET [flags]",
		Summary: "explore a model and judge its properties",
		About: aboutTargets + "\n\n" +
			"The ending of a trace's FILE picks its format: .txt .json .itf.json .svg .html .tex .mmd .dot .shiviz\n\n" +
			"It exits 0 if everything holds, 1 if something is violated, 3 if nothing is violated but something is " +
			"unknown, 2 for bad input or a fault in the model, and 130 if it is interrupted.",
		Example: "mcheck check attempt3 --trace run.svg\n" +
			"mcheck check ricart-agrawala --set n=3 --property mutual-exclusion\n" +
			"mcheck check ricart-agrawala --ltl 'G (wants0 -> F critical0)'",
		Graceful: true,
		Setup: func(a *App, f *Flags) Action {
			c := &checkRun{App: a, request: searchFlags(f)}
			Option(f, &c.checkpoint, "checkpoint", "keep progress in `DIR` and resume from it; past --max-memory, keep states there", AsText)
			options(f, &c.traceFiles, "trace", "write the first counterexample, or else the first witness, to `FILE`", readTraceFile)
			Option(f, &c.graphFile, "graph", graphHelp(), ReadGraphFile)
			onRanks := f.Bool("mpi", false, "be one rank of a search that mpirun or srun has started")
			f.JSON()
			return func(ctx context.Context, args []string) error {
				switch {
				case !*onRanks:
					return c.check(ctx, args)
				case mpi.Linked():
					return c.checkOnRanks(ctx, args)
				}
				return a.delegateToMPI(ctx, args)
			}
		},
	}
}

type checkRun struct {
	*App
	request    func() (runner.Request, error)
	checkpoint string
	graphFile  string
	traceFiles []traceFile
	ranks      *ranks.Group // with --mpi, until it is closed
}

func (c *checkRun) check(ctx context.Context, args []string) error {
	request, err := c.request()
	if err != nil {
		return err
	}
	t, err := c.model(ctx, args)
	if err != nil {
		return err
	}
	if launched := mpi.Launched(); launched > 1 && c.ranks == nil {
		c.Warn(fmt.Sprintf("this is one of %d ranks, and each does a whole search of its own; give --mpi for them to share one", launched))
	}
	for _, file := range c.traceFiles {
		if err := file.writable(t.name); err != nil {
			return err
		}
	}
	request.Target, request.Options.Checkpoint = t.name, c.checkpoint
	if c.checkpoint != "" && t.Fingerprint == "" && c.Loader != nil {
		t.Fingerprint = c.Loader.Fingerprint(t.Model)
	}
	began := time.Now()
	ctx, cancel := request.WithTimeout(ctx)
	defer cancel()
	saveGraph, err := c.prepareGraph(ctx, t, request)
	if err != nil {
		return err
	}
	r := c.run(ctx, t.Local, request, t.Model.Name)
	c.closeRanks(r)
	limits := format.LimitsAfter(time.Since(began), request.Options.Timeout, request.Options.MaxMemory)
	if fault := r.Fault(); fault != nil && fault.Trace != nil {
		return errors.Join(r.Err, c.saveTrace(c.traceFiles, fault.Trace, limits))
	}
	if r.Err != nil {
		return r.Err
	}
	if c.JSON {
		err = report.WriteJSON(c.Stdout, report.JSON(r))
	} else {
		c.print(func(p report.Printer) { p.Check(r) })
	}
	err = errors.Join(err, c.saveTrace(c.traceFiles, r.Result.Trace(), limits), saveGraph(r.Result.Trace(), limits))
	if err != nil {
		return err
	}
	return exitFor(r.Result.Verdict())
}

// Distinct refuses to let an output replace an input.
func Distinct(output, input string) error {
	out, errOut := os.Stat(output)
	in, errIn := os.Stat(input)
	if errOut == nil && errIn == nil && os.SameFile(out, in) {
		return fmt.Errorf("cannot write %s: that would overwrite the input", output)
	}
	return nil
}
