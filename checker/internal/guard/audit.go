package guard

import "strings"

// Impure is the advice for a step that gave two results.
const Impure = "It must not depend on map order, the time, rand or a variable outside the state; " +
	"sort a map's keys before ranging over it, and use Choose for a real choice"

// Auditor decides how often to run a step on one input, to find out whether it
// is a function. A step that is not would otherwise have a branch left out.
type Auditor struct {
	Cursor *Cursor
	// Strict reruns every input rather than a sample, which suits a function that is remembered.
	Strict bool
	inputs map[*Site]int
	total  int
}

// The budget of reruns, for each worker.
const (
	firstRuns    = 64 // finds the order of a map that the step made itself
	thoroughRuns = 16
	mapRuns      = 8 // enough for a map in the input, whose order the decoder varies
	earlyInputs  = 64
	mapInputs    = 1024    // after these, most inputs with a map are run just twice
	allInputs    = 200_000 // after these, even a strict auditor samples
	sampleEvery  = 16
)

// Runs returns how many times to run the step on its next input.
func (a *Auditor) Runs(step *Site, hasMaps bool) int {
	if a.Cursor.Care != Searching {
		return 1
	}
	if a.inputs == nil {
		a.inputs = map[*Site]int{}
	}
	a.inputs[step]++
	a.total++
	n := a.inputs[step]
	due := n%sampleEvery == 0 || a.total <= allInputs && (hasMaps || a.Strict || n <= earlyInputs)
	switch {
	case n == 1:
		return firstRuns
	case n&(n-1) == 0, a.Strict && a.total <= earlyInputs/2:
		return thoroughRuns
	case !due:
		return 1
	case hasMaps && (n <= mapInputs || n%sampleEvery == 0):
		return mapRuns
	}
	return 2
}

// Differs stops the model because a step gave two results on one input.
func (s *Site) Differs(input string, first, second []string) {
	s.Failf("is not a function of its state. %s.%s", Impure, contrast(input, first, second))
}

// contrast shows two results, and their input unless that is "".
func contrast(input string, first, second []string) string {
	show := func(outcomes []string) string {
		if len(outcomes) == 0 {
			return "not enabled"
		}
		return strings.Join(outcomes, "  or  ")
	}
	if input != "" {
		input = "\n  given:   " + input
	}
	return input + "\n  one run: " + show(first) + "\n  another: " + show(second)
}

// Affordable cuts down the runs of a step that has many outcomes, but never below two.
func Affordable(runs, outcomes int) int {
	return min(runs, max(2, 2*firstRuns/max(outcomes, 1)))
}
