// Package story puts a trace into words, so that every format tells it alike.
// All its text is on one line, with control characters escaped.
package story

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"mcheck/internal/base/words"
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
	var groups []string
	for value, to := range s.broadcasts(k) {
		groups = append(groups, s.Label(value)+" to "+s.names(to))
	}
	if groups == nil {
		return ""
	}
	return "sends " + strings.Join(groups, ", ")
}

// broadcasts yields each message that step k sends, with all who are sent it in a row.
func (s *Story) broadcasts(k int) iter.Seq2[traces.Value, []int] {
	if step := &s.Steps[k-1]; step.Kind != traces.Duplication {
		return s.grouped(step.Sent)
	}
	return s.grouped(nil)
}

func (s *Story) grouped(sent []int) iter.Seq2[traces.Value, []int] {
	sent = slices.DeleteFunc(slices.Clone(sent), func(i int) bool { return s.Messages[i].Copy })
	return func(yield func(traces.Value, []int) bool) {
		var to []int
		for n, i := range sent {
			m := &s.Messages[i]
			to = append(to, m.To)
			if n+1 < len(sent) && m.Value.Equal(s.Messages[sent[n+1]].Value) {
				continue
			}
			if !yield(m.Value, to) {
				return
			}
			to = nil
		}
	}
}

// Sentence says who does what in step k, and what it sends.
func (s *Story) Sentence(k int) string {
	if sends := s.Sends(k); sends != "" {
		return s.event(k) + "; " + sends
	}
	return s.event(k)
}

func (s *Story) event(k int) string {
	text := s.Did(k)
	if who, kind := s.Who(k), s.Steps[k-1].Kind; who != "" && (kind == traces.Action || kind == traces.Timeout) {
		text = who + ": " + text
	} else if who != "" {
		text = who + " " + text
	}
	return text
}

// OwnNote returns the model's own words on step k.
func (s *Story) OwnNote(k int) string { return words.Safe(s.Steps[k-1].Note) }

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
