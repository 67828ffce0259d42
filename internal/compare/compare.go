// Package compare sets the results of several checks side by side.
package compare

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"mcheck/checker"
	"mcheck/internal/base/words"
	"mcheck/internal/report"
	"mcheck/internal/runner"
)

// Table has a row for each check.
type Table struct {
	Axes []runner.Axis
	Rows []*runner.Report
}

// Label names a row.
func (t *Table) Label(q runner.Request) string { return runner.Label(q.Target, t.Axes, q.Settings) }

// Text writes the table for a terminal.
func (t *Table) Text(p report.Printer) {
	p.Table(t.cells())
	if notes := t.notes(); len(notes) > 0 {
		p.Line()
		p.Text(report.Plain, strings.Join(notes, "\n"))
	}
	if commands := t.commands(); len(commands) > 0 {
		p.Text(report.Bold, "\nTo see each violation")
		p.Indented().Text(report.Plain, strings.Join(commands, "\n"))
	}
}

// Markdown writes the table for a document.
func (t *Table) Markdown(w io.Writer) {
	report.MarkdownTable(w, t.cells())
	if notes := t.notes(); len(notes) > 0 {
		fmt.Fprintln(w)
		for _, note := range notes {
			fmt.Fprintln(w, "-", report.Markdown(note))
		}
	}
	if commands := t.commands(); len(commands) > 0 {
		fmt.Fprint(w, "\nTo see each violation:\n\n")
		report.MarkdownCode(w, strings.Join(commands, "\n"))
	}
}

// JSON writes the table for a program.
func (t *Table) JSON(w io.Writer) error {
	type row struct {
		Target string            `json:"target"`
		Varied map[string]string `json:"varied"`
		*report.CheckJSON
		*report.FailureJSON
	}
	rows := []row{}
	for _, r := range t.Rows {
		varied := map[string]string{}
		for _, axis := range t.Axes {
			varied[axis.Name] = r.Request.Settings[axis.Name]
		}
		rows = append(rows, row{r.Request.Target, varied, report.JSON(r), report.Failure(r.Err)})
	}
	return report.WriteJSON(w, map[string][]row{"rows": rows})
}

// results returns the rows that have a result.
func (t *Table) results() []*runner.Report {
	return slices.DeleteFunc(slices.Clone(t.Rows), func(r *runner.Report) bool { return r.Result == nil })
}

// column is a property or a measure. The two may share a name.
type column struct {
	name    string
	measure bool
}

// columns returns the properties of any row, and then the measures.
func (t *Table) columns() []column {
	var properties, measures []column
	for _, r := range t.results() {
		for _, j := range r.Result.Properties {
			if c := (column{j.Name, false}); !slices.Contains(properties, c) {
				properties = append(properties, c)
			}
		}
		for _, m := range r.Result.Measures {
			if c := (column{m.Name, true}); !slices.Contains(measures, c) {
				measures = append(measures, c)
			}
		}
	}
	return append(properties, measures...)
}

func (t *Table) cells() [][]report.Cell {
	columns := t.columns()
	heading := []report.Cell{{Text: "model", Style: report.Bold}}
	for _, axis := range t.Axes {
		heading = append(heading, report.Cell{Text: axis.Name, Style: report.Bold})
	}
	for _, c := range columns {
		heading = append(heading, report.Cell{Text: c.name, Style: report.Bold})
	}
	rows := [][]report.Cell{append(heading, report.Cell{Text: "states", Style: report.Bold, Right: true})}
	for _, r := range t.Rows {
		row := []report.Cell{{Text: r.Request.Target}}
		for _, axis := range t.Axes {
			row = append(row, report.Cell{Text: r.Request.Settings[axis.Name]})
		}
		for _, c := range columns {
			row = append(row, c.cell(r.Result))
		}
		rows = append(rows, append(row, states(r.Result, r.Request.Options.Search)))
	}
	return rows
}

func (c column) cell(r *checker.Result) report.Cell {
	switch {
	case r == nil:
		return report.Cell{Text: "error", Style: report.Bad}
	case c.measure:
		if i := slices.IndexFunc(r.Measures, func(m checker.Measurement) bool { return m.Name == c.name }); i >= 0 {
			return report.Cell{Text: report.Range(r.Measures[i])}
		}
	default:
		if j := r.Property(c.name); j != nil {
			return report.Cell{Text: verdict(j), Style: report.StyleOf(j.Verdict)}
		}
	}
	return report.Cell{Text: "-", Style: report.Dim}
}

func verdict(j *checker.Judgement) string {
	switch t := j.Trace; {
	case j.Vacuous:
		return "holds vacuously"
	case t == nil || j.Verdict != checker.Violated:
		return string(j.Verdict)
	case cycles(j):
		return fmt.Sprintf("violated in %d+%d", *t.Loop, len(t.Steps)-*t.Loop)
	default:
		return fmt.Sprintf("violated in %d", len(t.Steps))
	}
}

func cycles(j *checker.Judgement) bool {
	return j.Trace != nil && j.Trace.Loop != nil && *j.Trace.Loop < len(j.Trace.Steps)
}

func states(r *checker.Result, search checker.Search) report.Cell {
	switch {
	case r == nil:
		return report.Cell{Text: "error", Style: report.Bad, Right: true}
	case search == checker.Random: // walks count repeats, so this is no lower bound
		return report.Cell{Text: words.Count(r.States, "visit"), Right: true}
	case r.Complete && r.Method != checker.Reduced: // which stores only some
		return report.Cell{Text: words.Grouped(r.Count().String()), Right: true}
	}
	return report.Cell{Text: ">= " + words.Grouped(r.Count().String()), Right: true}
}

// notes explains the notation that the table uses, and each unknown.
func (t *Table) notes() (notes []string) {
	note := func(needed bool, text string) {
		if needed && !slices.Contains(notes, text) {
			notes = append(notes, text)
		}
	}
	for _, r := range t.results() {
		for _, j := range r.Result.Properties {
			note(cycles(&j), `"violated in A+B" is a run of A steps, then a cycle of B steps that repeats for ever.`)
		}
	}
	for _, r := range t.results() {
		for _, j := range r.Result.Properties {
			note(j.Verdict == checker.Unknown, "Unknown for "+t.Label(r.Request)+": "+j.Reason+".")
		}
		for _, m := range r.Result.Measures {
			note(m.Reason != "", "Unknown for "+t.Label(r.Request)+": "+m.Reason+".")
		}
	}
	return notes
}

func (t *Table) commands() (commands []string) {
	for _, r := range t.results() {
		for _, j := range r.Result.Properties {
			if j.Verdict == checker.Violated {
				commands = append(commands, r.Request.CommandFor(j.Name))
			}
		}
	}
	return commands
}
