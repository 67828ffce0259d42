// Package mermaid writes a trace as a Mermaid sequence diagram. Mermaid draws
// only level arrows, so each message appears where it ends, and its label names
// the step that sent it.
package mermaid

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"mcheck/internal/base/words"
	"mcheck/traces"
	"mcheck/traces/story"
)

const (
	// MaxSize is the most text that Mermaid accepts by default. The middle of a
	// trace is left out, with a note, to stay within it.
	MaxSize = 50_000
	// frameSize is kept for what is not a step.
	frameSize = 10_000
	// A text is wrapped after usualLength characters, and cut at textSize bytes.
	usualLength, textSize = 48, 1200
	mostPending           = 12
)

// Write writes a valid trace.
func Write(w io.Writer, t *traces.Trace) error {
	d := diagram{Story: story.Of(t)}
	for p := range t.Processes {
		d.names = append(d.names, d.Name(p))
	}
	if len(d.names) == 0 {
		d.names = d.Actors()
		if len(d.names) == 0 || len(d.names) > 12 {
			d.names = []string{""}
		}
	}
	head, tail := d.head(), d.tail()
	if len(head)+len(tail) > MaxSize-frameSize {
		return fmt.Errorf("%s are too many for a Mermaid diagram; choose another format", words.Count(len(d.names), "process"))
	}
	_, err := io.WriteString(w, head+d.body(MaxSize-len(head)-len(tail)-3*textSize)+tail)
	return err
}

type diagram struct {
	*story.Story
	names []string
}

// escape wraps text into lines, with every character that Mermaid might act on as an entity.
func escape(lineLength int, lines ...string) string {
	var b strings.Builder
	for _, line := range lines {
		column := lineLength
		if b.Len() == 0 {
			column = 0
		}
		for i, r := range line {
			if b.Len() > textSize {
				return b.String() + "…"
			}
			if column > 0 && (i == 0 || (r == ' ' && column >= lineLength) || column >= 2*usualLength) {
				b.WriteString("<br/>")
				column = 0
				if r == ' ' {
					continue
				}
			}
			// A colon may end the option "wrap:", or start a style that swallows an entity's semicolon.
			if strings.ContainsRune("#;%<>&[]$`:\\\"@", r) {
				fmt.Fprintf(&b, "#%d;", r)
			} else {
				b.WriteRune(r)
			}
			column++
		}
	}
	if strings.TrimSpace(b.String()) == "" {
		return "#160;"
	}
	return b.String()
}

// note writes a note over a participant, or over all of them if p is -1.
func (d diagram) note(p int, lines ...string) string {
	over, length := fmt.Sprintf("p%d", max(p, 0)), usualLength
	if p < 0 && len(d.names) > 1 {
		over += fmt.Sprintf(",p%d", len(d.names)-1)
		length = min(length, 20*(len(d.names)-1)) // such a note does not grow to fit its text
	}
	return "  Note over " + over + ": " + escape(length, lines...) + "\n"
}

func (d diagram) head() string {
	var b strings.Builder
	b.WriteString("sequenceDiagram\n")
	for p, name := range d.names {
		if name == "" {
			name = "system"
		}
		fmt.Fprintf(&b, "  participant p%d as %s\n", p, escape(usualLength, name))
	}
	b.WriteString(d.note(-1, d.Title(), d.Setup()))
	if len(d.Processes) == 0 {
		b.WriteString(d.note(-1, append([]string{"At the start:"}, d.State(0)...)...))
	}
	for _, p := range d.Initial.Down {
		b.WriteString(d.note(p, "down from the start"))
	}
	return b.String()
}

func (d diagram) tail() string {
	var pending []string
	for i, m := range d.Messages {
		if m.Ended == 0 && len(pending) < mostPending {
			pending = append(pending, d.Route(i)+", "+d.Origin(i))
		} else if m.Ended == 0 {
			pending = append(pending, "and more")
			break
		}
	}
	text := ""
	if len(pending) > 0 {
		text = d.note(-1, append([]string{"Still in transit:"}, pending...)...)
	}
	if closing := append([]string{d.Verdict()}, d.Caption()...); strings.Join(closing, "") != "" {
		text += d.note(-1, closing...)
	}
	return text
}

// body writes as many steps from both ends as fit the room.
func (d diagram) body(room int) string {
	var front, back []string
	first, last := 1, len(d.Steps) // of the steps left out
	for first <= last {
		k, side := last, &back
		if len(front) < len(back) {
			k, side = first, &front
		}
		text := d.step(k)
		room -= len(text)
		if room < 0 {
			break
		}
		*side = append(*side, text)
		if side == &front {
			first++
		} else {
			last--
		}
	}
	if first <= last {
		front = append(front, d.note(-1, fmt.Sprintf("Steps %d to %d are left out, to stay within Mermaid's size limit.", first, last)))
	}
	slices.Reverse(back)
	all := slices.Concat(front, back)
	if d.Cycles() {
		at := min(*d.Loop, len(front))
		if *d.Loop > last {
			at = len(all) - (len(d.Steps) - *d.Loop)
		}
		all = append(slices.Insert(all, at, "  loop "+escape(usualLength, d.Repeats())+"\n"), "  end\n")
	}
	return strings.Join(all, "")
}

func (d diagram) step(k int) string {
	step, p := &d.Steps[k-1], d.Actor(k)
	did := fmt.Sprintf("%d. %s", k, d.Did(k))
	if len(d.Processes) == 0 {
		p = slices.Index(d.names, d.Who(k))
		if p < 0 {
			did = fmt.Sprintf("%d. %s", k, d.Sentence(k))
		}
	}
	details := slices.DeleteFunc(append([]string{d.Sends(k), d.Note(k)}, d.Changes(k)...), func(line string) bool { return line == "" })
	if !step.Kind.HasMessage() || step.Kind == traces.Duplication {
		return d.note(p, append([]string{did}, details...)...)
	}
	m, arrow, fate := &d.Messages[step.Message], "->>", ""
	switch step.Kind {
	case traces.Loss:
		arrow, fate = "--x", " is lost"
	case traces.Drop:
		arrow, fate = "-x", " is missed"
	default:
	}
	label := escape(usualLength, fmt.Sprintf("%d. %s%s (%s)", k, d.Label(m.Value), fate, d.Origin(step.Message)))
	text := fmt.Sprintf("  p%d%sp%d: %s\n", m.From, arrow, m.To, label)
	if len(details) > 0 {
		text += d.note(p, details...)
	}
	return text
}
