// Package story puts a trace into words, so that every format tells it alike.
// All its text is on one line, with control characters escaped.
package story

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"mcheck/internal/words"
	"mcheck/traces"
)

// Story tells one valid trace.
type Story struct {
	*traces.Trace
	// Label writes a message, as [traces.Trace.Labeler] does.
	Label   func(traces.Value) string
	numbers map[string]int
}

// Of returns the story of a trace.
func Of(t *traces.Trace) *Story {
	s := &Story{Trace: t, Label: t.Labeler(), numbers: map[string]int{}}
	for p, name := range slices.Backward(t.Processes) {
		s.numbers[name] = p
	}
	return s
}

// Name returns the name of process p.
func (s *Story) Name(p int) string { return words.Safe(s.Processes[p]) }

// Actor returns the number of the process that takes step k, or -1.
func (s *Story) Actor(k int) int {
	step := &s.Steps[k-1]
	if step.Kind == traces.Delivery || step.Kind == traces.Drop {
		return s.Messages[step.Message].To
	}
	if p, ok := s.numbers[step.Process]; ok && step.Process != "" {
		return p
	}
	return -1
}

// Who names whoever takes step k: a process, "network", or nobody.
func (s *Story) Who(k int) string {
	if step := &s.Steps[k-1]; step.Kind != traces.Loss && step.Kind != traces.Duplication {
		return words.Safe(step.Process)
	}
	return "network"
}

// Did says what happens in step k: "request", or "receives OK from p1".
func (s *Story) Did(k int) string {
	step := &s.Steps[k-1]
	action := words.Safe(step.Action)
	switch step.Kind {
	case traces.Delivery:
		return "receives " + s.incoming(step.Message)
	case traces.Drop:
		return "is down and misses " + s.incoming(step.Message)
	case traces.Loss:
		return "loses " + s.Route(step.Message)
	case traces.Duplication:
		return "duplicates " + s.Route(step.Message)
	case traces.Crash:
		return "crashes"
	case traces.Recovery:
		return "recovers"
	case traces.Timeout:
		if !strings.Contains(strings.ToLower(action), "timeout") {
			return action + " (timeout)"
		}
	default:
	}
	return action
}

func (s *Story) incoming(i int) string {
	return s.Label(s.Messages[i].Value) + " from " + s.Name(s.Messages[i].From)
}

// Route describes a message: "REQ from p0 to p1".
func (s *Story) Route(i int) string { return s.incoming(i) + " to " + s.Name(s.Messages[i].To) }

// Origin says when a message was sent: "sent at step 3".
func (s *Story) Origin(i int) string {
	sent := s.Messages[i].Sent
	switch {
	case sent == 0:
		return "in transit from the start"
	case s.Steps[sent-1].Kind == traces.Duplication:
		return "copied at step " + strconv.Itoa(sent)
	default:
		return "sent at step " + strconv.Itoa(sent)
	}
}

// Sends says what step k sends, as in "sends REQ to p1 and p2", or is empty.
func (s *Story) Sends(k int) string {
	step := &s.Steps[k-1]
	if len(step.Sent) == 0 || step.Kind == traces.Duplication {
		return ""
	}
	var groups, to []string
	for n, i := range step.Sent {
		m := &s.Messages[i]
		to = append(to, s.Name(m.To))
		if n+1 == len(step.Sent) || !m.Value.Equal(s.Messages[step.Sent[n+1]].Value) {
			groups, to = append(groups, s.Label(m.Value)+" to "+words.List(to)), nil
		}
	}
	return "sends " + strings.Join(groups, ", ")
}

// Sentence says who does what in step k, and what it sends.
func (s *Story) Sentence(k int) string {
	text := s.Did(k)
	if who, kind := s.Who(k), s.Steps[k-1].Kind; who != "" && (kind == traces.Action || kind == traces.Timeout) {
		text = who + ": " + text
	} else if who != "" {
		text = who + " " + text
	}
	if sends := s.Sends(k); sends != "" {
		text += "; " + sends
	}
	return text
}

// Note returns the model's own words on step k.
func (s *Story) Note(k int) string { return words.Safe(s.Steps[k-1].Note) }

// Changes lists what step k changes. The acting process's own variables go
// without its name.
func (s *Story) Changes(k int) []string {
	var all []string
	actor := s.Actor(k)
	for _, c := range traces.Changes(s.At(k-1).Value, s.At(k).Value) {
		if actor >= 0 && len(c.Path) > 1 && c.Path[0] == s.Processes[actor] && !strings.HasPrefix(c.Path[1], "[") {
			c.Path = c.Path[1:]
		}
		all = append(all, c.String())
	}
	return all
}

// State writes the whole state at a position: a line for each of its fields,
// then for each channel that is not empty.
func (s *Story) State(position int) []string {
	state := s.At(position)
	var lines []string
	if v := state.Value; v.Kind == traces.Record && v.Text == "" {
		for p, field := range v.Items {
			text := Fields(field)
			if slices.Contains(state.Down, p) {
				text = "down"
			}
			lines = append(lines, words.Safe(field.Field)+": "+text)
		}
	} else if v.Kind != traces.None || len(s.Processes) == 0 {
		lines = append(lines, v.String())
	}
	for _, c := range state.Channels {
		lines = append(lines, fmt.Sprintf("%s → %s: %s", s.Name(c.From), s.Name(c.To), strings.Join(s.Contents(c), ", ")))
	}
	return lines
}

// Contents labels the messages in a channel.
func (s *Story) Contents(c traces.Channel) []string {
	labels := make([]string, len(c.Messages))
	for i, m := range c.Messages {
		labels[i] = s.Label(m)
	}
	return labels
}

// Fields writes a value, without the brackets if it is a plain record.
func Fields(v traces.Value) string {
	text := v.String()
	if v.Kind == traces.Record && v.Text == "" && len(v.Items) > 0 {
		return text[1 : len(text)-1]
	}
	return text
}

// Actors lists, sorted, everyone that [Story.Who] names in some step.
func (s *Story) Actors() []string {
	seen := map[string]bool{}
	for k := range s.Steps {
		seen[s.Who(k+1)] = true
	}
	return slices.SortedFunc(maps.Keys(seen), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) // so that T2 comes before T10
	})
}
