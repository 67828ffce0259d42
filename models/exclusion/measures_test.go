package exclusion_test

import (
	"fmt"
	"testing"

	"mcheck/checker"
	"mcheck/models/exclusion"
	"mcheck/models/internal/modeltest"
)

const unbounded = -1

func measure(t *testing.T, m checker.Model, settings, name string) checker.Measurement {
	t.Helper()
	o := checker.Options{Properties: []string{"mutual-exclusion"}, Measures: []string{name}}
	return modeltest.Check(t, modeltest.Configure(t, m, settings), o).Measures[0]
}

func wantRange(t *testing.T, m checker.Model, settings, name string, least, greatest int) {
	t.Helper()
	got := measure(t, m, settings, name)
	if got.Unbounded {
		got.Greatest = unbounded
	}
	if !got.Found || got.Least != least || got.Greatest != greatest {
		t.Errorf("%s %s: got %+v, want %d to %d", m.Name, settings, got, least, greatest)
	}
}

func TestTextbookComparison(t *testing.T) {
	for n := 2; n <= 4; n++ {
		for _, c := range []struct {
			model            checker.Model
			settings         string
			before, perEntry [2]int
		}{
			{exclusion.Central, "requesters=1", [2]int{2, 2}, [2]int{3, 3}},
			{exclusion.RicartAgrawala, "requesters=1 rounds=2", [2]int{2 * (n - 1), 2 * (n - 1)}, [2]int{2 * (n - 1), 2 * (n - 1)}},
			{exclusion.RicartAgrawala, "requesters=1 rounds=0", [2]int{2 * (n - 1), 2 * (n - 1)}, [2]int{2 * (n - 1), 2 * (n - 1)}},
			{exclusion.Lamport, "requesters=1 rounds=2", [2]int{2 * (n - 1), 2 * (n - 1)}, [2]int{3 * (n - 1), 3 * (n - 1)}},
			{exclusion.TokenRing, "", [2]int{0, n - 1}, [2]int{1, unbounded}},
		} {
			settings := fmt.Sprintf("n=%d %s", n, c.settings)
			wantRange(t, c.model, settings, "messages-before-entry", c.before[0], c.before[1])
			wantRange(t, c.model, settings, "messages-per-entry", c.perEntry[0], c.perEntry[1])
		}
	}
}

func TestSynchronizationDelay(t *testing.T) {
	const delay = "synchronization-delay"
	wantRange(t, exclusion.RicartAgrawala, "n=2", delay, 1, 1)
	// RELEASE and GRANT, and perhaps a new REQUEST from the client that left.
	wantRange(t, exclusion.Central, "n=2", delay, 2, 3)
	for n := 2; n <= 4; n++ {
		wantRange(t, exclusion.TokenRing, fmt.Sprint("n=", n), delay, 1, n-1)
	}
	if got := measure(t, exclusion.Central, "requesters=1", delay); got.Found {
		t.Errorf("nobody can be waiting at an exit, yet got %+v", got)
	}
}

func TestADuplicateIsNotSent(t *testing.T) {
	// p0's REQUEST and p1's REPLY, which it sends twice if the REQUEST is doubled.
	wantRange(t, exclusion.RicartAgrawala, "requesters=1 duplicates=1", "messages-before-entry", 2, 3)
}
