// Package properties says what can be asked of a model with states of type S.
// A property is plain data; package checker judges it.
//
// Every function given here must depend on its arguments alone, and must not
// change them.
package properties

import (
	"fmt"
	"runtime"
	"slices"

	"mcheck/internal/base/hidden"
	"mcheck/properties/ltl"
	"mcheck/traces"
)

// Kind is the sort of question that a property asks.
type Kind string

// The kinds of property.
const (
	KindInvariant     Kind = "invariant"
	KindStepInvariant Kind = "step-invariant"
	KindAssertion     Kind = "assertion"
	KindDeadlock      Kind = "deadlock"
	KindReachability  Kind = "reachability"
	KindStable        Kind = "stable"
	KindLiveness      Kind = "liveness"
)

// Predicate is a condition on one state, with the name that formulas call it by.
type Predicate[S any] struct {
	Name  string
	Holds func(*S) bool
}

// Step is one step, as step invariants and measures see it.
type Step[S any] struct {
	Before, After *S
	Action        string // the action's name; "receive" for a delivery
	Process       string // the name of whoever took it, or ""
	Sent          int    // how many messages it sent
}

// Property is one question about a model. Make one with the functions of this package.
type Property[S any] struct {
	Name string
	Kind Kind
	Doc  string // see Meaning

	defined[S]
}

type defined[S any] = hidden.Value[definition[S]]

// definition is what the checker needs of a property.
type definition[S any] struct {
	File string // where it was declared
	Line int

	State   func(*S) bool
	Step    func(Step[S]) bool
	Lacking bool // it was given a nil for one of those

	Initially func(*S) bool

	// Formula is over Atoms and the model's named predicates.
	Formula *ltl.Formula
	// Livelock replaces Formula: Atoms[0] is waiting, and the rest mark progress.
	Livelock bool
	Atoms    []Predicate[S]

	Doubt       func(last *S) (reason string)
	Annotations []func(run []*S, t *traces.Trace)
}

func declare[S any](name string, kind Kind, d definition[S]) Property[S] {
	_, d.File, d.Line, _ = runtime.Caller(2)
	return Property[S]{Name: name, Kind: kind, defined: hidden.Hide(d)}
}

func onState[S any](holds func(*S) bool) definition[S] {
	return definition[S]{State: holds, Lacking: holds == nil}
}

// Invariant asks that a condition hold in every reachable state.
func Invariant[S any](name string, holds func(*S) bool) Property[S] {
	return declare(name, KindInvariant, onState(holds))
}

// StepInvariant asks that a condition hold for every step.
func StepInvariant[S any](name string, holds func(Step[S]) bool) Property[S] {
	return declare(name, KindStepInvariant, definition[S]{Step: holds, Lacking: holds == nil})
}

// Assertion asks that no step call Assert with this name and a false condition.
func Assertion[S any](name string) Property[S] {
	return declare(name, KindAssertion, definition[S]{})
}

// NoDeadlock asks that some obligatory step be enabled in every reachable state
// that is not finished. With a nil finished, no state is.
func NoDeadlock[S any](name string, finished func(*S) bool) Property[S] {
	if finished == nil {
		finished = func(*S) bool { return false }
	}
	return declare(name, KindDeadlock, onState(finished))
}

// Reachable asks for a state where a condition is true. It holds if there is
// one, and the report shows a shortest way there.
func Reachable[S any](name string, wanted func(*S) bool) Property[S] {
	return declare(name, KindReachability, onState(wanted))
}

// Stable asks that no step lead from a state where a condition is true to one
// where it is false.
func Stable[S any](name string, holds func(*S) bool) Property[S] {
	d := onState(holds)
	d.Step = func(s Step[S]) bool { return !holds(s.Before) || holds(s.After) }
	return declare(name, KindStable, d)
}

// Eventually asks that a condition be true at some point of every fair run.
func Eventually[S any](name string, goal func(*S) bool) Property[S] {
	return declare(name, KindLiveness, about(ltl.Eventually(ltl.Atom("goal")), goal,
		"The condition never becomes true"))
}

// InfinitelyOften asks that a condition be true again and again in every fair run.
func InfinitelyOften[S any](name string, goal func(*S) bool) Property[S] {
	return declare(name, KindLiveness, about(ltl.Always(ltl.Eventually(ltl.Atom("goal"))), goal,
		"From some point on, the condition is never true"))
}

