package story

import (
	"fmt"
	"slices"
	"strings"

	"mcheck/internal/base/words"
	"mcheck/traces"
)

// Pair is some steps of a run, with what a specification does meanwhile.
type Pair struct {
	Steps    string // "start", "4" or "5–9"
	Concrete string // who does what, if it is one step
	Abstract string // the specification's action, or "stutters"
	State    string // the specification's state after it, unless it stutters
	Broken   bool
}

// Pairs returns the run beside that of the specification which it should refine, if there is one.
func (s *Story) Pairs() (pairs []Pair) {
	next := 1
	for _, a := range s.Abstract {
		if last := a.Position - 1; next == last {
			pairs = append(pairs, Pair{Steps: fmt.Sprint(next), Concrete: s.event(next), Abstract: "stutters"})
		} else if next < last {
			pairs = append(pairs, Pair{Steps: fmt.Sprint(next, "–", last), Concrete: words.Count(last-next+1, "step"), Abstract: "stutters"})
		}
		p := Pair{Steps: "start", Abstract: words.Safe(a.Action), State: words.Safe(a.State), Broken: a.Unexplained}
		if a.Position > 0 {
			p.Steps, p.Concrete = fmt.Sprint(a.Position), s.event(a.Position)
		}
		switch {
		case a.Position == 0 && a.Unexplained:
			p.Abstract = "cannot start in"
		case a.Position == 0:
			p.Abstract = "starts in"
		case a.Unexplained:
			p.Abstract = "has no step to"
		default:
			p.Abstract += " →"
		}
		pairs, next = append(pairs, p), a.Position+1
	}
	return pairs
}

// Note returns the model's own words on step k, and what a specification does meanwhile.
func (s *Story) Note(k int) string {
	note := s.OwnNote(k)
	i, found := slices.BinarySearchFunc(s.Abstract, k, func(a traces.AbstractStep, k int) int { return a.Position - k })
	if !found {
		return note
	}
	a := &s.Abstract[i]
	did := "takes " + words.Safe(a.Action)
	if a.Unexplained {
		did = "has no step"
	}
	return strings.TrimPrefix(note+"; the specification "+did+" to "+words.Safe(a.State), "; ")
}
