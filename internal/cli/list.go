package cli

import (
	"context"

	"mcheck/internal/report"
)

func listCommand() command {
	return command{
		name:    "list",
		usage:   "[--json]",
		summary: "show the models of the catalogue",
		example: "mcheck list",
		setup: func(a *app, f *flags) action {
			f.json()
			return a.list
		},
	}
}

func (a *app) list(_ context.Context, args []string) error {
	if err := a.expect(args, 0, 0, ""); err != nil {
		return err
	}
	type entry struct {
		Name    string `json:"name"`
		Summary string `json:"summary"`
	}
	entries, rows := []entry{}, [][]report.Cell{}
	for _, m := range a.Models {
		entries = append(entries, entry{m.Name, m.Summary})
		rows = append(rows, []report.Cell{{Text: m.Name, Style: report.Bold}, {Text: m.Summary}})
	}
	if a.json {
		return report.WriteJSON(a.stdout, map[string][]entry{"models": entries})
	}
	a.print(func(p report.Printer) { p.Table(rows) })
	return nil
}
