package reference

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcheck/checker"
	"mcheck/properties"
	"mcheck/properties/ltl"
)

// trial is one random model, as each of the two checkers takes it.
type trial struct {
	exam
	*graph
	model    checker.Model
	settings map[string]string
	about    any // printed with a failure

	declared  []label // its own actions
	unordered bool
	aging     bool // a message can change in transit
	// doubtful allows the engine to leave liveness unknown for a renaming.
	doubtful bool
}

// expectation is what the reference makes of one set of options.
type expectation struct {
	*trial
	options checker.Options
	// The search sees no more than seen. Unless it is cut short, that is all.
	all, seen       *region
	inAll, inSeen   map[string]int // the evidence on each question
	measurement     *checker.Measurement
	mayBeCut, isCut bool
}

func (c *trial) expect(o checker.Options) *expectation {
	x := &expectation{trial: c, options: o, all: c.whole(), inAll: map[string]int{}, inSeen: map[string]int{}}
	x.seen = c.within(func(n *node, depth int) bool {
		return (o.MaxDepth == 0 || depth < o.MaxDepth) && (!c.bounded || !n.truth.has(beyond))
	})
	x.isCut = len(x.seen.order) < len(c.nodes) || o.MaxStates > 0 && o.MaxStates < len(c.nodes)
	x.mayBeCut = x.isCut || c.bounded && slices.Contains(slices.Collect(maps.Values(x.seen.open)), false)
	for _, name := range o.Properties {
		x.inAll[name] = x.all.evidence(c.question(name))
		x.inSeen[name] = x.inAll[name]
		if x.mayBeCut {
			x.inSeen[name] = x.seen.evidence(c.question(name))
		}
	}
	if len(o.Measures) > 0 {
		x.measurement = new(c.measure(c.gauge))
	}
	return x
}

func (c *trial) question(name string) *question {
	return &c.questions[slices.IndexFunc(c.questions, func(q question) bool { return q.name == name })]
}

// compare returns every way in which a result is wrong.
func (x *expectation) compare(m mode, r *checker.Result) error {
	if len(r.Properties) != len(x.options.Properties) || len(r.Measures) != len(x.options.Measures) {
		return fmt.Errorf("%d verdicts and %d measures", len(r.Properties), len(r.Measures))
	}
	problems := []error{x.compareExtent(m, r)}
	for _, j := range r.Properties {
		if err := x.compareVerdict(m, r, j); err != nil {
			problems = append(problems, fmt.Errorf("%s %v is %s (%s): %w", j.Name, x.question(j.Name).formula, j.Verdict, j.Reason, err))
		}
	}
	for _, got := range r.Measures {
		if r.Complete && got != *x.measurement || !r.Complete && got.Reason == "" {
			problems = append(problems, fmt.Errorf("measured %+v, want %+v", got, *x.measurement))
		}
	}
	return errors.Join(problems...)
}

// thorough reports whether the search must have seen all of x.seen. Which states
// a limit leaves out can depend on the order of the search.
func (x *expectation) thorough(m mode, r *checker.Result) bool {
	o := x.options
	return !m.samples && r.Cause != checker.AllDecided && r.Cause != checker.FailedFast &&
		(o.MaxStates == 0 || o.MaxStates >= len(x.seen.order)) && (o.MaxDepth == 0 || m.shortest)
}

func (x *expectation) compareExtent(m mode, r *checker.Result) error {
	states, depth := len(x.seen.order), x.seen.depth[x.seen.order[len(x.seen.order)-1]]
	thorough := x.thorough(m, r)
	switch {
	case r.Complete && x.isCut:
		return errors.New("a search that was cut short is called complete")
	case !r.Complete && thorough && !x.mayBeCut:
		return fmt.Errorf("the search stopped for no reason: %s", r.Cause)
	case r.Complete == (r.Cause != ""):
		return fmt.Errorf("complete is %v, and the cause %q", r.Complete, r.Cause)
	case m.samples || m.reduces:
		return nil
	case x.options.MaxStates > 0 && r.States > x.options.MaxStates, r.States > states, r.States < states && (thorough || r.Complete):
		return fmt.Errorf("%d states, want %d", r.States, states)
	case thorough && m.shortest && r.Depth != depth:
		return fmt.Errorf("depth %d, want %d", r.Depth, depth)
	case r.Complete && !slices.Equal(slices.Sorted(slices.Values(r.NeverFired)), x.neverFired()):
		return fmt.Errorf("never fired: %q, want %q", r.NeverFired, x.neverFired())
	}
	return nil
}

func (x *expectation) compareVerdict(m mode, r *checker.Result, j checker.Judgement) error {
	q, shortest := x.question(j.Name), x.inSeen[j.Name]
	withEvidence, without := checker.Violated, checker.Holds
	if q.kind == properties.KindReachability {
		withEvidence, without = without, withEvidence
	}
	switch {
	case (j.Trace != nil) != (j.Verdict == withEvidence):
		return errors.New("it has a trace that it should not have, or lacks one")
	case j.Verdict == without && (x.inAll[j.Name] != none || !r.Complete && r.Unreduced == 0): // a bound may cut only the second search short
		return fmt.Errorf("WRONG VERDICT; the search is complete: %v", r.Complete)
	case j.Verdict == without && q.shorthand && j.Vacuous != x.vacuous(q):
		return fmt.Errorf("vacuous is %v", j.Vacuous)
	case j.Verdict == without:
		return nil
	case j.Verdict == checker.Unknown && j.Cause == checker.Renamed && x.doubtful:
		return nil
	case j.Verdict == checker.Unknown && (r.Complete && j.Cause != checker.FailedFast || r.Cause == checker.AllDecided || j.Reason == ""):
		return errors.New("there is no reason for that")
	case j.Verdict == checker.Unknown && (!x.options.FailFast || r.Verdict() != checker.Violated) && shortest != none && x.thorough(m, r):
		return errors.New("it can be decided within the limits")
	case j.Verdict == checker.Unknown:
		return nil
	case x.inAll[j.Name] == none:
		return errors.New("WRONG VERDICT")
	case m.shortest && q.kind != properties.KindLiveness && len(j.Trace.Steps) != shortest:
		return fmt.Errorf("its trace has %d steps, want %d", len(j.Trace.Steps), shortest)
	}
	return x.vet(q, j.Trace)
}

func (g *graph) vacuous(q *question) bool {
	return q.formula.Op() == ltl.OpLeadsTo &&
		!slices.ContainsFunc(g.nodes, func(n *node) bool { return n.truth.has(predicateOf(q.formula.Operands()[0])) })
}

// neverFired names an action that nobody takes, and who does not take one that others do.
func (c *trial) neverFired() (names []string) {
	byAnyone, by := map[string]bool{}, map[[2]string]bool{}
	for _, n := range c.nodes {
		for _, e := range n.edges {
			byAnyone[e.action], by[[2]string{e.action, e.actor}] = true, true
		}
	}
	for _, a := range c.declared {
		if !byAnyone[a.action] {
			names = append(names, a.action)
		} else if !by[[2]string{a.action, a.actor}] {
			names = append(names, strings.TrimSpace(a.actor+" "+a.action))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
