package symbolic

import (
	"math"
	"slices"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/mdd"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/question"
)

// leaveOut notes what this search cannot judge.
func (r *run) leaveOut(out *engine.Outcome) {
	out.Method = engine.Symbolic
	for _, property := range r.job.Properties {
		if question.IsLiveness(r.job.Program.Properties[property].Kind) {
			out.Answers[property] = engine.Answer{Gap: engine.Gap{Stop: engine.Unsupported}}
		}
	}
	for _, measure := range r.job.Measures {
		out.Measured[measure] = engine.Measured{Gap: engine.Gap{Stop: engine.Unsupported, Reason: "--search symbolic computes no measures"}}
	}
}

func (r *run) judgeAll() {
	failed := false
	for _, property := range r.job.Properties {
		kind := r.job.Program.Properties[property].Kind
		if question.IsLiveness(kind) {
			continue
		}
		if failed && r.job.FailFast {
			r.record.Answer(property, engine.Answer{Gap: engine.Gap{Stop: engine.Failed}})
			continue
		}
		a := r.judge(property)
		r.learned.Verify(true) // before any verdict rests on a value that a predicate has changed
		r.record.Answer(property, a)
		if a.Path != nil && r.job.Found != nil {
			r.job.Found(property, a)
		}
		failed = failed || a.None == question.IsWitnessed(kind)
	}
}

// patience is how many more combinations are judged once a property is decided, for the sake of a shortest path.
const patience = 100_000

func (r *run) judge(property int) engine.Answer {
	s, p := r.space, &r.job.Program.Properties[property]
	states := s.reached
	switch question.ScopeOf(p.Kind) {
	case question.Step:
		return r.judgeSteps(property)
	case question.End:
		states = s.disabled(states, func(g *model.Group) bool { return r.job.Program.Actions[g.Action].Fairness != graph.Optional })
	}
	found := r.find(query{transition{identity, states}, s.Condition(p.Condition), -1, 0, question.IsWitnessed(p.Kind), patience})
	if found.states == mdd.Empty {
		return engine.Answer{None: true}
	}
	path, _, shortest := r.pathTo(found.states)
	return engine.Answer{Path: path, Short: shortest && !found.partial}
}

// filter returns the states of a set in which a predicate holds.
func (r *run) filter(states mdd.Node, predicate model.Predicate) mdd.Node {
	return r.find(query{transition{identity, states}, predicate, -1, 0, true, math.MaxInt}).states
}

// judgeSteps judges an assertion, a step invariant or a stable predicate.
func (r *run) judgeSteps(property int) engine.Answer {
	prog := r.job.Program
	p := &prog.Properties[property]
	var found finding
	if p.Allows != nil {
		found = r.forbiddenSteps(property)
	} else {
		for i := range r.initial.Len() {
			if slices.Contains(r.initial.Failed(i), property) {
				return engine.Answer{Path: &graph.Path{Initial: i, Loop: -1}, Short: true}
			}
		}
		found.states = r.space.enabled(func(g *model.Group) bool { return slices.Contains(g.Failed, property) })
	}
	if found.states == mdd.Empty {
		return engine.Answer{None: true}
	}
	path, last, shortest := r.pathTo(found.states)
	path.Edges = append(path.Edges, r.stepFrom(last, func(step model.Step) bool {
		if p.Allows == nil {
			return slices.Contains(step.Failed, property)
		}
		r.cursor.At = &p.Site
		return !p.Allows(prog.Move(r.machine.View(last, 0), r.machine.View(step.To, 1), &step))
	}).index)
	return engine.Answer{Path: path, Short: shortest && !found.partial}
}

// forbiddenSteps takes together the groups that a step invariant cannot tell apart but by their states.
func (r *run) forbiddenSteps(property int) (all finding) {
	s, allows, seen := r.space, r.space.Allows(property), map[[2]int]bool{}
	for _, first := range s.groups {
		if seen[[2]int{first.Action, first.Sent}] {
			continue
		}
		seen[[2]int{first.Action, first.Sent}] = true
		for _, t := range s.transitions(func(g *model.Group) bool { return g.Action == first.Action && g.Sent == first.Sent }) {
			found := r.find(query{t, allows, first.Action, first.Sent, false, patience})
			all = finding{s.Union(0, all.states, found.states), found.partial}
			if all.partial {
				return all
			}
		}
	}
	return all
}
