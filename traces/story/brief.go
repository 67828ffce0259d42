package story

import (
	"slices"
	"strings"

	"mcheck/internal/base/words"
	"mcheck/traces"
)

// Detail says how much of a message is written.
type Detail uint8

// The degrees of detail, from the most.
const (
	AllFields      Detail = iota // but for those that are zero
	ReceivedFields               // what is sent is named only by its kind
	ReceivedValues               // and the fields of what is received have no names
)

// Deeds says what step k does and sends, in short phrases to go beside a diagram,
// whose arrows say the rest.
func (s *Story) Deeds(k int, detail Detail) []string {
	step := &s.Steps[k-1]
	phrases := []string{s.Did(k)}
	if step.Kind.HasMessage() {
		verb := map[traces.StepKind]string{
			traces.Delivery: "receives ", traces.Drop: "is down and misses ", traces.Loss: "loses ", traces.Duplication: "duplicates ",
		}[step.Kind]
		if value := s.Messages[step.Message].Value; detail == ReceivedValues {
			phrases[0] = verb + value.PositionalLabel()
		} else {
			phrases[0] = verb + value.BriefLabel()
		}
	}
	for value, to := range s.broadcasts(k) {
		verb, recipients := "sends ", " to "+s.recipients(s.Actor(k), to)
		if step.Kind == traces.Delivery && len(step.Sent) == 1 && to[0] == s.Messages[step.Message].From {
			verb, recipients = "replies ", ""
		}
		if detail > AllFields {
			phrases = append(phrases, verb+value.Tag())
		} else {
			phrases = append(phrases, verb+value.BriefLabel()+recipients)
		}
	}
	return slices.Compact(phrases)
}

// Opening says which messages are in transit from the start, as [Story.Deeds] would.
func (s *Story) Opening() (phrases []string) {
	for p := range s.Processes {
		var sent []int
		for i, m := range s.Messages {
			if m.Sent == 0 && m.From == p {
				sent = append(sent, i)
			}
		}
		for value, to := range s.grouped(sent) {
			phrases = append(phrases, s.Name(p)+" sends "+value.BriefLabel()+" to "+s.recipients(p, to))
		}
	}
	return phrases
}

// recipients names some processes: as "all" if they are the sender's every peer,
// and as "each acceptor" if they are all of that name.
func (s *Story) recipients(sender int, to []int) string {
	role := func(p int) string { return strings.TrimRight(s.Name(p), "0123456789") }
	var peers, namesakes []int
	for p := range s.Processes {
		if p != sender {
			peers = append(peers, p)
		}
		if role(p) == role(to[0]) {
			namesakes = append(namesakes, p)
		}
	}
	switch {
	case len(to) > 1 && slices.Equal(to, peers):
		return "all"
	case len(to) > 1 && slices.Equal(to, namesakes) && role(to[0]) != "":
		return "each " + role(to[0])
	}
	return s.names(to)
}

func (s *Story) names(processes []int) string {
	names := make([]string, len(processes))
	for i, p := range processes {
		names[i] = s.Name(p)
	}
	return words.List(names)
}

// Whole says all that there is to say of step k.
func (s *Story) Whole(k int) string {
	lines := append([]string{s.Sentence(k), s.Note(k)}, s.Changes(k)...)
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// Leads starts a sentence about the steps of [traces.Trace.Causes].
func (s *Story) Leads() string {
	if s.Outcome == traces.Witness {
		return "the result depends on"
	}
	return "the violation depends on"
}
