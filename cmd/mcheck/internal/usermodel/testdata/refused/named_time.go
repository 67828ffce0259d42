package main

import (
	"mcheck/checker"
	"mcheck/properties"
)

type Stamp checker.Time // @here

type timer struct {
	Clock    checker.Time
	Deadline Stamp
}

// namedTime keeps its deadline in a type that is not renamed.
func namedTime(*checker.Settings) checker.Checkable {
	sys := checker.New(timer{1, 3})
	sys.Action("tick", checker.Optional, nil, func(t *timer) { t.Clock++ })
	sys.ShiftTimes()
	sys.Require(properties.Invariant("in-time", func(t *timer) bool { return Stamp(t.Clock) < t.Deadline }))
	return sys
}

var namedTimeModel = checker.Model{Name: "named-time", Build: namedTime}
