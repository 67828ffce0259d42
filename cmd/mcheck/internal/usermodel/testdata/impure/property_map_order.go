// A property looks at only one entry of a map.
package main

import (
	"mcheck"
	"mcheck/checker"
	"mcheck/properties"
)

type state struct{ Decided map[int]int }

func build(*checker.Settings) checker.Checkable {
	sys := checker.New(state{map[int]int{0: 1, 1: 1}})
	sys.Action("disagree", checker.Optional, nil, func(s *state) { s.Decided[2] = 2 })
	sys.Require(properties.Invariant("decides-1", func(s *state) bool {
		for _, v := range s.Decided {
			return v == 1
		}
		return true
	}))
	return sys
}

func main() { mcheck.Main(checker.Model{Name: "m", Build: build}) }
