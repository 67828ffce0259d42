//go:build !mcheck_lean

package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/pflag"

	"mcheck/internal/runner"
)

// commands returns the table of commands, in the order of the help.
func (a *App) commands() []Command {
	return slices.Concat(
		[]Command{listCommand(), describeCommand(), checkCommand(), compareCommand(), renderCommand(), replayCommand(), conformCommand(), runsCommand()},
		[]Command{exploreCommand(), gateCommand()},
		a.Commands,
		[]Command{versionCommand(), completionCommand(), helpCommand()},
	)
}

func (a *App) dispatch(ctx context.Context) error {
	if len(a.args) == 0 {
		a.overview(a.Errs)
		return ExitError
	}
	switch a.args[0] {
	case runner.ServeCommand:
		return a.serve(ctx)
	case completeCommand:
		return a.complete(ctx, a.args[1:])
	}
	if a.Loader == nil && slices.Contains(installedCommands(), a.args[0]) {
		return a.forward(ctx)
	}
	c, err := a.command(a.args[0])
	if err != nil {
		return err
	}
	f := newFlags(a, c.Name)
	run := c.Setup(a, f)
	regular, err := f.parse(a.args[1:])
	a.passed = append([]string{c.Name}, regular...)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		a.help(c)
		return nil
	case err != nil:
		return err
	case c.Graceful:
		return run(ctx, f.Args())
	}
	return Abandonable(ctx, func() error { return run(ctx, f.Args()) })
}
