package buchi

import (
	"fmt"
	"slices"
)

// A duty is one thing that a way of satisfying a formula asks for: a kind, in
// the high bits, and a ref.
type duty uint32

const (
	now     duty = iota << 30 // a condition is true in this state
	later                     // a formula is true from the next state on
	putsOff                   // an eventuality is still to come
	kinds
)

func (d duty) ref() ref { return ref(d &^ kinds) }

// A term is a sorted set of duties, and a formula is a choice between terms.
type term struct {
	duties []duty
	hash   uint64 // a bit for each duty, to rule out most subsets at once
}

func only(duties ...duty) []term {
	t := term{duties: duties}
	for _, d := range duties {
		t.hash |= 1 << (uint64(d) * 0x9e3779b97f4a7c15 >> 58)
	}
	return []term{t}
}

func (t term) subsetOf(u term) bool {
	if t.hash&^u.hash != 0 {
		return false
	}
	rest := t.duties
	for _, d := range u.duties {
		if len(rest) > 0 && rest[0] == d {
			rest = rest[1:]
		}
	}
	return len(rest) == 0
}

// tableau builds an automaton whose states are sets of formulas still to be
// satisfied, and whose transitions are the terms of their conjunction.
type tableau struct {
	*Automaton
	work     *int // what is left of maxWork; once it is negative, results are void
	expanded map[ref][]term
	numbers  map[string]uint32
	bits     map[ref]uint64
}

func (t *tableau) build(root ref) error {
	t.number([]ref{root})
	for s := 0; s < len(t.states); s++ { //nolint:intrange // the loop adds states
		terms := only()
		for _, r := range t.states[s].formulas {
			terms = t.both(terms, t.expand(r))
		}
		for _, term := range terms {
			transition := t.transition(term)
			t.states[s].transitions = append(t.states[s].transitions, transition)
		}
		switch {
		case len(t.bits) > maxEventualities:
			return tooLarge(maxEventualities, "eventualities")
		case len(t.states) > maxStates:
			return tooLarge(maxStates, "states")
		case *t.work < 0:
			return tooLarge(maxWork, "steps to build")
		}
	}
	return nil
}

func (t *tableau) transition(term term) transition {
	var result transition
	var formulas []ref
	for _, d := range term.duties {
		switch r := d.ref(); d & kinds {
		case now:
			result.guard = append(result.guard, r)
		case later:
			formulas = append(formulas, r)
		case putsOff:
			result.Pending |= t.bit(r)
		}
	}
	result.Target = t.number(formulas)
	return result
}

// bit returns the bit of Move.Pending that stands for an eventuality.
func (t *tableau) bit(r ref) uint64 {
	bit, ok := t.bits[r]
	if !ok {
		bit = 1 << len(t.bits)
		t.bits[r] = bit
		if condition, ok := t.recurring(r); ok {
			t.recurrences = append(t.recurrences, recurrence{condition, bit})
		}
	}
	return bit
}

// number returns the state for a conjunction of formulas.
func (t *tableau) number(formulas []ref) uint32 {
	var set []ref
	for _, r := range formulas {
		set = append(set, t.conjuncts(r)...)
	}
	// Expanding p R q or G q expands q too, so q beside it adds nothing.
	implied := map[ref]bool{top: true}
	for _, r := range set {
		if n := t.node(r); n.op == opUntil && r.negated() {
			for _, q := range t.conjuncts(n.operands[1].not()) {
				implied[q] = true
			}
		}
	}
	*t.work -= 100 * (1 + len(set))
	set = slices.DeleteFunc(set, func(r ref) bool { return implied[r] })
	slices.Sort(set)
	set = slices.Compact(set)
	key := fmt.Sprint(set)
	s, ok := t.numbers[key]
	if !ok {
		s = uint32(len(t.states))
		t.numbers[key], t.states = s, append(t.states, state{formulas: set})
	}
	return s
}

func (t *tableau) expand(r ref) []term {
	terms, ok := t.expanded[r]
	if !ok {
		terms = t.unfold(r)
		t.expanded[r] = terms
	}
	return terms
}

func (t *tableau) unfold(r ref) (terms []term) {
	n := t.node(r)
	condition, recurs := t.recurring(r)
	switch {
	case r == bottom:
	case r == top:
		return only()
	case !n.temporal:
		return only(now | duty(r))
	case recurs && !t.node(condition).temporal:
		// Moves clears the bit where the condition is true. A choice here would
		// give n such formulas 2^n transitions.
		return only(later|duty(r), putsOff|duty(r))
	case n.op == opNext:
		return only(later | duty(n.operands[0]^r&1))
	case n.op == opUntil && r.negated():
		p, q := t.expand(n.operands[0].not()), t.expand(n.operands[1].not())
		return t.both(q, t.either(p, only(later|duty(r))))
	case n.op == opUntil:
		p, q := t.expand(n.operands[0]), t.expand(n.operands[1])
		return t.either(q, t.both(p, only(later|duty(r), putsOff|duty(r))))
	case r.negated():
		for _, operand := range n.operands {
			terms = t.either(terms, t.expand(operand.not()))
		}
	default:
		terms = only()
		for _, operand := range n.operands {
			terms = t.both(terms, t.expand(operand))
		}
	}
	return terms
}

func (t *tableau) either(a, b []term) []term {
	terms := slices.Clone(a)
	for _, term := range b {
		terms = t.include(terms, term)
	}
	return terms
}

func (t *tableau) both(a, b []term) (terms []term) {
	for _, x := range a {
		for _, y := range b {
			*t.work -= 20 + 5*(len(x.duties)+len(y.duties))
			if *t.work < 0 {
				return nil
			}
			duties := slices.Concat(x.duties, y.duties)
			slices.Sort(duties)
			duties = slices.Compact(duties)
			if consistent(duties) {
				terms = t.include(terms, term{duties, x.hash | y.hash})
			}
		}
	}
	return terms
}

func consistent(duties []duty) bool {
	for i := 1; i < len(duties); i++ {
		if duties[i] == duties[i-1]^1 && duties[i]&kinds != putsOff {
			return false
		}
	}
	return true
}

// include adds a term to a choice, in which no term asks for more than another.
func (t *tableau) include(terms []term, added term) []term {
	*t.work -= len(terms) * (2 + len(added.duties)/16)
	if *t.work < 0 || slices.ContainsFunc(terms, func(u term) bool { return u.subsetOf(added) }) {
		return terms
	}
	return append(slices.DeleteFunc(terms, added.subsetOf), added)
}
