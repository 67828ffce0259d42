package models_test

import (
	"slices"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/models/internal/modeltest"
	"mcheck/properties"
)

func TestExpectedByReducedSearch(t *testing.T) {
	judged := 0
	kinds := []properties.Kind{properties.KindInvariant, properties.KindAssertion, properties.KindReachability, properties.KindDeadlock}
	for _, e := range readExpectations(t) {
		t.Run(e.model+" "+e.settings, func(t *testing.T) {
			if len(e.properties) == 0 || (testing.Short() || underRaceDetector()) && (e.states == 0 || e.states > smallStates) {
				t.Skip("no verdict, or too large for a quick run")
			}
			r, err := configured(t, e.model, e.settings).Check(t.Context(), checker.Options{Properties: e.properties, Search: checker.Reduced})
			if err != nil && strings.Contains(err.Error(), "cannot take this model") {
				t.Skip(err)
			}
			if err != nil {
				t.Fatal(err)
			}
			for i, name := range e.properties {
				j, one := r.Property(name), expectation{properties: e.properties[i : i+1], verdicts: e.verdicts[i : i+1]}
				if !slices.Contains(kinds, j.Kind) || strings.Contains(j.Reason, "messages in transit") {
					one.verdicts = []string{"unknown"}
				} else {
					judged++
				}
				one.compare(t, r, false)
			}
		})
	}
	if judged < 10 {
		t.Errorf("it judged only %d properties", judged)
	}
}

// This has over 6 million states.
func TestAutoFinishesWhatIsTooLargeToStore(t *testing.T) {
	if testing.Short() || underRaceDetector() {
		t.Skip("too large for a quick run")
	}
	r := modeltest.Check(t, configured(t, "bully", "n=6"), checker.Options{Properties: []string{"agreement"}})
	if r.Verdict() != checker.Holds || !r.Complete || r.Method == checker.BreadthFirst {
		t.Errorf("got %s by %s (complete: %t)", r.Verdict(), r.Method, r.Complete)
	}
}
