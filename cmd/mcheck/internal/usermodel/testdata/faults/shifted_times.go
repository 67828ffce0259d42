package main

import (
	"mcheck/checker"
	"mcheck/properties"
)

type Stamp = checker.Time
type shiftedTimesState struct {
	Clock, Other checker.Time
	Deadline     Stamp
}

// shiftedTimes notices that its times are renamed.
func shiftedTimes(set *checker.Settings) checker.Checkable {
	slip := set.Choice("slip", "the mistake", "named-type", "constant", "starts-at-0", "rank-gap")
	initial := map[string]shiftedTimesState{"named-type": {1, 0, 3}, "constant": {1, 0, 0}, "starts-at-0": {}, "rank-gap": {1, 1, 0}}[slip]
	sys := checker.New(initial)
	sys.Action("tick", checker.Optional, nil, func(s *shiftedTimesState) { s.Clock++ })
	if renamed := set.Bool("renamed", true, "rename times"); renamed && slip == "rank-gap" {
		sys.RankTimes()
	} else if renamed {
		sys.ShiftTimes()
	}
	sys.Require(properties.Invariant("in-time", func(s *shiftedTimesState) bool {
		switch slip {
		case "named-type":
			return Stamp(s.Clock) < s.Deadline
		case "constant":
			return s.Clock < 3
		}
		return s.Clock < s.Other+3
	}))
	return sys
}

var shiftedTimesModel = checker.Model{Name: "shifted-times", Build: shiftedTimes}
