// A tie is broken by the order of a map that the step builds, in few of the states, so two replicas can disagree.
package main

import (
	"mcheck"
	"mcheck/checker"
	"mcheck/properties"
)

type state struct {
	Round  int
	Votes  [2]int
	Winner [2]int
}

func build(*checker.Settings) checker.Checkable {
	sys := checker.New(state{Votes: [2]int{1, 1}})
	sys.Action("next round", checker.Optional, func(s *state) bool { return s.Round < 40 }, func(s *state) {
		s.Round, s.Winner = s.Round+1, [2]int{}
		s.Votes[1] += s.Round / 40 // the votes split only in the last round
	})
	for i, name := range []string{"r0", "r1"} {
		sys.Action("tally", checker.Optional, func(s *state) bool { return s.Winner[i] == 0 }, func(s *state) {
			count, best := map[int]int{}, 0
			for _, v := range s.Votes {
				count[v]++
			}
			for v, n := range count {
				if n > best {
					best, s.Winner[i] = n, v
				}
			}
		}).By(name)
	}
	sys.Require(properties.Invariant("agree", func(s *state) bool { return s.Winner[0] == 0 || s.Winner[1] == 0 || s.Winner[0] == s.Winner[1] }))
	return sys
}

func main() { mcheck.Main(checker.Model{Name: "m", Build: build}) }
