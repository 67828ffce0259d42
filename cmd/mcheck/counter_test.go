package main

import (
	"fmt"

	"mcheck/checker"
	"mcheck/properties"
)

type count struct{ N int }

// counter is a user's model, with a setting for each way in which one can go wrong.
var counter = checker.Model{
	Name:    "counter",
	Summary: "counts up to a limit",
	Hint:    "Try --set limit=5.",
	Build: func(s *checker.Settings) checker.Checkable {
		limit := s.Int("limit", 3, 0, 1e9, "where it stops")
		flaw := s.Choice("flaw", "what goes wrong in the last step", "none", "panic", "hang", "print")
		sys := checker.New(count{})
		sys.Action("add", checker.Obligatory, func(c *count) bool { return c.N < limit }, func(c *count) {
			switch {
			case c.N != limit-1:
			case flaw == "panic":
				panic("one too many")
			case flaw == "hang":
				fmt.Println("hanging")
				<-make(chan struct{})
			case flaw == "print":
				fmt.Println("nearly there")
			}
			c.N++
		})
		sys.Action("reset", checker.Optional, func(c *count) bool { return c.N < 0 }, func(c *count) { c.N = 0 })
		sys.Predicate("full", func(c *count) bool { return c.N == limit })
		sys.Require(
			properties.Invariant("small", func(c *count) bool { return c.N < 4 }),
			properties.Invariant("not-four", func(c *count) bool { return c.N != 4 }),
			properties.Invariant("natural", func(c *count) bool { return c.N >= 0 }),
			properties.Reachable("reaches-two", func(c *count) bool { return c.N == 2 }),
			properties.LeadsTo("recovers", func(c *count) bool { return c.N < 0 }, func(c *count) bool { return c.N == 0 }),
		)
		return sys
	},
}
