package checker_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"mcheck/checker"
	"mcheck/models/agreement"
	"mcheck/models/commit"
	"mcheck/models/exclusion"
	"mcheck/properties"
)

var symmetric = checker.Options{Symmetry: true}

type tallies struct{ Of checker.PerID[uint8] }

// tallying returns n interchangeable counters that each go up to top.
func tallying(n int, top uint8) *checker.System[tallies] {
	sys := checker.New(tallies{make([]uint8, n)})
	var names []string
	for i := range n {
		names = append(names, fmt.Sprint("p", i))
		sys.Action("add", checker.Obligatory, func(s *tallies) bool { return s.Of[i] < top }, func(s *tallies) { s.Of[i]++ }).By(names[i])
	}
	sys.NameIDs(names...)
	sys.Symmetric(checker.Below(n))
	return sys
}

func TestSymmetryTakesNoImpossibleStep(t *testing.T) {
	sys := tallying(2, 2)
	sys.Require(properties.Invariant("never-both", func(s *tallies) bool { return slices.Min(s.Of) < 2 }))
	want(t, check(t, just(sys), checker.Options{}).States, 9)
	r := check(t, just(sys), symmetric)
	want(t, r.States, 6)
	trace, counts := r.Trace(), map[string]int{}
	want(t, len(trace.Steps), 4)
	for _, step := range trace.Steps {
		counts[step.Process]++
		of := step.State.Value.Items[0].Items
		want(t, of[1].Text+" "+of[3].Text, fmt.Sprint(counts["p0"], counts["p1"]))
	}
}

type held struct{ By checker.ID }

// oftenFirst asks whether ID 0 holds something again and again.
func oftenFirst(t *testing.T, sys *checker.System[held]) *checker.Result {
	sys.Symmetric(checker.Below(2))
	sys.Require(properties.InfinitelyOften("first", func(s *held) bool { return s.By == 0 }), properties.Invariant("true", always[held]))
	return check(t, just(sys), symmetric)
}

func TestSymmetryHidesNoLivenessViolation(t *testing.T) {
	sys := checker.New(held{checker.Nobody})
	for id := range checker.ID(2) {
		sys.Action(fmt.Sprint("take", id), checker.Obligatory, func(s *held) bool { return s.By < 0 }, func(s *held) { s.By = id }).FairAs("take")
	}
	sys.Action("release", checker.Obligatory, func(s *held) bool { return s.By >= 0 }, func(s *held) { s.By = checker.Nobody })
	r := oftenFirst(t, sys)
	want(t, r.Property("first").Verdict, checker.Violated)
	want(t, r.States, 2)
}

func TestSymmetryInventsNoLivenessViolation(t *testing.T) {
	sys := checker.New(held{0}, held{1})
	sys.Action("swap", checker.Obligatory, nil, func(s *held) { s.By = 1 - s.By })
	r := oftenFirst(t, sys)
	want(t, r.Property("first").Verdict, checker.Holds)
	want(t, [2]int{r.States, r.Unreduced}, [2]int{1, 2})
}

// A class of two-phase commit is a multiset of managers, which have 6, 4 or 2
// states each, depending on the coordinator's.
func TestClassesOfTwoPhaseCommit(t *testing.T) {
	for n, classes := range map[int]int{1: 12, 3: 80, 6: 553, 13: 9142} {
		r := check(t, commit.TwoPhase.Build, symmetric, fmt.Sprint("n=", n))
		want(t, r.States, classes)
		want(t, r.Verdict(), checker.Holds)
		want(t, len(r.NeverFired), 0)
		want(t, len(r.Property("can-commit").Trace.Steps), 3*n+1)
	}
}

