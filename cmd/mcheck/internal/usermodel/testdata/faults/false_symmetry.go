package main

import (
	"fmt"
	"slices"

	"mcheck/checker"
	"mcheck/properties"
)

type falseSymmetryState struct{ C checker.PerID[int] }

// falseSymmetry has one bad state, 50 steps deep, whose renamings are good.
func falseSymmetry(*checker.Settings) checker.Checkable {
	sys := checker.New(falseSymmetryState{make(checker.PerID[int], 5)})
	for i := range 5 {
		sys.Action("inc", checker.Optional, func(s *falseSymmetryState) bool { return s.C[i] < 14 }, func(s *falseSymmetryState) { s.C[i]++ }).By(fmt.Sprint(i))
	}
	sys.Symmetric(checker.Below(5))
	sys.Require(properties.Invariant("p", func(s *falseSymmetryState) bool { return !slices.Equal(s.C, []int{6, 10, 14, 8, 12}) }))
	return sys
}

var falseSymmetryModel = checker.Model{Name: "false-symmetry", Build: falseSymmetry}
