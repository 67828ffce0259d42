package main

import (
	"mcheck/checker"
	"mcheck/properties"
)

type owner checker.ID // @here

// namedID keeps an ID in a type that is not renamed.
func namedID(*checker.Settings) checker.Checkable {
	sys := checker.New(0)
	sys.Action("take", checker.Optional, nil, func(n *int) { *n = int(owner(1)) })
	sys.Symmetric(checker.Below(2))
	sys.Require(properties.Invariant("natural", func(n *int) bool { return *n >= 0 }))
	return sys
}

var namedIDModel = checker.Model{Name: "named-id", Build: namedID}
