//go:build !mcheck_lean

package cli

import (
	"context"
	"errors"
	"strconv"

	"mcheck/internal/explore"
	"mcheck/internal/report"
)

func exploreCommand() Command {
	return Command{
		Name:    "explore",
		Usage:   "TARGET [flags]",
		Summary: "step through a model in a browser",
		About: aboutTargets + "\n\n" +
			"It prints the address of a page that only this machine can reach, and serves it until it is interrupted.",
		Example:  "mcheck explore attempt3\nmcheck explore lamport --set n=3 --set network=unordered --port 8080",
		Graceful: true,
		Setup: func(a *App, f *Flags) Action {
			settings, port := f.settings(), 0
			Option(f, &port, "port", "listen on port `N` (default: any that is free)", readPort)
			return func(ctx context.Context, args []string) error { return a.explore(ctx, args, settings, port) }
		},
	}
}

func readPort(text string) (int, error) {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return 0, errors.New("must be a whole number from 0 to 65535")
	}
	return int(port), nil
}

func (a *App) explore(ctx context.Context, args []string, settings map[string]string, port int) error {
	t, err := a.model(ctx, args)
	if err != nil {
		return err
	}
	in, err := t.Model.Configure(settings)
	if err != nil {
		return err
	}
	return explore.Serve(ctx, in, port, func(address string) {
		a.Out.Line(report.Cell{Text: address})
		a.Errs.Line(report.Cell{Text: "Open that address to explore " + in.Model.Name + ". Ctrl-C stops the server.", Style: report.Dim})
	})
}
