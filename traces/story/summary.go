package story

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mcheck/internal/base/words"
	"mcheck/traces"
)

// Title says what the trace shows: "attempt3: mutual-exclusion is violated".
func (s *Story) Title() string {
	property := s.Property
	if s.Formula != "" {
		property = s.Formula
	}
	text := "a run"
	switch s.Outcome {
	case traces.Counterexample:
		text = property + " is violated"
	case traces.Witness:
		text = "a witness for " + property
	case traces.Failure:
		text = "the model fails"
	default:
	}
	if s.Model != "" {
		text = s.Model + ": " + text
	}
	return words.Safe(text)
}

// Setup lists the settings, but for faults that are switched off: "n=2, network=fifo".
func (s *Story) Setup() string {
	var pairs []string
	for _, setting := range s.Settings {
		if setting.Value != "0" || !slices.Contains([]string{"losses", "duplicates", "crashes", "recoveries"}, setting.Name) {
			pairs = append(pairs, setting.Name+"="+setting.Value)
		}
	}
	return words.Safe(strings.Join(pairs, ", "))
}

// Why returns the reason, as a sentence.
func (s *Story) Why() string {
	text := words.Safe(s.Reason)
	if last, _ := utf8.DecodeLastRuneInString(text); text != "" && !unicode.Is(unicode.Sentence_Terminal, last) {
		text += "."
	}
	return text
}

// Cycles reports whether some steps repeat for ever.
func (s *Story) Cycles() bool { return s.Loop != nil && *s.Loop < len(s.Steps) }

// Stays reports whether the run stays in its last state for ever.
func (s *Story) Stays() bool { return s.Loop != nil && *s.Loop == len(s.Steps) }

// StateName names a position: "the initial state", "the state after step 3".
func StateName(position int) string {
	if position == 0 {
		return "the initial state"
	}
	return fmt.Sprintf("the state after step %d", position)
}

// Repeats says which steps repeat: "steps 3 to 10 repeat for ever".
func (s *Story) Repeats() string {
	if *s.Loop+1 == len(s.Steps) {
		return fmt.Sprintf("step %d repeats for ever", len(s.Steps))
	}
	return fmt.Sprintf("steps %d to %d repeat for ever", *s.Loop+1, len(s.Steps))
}

// Returns says where the cycle leads: "back to the state after step 2".
func (s *Story) Returns() string {
	text := "back to " + StateName(*s.Loop)
	if s.Renaming != "" {
		text += ", up to " + words.Safe(s.Renaming)
	}
	return text
}

// Ending says how a run goes on, unless the reason has said it all.
func (s *Story) Ending() string {
	switch {
	case s.Cycles():
		return "S" + s.Repeats()[1:] + ", each time leading " + s.Returns() + "."
	case s.Stays() && !strings.Contains(s.Reason, "stays in its last state"):
		return "The run stays in its last state for ever: no step is obliged to happen."
	case s.Decided != nil:
		return "The property is broken in " + StateName(*s.Decided) + ", and the run goes on."
	default:
		return ""
	}
}

// Fair says why the cycle is fair, a line for each sort of reason.
func (s *Story) Fair() []string {
	var taken, paused, disabled []string
	for _, o := range slices.SortedStableFunc(slices.Values(s.Fairness), func(a, b traces.Obligation) int { return a.Taken - b.Taken }) {
		name := words.Safe(o.Name)
		if o.Strong {
			name += " [strong]"
		}
		switch {
		case o.Taken > 0:
			taken = append(taken, fmt.Sprintf("%s (step %d)", name, o.Taken))
		case o.Disabled < 0:
			disabled = append(disabled, name)
		case o.Disabled == 0:
			paused = append(paused, name+" (at the start)")
		default:
			paused = append(paused, fmt.Sprintf("%s (after step %d)", name, o.Disabled))
		}
	}
	var lines []string
	for i, names := range [][]string{taken, paused, disabled} {
		if len(names) > 0 {
			heading := [...]string{"taken: ", "disabled at times: ", "disabled all along: "}[i]
			lines = append(lines, heading+strings.Join(names, ", "))
		}
	}
	return lines
}

// CutLine says where the cut crosses each process, or is empty.
func (s *Story) CutLine() string {
	var places, ahead []string
	for p, position := range s.Cut {
		switch {
		case position < 0:
			ahead = append(ahead, s.Name(p))
		case position == 0:
			places = append(places, s.Name(p)+" at the start")
		default:
			places = append(places, fmt.Sprintf("%s after step %d", s.Name(p), position))
		}
	}
	switch {
	case len(places) == 0:
		return ""
	case len(ahead) == 0:
		return "The cut crosses " + words.List(places) + "."
	default:
		return "The cut crosses " + words.List(places) + ", and has not reached " + words.List(ahead) + "."
	}
}

// MarkedLine names the messages that the reason is about, or is empty.
func (s *Story) MarkedLine() string {
	var all []string
	for _, i := range s.Marked {
		all = append(all, s.Route(i)+" ("+s.Origin(i)+")")
	}
	if len(all) == 0 {
		return ""
	}
	return "Look at " + words.List(all) + "."
}

// Caption returns the sentences that go under a picture.
func (s *Story) Caption() []string {
	return slices.DeleteFunc([]string{s.Why(), s.Ending(), s.CutLine()}, func(line string) bool { return line == "" })
}

// Verdict says in a few words what the end of the run means, or is empty for a
// run that is just a run.
func (s *Story) Verdict() string {
	property := words.Safe(cmp.Or(s.Property, "the property"))
	switch {
	case s.Outcome == traces.Failure:
		return "The model fails here"
	case s.Outcome == traces.Walk:
		return ""
	case s.Outcome == traces.Witness:
		return "Reached: " + property
	case s.Decided != nil:
		return fmt.Sprintf("Violated at step %d: %s", *s.Decided, property)
	case s.Cycles():
		return "Violated by this cycle: " + property
	case s.Stays():
		return "Violated by stopping here: " + property
	default:
		return "Violated here: " + property
	}
}
