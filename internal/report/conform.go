package report

import (
	"encoding/json"
	"fmt"

	"mcheck/checker"
	"mcheck/internal/base/words"
)

// These bound the lists in a report on a log. JSON has them whole.
const mostCandidates, mostEnabled, mostDifferences, longestText = 5, 20, 10, 300

// Conformance writes how far a model explains some logs.
func (p Printer) Conformance(in *checker.Instance, c *checker.Conformance) {
	p.Line(Cell{Text: in.Model.Name, Style: Bold}, Cell{Text: "  " + setup(in.Settings)})
	if c.Mismatch != nil {
		p.explained(c)
		p.stuck(c)
	}
	if len(c.Invariants) > 0 {
		p.Line()
		p.Line(Cell{Text: "Invariants on the run:", Style: Bold})
		p.Indented().Table(invariantRows(c))
	}
	p.Line()
	count := fmt.Sprintf("%s of %s", words.Number(c.Explained), words.Count(c.Events, "event"))
	switch {
	case c.Conforms:
		p.Wrap(Good, fmt.Sprintf("The log conforms: a run of %s explains its %s.", words.Count(c.Steps, "step"), words.Count(c.Events, "event")))
	case c.Limit != "":
		p.Wrap(Unsure, fmt.Sprintf("It is unknown whether the log conforms: %s. So far the model explains %s.", c.Limit, count))
	default:
		p.Wrap(Bad, fmt.Sprintf("The log does not conform: the model explains %s, and not %s.", count, c.Mismatch.Stuck[0].Place))
	}
	if names := Violated(c); len(names) > 0 {
		p.Wrap(Bad, "The run violates "+words.List(names)+".")
	}
	if c.Skipped > 0 {
		p.Line(Cell{Text: "Skipped " + words.Count(c.Skipped, "line") + " with no action.", Style: Dim})
	}
}

// Violated names the invariants that the run behind some logs violates.
func Violated(c *checker.Conformance) (names []string) {
	for _, i := range c.Invariants {
		if i.Violated {
			names = append(names, i.Name)
		}
	}
	return names
}

func (p Printer) explained(c *checker.Conformance) {
	p.Line()
	p.Line(Cell{Text: fmt.Sprintf("The longest part that the model explains has %s:", words.Count(c.Explained, "event")), Style: Bold})
	var rows [][]Cell
	if earlier := c.Steps - len(c.Mismatch.Last); earlier > 0 {
		rows = append(rows, []Cell{{Text: "…", Style: Dim}, {Text: words.Count(earlier, "step") + " left out; --trace FILE.txt writes them all", Style: Dim}})
	}
	for _, step := range c.Mismatch.Last {
		place := "(hidden)"
		if step.Line > 0 {
			place = fmt.Sprint(step.Place)
		}
		rows = append(rows, []Cell{{Text: place, Style: Dim}, {Text: step.Text}})
	}
	label := "state"
	for _, line := range c.Mismatch.State {
		rows, label = append(rows, []Cell{{Text: label, Style: Dim}, {Text: clipped(line)}}), ""
	}
	p.Indented().Table(rows)
}

func (p Printer) stuck(c *checker.Conformance) {
	in := p.Indented()
	for i, event := range c.Mismatch.Stuck {
		p.Line()
		if i == 0 {
			p.Line(Cell{Text: fmt.Sprintf("It cannot go on with %s:", event.Place), Style: Bad})
		} else {
			p.Line(Cell{Text: fmt.Sprintf("Nor with %s, which may only be waiting for that:", event.Place), Style: Bold})
		}
		in.Line(Cell{Text: clipped(event.Text)})
		if len(event.Candidates) == 0 {
			in.Line(Cell{Text: "No such step is enabled."})
		}
		writeSome(in, event.Candidates, mostCandidates, func(k int) {
			candidate := event.Candidates[k]
			in.Line(Cell{Text: "The model has: "}, Cell{Text: candidate.Text, Style: Bold})
			writeSome(in.Indented(), candidate.Differences, mostDifferences, func(k int) {
				d := candidate.Differences[k]
				in.Indented().Line(Cell{Text: fmt.Sprintf("%s is %s in the log, and %s in the model", d.Field, clipped(string(d.Logged)), clipped(string(d.Model)))})
			})
		})
	}
	p.Line()
	if len(c.Mismatch.Enabled) == 0 {
		p.Line(Cell{Text: "The model has no step there.", Style: Bold})
		return
	}
	p.Line(Cell{Text: "What the model can do there:", Style: Bold})
	writeSome(in, c.Mismatch.Enabled, mostEnabled, func(k int) { in.Line(Cell{Text: c.Mismatch.Enabled[k]}) })
}

