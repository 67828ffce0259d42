package report

import (
	"strings"

	"mcheck/checker"
	"mcheck/internal/runner"
)

// Describe writes a model's purpose and parts.
func (p Printer) Describe(d *runner.Description) {
	title := []Cell{{Text: d.Name, Style: Bold}}
	if d.Summary != "" {
		title = append(title, Cell{Text: ": " + d.Summary})
	}
	p.Line(title...)
	for _, prose := range []string{d.Doc, d.Hint} {
		prose = strings.TrimSpace(prose)
		if prose != "" {
			p.Line()
			p.Wrap(Plain, prose)
		}
	}
	section(p, "Settings (--set NAME=VALUE)", d.Settings, func(s checker.Setting) []Cell {
		if s.Value != s.Default {
			s.Help += " (default " + s.Default + ")"
		}
		return []Cell{{Text: s.Name + "=" + s.Value}, {Text: s.Allowed(), Style: Dim}, {Text: s.Help}}
	})
	p.names("Processes", d.Processes)
	for _, group := range d.Interchangeable {
		p.names("Interchangeable (for --symmetry)", group)
	}
	section(p, "Actions", d.Actions, func(a checker.ActionInfo) []Cell {
		kind := a.Fairness.String()
		if a.Timeout {
			kind += " timeout"
		}
		return []Cell{{Text: a.Name}, {Text: kind, Style: Dim}, {Text: actors(a.Actors)}}
	})
	section(p, "Properties (--property NAME)", d.Properties, func(q checker.PropertyInfo) []Cell {
		return []Cell{{Text: q.Name}, {Text: string(q.Kind), Style: Dim}, {Text: q.Doc}}
	})
	p.names("Predicates (for --ltl FORMULA)", d.Predicates)
	section(p, "Measures (--measure NAME)", d.Measures, func(m checker.MeasureInfo) []Cell {
		return []Cell{{Text: m.Name}, {Text: m.Doc}}
	})
}

func section[T any](p Printer, title string, items []T, row func(T) []Cell) {
	if len(items) == 0 {
		return
	}
	rows := make([][]Cell, len(items))
	for i, item := range items {
		rows[i] = row(item)
	}
	p.Line()
	p.Text(Bold, title)
	p.Indented().Table(rows)
}

func (p Printer) names(title string, names []string) {
	if len(names) > 0 {
		p.Line()
		p.Text(Bold, title)
		p.Indented().Wrap(Plain, strings.Join(names, ", "))
	}
}

func actors(names []string) string {
	const most = 8
	switch {
	case len(names) == 0:
		return ""
	case len(names) > most:
		names = []string{names[0], names[1], "…", names[len(names)-1]}
	}
	return "by " + strings.Join(names, ", ")
}
