//go:build !mcheck_lean

package cli

import (
	"context"

	"github.com/spf13/pflag"

	"mcheck/internal/report"
)

func helpCommand() Command {
	return Command{
		Name:    "help",
		Usage:   "[COMMAND]",
		Summary: "explain a command",
		Example: "mcheck help check",
		Setup: func(a *App, _ *Flags) Action {
			return func(_ context.Context, args []string) error {
				if len(args) == 0 {
					a.print(a.overview)
					return nil
				}
				c, err := a.command(args[0])
				if err == nil {
					a.help(c)
				}
				return err
			}
		},
	}
}

func (a *App) overview(p report.Printer) {
	p.Text(report.Plain, "mcheck explores every run of a distributed algorithm, and shows one that goes wrong.\n")
	p.Text(report.Bold, "Commands")
	var rows [][]report.Cell
	for _, c := range a.commands() {
		rows = append(rows, []report.Cell{{Text: c.Name}, {Text: c.Summary}})
	}
	p.Indented().Table(rows)
	p.Line()
	p.Text(report.Bold, "To begin")
	p.Indented().Text(report.Plain, "mcheck list\nmcheck check attempt3\nmcheck new mine.go\nmcheck help check")
}

func (a *App) help(c Command) { a.print(func(p report.Printer) { a.explain(p, c) }) }

func (a *App) explain(p report.Printer, c Command) {
	p.Line(report.Cell{Text: "mcheck " + c.Name, Style: report.Bold}, report.Cell{Text: ": " + c.Summary})
	p.Text(report.Plain, "\nusage: mcheck "+c.Name+" "+c.Usage)
	if c.About != "" {
		p.Wrap(report.Plain, "\n"+c.About)
	}
	f := newFlags(a, c.Name)
	c.Setup(a, f)
	var rows [][]report.Cell
	f.VisitAll(func(flag *pflag.Flag) {
		value, help := pflag.UnquoteUsage(flag)
		name := "--" + flag.Name
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		rows = append(rows, []report.Cell{{Text: name + " " + value}, {Text: help}})
	})
	if len(rows) > 0 {
		p.Text(report.Bold, "\nFlags")
		p.Indented().Table(rows)
	}
	p.Text(report.Bold, "\nExample")
	p.Indented().Text(report.Plain, c.Example)
}
