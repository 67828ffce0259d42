package checker_test

import (
	"testing"

	"mcheck/checker"
	"mcheck/properties"
	"mcheck/traces"
)

// doubting counts up to 3 and breaks its invariant there, where it may also be in doubt.
func doubting(t *testing.T, doubt string) *checker.Instance {
	t.Helper()
	in, err := checker.Model{Name: "counting", Build: func(*checker.Settings) checker.Checkable {
		sys := checker.New(0)
		sys.Action("add", checker.Optional, func(n *int) bool { return *n < 3 }, func(n *int) { *n++ })
		small := properties.Invariant("small", func(n *int) bool { return *n < 3 })
		sys.Require(small.Doubt(func(*int) string { return doubt }))
		return sys
	}}.Configure(nil)
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func TestDoubtIsUnknownInEverySearch(t *testing.T) {
	for _, o := range []checker.Options{{}, {Search: checker.DepthFirst}, {Search: checker.Random, MaxStates: 1000}} {
		r, err := doubting(t, "too hard").Check(t.Context(), o)
		if err != nil {
			t.Fatal(err)
		}
		if j := r.Properties[0]; j.Verdict != checker.Unknown || j.Cause != checker.GaveUp || j.Trace != nil {
			t.Errorf("%v: got %+v", o.Search, j)
		}
	}
}

func TestDoubtIsNoEvidenceWhenSteppingOrReplaying(t *testing.T) {
	r, err := doubting(t, "").Check(t.Context(), checker.Options{})
	if err != nil {
		t.Fatal(err)
	}
	in, path := doubting(t, "too hard"), checker.Path{0, 0, 0, 0}
	if now, err := in.Replay(t.Context(), r.Properties[0].Trace); err != nil || now.Stands || !now.Unsure || now.Reason != "too hard" {
		t.Errorf("Replay: %+v, %v", now, err)
	}
	if here, err := in.At(t.Context(), path); err != nil || here.Truths[0].Holds || here.Truths[0].Doubt != "too hard" {
		t.Errorf("At: %+v, %v", here, err)
	}
	if trace, err := in.Trace(t.Context(), path); err != nil || trace.Outcome == traces.Counterexample {
		t.Errorf("Trace: %+v, %v", trace, err)
	}
}
