package checker_test

// The search skips a step of p0 after one of p1, since it has tried the two the
// other way round. In each model here the other way round is no substitute.

import (
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

type counting = *process.Self[int, int]

// wantReachable checks that two processes can come to hold these numbers.
func wantReachable(t *testing.T, first, second int, define func(*process.Role[int, int]), settings ...string) {
	t.Helper()
	r := check(t, func(s *checker.Settings) checker.Checkable {
		sys := process.New[int](s)
		role := process.NewRole(sys, "p", 2, 0)
		define(role)
		sys.Require(properties.Reachable("goal", func(w *process.World) bool {
			return *role.State(w, 0) == first && *role.State(w, 1) == second
		}))
		return sys
	}, checker.Options{}, settings...)
	want(t, r.Verdict(), checker.Holds)
}

func fresh(p counting) bool { return *p.State == 0 }

// Only the order p1 acts, p1 crashes, p0 acts gives p0 a 2 and p1 a 1.
func TestACrashWakesSkippedSteps(t *testing.T) {
	wantReachable(t, 2, 1, func(r *process.Role[int, int]) {
		r.Durable(func(kept, old *int) { *kept = *old })
		r.Action("look", process.Optional, fresh, func(p counting) {
			*p.State = 1
			if !p.IsUp(1) {
				*p.State = 2
			}
		})
	}, "crashes=1")
}

// Only the order p1 receives, p0 times out, p0 adds gives p0 an 11.
func TestATimeoutWakesSkippedSteps(t *testing.T) {
	wantReachable(t, 11, 0, func(r *process.Role[int, int]) {
		r.Start(func(p counting) { p.Send(1, 0) })
		r.Receive(func(counting, process.ID, int) {})
		r.Timeout("give-up", fresh, func(p counting) { *p.State = 10 }).Only(checker.SetOf(0))
		r.Action("add", process.Optional, func(p counting) bool { return *p.State%2 == 0 }, func(p counting) { *p.State++ }).Only(checker.SetOf(0))
	})
}

// The run ends once p0 has moved, so p1 has to go first.
func TestNoStepIsSkippedWhereARunCanBeStopped(t *testing.T) {
	wantReachable(t, 1, 1, func(r *process.Role[int, int]) {
		r.Action("set", process.Optional, fresh, func(p counting) { *p.State = 1 })
		r.System().StopWhen(func(w *process.World) bool { return *r.State(w, 0) == 1 })
	})
}
