package guard

import (
	"cmp"
	"mcheck/checker/internal/syncmap"
	"strings"
	"sync/atomic"
)

// Impure is the advice for a step that gave two results.
const Impure = "It must not depend on map order, the time, rand or a variable outside the state; " +
	"sort a map's keys before ranging over it, and use Choose for a real choice"

// Auditor decides how often to run a step on one input, to find out whether it
// is a function. A step that is not would otherwise have a branch left out.
type Auditor struct {
	Cursor *Cursor
	// Strict reruns every input rather than a sample, which suits a function that is remembered.
	Strict bool
	// Counts may be shared with other workers, so that they do not each pay for the first inputs. It is made if it is nil.
	Counts *Counts
	inputs map[*Site]*atomic.Int64 // a cache of those
}

// Counts says how many inputs some auditors have seen.
type Counts struct {
	inputs syncmap.Map // *Site to *atomic.Int64
	total  atomic.Int64
}

// count adds an input, and returns how many the step has had, and all steps.
func (a *Auditor) count(step *Site) (n, total int64) {
	if a.inputs == nil {
		a.inputs, a.Counts = map[*Site]*atomic.Int64{}, cmp.Or(a.Counts, new(Counts))
	}
	inputs := a.inputs[step]
	if inputs == nil {
		shared, _ := a.Counts.inputs.LoadOrStore(step, new(atomic.Int64))
		inputs = shared.(*atomic.Int64)
		a.inputs[step] = inputs
	}
	return inputs.Add(1), a.Counts.total.Add(1)
}

// The budget of reruns.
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
	n, total := a.count(step)
	due := n%sampleEvery == 0 || total <= allInputs && (hasMaps || a.Strict || n <= earlyInputs)
	switch {
	case n == 1:
		return firstRuns
	case n&(n-1) == 0, a.Strict && total <= earlyInputs/2:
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
