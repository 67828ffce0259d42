package checker

import (
	"slices"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/refinement"
	"mcheck/properties"
)

// Refines asks that a model implement another system, its specification, under a
// mapping of states: every initial state maps to one of the specification's, and
// every step to one of its steps or to no change at all. S is the model's state, or process.World.
//
// The model then keeps every invariant of the specification, but not its fairness,
// so nothing follows for liveness. Give the specification all of its actions first.
func Refines[S, A any](name string, specification *System[A], abstract func(*S) A) properties.Property[S] {
	if specification == nil || abstract == nil {
		guard.Failf("has a refinement %q that lacks its specification or its mapping", name)
	}
	prog := model.Compile(specification)
	return refinement.Property(name, prog, specification.def.Type, abstract)
}

// judgeStarts puts to the initial states what step invariants ask of them, so that
// no search has to. It returns the job without the properties that need no search after that.
func (c *check) judgeStarts(whole engine.Job, r *Result) (rest engine.Job, err error) {
	asked := whole
	asked.Measures = nil
	asked.Properties = slices.DeleteFunc(slices.Clone(whole.Properties), func(i int) bool { return c.prog.Properties[i].Initially == nil })
	if len(asked.Properties) == 0 {
		return whole, nil
	}
	var at *graph.Path
	answers, ending := evidence.Play(c.ctx, c.prog, c.maxMemory, func(p *evidence.Player) map[int]engine.Answer {
		answers, index := map[int]engine.Answer{}, 0
		for step := range p.Initial() {
			at, index = &graph.Path{Initial: index, Loop: -1}, index+1
			for _, property := range asked.Properties {
				if answers[property].Path == nil && p.Decides(&evidence.Run{Steps: []model.Step{step}, Loop: -1}, property) {
					answers[property] = engine.Answer{Path: at, Short: true}
				}
			}
			at = nil
		}
		return answers
	})
	out := engine.Outcome{Method: engine.BreadthFirst, Stop: engine.Decided, States: 1, Answers: answers}
	switch {
	case ending.Fault != nil:
		out.Fault, out.FaultPath = ending.Fault, at
	case ending.Limit != guard.NoLimit:
		out.Stop, out.Stuck = engine.StopAt(ending.Limit), ending.Stuck
	case len(answers) == 0:
		return whole, nil
	default:
		asked.Properties = slices.DeleteFunc(asked.Properties, func(i int) bool { return answers[i].Path == nil })
	}
	whole.Properties = slices.DeleteFunc(slices.Clone(whole.Properties), func(i int) bool { return slices.Contains(asked.Properties, i) })
	return whole, c.conclude(task{job: asked, extend: countStates}, out, r)
}
