package snapshots

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/models/internal/modeltest"
	"mcheck/properties"
)

func check(t testing.TB, m checker.Model, settings string, names ...string) *checker.Result {
	t.Helper()
	return modeltest.Check(t, modeltest.Configure(t, m, settings), checker.Options{Properties: names})
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		model           checker.Model
		settings        string
		holds, violated string
	}{
		{Cuts, "x=3 y=3", "possibly definitely stays-true", ""},
		{Cuts, "x=0 y=0", "possibly definitely", "stays-true"},
		{Cuts, "order=local x=2 y=3", "possibly", "definitely"},
		{ChandyLamport, "initiators=2", "consistent-cut conserves-money terminates between-init-and-final never-occurred", ""},
		{ChandyLamport, "n=3 transfers=1 topology=ring initiators=2", "consistent-cut conserves-money terminates between-init-and-final never-occurred", ""},
		{ChandyLamport, "n=3 transfers=1 topology=ring network=unordered", "terminates", "consistent-cut conserves-money between-init-and-final"},
		{ChandyLamport, "channels=ignored", "consistent-cut terminates", "between-init-and-final"},
		{ChandyLamport, "initiators=0", "consistent-cut conserves-money terminates between-init-and-final", "never-occurred"},
		{ChandyLamport, "money=0", "conserves-money", "never-occurred"},
		{TerminationDetection, "n=1", "sound detects terminated all-passive", ""},
		{TerminationDetection, "messages=2", "sound detects terminated", "all-passive"},
		{TerminationDetection, "messages=0 rule=passive-at-reply", "sound all-passive", ""},
		{TerminationDetection, "network=unordered", "detects terminated", "sound"},
	} {
		r := check(t, c.model, c.settings)
		for want, names := range map[checker.Verdict]string{checker.Holds: c.holds, checker.Violated: c.violated} {
			for name := range strings.FieldsSeq(names) {
				if got := r.Property(name).Verdict; got != want {
					t.Errorf("%s %s: %s is %s, want %s", c.model.Name, c.settings, name, got, want)
				}
			}
		}
		if r.NeverFired != nil && !strings.Contains(c.settings, "=0") && c.settings != "n=1" {
			t.Errorf("%s %s: %v never enabled", c.model.Name, c.settings, r.NeverFired)
		}
	}
}

func TestCutsCountsItsLattice(t *testing.T) {
	for order, want := range map[string][2]int{"causal": {11, 7}, "local": {16, 20}} {
		// A cut is a state if it is possible, and the paths to it are the sum of those to the two below it.
		var paths [5][5]int
		states := 0
		for i := range 4 {
			for j := range 4 {
				if check(t, Cuts, fmt.Sprintf("order=%s x=%d y=%d", order, i, j), "possibly").Verdict() == checker.Holds {
					paths[i+1][j+1], states = max(1, paths[i][j+1]+paths[i+1][j]), states+1
				}
			}
		}
		if got := [2]int{states, paths[4][4]}; got != want {
			t.Errorf("order=%s: got %v cuts and paths, want %v", order, got, want)
		}
	}
	if r := check(t, Cuts, "", "consistent"); r.States != 11 {
		t.Errorf("%d states, want 11", r.States)
	}
}

func TestSnapshotTracesCarryTheCut(t *testing.T) {
	witness := check(t, ChandyLamport, "", "never-occurred").Trace()
	for p, position := range witness.Cut {
		// The step after the cut is the one in which the process sends its marker.
		step := witness.Steps[position]
		if step.Process != witness.Processes[p] || len(step.Sent) != 1 || witness.Messages[step.Sent[0]].Value.Text != "MARKER" {
			t.Errorf("the cut crosses p%d before %+v", p, step)
		}
	}
	if len(witness.Cut) != 2 {
		t.Errorf("the cut is %v", witness.Cut)
	}
	broken := check(t, ChandyLamport, "network=unordered", "consistent-cut").Trace()
	if len(broken.Steps) != 3 || !slices.Equal(broken.Cut, []int{0, -1}) || broken.Messages[broken.Marked[0]].Value.Text != "TRANSFER" {
		t.Errorf("got %+v", broken)
	}
}

func TestRingSendsOnlyToTheNext(t *testing.T) {
	for _, m := range check(t, ChandyLamport, "n=4 transfers=1 topology=ring", "never-occurred").Trace().Messages {
		if m.To != (m.From+1)%4 {
			t.Errorf("a message from p%d to p%d", m.From, m.To)
		}
	}
}

func TestShortHistoryAgreesWithTheWholeRun(t *testing.T) {
	model := checker.Model{Name: "both-histories", Build: func(s *checker.Settings) checker.Checkable {
		b := newBank(s)
		short := process.Observe(b.System, "short", bankHistory{}, b.remember)
		whole := process.Observe(b.System, "whole", map[string]bool{}, func(seen *map[string]bool, e *process.Event[bankMessage, struct{}]) {
			if b.started(e.After) {
				(*seen)[b.current(e.After).key()] = true
			}
		})
		b.Require(properties.Invariant("agree", func(w *process.World) bool {
			return !b.complete(w) || b.occurred(short.State(w), w) == (*whole.State(w))[b.snapshot(w).key()]
		}))
		return b.System
	}}
	for _, settings := range []string{
		"money=1", "transfers=1 initiators=2 channels=ignored", "transfers=1 initiators=2 network=unordered", "n=3 transfers=1 topology=ring",
	} {
		if r := check(t, model, settings); r.Verdict() != checker.Holds {
			t.Errorf("%s: %s", settings, r.Verdict())
		}
	}
}

// reachable closes a set of ledgers under paying and receiving, with no shortcut.
func (b bank) reachable(l ledger, seen map[string]ledger) {
	if _, ok := seen[l.key()]; ok {
		return
	}
	seen[l.key()] = l
	for from := range b.n {
		for to := range b.to(process.ID(from)).All() {
			channel := from*b.n + int(to)
			if next := (ledger{slices.Clone(l.Accounts), slices.Clone(l.Coins)}); l.Coins[channel] > 0 {
				next.Coins[channel]--
				next.Accounts[to].Balance++
				b.reachable(next, seen)
			}
			if next, a := (ledger{slices.Clone(l.Accounts), slices.Clone(l.Coins)}), l.Accounts[from]; a.Balance > 0 && a.Left > 0 {
				next.Coins[channel]++
				next.Accounts[from] = account{a.Balance - 1, a.Left - 1}
				b.reachable(next, seen)
			}
		}
	}
}

func TestLeadsToAgreesWithFullSearch(t *testing.T) {
	b, all := bank{n: 3}, map[string]ledger{}
	b.reachable(ledger{[]account{{1, 2}, {1, 2}, {0, 2}}, make([]int, 9)}, all)
	keys, r := slices.Sorted(maps.Keys(all)), rand.New(rand.NewPCG(1, 1))
	for range 20 {
		start, onward := all[keys[r.IntN(len(keys))]], map[string]ledger{}
		b.reachable(start, onward)
		for key, goal := range all {
			if _, want := onward[key]; b.leadsTo(start, goal) != want {
				t.Fatalf("from %v to %v: want %v", start, goal, want)
			}
		}
	}
}

func BenchmarkChandyLamport(b *testing.B) {
	for b.Loop() {
		check(b, ChandyLamport, "n=3 transfers=1")
	}
}
