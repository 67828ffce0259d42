package main

import (
	"mcheck/checker"
	"mcheck/properties"
)

type growthProbeState struct{ A, B string }

// growthProbe doubles its state in each step, so a long walk takes all memory.
func growthProbe(*checker.Settings) checker.Checkable {
	sys := checker.New(growthProbeState{"a", "b"})
	sys.Action("gossip", checker.Obligatory, nil, func(s *growthProbeState) { s.A, s.B = s.A+s.B, s.B+s.A }) // merges without removing repeats
	sys.Require(
		properties.Invariant("short", func(s *growthProbeState) bool { return len(s.A) < 4 }),
		properties.Invariant("equal", func(s *growthProbeState) bool { return len(s.A) == len(s.B) }))
	return sys
}

var growthProbeModel = checker.Model{Name: "growth-probe", Build: growthProbe}
