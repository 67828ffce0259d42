package main

import (
	"fmt"
	"slices"

	"mcheck/checker"
	"mcheck/checker/sets"
	"mcheck/properties"
)

type phase int

const (
	working phase = iota
	prepared
	committed
	aborted
)

type message struct {
	Says phase
	From int
}

type transaction struct {
	Managers    []phase
	Coordinator phase
	Heard       []bool
	Sent        sets.Set[message]
}

// withSet is the workload twophase, with a set in place of its map.
func withSet(s *checker.Settings) checker.Checkable {
	type state = transaction
	n := s.Int("n", 3, 1, 12, "the number of resource managers")
	sys := checker.New(state{Managers: make([]phase, n), Heard: make([]bool, n)})
	sys.Action("commit", checker.Optional,
		func(s *state) bool { return s.Coordinator == working && !slices.Contains(s.Heard, false) },
		func(s *state) { s.Coordinator = committed; s.Sent.Add(message{Says: committed}) })
	sys.Action("abort", checker.Optional,
		func(s *state) bool { return s.Coordinator == working },
		func(s *state) { s.Coordinator = aborted; s.Sent.Add(message{Says: aborted}) })
	for i := range n {
		name := fmt.Sprint("rm", i)
		undecided := func(s *state) bool { return s.Managers[i] == working }
		sys.Action("is heard", checker.Optional,
			func(s *state) bool { return s.Coordinator == working && s.Sent.Has(message{prepared, i}) },
			func(s *state) { s.Heard[i] = true }).By(name)
		sys.Action("prepare", checker.Optional, undecided, func(s *state) { s.Managers[i] = prepared; s.Sent.Add(message{prepared, i}) }).By(name)
		sys.Action("refuse", checker.Optional, undecided, func(s *state) { s.Managers[i] = aborted }).By(name)
		for _, outcome := range []phase{committed, aborted} {
			sys.Action(fmt.Sprint("learn ", outcome), checker.Optional,
				func(s *state) bool { return s.Sent.Has(message{Says: outcome}) },
				func(s *state) { s.Managers[i] = outcome }).By(name)
		}
	}
	all := func(want phase) func(*state) bool {
		return func(s *state) bool { return !slices.ContainsFunc(s.Managers, func(p phase) bool { return p != want }) }
	}
	sys.Require(
		properties.Invariant("consistent", func(s *state) bool {
			return !slices.Contains(s.Managers, committed) || !slices.Contains(s.Managers, aborted)
		}),
		properties.Reachable("all-abort", all(aborted)),
		properties.Reachable("all-commit", all(committed)),
	)
	return sys
}
