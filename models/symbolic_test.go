package models_test

import (
	"slices"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/models"
	"mcheck/models/internal/modeltest"
	"mcheck/properties"
)

func configured(t *testing.T, model, settings string) *checker.Instance {
	t.Helper()
	catalogue := models.All()
	return modeltest.Configure(t, catalogue[slices.IndexFunc(catalogue, func(m checker.Model) bool { return m.Name == model })], settings)
}

func TestExpectedBySymbolicSearch(t *testing.T) {
	taken := 0
	for _, e := range readExpectations(t) {
		t.Run(e.model+" "+e.settings, func(t *testing.T) {
			if (testing.Short() || underRaceDetector()) && (e.states == 0 || e.states > smallStates) {
				t.Skip("too large for a quick run")
			}
			r, err := configured(t, e.model, e.settings).Check(t.Context(), checker.Options{Properties: e.properties, Search: checker.Symbolic, MaxMemory: 300 << 20})
			if err != nil && strings.Contains(err.Error(), "cannot take this model") {
				t.Skip(err)
			}
			if err != nil {
				t.Fatal(err)
			}
			taken++
			if !r.Complete || e.states != 0 && r.States != e.states {
				t.Errorf("%d states (complete: %t), want %d", r.States, r.Complete, e.states)
			}
			for i, name := range e.properties {
				j, one := r.Property(name), expectation{properties: e.properties[i : i+1], verdicts: e.verdicts[i : i+1]}
				if j.Kind == properties.KindLiveness {
					one.verdicts = []string{"unknown"}
				}
				one.compare(t, r, j.Shortest)
			}
		})
	}
	if taken < 10 {
		t.Errorf("it took only %d models", taken)
	}
}

// A ring of n has the token in one of n channels, or with one of n processes, which
// may be in any of three phases. Everyone else is idle or waiting.
func TestSymbolicSearchCountsPastAWord(t *testing.T) {
	for settings, want := range map[string]string{"n=50": "140737488355328000", "n=70": "206603533625546978099200"} {
		r := modeltest.Check(t, configured(t, "token-ring", settings), checker.Options{Search: checker.Symbolic, Properties: []string{"mutual-exclusion", "no-deadlock"}})
		if r.Count().String() != want || r.Verdict() != checker.Holds {
			t.Errorf("%s: %s in %s states, want %s", settings, r.Verdict(), r.Count(), want)
		}
	}
}
