package sets_test

import (
	"context"
	"fmt"

	"mcheck/checker"
	"mcheck/checker/sets"
	"mcheck/properties"
)

func ExampleSet() {
	primes := sets.Of(5, 2)
	more := primes
	more.Add(3)
	fmt.Println(primes, more, more.Has(3), more == sets.Of(2, 3, 5))
	// Output: {2, 5} {2, 3, 5} true true
}

// An acceptor promises any ballot that has been proposed and is higher than its last.
func ExampleSet_Choose() {
	type message struct{ Ballot int }
	type state struct {
		Sent     sets.Set[message]
		Promised int
	}
	model := checker.Model{Name: "promises", Build: func(*checker.Settings) checker.Checkable {
		sys := checker.New(state{Sent: sets.Of(message{1}, message{2}, message{3})})
		sys.ActionWith("promise", checker.Obligatory, nil, func(s *state, step *checker.Step) {
			if m, ok := s.Sent.Choose(step, func(m message) bool { return m.Ballot > s.Promised }); ok {
				s.Promised = m.Ballot
			}
		})
		sys.Require(properties.Eventually("highest", func(s *state) bool { return s.Promised == 3 }))
		return sys
	}}
	in, _ := model.Configure(nil)
	r, _ := in.Check(context.Background(), checker.Options{})
	fmt.Println(r.States, r.Property("highest").Verdict)
	// Output: 4 holds
}
