package main

import (
	"mcheck/checker"
	"mcheck/properties"
)

// endlessBuild never returns.
func endlessBuild(*checker.Settings) checker.Checkable {
	sys := checker.New(0)
	for i := uint(3); i >= 0; i-- { // never ends
	}
	sys.Require(properties.Invariant("p", func(*int) bool { return true }))
	return sys
}

var endlessBuildModel = checker.Model{Name: "endless-build", Build: endlessBuild}
