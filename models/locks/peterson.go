// Package locks holds locks that are not built from requests to every peer:
// one on shared memory, and one that a service leases out.
package locks

import (
	"fmt"
	"slices"

	"mcheck/checker"
	"mcheck/properties"
	"mcheck/properties/ltl"
)

// Peterson is Peterson's lock for two threads.
var Peterson = checker.Model{
	Name:    "peterson",
	Summary: "two threads share a lock through two flags and a turn",
	Doc: "A thread raises its flag, gives the turn to the other, and waits until the other's flag is down or the " +
		"turn is its own. Each step is one read or one write of shared memory.\n" +
		"Try bug=turn-first, which swaps the two writes, and bug=no-turn, which waits for the flag alone.",
	Build: peterson,
}

// line is where a thread is in its program.
type line string

const (
	outside     line = "outside"
	announcing  line = "announcing" // between its two writes
	readingFlag line = "reading flag"
	readingTurn line = "reading turn"
	inside      line = "inside"
)

type memory struct {
	At   checker.PerID[line]
	Flag checker.PerID[bool]
	Turn checker.ID
}

func peterson(s *checker.Settings) checker.Checkable {
	bug := s.Choice("bug", "turn-first writes the turn before the flag; no-turn never reads the turn", "none", "turn-first", "no-turn")

	sys := checker.New(memory{At: checker.PerID[line]{outside, outside}, Flag: make(checker.PerID[bool], 2), Turn: 0})
	sys.NameIDs("p0", "p1")
	var served []ltl.Formula
	for me := range checker.ID(2) {
		thread(sys, me, bug)
		wants, critical := fmt.Sprint("wants", int(me)), fmt.Sprint("critical", int(me))
		sys.Predicate(wants, func(m *memory) bool { return m.At[me] != outside && m.At[me] != inside })
		sys.Predicate(critical, func(m *memory) bool { return m.At[me] == inside })
		served = append(served, ltl.LeadsTo(ltl.Atom(wants), ltl.Atom(critical)))
	}
	sys.Require(
		properties.Invariant("mutual-exclusion", func(m *memory) bool { return m.At[0] != inside || m.At[1] != inside }).
			Meaning("At most one thread holds the lock."),
		properties.LTL[memory]("no-starvation", ltl.And(served...)).
			Meaning("A thread that wants the lock gets it in the end."),
		properties.Reachable("can-enter", func(m *memory) bool { return slices.Contains(m.At, inside) }).
			Meaning("A thread can get the lock."),
	)
	return sys
}

// thread adds one thread's program. Only its first step is optional.
func thread(sys *checker.System[memory], me checker.ID, bug string) {
	other := 1 - me
	step := func(at line, name string, do func(*memory) (next line)) {
		fairness := checker.Obligatory
		if at == outside {
			fairness = checker.Optional
		}
		sys.Action(name, fairness,
			func(m *memory) bool { return m.At[me] == at },
			func(m *memory) { m.At[me] = do(m) }).By(fmt.Sprint("p", int(me)))
	}
	if bug == "turn-first" {
		step(outside, "give turn", func(m *memory) line { m.Turn = other; return announcing })
		step(announcing, "raise flag", func(m *memory) line { m.Flag[me] = true; return readingFlag })
	} else {
		step(outside, "raise flag", func(m *memory) line { m.Flag[me] = true; return announcing })
		step(announcing, "give turn", func(m *memory) line { m.Turn = other; return readingFlag })
	}
	step(readingFlag, "read flag", func(m *memory) line {
		switch {
		case !m.Flag[other]:
			return inside
		case bug == "no-turn":
			return readingFlag
		}
		return readingTurn
	})
	step(readingTurn, "read turn", func(m *memory) line {
		if m.Turn == me {
			return inside
		}
		return readingFlag
	})
	step(inside, "lower flag", func(m *memory) line { m.Flag[me] = false; return outside })
}
