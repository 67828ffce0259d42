package checker_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	"mcheck/checker"
	"mcheck/properties/sequential"
)

// spin is the type of the example's state, so that the two share their compiled code.
type spin = struct {
	Locked  bool
	SawFree checker.Set
	Calls   checker.Calls
}

// A client gives up on a lock that it may yet get, so a later attempt may fail or succeed. It cannot succeed twice.
func TestAnAbandonedCallMayTakeEffectOrNot(t *testing.T) {
	for results, want := range map[[2]bool]checker.Verdict{
		{false, false}: checker.Holds,    // it took effect
		{true, false}:  checker.Holds,    // it did not
		{false, true}:  checker.Violated, // nobody has released the lock
	} {
		sys := checker.New(spin{})
		history := checker.NewHistory(sys, sequential.Lock(), func(s *spin) *checker.Calls { return &s.Calls })
		sys.ActionWith("try", checker.Optional, func(s *spin) bool { return !s.Locked }, func(s *spin, step *checker.Step) {
			s.Locked = true
			history.Call(s, step, 0, sequential.Acquire)
			history.Abandon(s, step, 0)
			for _, result := range results {
				history.Call(s, step, 0, sequential.TryAcquire)
				history.Return(s, step, 0, result)
			}
		})
		sys.Require(history.Linearizable("linearizable"))
		if got := check(t, just(sys), checker.Options{}).Verdict(); got != want {
			t.Errorf("with the results %v: %s, not %s", results, got, want)
		}
	}
}

// Two threads take a spin lock by reading it and then writing it, which is not atomic.
func ExampleNewHistory() {
	type state = struct {
		Locked  bool
		SawFree checker.Set
		Calls   checker.Calls
	}
	model := checker.Model{Name: "spin", Build: func(*checker.Settings) checker.Checkable {
		sys := checker.New(state{})
		sys.NameIDs("t0", "t1")
		sys.Symmetric(checker.Below(2))
		history := checker.NewHistory(sys, sequential.Lock(), func(s *state) *checker.Calls { return &s.Calls })
		for id := range checker.ID(2) {
			sys.ActionWith("read", checker.Optional, func(s *state) bool { return !s.Locked && !s.SawFree.Has(id) }, func(s *state, step *checker.Step) {
				history.Call(s, step, id, sequential.Acquire)
				s.SawFree.Add(id)
			})
			sys.ActionWith("write", checker.Optional, func(s *state) bool { return s.SawFree.Has(id) }, func(s *state, step *checker.Step) {
				s.Locked, s.SawFree = true, s.SawFree&^checker.SetOf(id)
				history.Return(s, step, id, true)
			})
		}
		sys.Require(history.Linearizable("linearizable"), history.SequentiallyConsistent("sequentially-consistent"))
		return sys
	}}
	in, err := model.Configure(nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, symmetry := range []bool{false, true} {
		result, err := in.Check(context.Background(), checker.Options{Symmetry: symmetry})
		if err != nil {
			log.Fatal(err)
		}
		for _, j := range result.Properties {
			fmt.Println(j.Name, j.Verdict, "by", len(j.Trace.Operations), "operations in", len(j.Trace.Steps), "steps")
		}
	}
	// Output:
	// linearizable violated by 2 operations in 4 steps
	// sequentially-consistent violated by 2 operations in 4 steps
	// linearizable violated by 2 operations in 4 steps
	// sequentially-consistent violated by 2 operations in 4 steps
}
