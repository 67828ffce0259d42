package checker_test

import (
	"context"
	"fmt"
	"log"

	"mcheck/checker"
	"mcheck/properties/sequential"
)

// Two threads take a spin lock by reading it and then writing it, which is not atomic.
func ExampleNewHistory() {
	type state struct {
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
