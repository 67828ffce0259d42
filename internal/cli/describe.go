package cli

import (
	"context"

	"mcheck/internal/report"
	"mcheck/internal/runner"
)

func describeCommand() command {
	return command{
		name:     "describe",
		usage:    "TARGET [flags]",
		summary:  "show a model's purpose, settings, actions and properties",
		about:    aboutTargets,
		example:  "mcheck describe ricart-agrawala --set n=3",
		graceful: true,
		setup: func(a *app, f *flags) action {
			settings := f.settings()
			f.json()
			return func(ctx context.Context, args []string) error { return a.describe(ctx, args, settings) }
		},
	}
}

func (a *app) describe(ctx context.Context, args []string, settings map[string]string) error {
	t, err := a.model(ctx, args)
	if err != nil {
		return err
	}
	r := t.Run(ctx, runner.Request{Settings: settings, Stage: runner.Describe})
	switch {
	case r.Err != nil:
		return r.Err
	case a.json:
		return report.WriteJSON(a.stdout, report.Description(r.Model))
	}
	a.print(func(p report.Printer) { p.Describe(r.Model) })
	return nil
}
