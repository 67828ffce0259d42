package guard

import (
	"fmt"

	"mcheck/internal/orders"
)

// Outcome is how the results of one of the user's functions on one input are compared and shown.
type Outcome[V any] struct {
	Same  func(a, b V) bool
	Show  func(V) []string
	Input func() string // or nil
}

// InEveryOrder runs a function on one input. If that loops over a map whose
// order may matter, it is run under other orders too, and all must agree.
func InEveryOrder[V any](site *Site, run func() V, o Outcome[V]) V {
	before := orders.Met()
	first := run()
	if orders.Met() == before {
		return first
	}
	return vary(site, first, run, o)
}

// vary returns the result for the order of the keys, so that even what Same overlooks is the same every time.
func vary[V any](site *Site, first V, run func() V, o Outcome[V]) V {
	var c orders.Control
	c.Begin()
	defer c.End()
	input := func() string {
		if o.Input == nil {
			return ""
		}
		return o.Input()
	}
	sorted := run()
	for c.Next() {
		if other := run(); !o.Same(sorted, other) {
			file, line := c.Site()
			message := site.What + " is not a function of its state: it depends on the order in which this loop takes a map; " + orders.Advice
			panic(&Fault{Message: message + contrast(input(), o.Show(sorted), o.Show(other)), File: file, Line: line})
		}
	}
	if !o.Same(sorted, first) {
		site.Differs(input(), o.Show(first), o.Show(sorted))
	}
	return sorted
}

// Steady is InEveryOrder for every call of a function that only looks. what says which it is.
func Steady[X any, V comparable](what string, f func(X) V) func(X) V {
	if f == nil || !orders.Enabled() {
		return f
	}
	return func(x X) V {
		before := orders.Met()
		first := f(x)
		if orders.Met() == before {
			return first
		}
		return vary(&Site{What: what}, first, func() V { return f(x) }, Outcome[V]{
			Same: func(a, b V) bool { return a == b },
			Show: func(v V) []string { return []string{fmt.Sprint(v)} },
		})
	}
}
