package checker_test

import (
	"runtime"
	"runtime/debug"
	"testing"
	"time"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

func TestInitialStatesAreNotAllHeldAtOnce(t *testing.T) {
	type me = *process.Self[int, int]
	r := check(t, func(s *checker.Settings) checker.Checkable {
		sys := process.New[int](s)
		role := process.NewRole(sys, "p", 8, 0)
		role.Start(func(p me) { *p.State = p.Choose(4) })
		role.Action("idle", process.Optional, nil, func(me) {})
		sys.Require(properties.Invariant("small", func(w *process.World) bool { return *role.State(w, 0) < 4 }))
		return sys
	}, checker.Options{Workers: 1, MaxMemory: heapInUse() + 60<<20}) // holding them all takes over 200 MiB
	want(t, r.States, 1<<16)
	want(t, r.Property("small").Verdict, checker.Holds)
}

func TestSymmetryAndRandomWalksHoldNoInitialSteps(t *testing.T) {
	sys := checker.New[tallies]()
	sys.Initial(func(step *checker.Step) tallies {
		return tallies{Of: []uint8{uint8(step.Choose(64)), uint8(step.Choose(64)), uint8(step.Choose(64))}}
	})
	sys.Action("idle", checker.Optional, nil, func(*tallies) {})
	sys.Symmetric(checker.Below(3))
	sys.Require(properties.Invariant("true", always[tallies]))
	limit := func() int64 { return heapInUse() + 60<<20 } // the steps alone take more
	want(t, check(t, just(sys), checker.Options{Symmetry: true, Workers: 1, MaxMemory: limit()}).States, 66*65*64/6)
	want(t, check(t, just(sys), checker.Options{Search: "random", MaxStates: 1000, Workers: 2, MaxMemory: limit()}).States, 1000)
}

func TestARunFromALateInitialStateIsShown(t *testing.T) {
	sys := checker.New[int]()
	sys.Initial(func(step *checker.Step) int {
		n := step.Choose(1<<20 + 2) // more than a step may have
		if n > 9000 && n <= 1<<20 {
			step.Reject()
		}
		return 2 * n
	})
	sys.Action("halve", checker.Optional, func(n *int) bool { return *n > 1<<21 }, func(n *int) { *n /= 2 })
	sys.Require(properties.Invariant("even", func(n *int) bool { return *n%2 == 0 }))
	want(t, story(check(t, just(sys), checker.Options{}).Property("even")), "violated by 2097154 1048577")
}

func TestMaxStatesEndsASearchAmongItsInitialStates(t *testing.T) {
	sys := checker.New[int]()
	sys.Initial(func(step *checker.Step) int { return step.Choose(1<<15)<<15 | step.Choose(1<<15) })
	sys.Action("idle", checker.Optional, nil, func(*int) {})
	sys.Require(
		properties.Invariant("natural", func(n *int) bool { return *n >= 0 }),
		properties.Invariant("small", func(n *int) bool { return *n < 7 }))
	r := check(t, just(sys), checker.Options{MaxStates: 4096, Timeout: 20 * time.Second})
	want(t, r.Cause, checker.StateLimit)
	want(t, r.States, 4096)
	want(t, r.Property("natural").Verdict, checker.Unknown)
	want(t, r.Property("small").Verdict, checker.Violated)
}

func heapInUse() int64 {
	debug.FreeOSMemory()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.Sys - stats.HeapReleased)
}
