package main

import (
	"mcheck/checker"
	"mcheck/properties"
)

type nilMapState struct {
	Votes map[int]bool
	Round int
}

// nilMap makes its map on first use.
func nilMap(*checker.Settings) checker.Checkable {
	sys := checker.New(nilMapState{})
	sys.Action("campaign", checker.Optional, func(s *nilMapState) bool { return s.Round < 2 }, func(s *nilMapState) {
		if s.Votes == nil {
			s.Votes = map[int]bool{0: true}
		}
		s.Round++
	})
	sys.Require(properties.Invariant("no-vote", func(s *nilMapState) bool { return !s.Votes[0] }))
	return sys
}

var nilMapModel = checker.Model{Name: "nil-map", Build: nilMap}
