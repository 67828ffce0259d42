// The model has side^3 states, and as many again in which something late has
// happened. Only one step makes those, so most ranks get a type and a sentinel that they have never met.
package main

import (
	"errors"

	"mcheck"
	"mcheck/checker"
	"mcheck/properties"
)

type state struct {
	Wheels [3]int
	Last   any
	Err    error
}

type late struct{}

var errLate = errors.New("late")

func build(s *checker.Settings) checker.Checkable {
	side, broken := s.Int("side", 10, 2, 1000, ""), s.Int("broken", 0, 0, 1, "")
	sys := checker.New(state{})
	for i, name := range []string{"x", "y", "z"} {
		sys.Action(name, checker.Optional, func(s *state) bool { return s.Wheels[i] < side-1 }, func(s *state) { s.Wheels[i]++ })
	}
	sys.Action("restart", checker.Optional, func(s *state) bool { return s.Last == nil && s.Wheels == [3]int{0, 1, side - 1} }, func(s *state) {
		var none *state
		if broken == 1 {
			*s = *none
		}
		*s = state{Last: late{}, Err: errLate}
	})
	sys.Require(
		properties.Invariant("same", func(s *state) bool { return (s.Last == late{}) == (s.Err == errLate) }),
		properties.Invariant("early", func(s *state) bool { return s.Last == nil || s.Wheels[0] < 3 }),
	)
	return sys
}

func main() { mcheck.Main(checker.Model{Name: "wheels", Build: build}) }
