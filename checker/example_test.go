package checker_test

import (
	"context"
	"fmt"
	"log"

	"mcheck/checker"
	"mcheck/properties"
)

func mustCheck(m checker.Model, settings map[string]string) *checker.Result {
	instance, err := m.Configure(settings)
	if err != nil {
		log.Fatal(err)
	}
	result, err := instance.Check(context.Background(), checker.Options{})
	if err != nil {
		log.Fatal(err)
	}
	return result
}

// Threads that add to a counter without a lock can lose an update.
func Example() {
	type state struct {
		Counter, Finished int
		Read              map[int]int // what each busy thread saw
		Started           checker.Set
	}
	model := checker.Model{Name: "lost-update", Build: func(s *checker.Settings) checker.Checkable {
		n := s.Int("n", 2, 1, 8, "the number of threads")
		sys := checker.New(state{})
		for i := range n {
			thread := fmt.Sprint("t", i)
			sys.Action("read", checker.Optional,
				func(s *state) bool { return !s.Started.Has(checker.ID(i)) },
				func(s *state) { s.Started.Add(checker.ID(i)); s.Read[i] = s.Counter }).By(thread)
			sys.Action("write", checker.Obligatory,
				func(s *state) bool { _, busy := s.Read[i]; return busy },
				func(s *state) { s.Counter = s.Read[i] + 1; s.Finished++; delete(s.Read, i) }).By(thread)
		}
		sys.Require(properties.Invariant("none-lost", func(s *state) bool { return s.Counter == s.Finished }))
		return sys
	}}

	fmt.Println("one thread:", mustCheck(model, map[string]string{"n": "1"}).Verdict())
	result := mustCheck(model, nil)
	fmt.Println("two threads:", result.Verdict(), "in", len(result.Trace().Steps), "steps")
	// Output:
	// one thread: holds
	// two threads: violated in 4 steps
}

// A step that chooses has an outcome for each choice.
func ExampleSystem_ActionWith() {
	type dice struct{ Throws, Sum int }
	result := mustCheck(checker.Model{Name: "dice", Build: func(*checker.Settings) checker.Checkable {
		sys := checker.New(dice{})
		sys.ActionWith("throw", checker.Obligatory,
			func(d *dice) bool { return d.Throws < 2 },
			func(d *dice, step *checker.Step) {
				d.Throws++
				d.Sum += step.Between(1, 6)
				step.Assert("at-most-twelve", d.Sum <= 12)
			})
		sys.Require(properties.Assertion[dice]("at-most-twelve"))
		return sys
	}}, nil)
	fmt.Println(result.Verdict(), "in 1 + 6 + 11 =", result.States, "states")
	// Output: holds in 1 + 6 + 11 = 18 states
}

// A bound ends the search of an infinite system, but proves nothing beyond it.
func ExampleSystem_Bound() {
	result := mustCheck(checker.Model{Name: "counter", Build: func(*checker.Settings) checker.Checkable {
		sys := checker.New(0)
		sys.Action("add", checker.Obligatory, nil, func(n *int) { *n += 2 })
		sys.Bound("below 100", func(n *int) bool { return *n < 100 })
		sys.Require(properties.Invariant("even", func(n *int) bool { return *n%2 == 0 }))
		return sys
	}}, nil)
	fmt.Println(result.Verdict(), result.Cause)
	// Output: unknown bound
}
