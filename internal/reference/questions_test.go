package reference

import (
	"fmt"

	"mcheck/checker"
	"mcheck/properties"
	"mcheck/properties/ltl"
)

// Every model has these predicates. The first few are often true, which suits
// liveness; a search has to go some way to meet the others.
const (
	common     = 3
	rare       = 3
	beyond     = 4 // the state is outside the model's bound, if it has one
	never      = 5
	predicates = 6
)

const assertion = "assertion"

// question is a property, in terms that suit both checkers and all models.
type question struct {
	name string
	kind properties.Kind
	// condition is what an invariant or a stable predicate says, or is true
	// where a run may end, or where it is wanted.
	condition func(truth) bool
	allows    func(step) bool
	refines   *abstraction // the specification that allows comes from, or nil
	formula   ltl.Formula
	action    string // what the formula's atoms taken and enabled are about, if it has them
	livelock  []int  // waiting, then progress
	shorthand bool   // ask with the function made for the formula's shape
}

// step is what a step invariant or a measure can see.
type step struct {
	before, after truth
	action, actor string
	sent          int
}

func stepOf(from *node, e edge) step { return step{from.truth, e.to.truth, e.action, e.actor, e.sent} }

func (s step) roll(d dice) dice {
	return givenText(givenText(given(d, int(s.before), int(s.after), s.sent), s.action), s.actor)
}

// gauge is a measure.
type gauge struct {
	seed        dice
	ends, costs int // one step in so many does
	inclusive   bool
}

func (g gauge) from(s step) bool { return rarely(4, s.roll(g.seed)) }
func (g gauge) to(s step) bool   { return rarely(g.ends, s.roll(g.seed+1)) }
func (g gauge) count(s step) int { return count(rarely(g.costs, s.roll(g.seed+2))) * (1 + s.sent) }

// exam is all that is asked of one model.
type exam struct {
	questions []question
	gauge     gauge
	bounded   bool
}

func atom(predicate int) ltl.Formula { return ltl.Atom(fmt.Sprint("p", predicate)) }

func predicateOf(atom ltl.Formula) int { return int(atom.Name()[1] - '0') }

// randomExam has formulas of at most so many temporal operators.
func randomExam(d *dice, temporal int) exam {
	is := func(p int) func(truth) bool { return func(t truth) bool { return t.has(p) } }
	seed, stepOdds, unusual := d.fork(), oneOf(d, 4, 30, 300), truth(d.below(1<<common))
	x := exam{gauge: gauge{d.fork(), d.between(1, 5), oneOf(d, 1, 2, 10), d.oneIn(2)}, bounded: d.oneIn(8)}
	x.questions = []question{
		{name: "true", kind: properties.KindInvariant, condition: func(t truth) bool { return !t.has(never) }},
		{name: "invariant", kind: properties.KindInvariant, condition: func(t truth) bool { return !t.has(rare) }},
		{name: "reachable", kind: properties.KindReachability, condition: func(t truth) bool { return t%(1<<common) == unusual }},
		{name: "deadlock", kind: properties.KindDeadlock, condition: is(oneOf(d, 0, 1, never))},
		{name: "stable", kind: properties.KindStable, condition: is(oneOf(d, 0, 1, rare))},
		{name: "step", kind: properties.KindStepInvariant, allows: func(s step) bool { return !rarely(stepOdds, s.roll(seed)) }},
		{name: assertion, kind: properties.KindAssertion},
		{name: "livelock", kind: properties.KindLiveness, livelock: []int{d.below(common), d.below(common), d.below(common)}[:d.between(1, 3)]},
		{name: "formula", kind: properties.KindLiveness, formula: randomFormula(d, temporal, 4)},
	}
	p, q := atom(d.below(rare+1)), atom(d.below(common))
	usual := oneOf(d, ltl.Eventually(q), ltl.Always(ltl.Eventually(q)), ltl.Eventually(ltl.Always(q)), ltl.LeadsTo(p, q))
	x.questions = append(x.questions, question{name: "usual", kind: properties.KindLiveness, formula: usual, shorthand: true})
	return x
}