// writeSome writes the first items of a list, and counts the rest.
func writeSome[T any](p Printer, items []T, most int, write func(i int)) {
	for i := range min(len(items), most) {
		write(i)
	}
	if len(items) > most {
		p.Line(Cell{Text: "… and " + words.Number(len(items)-most) + " more", Style: Dim})
	}
}

func clipped(text string) string {
	if short := fmt.Sprintf("%.*s", longestText, text); len(short) < len(text) {
		return short + "…"
	}
	return text
}

func invariantRows(c *checker.Conformance) (rows [][]Cell) {
	for _, i := range invariantsJSON(c) {
		detail := i.Reason
		if i.Line > 0 {
			detail = fmt.Sprintf("by %s:%d", i.File, i.Line)
		} else if i.Verdict == checker.Violated {
			detail = "before the first event"
		}
		rows = append(rows, []Cell{{Text: i.Name}, {Text: string(i.Verdict), Style: StyleOf(i.Verdict)}, {Text: detail}})
	}
	return rows
}

// ConformanceJSON is the JSON form of a report on some logs.
type ConformanceJSON struct {
	Model      string            `json:"model"`
	Settings   map[string]string `json:"settings"`
	Conforms   *bool             `json:"conforms"` // null at a limit
	Reason     string            `json:"reason,omitempty"`
	Events     int               `json:"events"`
	Explained  int               `json:"explained"`
	Skipped    int               `json:"skipped"`
	File       string            `json:"file,omitempty"`
	Line       int               `json:"line,omitempty"`
	Properties []invariantJSON   `json:"properties"`
	Mismatch   json.RawMessage   `json:"mismatch,omitempty"`
}

type invariantJSON struct {
	Name    string          `json:"name"`
	Verdict checker.Verdict `json:"verdict"`
	Reason  string          `json:"reason,omitempty"`
	File    string          `json:"file,omitempty"`
	Line    int             `json:"line,omitempty"`
}

func invariantsJSON(c *checker.Conformance) []invariantJSON {
	all := []invariantJSON{}
	for _, i := range c.Invariants {
		verdict := checker.Holds
		if i.Violated {
			verdict = checker.Violated
		} else if i.Doubt != "" {
			verdict = checker.Unknown
		}
		all = append(all, invariantJSON{i.Name, verdict, i.Doubt, i.File, i.Line})
	}
	return all
}

// ConformJSON returns the JSON form of a report on some logs.
func ConformJSON(in *checker.Instance, c *checker.Conformance) *ConformanceJSON {
	out := &ConformanceJSON{
		Model: in.Model.Name, Settings: settingsJSON(in.Settings), Reason: c.Limit,
		Events: c.Events, Explained: c.Explained, Skipped: c.Skipped, Properties: invariantsJSON(c),
	}
	if c.Limit == "" {
		out.Conforms = &c.Conforms
	}
	if c.Mismatch != nil {
		out.Mismatch, _ = json.Marshal(c.Mismatch) // it is all text and valid JSON
	}
	if c.Mismatch != nil && c.Limit == "" {
		out.File, out.Line = c.Mismatch.Stuck[0].File, c.Mismatch.Stuck[0].Line
	}
	return out
}
