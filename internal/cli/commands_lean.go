//go:build mcheck_lean

package cli

import (
	"context"

	"mcheck/internal/runner"
)

// commands returns those that mcheck hands to a model's program.
func (a *App) commands() []Command {
	return []Command{describeCommand(), checkCommand(), replayCommand(), conformCommand(), runsCommand()}
}

func (a *App) dispatch(ctx context.Context) error {
	switch {
	case len(a.args) == 0:
		return ExitError
	case a.args[0] == runner.ServeCommand:
		return a.serve(ctx)
	}
	c, err := a.command(a.args[0])
	if err != nil {
		return err
	}
	f := newFlags(a, c.Name)
	run := c.Setup(a, f)
	if err := f.Parse(a.args[1:]); err != nil {
		return err
	}
	return run(ctx, f.Args()) // all of them are graceful
}
