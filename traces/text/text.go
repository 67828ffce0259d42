// Package text writes a trace for a terminal or a text file.
package text

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"mcheck/internal/base/words"
	"mcheck/traces"
	"mcheck/traces/story"
)

// Options adjusts the output. The zero value gives every step, without colour.
type Options struct {
	Color bool
	// Limit, if positive, is the most steps shown. Past it the middle of the
	// trace is left out, with a note that says so.
	Limit int
	// Heading starts with the model, the property and the settings.
	Heading bool
	// Indent goes before every line.
	Indent string
}

// Write writes who did what in each step, what it sent and what changed, then
// why the run breaks, or witnesses, its property.
func Write(w io.Writer, t *traces.Trace, o Options) error {
	p := printer{Story: story.Of(t), Options: o, out: bufio.NewWriter(w)}
	p.numberWidth = max(len("start"), len(strconv.Itoa(len(t.Steps))))
	for k := range t.Steps {
		if p.shows(k + 1) {
			p.whoWidth = max(p.whoWidth, min(words.Width(p.Who(k+1)), widestName))
		}
	}
	if o.Heading {
		p.heading()
	}
	p.state("start", 0)
	p.steps()
	p.timeLine()
	p.abstractRun()
	p.summary()
	return p.out.Flush()
}

const (
	widestName = 24
	lineWidth  = 100

	bold   = "1"
	dim    = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
	cyan   = "36"
)

type printer struct {
	*story.Story
	Options
	out                   *bufio.Writer
	numberWidth, whoWidth int
	inCycle               bool
}

func (p *printer) paint(color, text string) string {
	if !p.Color || text == "" {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

func (p *printer) line(text string) {
	_, _ = p.out.WriteString(strings.TrimRight(p.Indent+text, " ") + "\n") // Flush reports the error
}

// row writes a line of the run, with its number in the margin.
func (p *printer) row(number, text string) {
	rule := " "
	if p.inCycle {
		rule = p.paint(yellow, "│")
	}
	p.line(rule + strings.Repeat(" ", p.numberWidth-len(number)) + p.paint(dim, number) + "  " + text)
}

func (p *printer) heading() {
	p.line(p.paint(bold, p.Title()))
	if setup := p.Setup(); setup != "" {
		p.line(p.paint(dim, setup))
	}
	p.line("")
}

func (p *printer) state(number string, position int) {
	for _, line := range p.State(position) {
		p.row(number, line)
		number = ""
	}
}

// shows reports whether step k survives the limit. The start of a cycle always does.
func (p *printer) shows(k int) bool {
	return p.Limit <= 0 || k <= p.Limit/2 || k > len(p.Steps)-(p.Limit+1)/2 || (p.Cycles() && k == *p.Loop+1)
}

func (p *printer) steps() {
	for k := 1; k <= len(p.Steps); k++ {
		if p.Cycles() && k == *p.Loop+1 {
			p.line(p.paint(yellow, "┌─ cycle: "+p.Repeats()))
			p.inCycle = true
		}
		if p.shows(k) {
			p.step(k)
			continue
		}
		first := k
		for !p.shows(k + 1) {
			k++
		}
		p.row("", p.paint(dim, fmt.Sprintf("… %s left out; --trace FILE.txt writes them all", words.Count(k-first+1, "step"))))
	}
	if p.inCycle {
		p.line(p.paint(yellow, "└─ "+p.Returns()))
		p.inCycle = false
	} else if len(p.Steps) > 0 {
		p.state("end", len(p.Steps))
	}
}

func (p *printer) step(k int) {
	step, who, did := &p.Steps[k-1], p.Who(k), p.Did(k)
	var margin string
	if p.whoWidth > 0 {
		margin = strings.Repeat(" ", p.whoWidth+2)
		who = p.paint(cyan, who) + margin[min(words.Width(who), p.whoWidth):]
	}
	switch step.Kind {
	case traces.Loss, traces.Duplication, traces.Crash, traces.Drop:
		did = p.paint(bold+";"+red, did)
	default:
		did = p.paint(bold, did)
	}
	if step.Kind.HasMessage() {
		did += p.paint(dim, " ("+p.Origin(step.Message)+")")
	}
	if sends := p.Sends(k); sends != "" {
		did += "; " + sends
	}
	p.row(strconv.Itoa(k), who+did)
	room := lineWidth - p.numberWidth - len(margin) - 5
	if note := p.OwnNote(k); note != "" {
		for _, line := range words.Wrap(note, room) {
			p.row("", margin+"  "+line)
		}
	}
	for _, line := range fill(p.Changes(k), ";", room) {
		p.row("", margin+"  "+p.paint(green, line))
	}
}

// fill joins items into lines of about the given width.
func fill(items []string, separator string, width int) []string {
	var lines []string
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && words.Width(lines[last])+words.Width(item)+2 <= width {
			lines[last] += separator + " " + item
		} else {
			lines = append(lines, item)
		}
	}
	return lines
}

// prose wraps a sentence that has nothing to its left.
func (p *printer) prose(text string) []string {
	if text == "" {
		return nil
	}
	return words.Wrap(text, words.ProseWidth-words.Width(p.Indent))
}

func (p *printer) summary() {
	var lines []string
	for _, line := range p.prose(p.Why()) {
		lines = append(lines, p.paint(bold, line))
	}
	lines = slices.Concat(lines, p.prose(p.MarkedLine()), p.prose(p.CutLine()))
	if !p.Cycles() {
		lines = append(lines, p.prose(p.Ending())...)
	}
	if fair := p.Fair(); len(fair) > 0 && p.Cycles() {
		lines = append(lines, "The cycle is fair, since it neglects no obligatory action:")
		for _, reason := range fair {
			lines = append(lines, "  "+strings.Join(fill(strings.Split(reason, ", "), ",", lineWidth-4), ",\n"+p.Indent+"    "))
		}
	}
	if len(lines) > 0 {
		p.line("")
	}
	for _, line := range lines {
		p.line(line)
	}
}