func randomFormula(d *dice, temporal, depth int) ltl.Formula {
	if depth == 0 || temporal <= 0 && d.oneIn(2) {
		if d.oneIn(12) {
			return oneOf(d, ltl.True(), ltl.False())
		}
		return atom(d.below(common))
	}
	one := func(spent int) ltl.Formula { return randomFormula(d, temporal-spent, depth-1) }
	two := func(spent int) (_, _ ltl.Formula) {
		left := d.between(0, max(temporal-spent, 0))
		return randomFormula(d, left, depth-1), randomFormula(d, temporal-spent-left, depth-1)
	}
	switch kind := d.below(4 + 6*min(max(temporal, 0), 2)); {
	case kind == 0:
		return ltl.Not(one(0))
	case kind < 3:
		p, q := two(0)
		return oneOf(d, ltl.And, ltl.Or)(p, q)
	case kind == 3:
		return oneOf(d, ltl.Implies, ltl.Implies, ltl.Iff)(two(0))
	case kind < 8:
		return oneOf(d, ltl.Next, ltl.Always, ltl.Eventually, ltl.Eventually)(one(1))
	case kind < 11:
		return oneOf(d, ltl.Until, ltl.WeakUntil, ltl.Release)(two(1))
	case kind < 13:
		return ltl.LeadsTo(two(2))
	case kind < 15:
		return ltl.Always(ltl.Eventually(one(2)))
	}
	return ltl.Eventually(ltl.Always(one(2)))
}

// examinee is a system of either layer.
type examinee[S any] interface {
	Require(...properties.Property[S])
	Predicate(string, func(*S) bool)
	Measure(properties.Measure[S])
	Bound(string, func(*S) bool)
}

// ask puts an exam to the engine.
func ask[S any](sys examinee[S], x exam, truthOf func(*S) truth) {
	is := func(p int) func(*S) bool { return func(s *S) bool { return truthOf(s).has(p) } }
	see := func(s properties.Step[S]) step {
		return step{truthOf(s.Before), truthOf(s.After), s.Action, s.Process, s.Sent}
	}
	for p := range predicates {
		sys.Predicate(atom(p).Name(), is(p))
	}
	if x.bounded {
		sys.Bound("bound", func(s *S) bool { return !truthOf(s).has(beyond) })
	}
	sys.Measure(properties.Measure[S]{
		Name: "measure", Inclusive: x.gauge.inclusive,
		From:  func(s properties.Step[S]) bool { return x.gauge.from(see(s)) },
		To:    func(s properties.Step[S]) bool { return x.gauge.to(see(s)) },
		Count: func(s properties.Step[S]) int { return x.gauge.count(see(s)) },
	})
	for _, q := range x.questions {
		condition := func(s *S) bool { return q.condition(truthOf(s)) }
		switch q.kind {
		case properties.KindInvariant:
			sys.Require(properties.Invariant(q.name, condition))
		case properties.KindReachability:
			sys.Require(properties.Reachable(q.name, condition))
		case properties.KindDeadlock:
			sys.Require(properties.NoDeadlock(q.name, condition))
		case properties.KindStable:
			sys.Require(properties.Stable(q.name, condition))
		case properties.KindStepInvariant:
			if q.refines != nil {
				sys.Require(checker.Refines(q.name, q.refines.build(), func(s *S) abstract { return abstractOf(truthOf(s)) }))
				continue
			}
			sys.Require(properties.StepInvariant(q.name, func(s properties.Step[S]) bool { return q.allows(see(s)) }))
		case properties.KindAssertion:
			sys.Require(properties.Assertion[S](q.name))
		case properties.KindLiveness:
			sys.Require(liveness(q, is))
		}
	}
}

func liveness[S any](q question, is func(int) func(*S) bool) properties.Property[S] {
	if q.livelock != nil {
		var progress []func(*S) bool
		for _, p := range q.livelock[1:] {
			progress = append(progress, is(p))
		}
		return properties.NoLivelock(q.name, is(q.livelock[0]), progress...)
	}
	if !q.shorthand {
		return properties.LTL[S](q.name, q.spelt(q.formula))
	}
	inner := q.formula.Operands()
	switch {
	case q.formula.Op() == ltl.OpLeadsTo:
		return properties.LeadsTo(q.name, is(predicateOf(inner[0])), is(predicateOf(inner[1])))
	case inner[0].Op() == ltl.OpEventually:
		return properties.InfinitelyOften(q.name, is(predicateOf(inner[0].Operands()[0])))
	case inner[0].Op() == ltl.OpAlways:
		return properties.EventuallyAlways(q.name, is(predicateOf(inner[0].Operands()[0])))
	}
	return properties.Eventually(q.name, is(predicateOf(inner[0])))
}

// randomTruth returns predicates that depend on a roll of the dice for each
// state. A rare one is true in one state of so many.
func randomTruth(d *dice, odds int) func(state dice) truth {
	var eighths [common]int
	for p := range eighths {
		eighths[p] = oneOf(d, 1, 2, 4, 4, 6, 7)
	}
	return func(state dice) (t truth) {
		for p := range eighths {
			t |= truth(count(state.below(8) < eighths[p]) << p)
		}
		return t | truth(count(state.oneIn(odds))<<rare|count(state.oneIn(6))<<beyond)
	}
}
