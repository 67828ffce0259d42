package process_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

// A disk reports the token of each write, and a monitor sees whether they ever go down.
func ExampleNewMonitor() {
	model := checker.Model{Name: "fence", Build: func(s *checker.Settings) checker.Checkable {
		sys := process.New[int](s)
		writers := process.NewRole(sys, "writer", 1, 0)
		disks := process.NewRole(sys, "disk", 1, struct{}{})
		writers.Action("write", process.Optional, nil, func(p *process.Self[int, int]) {
			*p.State++
			p.Broadcast(*p.State)
		}).AtMost(2)

		type fence struct {
			Latest int
			Stale  bool
		}
		writes := process.NewMonitor(sys, "fence", fence{}, func(f *fence, token int) {
			f.Latest, f.Stale = token, f.Stale || token < f.Latest
		})
		disks.Receive(func(p *process.Self[struct{}, int], _ process.ID, token int) { writes.Report(p, token) })
		sys.Require(properties.Invariant("fenced", func(w *process.World) bool { return !writes.State(w).Stale }))
		return sys
	}}
	for _, network := range []string{"fifo", "unordered"} {
		fmt.Println(network, mustCheck(model, map[string]string{"network": network}).Verdict())
	}
	// Output:
	// fifo holds
	// unordered violated
}

// turns is a monitor of who has taken how many steps, and who the latest.
type turns struct {
	Count int
	Last  process.ID
}

func checkTurns(t *testing.T, o checker.Options, inGuard bool, update func(*turns, process.ID)) (*checker.Result, error) {
	t.Helper()
	in, err := checker.Model{Build: func(s *checker.Settings) checker.Checkable {
		sys := process.New[int](s)
		role := process.NewRole(sys, "p", 3, struct{}{})
		role.Symmetric()
		m := process.NewMonitor(sys, "turns", turns{Last: process.Nobody}, update)
		role.Action("step", process.Optional, func(p *process.Self[struct{}, int]) bool {
			if inGuard {
				m.Report(p, p.ID)
			}
			return true
		}, func(p *process.Self[struct{}, int]) { m.Report(p, p.ID) })
		sys.Require(properties.Invariant("few", func(w *process.World) bool { return m.State(w).Count < 9 }))
		return sys
	}}.Configure(nil)
	if err != nil {
		t.Fatal(err)
	}
	return in.Check(t.Context(), o)
}

func countTurns(m *turns, id process.ID) { m.Count, m.Last = min(m.Count+1, 4), id }

func TestAMonitorFollowsSymmetry(t *testing.T) {
	for symmetry, states := range map[bool]int{false: 1 + 4*3, true: 1 + 4} {
		r, err := checkTurns(t, checker.Options{Symmetry: symmetry}, false, countTurns)
		if err != nil || r.States != states {
			t.Errorf("symmetry %v: got %+v and %v, want %d states", symmetry, r, err, states)
		}
	}
}

func TestMistakesInAMonitor(t *testing.T) {
	late := func(mistake func(*turns, process.ID)) func(*turns, process.ID) {
		return func(m *turns, id process.ID) {
			countTurns(m, id)
			if m.Count == 3 {
				mistake(m, id)
			}
		}
	}
	for _, c := range []struct {
		says              string
		steps             int
		symmetry, inGuard bool
		update            func(*turns, process.ID)
	}{
		{says: `monitor "turns" panicked: no`, steps: 2, update: late(func(*turns, process.ID) { panic("no") })},
		{says: `monitor "turns" is not a function`, steps: 2, update: late(func(m *turns, _ process.ID) { m.Count = -rand.Int() })},
		{says: "is not symmetric", steps: 2, symmetry: true, update: late(func(m *turns, id process.ID) { m.Count -= int(id) })},
		{says: "has a guard that", inGuard: true, update: countTurns},
	} {
		_, err := checkTurns(t, checker.Options{Symmetry: c.symmetry}, c.inGuard, c.update)
		fault, ok := errors.AsType[*checker.ModelError](err)
		if !ok || !strings.Contains(fault.Message, c.says) || fault.Trace == nil || len(fault.Trace.Steps) != c.steps {
			t.Errorf("got %v, want %q after %d steps", err, c.says, c.steps)
		}
	}
}
