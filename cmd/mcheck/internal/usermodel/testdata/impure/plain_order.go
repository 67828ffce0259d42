package main

import (
	"maps"

	"mcheck/checker"
	"mcheck/properties"
)

// plainOrder loops over a map in each kind of function. The order matters
// only in the one that a setting names, and there only in one state of thousands.
func plainOrder(s *checker.Settings) checker.Checkable {
	where := s.Choice("in", "where order matters", "nowhere", "initial", "guard", "step", "choice", "represent", "bound", "delete")
	// zero is 0 in any order, but for one function and one state.
	zero := func(in string, n int) (last int) {
		rare := in == where && (n == 301 || in == "initial")
		values := map[bool]int{false: 0, true: 0}
		for key := range values { // @here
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
	if where == "delete" {
		sys.Action("keep one", checker.Optional, func(n *int) bool { return *n == 301 }, func(n *int) {
			m := map[int]int{0: 1, 1: 2}
			maps.DeleteFunc(m, func(int, int) bool { return len(m) > 1 }) // @delete
			*n += m[0]
		})
	}
	if where == "represent" {
		sys.Represent(func(n *int) { *n += zero("represent", *n) })
	}
	sys.Bound("all", func(n *int) bool { return zero("bound", *n) == 0 })
	sys.Require(properties.Invariant("natural", func(n *int) bool { return *n >= 0 }))
	return sys
}

var plainOrderModel = checker.Model{Name: "plain-order", Build: plainOrder}
