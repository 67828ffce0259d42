// Package snapshots holds the models of global state: cuts, snapshots and
// termination detection.
package snapshots

import (
	"fmt"

	"mcheck/checker"
	"mcheck/properties"
)

// Cuts walks through the cuts of one fixed history.
var Cuts = checker.Model{
	Name:    "cuts",
	Summary: "the cuts of one small history, and what is possibly or definitely true of it",
	Doc: `Two processes perform three events each: a1, a2, a3 at p0 and b1, b2, b3 at p1.
a1 sends a message that b2 receives, and b3 sends one that a3 receives. A state
is a cut (i, j), which says how far each process has come.

The states are the 11 consistent cuts, and the 7 ways through them are the
linearizations. The predicate "the cut is (x, y)" is possibly true if one of
those ways meets it, and definitely true if all do.

Worth trying:
  order=local  lets a receipt run ahead of its send: 16 cuts and 20 runs
  x=2 y=3      a cut that no linearization can avoid
  x=0 y=2      a cut that nobody could have observed`,
	Build: cuts,
}

type cut struct{ I, J int }

func (c cut) String() string { return fmt.Sprintf("(%d, %d)", c.I, c.J) }

// orphan describes a message that is received in the cut but not sent in it, if there is one.
func (c cut) orphan() string {
	switch {
	case c.J >= 2 && c.I < 1:
		return "the receipt b2 but not its send a1"
	case c.I >= 3 && c.J < 3:
		return "the receipt a3 but not its send b3"
	}
	return ""
}

func cuts(s *checker.Settings) checker.Checkable {
	causal := s.Choice("order", "whether a receipt waits for its send", "causal", "local") == "causal"
	studied := cut{
		I: s.Int("x", 2, 0, 3, "the number of p0's events in the cut under study"),
		J: s.Int("y", 2, 0, 3, "the number of p1's events in the cut under study"),
	}
	allowed := func(next cut) bool { return !causal || next.orphan() == "" }

	sys := checker.New(cut{})
	for k := range 3 {
		sys.Action(fmt.Sprint("a", k+1), checker.Obligatory,
			func(c *cut) bool { return c.I == k && allowed(cut{k + 1, c.J}) },
			func(c *cut) { c.I++ }).By("p0")
	}
	for k := range 3 {
		sys.Action(fmt.Sprint("b", k+1), checker.Obligatory,
			func(c *cut) bool { return c.J == k && allowed(cut{c.I, k + 1}) },
			func(c *cut) { c.J++ }).By("p1")
	}

	consistent := func(c *cut) bool { return c.orphan() == "" }
	predicate := func(c *cut) bool { return *c == studied }
	sys.Predicate("consistent", consistent)
	sys.Predicate("predicate", predicate)
	sys.Require(
		properties.Invariant("consistent", consistent).
			Meaning("The cut holds the send of every receipt in it.").
			Explain(func(c *cut) string { return fmt.Sprintf("The cut %v holds %s.", c, c.orphan()) }),
		properties.Reachable("possibly", predicate).
			Meaning("Some ordering of the events passes through the cut (x, y).").
			Explain(func(*cut) string { return fmt.Sprintf("This ordering passes through the cut %v.", studied) }),
		properties.Eventually("definitely", predicate).
			Meaning("Every ordering of the events passes through the cut (x, y).").
			Explain(func(*cut) string {
				return fmt.Sprintf("This ordering performs all six events without passing through the cut %v.", studied)
			}),
		properties.Stable("stays-true", predicate).
			Meaning("Once the cut is (x, y), it stays so.").
			Explain(func(c *cut) string { return fmt.Sprintf("The last event moves the cut on from %v to %v.", studied, c) }),
	)
	return sys
}
