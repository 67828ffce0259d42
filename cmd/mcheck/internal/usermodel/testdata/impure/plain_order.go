// Each kind of function in a plain system loops over a map. The order matters
// only in the one that a setting names, and there only in one state of thousands.
package main

import (
	"mcheck"
	"mcheck/checker"
	"mcheck/properties"
)

func build(s *checker.Settings) checker.Checkable {
	where := s.Choice("in", "where order matters", "nowhere", "initial", "guard", "step", "choice", "represent", "bound")
	// zero is 0 in any order, but for one function and one state.
	zero := func(in string, n int) (last int) {
		rare := in == where && (n == 301 || in == "initial")
		values := map[bool]int{false: 0, true: 0}
		for key := range values {
			last = 0
			if key && rare {
				last = 1
			}
		}
		return last
	}
	sys := checker.New[int]()
	sys.Initial(func(*checker.Step) int { return zero("initial", 0) })
	sys.Action("add", checker.Optional, func(n *int) bool { return *n < 20_000 && zero("guard", *n) == 0 }, func(n *int) { *n += 1 + zero("step", *n) })
	sys.ActionWith("stay", checker.Optional, nil, func(n *int, step *checker.Step) {
		if step.Either() {
			*n += zero("choice", *n)
		}
	})
	if where == "represent" {
		sys.Represent(func(n *int) { *n += zero("represent", *n) })
	}
	sys.Bound("all", func(n *int) bool { return zero("bound", *n) == 0 })
	sys.Require(properties.Invariant("natural", func(n *int) bool { return *n >= 0 }))
	return sys
}

func main() { mcheck.Main(checker.Model{Name: "m", Build: build}) }
