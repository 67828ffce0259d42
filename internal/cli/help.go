package cli

import (
	"context"

	"github.com/spf13/pflag"

	"mcheck/internal/report"
)

const aboutTargets = `TARGET is a name from "mcheck list", a .go file, a Go package's directory or a .dot file.`

func helpCommand() command {
	return command{
		name:    "help",
		usage:   "[COMMAND]",
		summary: "explain a command",
		example: "mcheck help check",
		setup: func(a *app, _ *flags) action {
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

func (a *app) overview(p report.Printer) {
	p.Text(report.Plain, "mcheck explores every run of a distributed algorithm, and shows one that goes wrong.\n")
	p.Text(report.Bold, "Commands")
	var rows [][]report.Cell
	for _, c := range commands() {
		rows = append(rows, []report.Cell{{Text: c.name}, {Text: c.summary}})
	}
	p.Indented().Table(rows)
	p.Line()
	p.Text(report.Bold, "To begin")
	p.Indented().Text(report.Plain, "mcheck list\nmcheck check attempt3\nmcheck new mine.go\nmcheck help check")
}

func (a *app) help(c command) { a.print(func(p report.Printer) { a.explain(p, c) }) }

func (a *app) explain(p report.Printer, c command) {
	p.Line(report.Cell{Text: "mcheck " + c.name, Style: report.Bold}, report.Cell{Text: ": " + c.summary})
	p.Text(report.Plain, "\nusage: mcheck "+c.name+" "+c.usage)
	if c.about != "" {
		p.Wrap(report.Plain, "\n"+c.about)
	}
	f := newFlags(a, c.name)
	c.setup(a, f)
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
	p.Indented().Text(report.Plain, c.example)
}
