package cli

import (
	"context"
	"errors"
	"strconv"

	"mcheck/internal/explore"
	"mcheck/internal/report"
)

func exploreCommand() command {
	return command{
		name:    "explore",
		usage:   "TARGET [flags]",
		summary: "step through a model in a browser",
		about: aboutTargets + "\n\n" +
			"It prints the address of a page that only this machine can reach, and serves it until it is interrupted.",
		example:  "mcheck explore attempt3\nmcheck explore lamport --set n=3 --set network=unordered --port 8080",
		graceful: true,
		setup: func(a *app, f *flags) action {
			settings, port := f.settings(), 0
			option(f, &port, "port", "listen on port `N` (default: any that is free)", readPort)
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

func (a *app) explore(ctx context.Context, args []string, settings map[string]string, port int) error {
	t, err := a.model(ctx, args)
	if err != nil {
		return err
	}
	in, err := t.Model.Configure(settings)
	if err != nil {
		return err
	}
	return explore.Serve(ctx, in, port, func(address string) {
		a.out.Line(report.Cell{Text: address})
		a.errs.Line(report.Cell{Text: "Open that address to explore " + in.Model.Name + ". Ctrl-C stops the server.", Style: report.Dim})
	})
}