func TestSymmetryKeepsVerdictsAndLengths(t *testing.T) {
	for _, c := range []struct {
		model    checker.Model
		settings []string
	}{
		{exclusion.Central, []string{"n=3", "crashes=1", "recoveries=1"}},
		{exclusion.Central, []string{"chats=1", "network=unordered"}},
		{exclusion.Central, []string{"busy=deny", "losses=1"}},
		{agreement.Paxos, []string{"acceptors=2", "bug=own-value"}},
	} {
		plain := check(t, c.model.Build, checker.Options{}, c.settings...)
		one := check(t, c.model.Build, checker.Options{Symmetry: true, Workers: 1}, c.settings...)
		many := check(t, c.model.Build, checker.Options{Symmetry: true, Workers: 4}, c.settings...)
		deep := check(t, c.model.Build, checker.Options{Symmetry: true, Search: checker.DepthFirst}, c.settings...)
		if one.States >= plain.States || !reflect.DeepEqual(one.Properties, many.Properties) || one.Complete != plain.Complete {
			t.Errorf("%v: %+v with one worker, %+v with four, %+v unreduced", c.settings, one, many, plain)
		}
		for i, j := range plain.Properties {
			want(t, one.Properties[i].Verdict, j.Verdict)
			want(t, deep.Properties[i].Verdict, j.Verdict)
			if j.Trace != nil {
				want(t, len(one.Properties[i].Trace.Steps), len(j.Trace.Steps))
			}
		}
	}
}

func TestSymmetryBlamesOnlyActionsThatNeverFire(t *testing.T) {
	const n = 20 // too many states for a plain search to supply the answer
	sys := tallying(n, 1)
	for i := range n {
		// In a representative, the first to count is always the same one.
		first := func(s *tallies) bool {
			return s.Of[i] == 1 && slices.Index(s.Of, 1) == i && !slices.Contains(s.Of[i+1:], 1)
		}
		sys.Action(fmt.Sprint("boast", i), checker.Optional, first, nil)
	}
	sys.Action("overflow", checker.Optional, func(s *tallies) bool { return slices.Max(s.Of) > 1 }, nil)
	sys.Require(properties.Invariant("true", always[tallies]))
	want(t, fmt.Sprint(check(t, just(sys), symmetric).NeverFired), "[overflow]")
}

func TestSymmetryWithOnlyLivenessIsOnePlainSearch(t *testing.T) {
	o := checker.Options{Properties: []string{"no-starvation"}, Measures: []string{"messages-per-entry"}}
	plain := check(t, exclusion.Central.Build, o)
	o.Symmetry = true
	r := check(t, exclusion.Central.Build, o)
	want(t, [2]int{r.States, r.Unreduced}, [2]int{plain.States, plain.States})
	want(t, r.Reduced, false)
	want(t, r.Measures[0], plain.Measures[0])
}

func TestSymmetryCountsEveryClassOfACompleteCheck(t *testing.T) {
	sys := tallying(3, 3)
	sys.Require(properties.Reachable("begun", func(s *tallies) bool { return slices.Max(s.Of) > 0 }))
	sys.Require(properties.Eventually("done", func(s *tallies) bool { return s.Of[0] == 3 }))
	r := check(t, just(sys), symmetric)
	want(t, fmt.Sprint(r.Verdict(), r.Complete, r.States, r.Unreduced, len(r.Trace().Steps)), "holdstrue 20 64 1")
}

func TestSymmetryResumesBothSearches(t *testing.T) {
	whole := check(t, exclusion.Central.Build, symmetric, "n=3", "crashes=1")
	o := checker.Options{Symmetry: true, Checkpoint: t.TempDir(), Fingerprint: "same"}
	for _, o.MaxStates = range []int{whole.States / 2, whole.States + 1} {
		r := check(t, exclusion.Central.Build, o, "n=3", "crashes=1")
		want(t, r.Cause, checker.StateLimit)
		want(t, r.Property("no-livelock").Verdict, checker.Unknown)
		want(t, r.Property("mutual-exclusion").Verdict == checker.Holds, o.MaxStates > whole.States)
	}
	o.MaxStates = 0
	r := check(t, exclusion.Central.Build, o, "n=3", "crashes=1")
	if summary(t, r) != summary(t, whole) {
		t.Errorf("resumed: %+v\nunbroken: %+v", r, whole)
	}
	o.Symmetry = false
	_, err := attempt(exclusion.Central.Build, o, "n=3", "crashes=1")
	wantText(t, err, "symmetry")
}
