//go:build !mcheck_lean

package cli

import (
	"context"

	"mcheck/internal/report"
)

func listCommand() Command {
	return Command{
		Name:    "list",
		Usage:   "[--json]",
		Summary: "show the models of the catalogue",
		Example: "mcheck list",
		Setup: func(a *App, f *Flags) Action {
			f.JSON()
			return a.list
		},
	}
}

func (a *App) list(_ context.Context, args []string) error {
	if err := a.Expect(args, 0, 0, ""); err != nil {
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
	if a.JSON {
		return report.WriteJSON(a.Stdout, map[string][]entry{"models": entries})
	}
	a.print(func(p report.Printer) { p.Table(rows) })
	return nil
}
