package buchi

import (
	"fmt"
	"slices"

	"mcheck/properties/ltl"
)

// A ref is a formula in a table: twice the index of a node, plus one if negated.
type ref uint32

const (
	top    ref = 0
	bottom ref = 1
)

func (r ref) not() ref      { return r ^ 1 }
func (r ref) negated() bool { return r&1 == 1 }

type operator uint8

const (
	opTrue operator = iota
	opAtom
	opAnd
	opNext
	opUntil
)

type node struct {
	op       operator
	name     string
	operands []ref
	temporal bool
}

// table holds each distinct simplified formula once, after its operands.
type table struct {
	nodes []node
	index map[string]ref
}

func newTable() *table { return &table{nodes: []node{{op: opTrue}}, index: map[string]ref{}} }

func (t *table) node(r ref) node { return t.nodes[r>>1] }

func (t *table) intern(op operator, name string, operands ...ref) ref {
	key := fmt.Sprint(op, operands, name)
	r, ok := t.index[key]
	if !ok {
		temporal := op >= opNext || slices.ContainsFunc(operands, func(r ref) bool { return t.node(r).temporal })
		r = ref(2 * len(t.nodes))
		t.index[key], t.nodes = r, append(t.nodes, node{op, name, operands, temporal})
	}
	return r
}

func (t *table) add(f ltl.Formula, added map[ltl.Formula]ref) ref {
	r, ok := added[f]
	if !ok {
		var operands []ref
		for _, operand := range f.Operands() {
			operands = append(operands, t.add(operand, added))
		}
		r = t.apply(f, operands)
		added[f] = r
	}
	return r
}

func (t *table) apply(f ltl.Formula, x []ref) ref {
	switch f.Op() {
	case ltl.OpFalse:
		return bottom
	case ltl.OpTrue:
		return top
	case ltl.OpAtom:
		return t.intern(opAtom, f.Name())
	case ltl.OpNot:
		return x[0].not()
	case ltl.OpAnd:
		return t.and(x...)
	case ltl.OpOr:
		return t.or(x...)
	case ltl.OpImplies:
		return t.or(x[0].not(), x[1])
	case ltl.OpIff:
		return t.and(t.or(x[0].not(), x[1]), t.or(x[0], x[1].not()))
	case ltl.OpNext:
		return t.next(x[0])
	case ltl.OpAlways:
		return t.eventually(x[0].not()).not()
	case ltl.OpEventually:
		return t.eventually(x[0])
	case ltl.OpUntil:
		return t.until(x[0], x[1])
	case ltl.OpWeakUntil:
		return t.until(x[1].not(), t.and(x[0].not(), x[1].not())).not()
	case ltl.OpRelease:
		return t.until(x[0].not(), x[1].not()).not()
	case ltl.OpLeadsTo:
		return t.eventually(t.and(x[0], t.eventually(x[1]).not())).not()
	}
	panic("buchi: unknown operator")
}

// conjuncts splits a temporal conjunction. One that is about a single state
// stays whole, since it costs the automaton no more than an atom does.
func (t *table) conjuncts(r ref) []ref {
	if n := t.node(r); n.op == opAnd && n.temporal && !r.negated() {
		return n.operands
	}
	return []ref{r}
}

func (t *table) disjuncts(r ref) []ref { return negate(t.conjuncts(r.not())) }

func negate(refs []ref) []ref {
	negated := make([]ref, len(refs))
	for i, r := range refs {
		negated[i] = r.not()
	}
	return negated
}

func (t *table) or(operands ...ref) ref { return t.and(negate(operands)...).not() }

func (t *table) and(operands ...ref) ref {
	var now, later []ref
	for _, operand := range operands {
		for _, r := range t.conjuncts(operand) {
			if t.node(r).temporal {
				later = append(later, r)
			} else {
				now = append(now, r)
			}
		}
	}
	return t.join(append(later, t.join(now)))
}

func (t *table) join(operands []ref) ref {
	slices.Sort(operands)
	operands = slices.Compact(slices.DeleteFunc(operands, func(r ref) bool { return r == top }))
	for i, r := range operands {
		if r == bottom || i > 0 && operands[i-1] == r.not() {
			return bottom
		}
	}
	switch len(operands) {
	case 0:
		return top
	case 1:
		return operands[0]
	}
	return t.intern(opAnd, "", operands...)
}

func (t *table) next(r ref) ref {
	if t.timeless(r) {
		return r
	}
	return t.intern(opNext, "", r&^1) | r&1
}

func (t *table) until(p, q ref) ref {
	switch _, eventual := t.underEventually(q); {
	case p == bottom, p == q, eventual, t.timeless(q):
		return q
	case p == top, p == q.not():
		return t.eventually(q)
	}
	return t.intern(opUntil, "", p, q)
}

// eventually distributes over a temporal disjunction, so that G (a && b) can be
// checked as G a and G b.
func (t *table) eventually(r ref) ref {
	if parts := t.disjuncts(r); len(parts) > 1 {
		for i, part := range parts {
			parts[i] = t.eventually(part)
		}
		return t.or(parts...)
	}
	switch n := t.node(r); {
	case t.timeless(r):
		return r
	case n.op == opUntil && !r.negated():
		return t.eventually(n.operands[1])
	}
	return t.intern(opUntil, "", top, r)
}

// underEventually returns x if r is F x.
func (t *table) underEventually(r ref) (x ref, ok bool) {
	if n := t.node(r); n.op == opUntil && !r.negated() && n.operands[0] == top {
		return n.operands[1], true
	}
	return 0, false
}

// recurring returns x if r is G F x.
func (t *table) recurring(r ref) (x ref, ok bool) {
	x, ok = t.underEventually(r.not())
	if !ok {
		return 0, false
	}
	return t.underEventually(x.not())
}

// timeless reports a constant, G F x or F G x, whose truth is the same at every
// point of a run.
func (t *table) timeless(r ref) bool {
	_, ok := t.recurring(r | 1)
	return ok || r <= bottom
}

// extract copies r, and only the nodes that it needs, from another table.
func (t *table) extract(from *table, r ref, copied map[ref]ref) ref {
	c, ok := copied[r&^1]
	if !ok && r > bottom {
		n := from.node(r)
		operands := make([]ref, len(n.operands))
		for i, operand := range n.operands {
			operands[i] = t.extract(from, operand, copied)
		}
		c = t.intern(n.op, n.name, operands...)
		copied[r&^1] = c
	}
	return c | r&1
}
