package agreement

import (
	"testing"

	"mcheck/checker"
)

// With a majority of q, a value is chosen after one proposal and q each of
// prepares, promises and accepts. Two values take twice that.
func TestPaxos(t *testing.T) {
	for _, c := range []struct {
		set               map[string]string
		chosen, disagrees int // steps; 0 if agreement holds
	}{
		{nil, 7, 0},
		{map[string]string{"acceptors": "1", "proposers": "3"}, 4, 0},
		{map[string]string{"acceptors": "2", "attempts": "2", "network": "unordered"}, 7, 0},
		{map[string]string{"acceptors": "1", "attempts": "2", "duplicates": "1", "losses": "1"}, 4, 0},
		{map[string]string{"acceptors": "1", "crashes": "1", "recoveries": "1"}, 4, 0},
		{map[string]string{"acceptors": "1", "crashes": "1", "recoveries": "1", "durable": "no"}, 4, 10},
		{map[string]string{"bug": "own-value"}, 7, 14},
		{map[string]string{"bug": "broken-promise"}, 7, 14},
		{map[string]string{"bug": "own-value", "proposers": "1"}, 7, 0},
	} {
		in, err := Paxos.Configure(c.set)
		if err != nil {
			t.Fatal(err)
		}
		r, err := in.Check(t.Context(), checker.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for name, steps := range map[string]int{"value-chosen": c.chosen, "agreement": c.disagrees, "learnt-is-chosen": 0} {
			j, got := r.Property(name), 0
			if j.Trace != nil {
				got = len(j.Trace.Steps)
			}
			want := checker.Holds
			if name == "agreement" && steps > 0 {
				want = checker.Violated
			}
			if j.Verdict != want || got != steps {
				t.Errorf("%v: %s is %s with %d steps, want %s with %d", c.set, name, j.Verdict, got, want, steps)
			}
		}
	}
}
