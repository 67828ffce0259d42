package cli

import (
	"context"

	"mcheck/internal/report"
	"mcheck/internal/runner"
)

func describeCommand() Command {
	return Command{
		Name:     "describe",
		Usage:    "TARGET [flags]",
		Summary:  "show a model's purpose, settings, actions and properties",
		About:    aboutTargets,
		Example:  "mcheck describe ricart-agrawala --set n=3",
		Graceful: true,
		Setup: func(a *App, f *Flags) Action {
			settings := f.settings()
			f.JSON()
			return func(ctx context.Context, args []string) error { return a.describe(ctx, args, settings) }
		},
	}
}

func (a *App) describe(ctx context.Context, args []string, settings map[string]string) error {
	t, err := a.model(ctx, args)
	if err != nil {
		return err
	}
	r := t.Run(ctx, runner.Request{Settings: settings, Stage: runner.Describe})
	switch {
	case r.Err != nil:
		return r.Err
	case a.JSON:
		return report.WriteJSON(a.Stdout, report.Description(r.Model))
	}
	a.print(func(p report.Printer) { p.Describe(r.Model) })
	return nil
}
