package main

import (
	"mcheck/checker"
	"mcheck/properties"
)

// longTrace has a counterexample of 200,000 steps.
func longTrace(*checker.Settings) checker.Checkable {
	sys := checker.New(0)
	sys.Action("inc", checker.Obligatory, nil, func(n *int) { *n++ })
	sys.Require(properties.Invariant("small", func(n *int) bool { return *n < 200_000 }))
	return sys
}

var longTraceModel = checker.Model{Name: "long-trace", Build: longTrace}
