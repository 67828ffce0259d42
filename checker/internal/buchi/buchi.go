// Package buchi translates LTL into generalized Büchi automata that have their
// acceptance conditions on transitions.
package buchi

import (
	"context"
	"fmt"
	"slices"

	"mcheck/checker/internal/scc"
	"mcheck/internal/base/words"
	"mcheck/properties/ltl"
)

const (
	maxStates        = 4096        // for each automaton
	maxEventualities = 64          // for each automaton
	maxWork          = 100_000_000 // for a formula; a step is a few nanoseconds
)

func tooLarge(limit int, what string) error {
	return fmt.Errorf("the formula is too complex: its automaton needs more than the limit of %s %s; "+
		"check its parts one by one, and declare fairness on the actions instead of in the formula", words.Number(limit), what)
}

// Automaton starts in state 0 and makes one move for each state of a run. It
// accepts the run if no bit is Pending in all moves from some point on. It is
// safe for concurrent use.
type Automaton struct {
	Atoms []string // the predicates that it reads

	*table
	hidden      []int // nodes that matter only as parts of larger conditions
	states      []state
	recurrences []recurrence
}

type state struct {
	formulas    []ref // it accepts the runs that satisfy all of these
	transitions []transition
	accepting   bool
}

type transition struct {
	Move
	guard []ref
}

// recurrence is G F condition, which is pending only where the condition is false.
type recurrence struct {
	condition ref
	bit       uint64
}

// Move is a transition that is open on some letter.
type Move struct {
	Pending uint64 // a bit for each eventuality that it puts off
	Target  uint32
	Cyclic  bool // whether an accepted run can make this move infinitely often
}

// Compile returns automata that between them accept just the runs that satisfy
// f: one for each satisfiable disjunct.
func Compile(f ltl.Formula) ([]*Automaton, error) {
	whole, work := newTable(), maxWork
	var automata []*Automaton
	for _, part := range whole.disjuncts(whole.add(f, map[ltl.Formula]ref{})) {
		a := &Automaton{table: newTable()}
		root := a.extract(whole, part, map[ref]ref{})
		work -= 200 * len(a.nodes)
		t := tableau{a, &work, map[ref][]term{}, map[string]uint32{}, map[ref]uint64{}}
		if err := t.build(root); err != nil {
			return nil, err
		}
		a.findConditions(root)
		if a.prune() {
			automata = append(automata, a)
		}
	}
	return automata, nil
}

func (a *Automaton) findConditions(root ref) {
	read := map[ref]bool{top: true, root &^ 1: true}
	for _, n := range a.nodes {
		for _, operand := range n.operands {
			read[operand&^1] = read[operand&^1] || n.temporal
		}
	}
	for i, n := range a.nodes {
		if n.op == opAtom {
			a.Atoms = append(a.Atoms, n.name)
		}
		if !n.temporal && !read[ref(2*i)] {
			a.hidden = append(a.hidden, i)
		}
	}
}

// prune marks the components that can accept, drops the transitions that lead to
// none of them, and reports whether anything is left.
func (a *Automaton) prune() bool {
	first, targets := []uint32{0}, []uint32(nil)
	for _, s := range a.states {
		for _, t := range s.transitions {
			targets = append(targets, t.Target)
		}
		first = append(first, uint32(len(targets)))
	}
	useful, inside := make([]bool, len(a.states)), make([]bool, len(a.states))
	follow := func(e uint32) (uint32, bool) { return targets[e], true }
	_ = scc.Each(context.Background(), first, follow, func(members []uint32) { // fails only if cancelled
		for _, s := range members {
			inside[s] = true
		}
		accepting, leadsOn := a.judge(members, inside, useful)
		for _, s := range members {
			a.states[s].accepting, useful[s] = accepting, accepting || leadsOn
			for i, t := range a.states[s].transitions {
				a.states[s].transitions[i].Cyclic = accepting && inside[t.Target]
			}
		}
		for _, s := range members {
			inside[s] = false
		}
	})
	for i, s := range a.states {
		a.states[i].transitions = slices.DeleteFunc(s.transitions, func(t transition) bool { return !useful[t.Target] })
	}
	return useful[0]
}

func (a *Automaton) judge(members []uint32, inside, useful []bool) (accepting, leadsOn bool) {
	pending, cyclic := ^uint64(0), false
	for _, r := range a.recurrences {
		pending &^= r.bit
	}
	for _, s := range members {
		for _, t := range a.states[s].transitions {
			if inside[t.Target] {
				pending, cyclic = pending&t.Pending, true
			}
			leadsOn = leadsOn || useful[t.Target]
		}
	}
	return cyclic && pending == 0, leadsOn
}

// States returns the number of states.
func (a *Automaton) States() int { return len(a.states) }

// Accepting reports whether an accepted run can visit a state infinitely often.
func (a *Automaton) Accepting(state uint32) bool { return a.states[state].accepting }

// Settled reports whether a state asks nothing more of a run.
func (a *Automaton) Settled(state uint32) bool { return len(a.states[state].formulas) == 0 }

// Letter is all that the automaton needs to know of a state of the run: for each
// subformula, 1 if it is true of the run that repeats that state for ever.
type Letter []byte

func (l Letter) holds(r ref) bool { return l[r>>1] != byte(r&1) }

func (l Letter) all(refs []ref) bool {
	for _, r := range refs {
		if !l.holds(r) {
			return false
		}
	}
	return true
}

// Read returns the letter for a truth value of each of Atoms, reusing buffer.
func (a *Automaton) Read(buffer Letter, truth []bool) Letter {
	l := buffer[:0]
	for _, n := range a.nodes {
		var value bool
		switch n.op {
		case opAtom:
			value, truth = truth[0], truth[1:]
		case opUntil:
			value = l.holds(n.operands[1])
		default:
			value = l.all(n.operands)
		}
		l = append(l, 0)
		if value {
			l[len(l)-1] = 1
		}
	}
	for _, i := range a.hidden {
		l[i] = 0
	}
	return l
}

// Moves returns the moves from a state on a letter, one for each target. Two
// transitions to one target are merged, since a run can take them in turn.
func (a *Automaton) Moves(state uint32, l Letter) []Move {
	var met uint64
	for _, r := range a.recurrences {
		if l.holds(r.condition) {
			met |= r.bit
		}
	}
	moves := []Move{}
	for _, t := range a.states[state].transitions {
		if !l.all(t.guard) {
			continue
		}
		t.Pending &^= met
		if i := slices.IndexFunc(moves, func(m Move) bool { return m.Target == t.Target }); i >= 0 {
			moves[i].Pending &= t.Pending
		} else {
			moves = append(moves, t.Move)
		}
	}
	return moves
}

// AcceptsForever reports whether a state accepts one letter repeated for ever.
func (a *Automaton) AcceptsForever(state uint32, l Letter) bool {
	return l.all(a.states[state].formulas)
}
