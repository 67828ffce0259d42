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
	"fmt"
	"slices"
	"strings"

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
	def  plain.Definition[S]
	spec layer.Spec[S]
}

// New returns a system with these initial states.
func New[S any](initial ...S) *System[S] {
	sys := &System[S]{}
	sys.compiler = hidden.Hide(sys.compile)
	if len(initial) > 0 {
		sys.def.Initial = []plain.Initial[S]{{Site: guard.Here("the initial state"), States: slices.Clone(initial)}}
	}
	return sys
}

// Initial adds an initial state for each combination of the choices that build makes and does not reject.
func (sys *System[S]) Initial(build func(*Step) S) {
	sys.def.Initial = append(sys.def.Initial, plain.Initial[S]{
		Site:  guard.Here("the initial state"),
		Build: func(c *layer.Chooser) S { return build((*Step)(c)) },
	})
}

// Action adds an action. It is enabled where when is true, or everywhere if when
// is nil, and do changes the state in place. Actions with the same name and
// actor are one action as far as fairness goes.
func (sys *System[S]) Action(name string, fairness Fairness, when func(*S) bool, do func(*S)) *Action {
	return sys.add(name, fairness, &plain.Action[S]{When: when, Do: do})
}

// ActionWith is Action for a step that makes choices, asserts or takes notes.
func (sys *System[S]) ActionWith(name string, fairness Fairness, when func(*S) bool, do func(*S, *Step)) *Action {
	a := &plain.Action[S]{When: when}
	if do != nil {
		a.Branch = func(s *S, c *layer.Chooser) { do(s, (*Step)(c)) }
	}
	return sys.add(name, fairness, a)
}

func (sys *System[S]) add(name string, fairness Fairness, a *plain.Action[S]) *Action {
	if a.Do == nil && a.Branch == nil {
		a.Do = func(*S) {}
	}
	a.Action = model.Action{Site: guard.Here(""), Name: name, Kind: traces.Action, Fairness: graph.Fairness(fairness), Declared: true}
	sys.def.Actions = append(sys.def.Actions, a)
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
	sys.def.Represent, sys.def.RepresentSite = represent, guard.Here("the Represent function")
}

func (sys *System[S]) compile() *model.Program {
	prog, classes := &model.Program{Parts: 1}, map[string]int{}
	for _, a := range sys.def.Actions {
		action := a.Action
		if action.What = fmt.Sprintf("action %q", a.Name); a.Actor != "" {
			action.What += " of " + a.Actor
		}
		if action.Obligation == "" {
			action.Obligation = strings.TrimSpace(a.Actor + " " + a.Name)
		}
		prog.AddAction(action, classes)
	}
	sys.def.Fill(prog)
	prog.Fields = []model.Field{{Type: sys.def.Type, In: func(view any) any { return view }}}
	sys.spec.Fill(prog)
	return prog
}
