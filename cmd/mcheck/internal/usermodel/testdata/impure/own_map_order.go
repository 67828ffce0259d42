package main

import (
	"mcheck/checker"
	"mcheck/properties"
)

type ownMapOrderState struct {
	Round  int
	Votes  [2]int
	Winner [2]int
}

// ownMapOrder breaks a tie by the order of a map that its step makes.
func ownMapOrder(*checker.Settings) checker.Checkable {
	sys := checker.New(ownMapOrderState{Votes: [2]int{1, 1}})
	sys.Action("next round", checker.Optional, func(s *ownMapOrderState) bool { return s.Round < 40 }, func(s *ownMapOrderState) {
		s.Round, s.Winner = s.Round+1, [2]int{}
		s.Votes[1] += s.Round / 40 // the votes split only in the last round
	})
	for i, name := range []string{"r0", "r1"} {
		sys.Action("tally", checker.Optional, func(s *ownMapOrderState) bool { return s.Winner[i] == 0 }, func(s *ownMapOrderState) {
			count, best := map[int]int{}, 0
			for _, v := range s.Votes {
				count[v]++
			}
			for v, n := range count { // @here
				if n > best {
					best, s.Winner[i] = n, v
				}
			}
		}).By(name)
	}
	sys.Require(properties.Invariant("agree", func(s *ownMapOrderState) bool {
		return s.Winner[0] == 0 || s.Winner[1] == 0 || s.Winner[0] == s.Winner[1]
	}))
	return sys
}

var ownMapOrderModel = checker.Model{Name: "own-map-order", Build: ownMapOrder}
