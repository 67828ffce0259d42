package main

import (
	"mcheck/checker"
	"mcheck/properties"
)

type propertyMapOrderState struct{ Decided map[int]int }

// propertyMapOrder has a property that takes any entry of a map.
func propertyMapOrder(*checker.Settings) checker.Checkable {
	sys := checker.New(propertyMapOrderState{map[int]int{0: 1, 1: 1}})
	sys.Action("disagree", checker.Optional, nil, func(s *propertyMapOrderState) { s.Decided[2] = 2 })
	sys.Require(properties.Invariant("decides-1", func(s *propertyMapOrderState) bool {
		for _, v := range s.Decided { // @here
			return v == 1
		}
		return true
	}))
	return sys
}

var propertyMapOrderModel = checker.Model{Name: "property-map-order", Build: propertyMapOrder}
