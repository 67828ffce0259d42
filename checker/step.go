package checker

import "mcheck/checker/internal/layer"

// Step lets a step branch, assert and describe itself.
//
// The checker runs a step once for each combination of its choices. A choice is
// not fair: a run may make the same one every time.
type Step layer.Chooser

// Choose returns any of 0 to n-1. n must be positive.
func (s *Step) Choose(n int) int { return (*layer.Chooser)(s).Choose(n) }

// Between returns any of low to high, both included.
func (s *Step) Between(low, high int) int { return low + s.Choose(high-low+1) }

// Either returns false or true.
func (s *Step) Either() bool { return s.Choose(2) == 1 }

// OneOf returns any ID of a set that is not empty.
func (s *Step) OneOf(ids Set) ID {
	for range s.Choose(ids.Len()) {
		ids &= ids - 1
	}
	return (ids & -ids).Max()
}

// Reject turns down the choices that the step has made: this run of it is no
// outcome, and what it changes, sends or asserts is forgotten. The function goes
// on, so return next. An action that rejects every choice is not enabled.
func (s *Step) Reject() { (*layer.Chooser)(s).Reject() }

// Assert violates the named properties.Assertion unless ok. The step goes on.
func (s *Step) Assert(name string, ok bool) { (*layer.Chooser)(s).Assert(name, ok) }

// Notef gives the step a few words for traces. They are not state.
func (s *Step) Notef(format string, args ...any) { (*layer.Chooser)(s).Notef(format, args...) }
