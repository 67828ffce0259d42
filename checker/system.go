// Package checker defines transition systems and checks them.
//
// A [System] is a set of initial states of your own type, with named actions
// that change them. Package process builds systems out of processes and
// messages. A [Model] gives a system a name and settings, and [Instance.Check]
// explores it.
//
// A state is plain Go data: structs, arrays, slices, maps, strings, pointers to
// trees and interfaces, exported or not. The checker copies, compares and prints
// it. Nil and empty are the same state, a state's maps are always writable, and
// their order is not state. Sentinel errors keep their identity. A func, a channel, a pointer cycle, and a map or pointer
// that two fields share are refused.
//
// Guards, steps and properties must be functions of the state alone. They are
// called from many goroutines, and any number of times.
package checker

import (
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/layer/plain"
	"mcheck/checker/internal/model"
	"mcheck/internal/base/hidden"
	"mcheck/properties"
	"mcheck/traces"
)

// Fairness says whether an action has to happen.
type Fairness uint8

// The kinds of fairness.
const (
	// Optional actions need never happen.
	Optional = Fairness(graph.Optional)
	// Obligatory actions are weakly fair: never enabled for ever without being taken.
	Obligatory = Fairness(graph.Weak)
	// StronglyFair actions are never enabled again and again without being taken.
	StronglyFair = Fairness(graph.Strong)
)

func (f Fairness) String() string { return [...]string{"optional", "obligatory", "strongly fair"}[f] }

// Checkable is a system of either layer: a *System or a *process.System.
type Checkable interface{ source }

type (
	source   = model.Source
	compiler = model.Compiler
)

// System is a transition system with states of type S.
type System[S any] struct {
	compiler
	def  plain.Definition
	spec layer.Spec[S]
}

// New returns a system with these initial states.
func New[S any](initial ...S) *System[S] {
	sys := &System[S]{def: plain.Definition{State: plain.StateOf[S]()}}
	sys.compiler = hidden.Hide(sys.compile)
	if len(initial) > 0 {
		listed := slices.Clone(initial)
		sys.def.Initial = []plain.Initial{{
			Site: guard.Here("the initial state"), Listed: len(listed),
			Copy: func(to codec.Pointer, i int) { *(*S)(to) = listed[i] },
		}}
	}
	return sys
}

// Initial adds an initial state for each combination of the choices that build makes and does not reject.
func (sys *System[S]) Initial(build func(*Step) S) {
	sys.def.Initial = append(sys.def.Initial, plain.Initial{
		Site:  guard.Here("the initial state"),
		Build: func(to codec.Pointer, c *layer.Chooser) { *(*S)(to) = build((*Step)(c)) },
	})
}

// Action adds an action. It is enabled where when is true, or everywhere if when
// is nil, and do changes the state in place. Actions with the same name and
// actor are one action as far as fairness goes.
func (sys *System[S]) Action(name string, fairness Fairness, when func(*S) bool, do func(*S)) *Action {
	return addAction(&sys.def, name, fairness, &plain.Action{When: codec.TestAt(when), Do: codec.ChangeAt(do)})
}

// ActionWith is Action for a step that makes choices, asserts or takes notes.
func (sys *System[S]) ActionWith(name string, fairness Fairness, when func(*S) bool, do func(*S, *Step)) *Action {
	return addAction(&sys.def, name, fairness, &plain.Action{When: codec.TestAt(when), Branch: codec.ChangeWith[layer.Chooser](do)})
}

func addAction(def *plain.Definition, name string, fairness Fairness, a *plain.Action) *Action {
	if a.Do == nil && a.Branch == nil {
		a.Do = func(codec.Pointer) {}
	}
	a.Action = model.Action{Site: guard.Here(""), Name: name, Kind: traces.Action, Fairness: graph.Fairness(fairness), Declared: true}
	def.Actions = append(def.Actions, a)
	return &Action{&a.Action}
}

// Action is an action of a System.
type Action struct{ def *model.Action }

// By says who takes the action, for traces. Fairness is per action and actor.
func (a *Action) By(actor string) *Action {
	a.def.Actor = actor
	return a
}

// FairAs makes the action share one fairness requirement with all others that
// are given the same group: taking any of them meets it.
func (a *Action) FairAs(group string) *Action {
	a.def.Obligation = group
	return a
}

// NameIDs gives the names by which traces show the IDs 0, 1 and so on.
func (sys *System[S]) NameIDs(names ...string) { sys.def.Names = names }

// Require adds properties.
func (sys *System[S]) Require(ps ...properties.Property[S]) { sys.spec.Require(ps) }

// Predicate names a condition, for LTL formulas.
func (sys *System[S]) Predicate(name string, holds func(*S) bool) { sys.spec.Name(name, holds) }

// Measure adds a measure, which is computed when it is asked for.
func (sys *System[S]) Measure(m properties.Measure[S]) { sys.spec.Measure(m) }

// Bound keeps the search of an infinite system from going on past a state where
// within is false. Once that happens, no open question can end as holds.
func (sys *System[S]) Bound(name string, within func(*S) bool) { sys.spec.Bound(name, within) }

// ShiftTimes subtracts one amount from every Time other than zero after each
// step, so that the least is 1. It declares that only their differences matter.
func (sys *System[S]) ShiftTimes() { sys.def.Times = layer.ShiftTimes }

// RankTimes replaces every Time other than zero by its rank 1, 2, ... after each
// step. It declares that only their order matters.
func (sys *System[S]) RankTimes() { sys.def.Times = layer.RankTimes }

// Represent replaces each state by one that behaves alike, by changing it in
// place. The checker cannot tell what represent renames, so liveness is unknown;
// ShiftTimes and RankTimes do not have that price.
func (sys *System[S]) Represent(represent func(*S)) {
	sys.def.Represent, sys.def.RepresentSite = codec.ChangeAt(represent), guard.Here("the Represent function")
}

func (sys *System[S]) compile() *model.Program {
	prog := sys.def.Compile()
	sys.spec.Fill(prog)
	return prog
}
