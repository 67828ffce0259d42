package main

import (
	"os"

	"mcheck/checker"
	"mcheck/properties"
)

// staleInput starts in a bad state if a variable is set.
func staleInput(*checker.Settings) checker.Checkable {
	sys := checker.New(100 * len(os.Getenv("BUG")))
	sys.Action("inc", checker.Optional, func(n *int) bool { return *n < 5 }, func(n *int) { *n++ })
	sys.Require(properties.Invariant("small", func(n *int) bool { return *n < 100 }))
	return sys
}

var staleInputModel = checker.Model{Name: "stale-input", Build: staleInput}
