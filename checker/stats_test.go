package checker_test

import (
	"fmt"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/properties"
)

type grid struct{ Term, Backlog int }

// newGrid has a state for each Term up to 3 and each Backlog up to 9.
func newGrid() *checker.System[grid] {
	sys := checker.New(grid{})
	sys.Action("elect", checker.Optional, func(g *grid) bool { return g.Term < 3 }, func(g *grid) { g.Term++ })
	sys.Action("queue", checker.Optional, func(g *grid) bool { return g.Backlog < 9 }, func(g *grid) { g.Backlog++ })
	sys.Require(properties.Invariant("true", func(*grid) bool { return true }))
	return sys
}

func TestStatsOfASmallSearchAreExact(t *testing.T) {
	s := check(t, just(newGrid()), checker.Options{Stats: true}).Stats
	want(t, fmt.Sprint(s.Sampled, s.States, s.Values), "40 40 [{Backlog 10} {Term 4}]")
	want(t, fmt.Sprint(s.Depths), "[1 2 3 4 4 4 4 4 4 4 3 2 1]")
	// A state is first found from the one with the higher Term, and so by queue if it can be.
	want(t, fmt.Sprint(s.Actions), "[{queue 36} {elect 3}]")
}

func TestStatsComeUnaskedOnlyAtALimit(t *testing.T) {
	want(t, check(t, just(newGrid()), checker.Options{}).Stats == nil, true)
	want(t, fmt.Sprint(check(t, just(newGrid()), checker.Options{MaxDepth: 2}).Stats.Depths), "[1 2 3]")
}

func TestWhatPassesABoundIsCalledGrowing(t *testing.T) {
	sys := newGrid()
	sys.Bound("terms", func(g *grid) bool { return g.Term <= 1 })
	want(t, strings.Join(check(t, just(sys), checker.Options{}).Growing, " "), "Term")
}
