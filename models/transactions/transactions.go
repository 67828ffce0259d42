// Package transactions holds the models of atomicity, recovery and concurrency control.
package transactions

import (
	"fmt"
	"slices"

	"mcheck/checker"
	"mcheck/properties"
)

// mostTransactions is as many as a checker.Set holds.
const mostTransactions = 64

type status uint8

const (
	running status = iota
	committed
	aborted
)

func (s status) String() string { return [...]string{"running", "committed", "aborted"}[s] }

// variable is "x" or "y".
type variable string

// both holds something for each of the two variables.
type both[T any] struct{ x, y T }

func (b *both[T]) of(v variable) *T {
	if v == "x" {
		return &b.x
	}
	return &b.y
}

// crossed gives the variables that a transaction reads and writes. Odd and even
// ones go opposite ways, so that each writes what the other reads.
func crossed(id checker.ID) (reads, writes variable) {
	if number(id)%2 == 1 {
		return "x", "y"
	}
	return "y", "x"
}

// number is a transaction's number in the history, where the first is T1.
func number(id checker.ID) int { return int(id) + 1 }

func name(id checker.ID) string { return fmt.Sprint("T", number(id)) }

func names(n int) (all []string) {
	for id := range checker.ID(n) {
		all = append(all, name(id))
	}
	return all
}

// never is the invariant that problem finds nothing to say. What it does say explains the counterexample.
func never[S any](property string, problem func(*S) string) properties.Property[S] {
	return properties.Invariant(property, func(s *S) bool { return problem(s) == "" }).Explain(problem)
}

// scheduler adds the transactions' obligatory steps to a system, and so knows when none is enabled.
type scheduler[S any] struct {
	sys    *checker.System[S]
	guards []func(*S) bool
}

// step adds an obligatory step. Fairness is per transaction.
func (c *scheduler[S]) step(id checker.ID, action string, when func(*S) bool, do func(*S)) {
	c.guards = append(c.guards, when)
	c.sys.Action(action, checker.Obligatory, when, do).By(name(id)).FairAs(name(id))
}

func (c *scheduler[S]) noDeadlock(finished func(*S) bool) properties.Property[S] {
	return properties.Invariant("no-deadlock", func(s *S) bool {
		return finished(s) || slices.ContainsFunc(c.guards, func(enabled func(*S) bool) bool { return enabled(s) })
	}).Meaning("While a transaction is unfinished, one of them can go on.")
}
