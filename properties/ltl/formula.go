// Package ltl has formulas of linear temporal logic over named predicates.
//
// A formula is true or false of an infinite run. A run that stops counts as one
// that repeats its last state for ever.
package ltl

import (
	"slices"

	"mcheck/internal/base/atoms"
)

// Formula is an immutable LTL formula. The zero value is [False]. Two formulas
// are == only if one is a copy of the other.
type Formula struct{ node *node }

type node struct {
	op       Op
	name     string
	operands []Formula
	temporal bool
}

// Op is the outermost operator of a formula.
type Op uint8

// The operators, one for each constructor.
const (
	OpFalse Op = iota
	OpTrue
	OpAtom
	OpNot
	OpAnd
	OpOr
	OpImplies
	OpIff
	OpNext
	OpAlways
	OpEventually
	OpUntil
	OpWeakUntil
	OpRelease
	OpLeadsTo
)

func apply(op Op, operands ...Formula) Formula {
	temporal := op >= OpNext || slices.ContainsFunc(operands, Formula.Temporal)
	return Formula{&node{op: op, operands: slices.Clone(operands), temporal: temporal}}
}

// Atom is true where the named predicate is.
func Atom(name string) Formula { return Formula{&node{op: OpAtom, name: name}} }

// Taken is true just after a step of an action: "enter" by anyone, or "p0 enter".
// It is false in the initial state, and once a run has stopped.
func Taken(action string) Formula { return Atom(atoms.Step{Action: action}.String()) }

// Enabled is true where a step of an action can be taken. It names the action as [Taken] does.
func Enabled(action string) Formula { return Atom(atoms.Step{Enabled: true, Action: action}.String()) }

// Compare is true where a field stands in a relation to a value or to another field, all
// written as traces show them: Compare("p0.Phase", "==", "critical"). op is spelt as in Go.
func Compare(field, op, value string) Formula {
	return Atom(atoms.Comparison{Left: field, Op: op, Right: value}.String())
}

// True is true of every run.
func True() Formula { return apply(OpTrue) }

// False is true of no run.
func False() Formula { return Formula{} }

// Not is !f.
func Not(f Formula) Formula { return apply(OpNot, f) }

// And is true if all of its operands are, and so if there are none.
func And(operands ...Formula) Formula { return join(OpAnd, True(), operands) }

// Or is true if any of its operands is.
func Or(operands ...Formula) Formula { return join(OpOr, False(), operands) }

func join(op Op, unit Formula, operands []Formula) Formula {
	switch len(operands) {
	case 0:
		return unit
	case 1:
		return operands[0]
	}
	return apply(op, operands...)
}

// Implies is p -> q.
func Implies(p, q Formula) Formula { return apply(OpImplies, p, q) }

// Iff is p <-> q.
func Iff(p, q Formula) Formula { return apply(OpIff, p, q) }

// Next is X f: f is true one step from now.
func Next(f Formula) Formula { return apply(OpNext, f) }

// Always is G f: f is true now and at every later point.
func Always(f Formula) Formula { return apply(OpAlways, f) }

// Eventually is F f: f is true now or at some later point.
func Eventually(f Formula) Formula { return apply(OpEventually, f) }

// Until is p U q: q is eventually true, and p is true at every point before that.
func Until(p, q Formula) Formula { return apply(OpUntil, p, q) }

// WeakUntil is p W q: either p U q, or p is always true.
func WeakUntil(p, q Formula) Formula { return apply(OpWeakUntil, p, q) }

// Release is p R q: q is true up to and including the first point where p is,
// or for ever if there is none.
func Release(p, q Formula) Formula { return apply(OpRelease, p, q) }

// LeadsTo is p ~> q, which means G (p -> F q).
func LeadsTo(p, q Formula) Formula { return apply(OpLeadsTo, p, q) }

// Op returns the outermost operator.
func (f Formula) Op() Op {
	if f.node == nil {
		return OpFalse
	}
	return f.node.op
}

// Operands returns the formulas that the outermost operator applies to.
func (f Formula) Operands() []Formula { return slices.Clone(f.operands()) }

func (f Formula) operands() []Formula {
	if f.node == nil {
		return nil
	}
	return f.node.operands
}

// Name returns the predicate of an atom, and "" for any other formula.
func (f Formula) Name() string {
	if f.node == nil {
		return ""
	}
	return f.node.name
}

// Temporal reports whether f has an operator that looks at later states.
func (f Formula) Temporal() bool { return f.node != nil && f.node.temporal }

// Atoms returns the predicates that f names, once each, from left to right.
func (f Formula) Atoms() []string {
	var names []string
	visited, named := map[Formula]bool{}, map[string]bool{}
	var visit func(Formula)
	visit = func(f Formula) {
		if visited[f] {
			return
		}
		visited[f] = true
		if f.Op() == OpAtom && !named[f.Name()] {
			named[f.Name()] = true
			names = append(names, f.Name())
		}
		for _, operand := range f.operands() {
			visit(operand)
		}
	}
	visit(f)
	return names
}

// Premises returns each p for which f, or a conjunct of it, asserts p ~> q or
// G (p -> F q) and p is not temporal. If no state satisfies such a premise, that
// part of f holds without saying anything.
func (f Formula) Premises() []Formula { return f.premises(false, nil) }

func (f Formula) premises(always bool, found []Formula) []Formula {
	op, operands := f.Op(), f.operands()
	switch {
	case op == OpAnd, op == OpAlways:
		for _, operand := range operands {
			found = operand.premises(always || op == OpAlways, found)
		}
	case op == OpLeadsTo, op == OpImplies && always && operands[1].Op() == OpEventually:
		if !operands[0].Temporal() {
			found = append(found, operands[0])
		}
	}
	return found
}
