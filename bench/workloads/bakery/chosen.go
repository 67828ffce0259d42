//go:build !listed

package main

import "mcheck/checker"

// inEveryState returns a system that starts in all states that meet the inductive invariant.
func inEveryState(one []customer) *checker.System[shop] {
	sys := checker.New[shop]()
	sys.Initial(func(step *checker.Step) shop {
		s := shop{[]customer{one[step.Choose(len(one))], one[step.Choose(len(one))]}}
		if !inductive(&s) {
			step.Reject()
		}
		return s
	})
	return sys
}