// EventuallyAlways asks that a condition be true from some point on in every fair run.
func EventuallyAlways[S any](name string, goal func(*S) bool) Property[S] {
	return declare(name, KindLiveness, about(ltl.Eventually(ltl.Always(ltl.Atom("goal"))), goal,
		"The condition never becomes true for good"))
}

// LeadsTo asks that, in every fair run, whenever premise is true, goal is true then or later.
func LeadsTo[S any](name string, premise, goal func(*S) bool) Property[S] {
	d := about(ltl.LeadsTo(ltl.Atom("premise"), ltl.Atom("goal")), goal,
		"The premise becomes true, and the goal never follows")
	d.Atoms = append(d.Atoms, Predicate[S]{"premise", premise})
	return declare(name, KindLiveness, d)
}

func about[S any](f ltl.Formula, goal func(*S) bool, failure string) definition[S] {
	explain := func(_ []*S, t *traces.Trace) { t.Reason = failure + ". " + t.Reason }
	return definition[S]{Formula: &f, Atoms: []Predicate[S]{{"goal", goal}}, Annotations: []func([]*S, *traces.Trace){explain}}
}

// NoLivelock asks that no fair run go on taking steps for ever while waiting is
// true and nothing progresses. Progress is a step that turns one of the progress
// conditions from false to true. A run that stops is no livelock.
func NoLivelock[S any](name string, waiting func(*S) bool, progress ...func(*S) bool) Property[S] {
	atoms := []Predicate[S]{{"waiting", waiting}}
	for i, p := range progress {
		atoms = append(atoms, Predicate[S]{fmt.Sprint("progress", i), p})
	}
	return declare(name, KindLiveness, definition[S]{Livelock: true, Atoms: atoms})
}

// LTL asks that every fair run satisfy a formula. Its atoms are the given
// predicates, and those that the model has named.
func LTL[S any](name string, f ltl.Formula, atoms ...Predicate[S]) Property[S] {
	return declare(name, KindLiveness, definition[S]{Formula: &f, Atoms: atoms})
}

// Meaning returns the property with a sentence that says what it asks.
func (p Property[S]) Meaning(sentence string) Property[S] {
	p.Doc = sentence
	return p
}

// Initially returns a step invariant that also asks a condition of every initial state.
func (p Property[S]) Initially(holds func(*S) bool) Property[S] {
	d := hidden.Reveal(p)
	d.Initially = holds
	p.defined = hidden.Hide(d)
	return p
}

// Explain returns the property with a function that says, in a sentence about
// the last state of a trace, why the run breaks or witnesses it.
func (p Property[S]) Explain(why func(last *S) string) Property[S] {
	return p.Annotate(func(run []*S, t *traces.Trace) { t.Reason = why(run[len(run)-1]) })
}

// Annotate returns the property with a function that may set a trace's Reason,
// Cut and Marked. run holds the state at each position of the trace.
func (p Property[S]) Annotate(annotate func(run []*S, t *traces.Trace)) Property[S] {
	d := hidden.Reveal(p)
	d.Annotations = append(slices.Clip(d.Annotations), annotate)
	p.defined = hidden.Hide(d)
	return p
}

// Doubt returns the property with a function that is asked about the last state of
// a counterexample or a witness. If it gives a reason why the condition cannot be
// worked out there, the verdict is unknown. So a condition that may give up should
// count such a state as a counterexample or a witness, and can then never wrongly hold.
func (p Property[S]) Doubt(why func(last *S) (reason string)) Property[S] {
	d := hidden.Reveal(p)
	d.Doubt = why
	p.defined = hidden.Hide(d)
	return p
}

// Measure asks for the least and the greatest count of something between two
// points of a run. An interval begins with a step for which From is true, and
// finishes with the first later step for which To is true. Intervals that
// never finish do not count.
type Measure[S any] struct {
	Name, Doc string
	From, To  func(Step[S]) bool
	// Count says how much a step adds, and is never negative. It is summed over
	// the steps after the first, up to and including the last.
	Count func(Step[S]) int
	// Inclusive adds the first step's count too.
	Inclusive bool
}
