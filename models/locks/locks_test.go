package locks

import (
	"slices"
	"testing"

	"mcheck/checker"
)

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		model    checker.Model
		set      map[string]string
		violated string // all else holds
		steps    int    // of the shortest counterexample, if it is one of safety
	}{
		{Peterson, nil, "", 0},
		// Both write the turn, one runs in past a lowered flag, and the other on its turn.
		{Peterson, map[string]string{"bug": "turn-first"}, "mutual-exclusion", 7},
		{Peterson, map[string]string{"bug": "no-turn"}, "no-starvation", 0},
		{LeaseLock, nil, "", 0},
		{LeaseLock, map[string]string{"n": "3"}, "", 0},
		{LeaseLock, map[string]string{"rounds": "2", "network": "unordered"}, "", 0},
		{LeaseLock, map[string]string{"duplicates": "1", "network": "unordered"}, "", 0},
		{LeaseLock, map[string]string{"losses": "1"}, "clients-finish", 0},
		// Six steps for each client's update, and one expiry between their leases.
		{LeaseLock, map[string]string{"bug": "no-fencing"}, "no-lost-update", 13},
		{LeaseLock, map[string]string{"bug": "unfenced-reads"}, "no-lost-update", 13},
		{LeaseLock, map[string]string{"bug": "no-fencing", "n": "1"}, "", 0},
	} {
		in, err := c.model.Configure(c.set)
		if err != nil {
			t.Fatal(err)
		}
		r, err := in.Check(t.Context(), checker.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if c.violated != "" && !slices.ContainsFunc(r.Properties, func(j checker.Judgement) bool { return j.Name == c.violated }) {
			t.Errorf("%s has no property %s", c.model.Name, c.violated)
		}
		for _, j := range r.Properties {
			want := checker.Holds
			if j.Name == c.violated {
				want = checker.Violated
			}
			if j.Verdict != want {
				t.Errorf("%s %v: %s is %s, want %s", c.model.Name, c.set, j.Name, j.Verdict, want)
			} else if want == checker.Violated && c.steps > 0 && len(j.Trace.Steps) != c.steps {
				t.Errorf("%s %v: %s takes %d steps, want %d", c.model.Name, c.set, j.Name, len(j.Trace.Steps), c.steps)
			}
		}
	}
}
