package core

import "strings"

// Impure is the advice for a step that gave two results.
const Impure = "It must not depend on map order, the time, rand or a variable outside the state; " +
	"sort a map's keys before ranging over it, and use Choose for a real choice"

// Auditor decides how often to run a step on one input, to find out whether it
// is a function. A step that is not would otherwise have a branch left out.
type Auditor struct {
	inputs map[*Site]int
	total  int
}

// The budget of reruns, for each worker.
const (
	thoroughRuns = 64 // finds the order of a map that the step made itself
	mapRuns      = 8  // enough for a map in the input, whose order the decoder varies
	earlyRuns    = 4
	earlyInputs  = 4_000
	allInputs    = 200_000 // after these, one input in sampleEvery is rerun
	sampleEvery  = 32
)

// Runs returns how many times to run the step on its next input.
func (a *Auditor) Runs(step *Site, hasMaps bool) int {
	if a.inputs == nil {
		a.inputs = map[*Site]int{}
	}
	a.inputs[step]++
	a.total++
	switch n := a.inputs[step]; {
	case n&(n-1) == 0:
		return thoroughRuns
	case a.total > allInputs && n%sampleEvery != 0:
		return 1
	case hasMaps:
		return mapRuns
	case a.total <= earlyInputs:
		return earlyRuns
	}
	return 2
}

// Differs stops the model because a step gave two results on one input.
func (s *Site) Differs(input string, first, second []string) {
	show := func(outcomes []string) string {
		if len(outcomes) == 0 {
			return "not enabled"
		}
		return strings.Join(outcomes, "  or  ")
	}
	s.Failf("is not a function of its state. %s.\n  given:   %s\n  one run: %s\n  another: %s", Impure, input, show(first), show(second))
}

// Affordable cuts down the runs of a step that has many outcomes, but never below two.
func Affordable(runs, outcomes int) int {
	return min(runs, max(2, 4*thoroughRuns/max(outcomes, 1)))
}
