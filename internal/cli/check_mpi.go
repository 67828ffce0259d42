package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"mcheck/internal/child"
	"mcheck/internal/mpi"
	"mcheck/internal/ranks"
	"mcheck/internal/runner"
)

// checkOnRanks is check in a program that has MPI. Only rank 0 prints, writes files and has an exit status.
func (c *checkRun) checkOnRanks(ctx context.Context, args []string) error {
	g, leave, err := mpi.Join()
	if err != nil {
		return err
	}
	c.ranks, c.atExit = g, func(status exit) exit {
		leave()
		if g.Rank > 0 {
			return ExitOK // or the launcher might end rank 0 for it
		}
		return status
	}
	// A launcher may give a rank a terminal, whatever its own output is.
	c.Out.Color, c.Errs.Color = false, false
	if g.Rank > 0 {
		c.Stdout.w, c.Errs.W, c.Env.Stderr = io.Discard, io.Discard, io.Discard
		c.traceFiles, c.graphFile = nil, ""
	}
	err = c.check(ranks.With(ctx, g), args)
	if c.ranks != nil { // it has failed before the search
		_, err = g.Close(err)
	}
	return err
}

// closeRanks waits for the other ranks, if there are any. An error on one of them takes the place of the result.
func (c *checkRun) closeRanks(r *runner.Report) {
	if c.ranks == nil {
		return
	}
	own := r.Err
	if errors.Is(own, ranks.ErrLeft) { // the rank that has left knows why
		own = nil
	}
	traffic, err := c.ranks.Close(own)
	c.ranks, r.Ranks = nil, &traffic
	if err != nil {
		r.Result, r.Err = nil, err
	}
}

// delegateToMPI runs this command line in a program that has MPI. The error is never nil.
func (a *App) delegateToMPI(ctx context.Context, args []string) error {
	if a.Loader == nil {
		return errors.New("this program was built without MPI; give the model's directory to mcheck itself, as in: mcheck check DIR --mpi")
	}
	a.withMPI = true
	t, err := a.model(ctx, args)
	if err != nil {
		return err
	}
	if a.builtIn(t.name) == nil {
		return fmt.Errorf("--mpi is for models in Go; all the states of %s are in its file already", t.name)
	}
	t.program = &runner.Remote{Stderr: a.Env.Stderr}
	t.program.Program, err = a.Loader.BuildCatalogue(ctx, a, t.Model)
	if err != nil {
		return err
	}
	return a.delegate(ctx, t)
}

// abortRanks ends the other ranks, if this one has failed outside the program that has MPI.
func (a *App) abortRanks() {
	if !mpi.Linked() && (a.withMPI || slices.Contains(a.args, "--mpi")) {
		child.AbortJob(int(ExitError))
	}
}

// WithMPI reports whether the programs that the command builds must have MPI.
func (a *App) WithMPI() bool { return a.withMPI }
