// Package report writes what a check found and what a model is, as text and as JSON.
package report

import (
	"fmt"
	"io"
	"strings"

	"mcheck/checker"
	"mcheck/internal/base/words"
	"mcheck/traces"
	"mcheck/traces/text"
)

// Style is a terminal's code for a colour or a weight.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Good   Style = "32"
	Bad    Style = "1;31"
	Unsure Style = "33"
)

// StyleOf returns the style in which a verdict is shown.
func StyleOf(v checker.Verdict) Style {
	switch v {
	case checker.Holds:
		return Good
	case checker.Violated:
		return Bad
	}
	return Unsure
}

// Cell is a piece of a line. Its text may come from a user: the printer makes it safe.
type Cell struct {
	Text  string
	Style Style
	Right bool // aligned to the right in a table
}

// Printer writes lines for people. It ignores errors, so W should remember them.
type Printer struct {
	W      io.Writer
	Color  bool
	Indent string
}

const mostSteps = 200 // of one trace; a file gets them all

// Indented returns a printer whose lines start further in.
func (p Printer) Indented() Printer {
	p.Indent += "  "
	return p
}

// Line writes the cells side by side.
func (p Printer) Line(cells ...Cell) {
	line := p.Indent
	for _, c := range cells {
		if safe := words.Safe(c.Text); p.Color && c.Style != Plain && safe != "" {
			line += "\x1b[" + string(c.Style) + "m" + safe + "\x1b[0m"
		} else {
			line += safe
		}
	}
	fmt.Fprintln(p.W, strings.TrimRight(line, " "))
}

// Text writes text in one style, and keeps its line breaks.
func (p Printer) Text(style Style, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		p.Line(Cell{Text: strings.ReplaceAll(line, "\t", "    "), Style: style})
	}
}

// Wrap is Text that also breaks long lines between words.
func (p Printer) Wrap(style Style, text string) {
	for rest := range strings.SplitSeq(text, "\n") {
		if strings.HasPrefix(rest, "mcheck check ") { // a command stays whole, to be pasted
			p.Text(style, rest)
			continue
		}
		for _, line := range words.Wrap(rest, words.ProseWidth-len(p.Indent)) {
			p.Text(style, line)
		}
	}
}

// Table writes rows in aligned columns. A column that is empty throughout takes no room.
func (p Printer) Table(rows [][]Cell) {
	var widths []int
	for _, row := range rows {
		for i, c := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], words.Width(words.Safe(c.Text)))
		}
	}
	for _, row := range rows {
		var cells []Cell
		for i, c := range row {
			padding := Cell{Text: strings.Repeat(" ", widths[i]-words.Width(words.Safe(c.Text)))}
			switch {
			case widths[i] == 0:
			case c.Right:
				cells = append(cells, padding, c, Cell{Text: "  "})
			default:
				cells = append(cells, c, padding, Cell{Text: "  "})
			}
		}
		p.Line(cells...)
	}
}

// Trace writes a run, without its middle if it is very long.
func (p Printer) Trace(t *traces.Trace) {
	_ = text.Write(p.W, t, text.Options{Color: p.Color, Limit: mostSteps, Indent: p.Indent})
}
