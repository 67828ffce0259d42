package main

import (
	"testing"

	"mcheck"
	"mcheck/checker"
)

func TestRaftIsSafe(t *testing.T) {
	if result := mcheck.Test(t, model, mcheck.Case{}); result.States != 106_834 {
		t.Errorf("there are %d states", result.States)
	}
}

func TestALostVoteElectsTwoLeaders(t *testing.T) {
	options := checker.Options{Properties: []string{"one-leader-a-term"}}
	set := map[string]string{"crashes": "1", "recoveries": "1", "proposals": "0", "lose-vote": "true"}
	result := mcheck.Test(t, model, mcheck.Case{Set: set, Violated: options.Properties, Options: options})
	if steps := len(result.Trace().Steps); steps != 8 {
		t.Errorf("the counterexample has %d steps", steps)
	}

	// With its vote stored, no run of that length does.
	set["lose-vote"], options.MaxDepth = "false", 8
	mcheck.Test(t, model, mcheck.Case{Set: set, NoViolation: options.Properties, Options: options})
}

func BenchmarkCheck(b *testing.B) {
	for b.Loop() {
		must(must(model.Configure(nil)).Check(b.Context(), checker.Options{}))
	}
}
