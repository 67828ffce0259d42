package main

import (
	"maps"
	"slices"

	"mcheck/checker"
	"mcheck/properties"
)

var favourite int

// buildOrder loops over maps. The order decides something only if a setting says so.
func buildOrder(s *checker.Settings) checker.Checkable {
	leaks := s.Choice("leaks", "where the order ends up", "nowhere", "captured", "package", "initial")
	strides := map[string]int{"walk": 1, "hop": 2, "leap": 3}
	some := map[string]int{leaks: slices.Collect(maps.Values(strides))[0]} // @here
	sys, deep := checker.New(some["initial"]), some["captured"]
	favourite = some["package"]
	for name, stride := range strides {
		sys.Action(name, checker.Optional, func(n *int) bool { return *n < 20 }, func(n *int) { *n += stride })
	}
	sys.Require(properties.Invariant("small", func(n *int) bool { return *n+deep+favourite < 25 }))
	return sys
}

var buildOrderModel = checker.Model{Name: "build-order", Build: buildOrder}
