//go:build listed

package main

import "mcheck/checker"

// inEveryState lists the states, as one must for the first release. The list alone takes 89 MB.
func inEveryState(one []customer) *checker.System[shop] {
	var all []shop
	for _, a := range one {
		for _, b := range one {
			if s := (shop{[]customer{a, b}}); inductive(&s) {
				all = append(all, s)
			}
		}
	}
	return checker.New(all...)
}
