// Command models is mcheck with the benchmark's own models, each of which is a
// hard case for one part of the engine.
package main

import (
	"fmt"

	"mcheck"
	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

func main() {
	mcheck.Main(
		checker.Model{Name: "maps", Summary: "Ricart-Agrawala with maps and slices", Build: withMaps},
		checker.Model{Name: "set", Summary: "two-phase commit with a set of messages", Build: withSet},
		checker.Model{Name: "wide", Summary: "a state of 384 bits", Build: wide},
		checker.Model{Name: "distinct", Summary: "no local state occurs twice", Build: distinct},
		checker.Model{Name: "deep", Summary: "one state a level", Build: deep},
	)
}

// wide has six registers, each of which steps through values that use all 64 bits. It has values^6 states.
func wide(s *checker.Settings) checker.Checkable {
	const stride = 0x9e3779b97f4a7c15
	type state struct{ Registers [6]uint64 }
	last := uint64(s.Int("values", 13, 1, 100, "how many values a register takes")-1) * stride
	sys := checker.New(state{})
	for i := range 6 {
		sys.Action(fmt.Sprint("step", i), checker.Obligatory,
			func(s *state) bool { return s.Registers[i] != last },
			func(s *state) { s.Registers[i] += stride })
	}
	sys.Require(properties.Invariant("never-one", func(s *state) bool { return s.Registers[0] != 1 }))
	return sys
}

// distinct has one process that keeps the history of its choices, so that
// remembering its handlers never pays. It has 2^(length+1) - 1 states.
func distinct(s *checker.Settings) checker.Checkable {
	type node struct{ History []bool }
	type self = process.Self[node, struct{}]
	length := s.Int("length", 20, 1, 40, "how many choices it makes")
	sys := process.New[struct{}](s)
	nodes := process.NewRole(sys, "p", 1, node{})
	nodes.Action("choose", process.Obligatory,
		func(p *self) bool { return len(p.State.History) < length },
		func(p *self) { p.State.History = append(p.State.History, p.Either()) })
	sys.Require(properties.Invariant("short", func(w *process.World) bool { return len(nodes.State(w, 0).History) <= length }))
	return sys
}

// deep counts. It has levels + 1 states.
func deep(s *checker.Settings) checker.Checkable {
	levels := s.Int("levels", 1_000_000, 1, 1_000_000_000, "how far it counts")
	sys := checker.New(0)
	sys.Action("count", checker.Obligatory, func(n *int) bool { return *n < levels }, func(n *int) { *n++ })
	sys.Require(properties.Invariant("in-range", func(n *int) bool { return *n <= levels }))
	return sys
}
