package question

import (
	"fmt"
	"slices"

	"mcheck/checker/internal/model"
	"mcheck/internal/base/words"
	"mcheck/properties"
)

// Run is a run of the model's own functions. Position 0 is the initial state,
// and position k the state after k steps.
type Run interface {
	// Span returns the last position, and Loop as a graph.Path has it.
	Span() (last, loop int)
	Holds(condition, position int) bool
	// Took returns the action of the step to a position, and Enabled whether some of these has a step from it.
	Took(position int) int
	Enabled(actions []bool, position int) bool
	// Allows and Failed are about the last step.
	Allows(property int) bool
	Failed() []int
	// Obliged reports whether an obligatory step is enabled at the last position.
	Obliged() bool
	// IsFairLasso reports whether the run returns to its Loop, by a cycle that is fair.
	IsFairLasso() bool
}

// Decides reports whether a run is a counterexample to a property, or its
// witness. All but liveness is judged at the run's end.
func Decides(prog *model.Program, property int, run Run) bool {
	p := &prog.Properties[property]
	last, loop := run.Span()
	switch p.Kind {
	case properties.KindInvariant, properties.KindReachability:
		return run.Holds(p.Condition, last) == IsWitnessed(p.Kind)
	case properties.KindDeadlock:
		return !run.Obliged() && !run.Holds(p.Condition, last)
	case properties.KindAssertion:
		return slices.Contains(run.Failed(), property)
	case properties.KindStepInvariant, properties.KindStable:
		if last == 0 {
			return p.Initially != nil && !run.Holds(*p.Initially, 0)
		}
		return !run.Allows(property)
	}
	switch {
	case loop < 0:
		return p.Livelock == nil && p.Formula.BrokenBy(last+1, truthOn(run, p))
	case !run.IsFairLasso():
		return false
	case p.Livelock != nil:
		return livelocked(run, p.Livelock[0], p.Livelock[1:])
	}
	// The position where a cycle begins does not recur, since it is entered by another step.
	return !p.Formula.HoldsOn(max(last, loop+1)+1, loop+1, truthOn(run, p))
}

// truthOn gives the atoms of a formula at each position, and at one more that repeats the last state without a step.
func truthOn(run Run, p *model.Property) func(position int, atom string) bool {
	last, _ := run.Span()
	truth := map[string][]bool{}
	for _, atom := range p.Formula.Atoms() {
		step, isStep := p.Steps[atom]
		values := make([]bool, last+2)
		for position := range last + 1 {
			switch {
			case !isStep:
				values[position] = run.Holds(p.Atoms[atom], position)
			case step.Enabled:
				values[position] = run.Enabled(step.Actions, position)
			default:
				values[position] = position > 0 && step.Actions[run.Took(position)]
			}
		}
		values[last+1], truth[atom] = values[last] && (!isStep || step.Enabled), values
	}
	return func(position int, atom string) bool { return truth[atom][position] }
}

func along(run Run, condition, first, end int) []bool {
	truth := make([]bool, end-first)
	for i := range truth {
		truth[i] = run.Holds(condition, first+i)
	}
	return truth
}

func livelocked(run Run, waiting int, progress []int) bool {
	last, loop := run.Span()
	progresses := func(condition int) bool {
		truth := along(run, condition, loop, last+1)
		return slices.Contains(truth, !truth[0])
	}
	return last > loop && !slices.Contains(along(run, waiting, loop, last+1), false) && !slices.ContainsFunc(progress, progresses)
}

// Reason says how a run with this last position and Loop decides a property.
func Reason(p *model.Property, last, loop int) string {
	when := fmt.Sprintf("After step %d", last)
	if last == 0 {
		when = "In the initial state"
	}
	switch p.Kind {
	case properties.KindInvariant:
		return fmt.Sprintf("%s, the invariant %s is false.", when, p.Name)
	case properties.KindReachability:
		return fmt.Sprintf("%s, the condition of %s is true.", when, p.Name)
	case properties.KindDeadlock:
		return when + ", nothing more has to happen, yet the model is not finished."
	case properties.KindAssertion:
		return fmt.Sprintf("The assertion %s fails in the last step.", p.Name)
	case properties.KindStepInvariant:
		if last == 0 {
			return fmt.Sprintf("%s, the initial condition of %s is false.", when, p.Name)
		}
		return fmt.Sprintf("Step %d breaks the step invariant %s.", last, p.Name)
	case properties.KindStable:
		return fmt.Sprintf("The condition of %s is true before step %d and false after it.", p.Name, last)
	}
	cycle := words.Count(last-loop, "step")
	switch {
	case loop < 0:
		return when + ", no way of going on can make it true."
	case p.Livelock != nil:
		return fmt.Sprintf("A fair cycle of %s repeats for ever without progress, while someone is waiting.", cycle)
	case loop == last:
		return "The run stays in its last state for ever, since nothing more has to happen."
	}
	return fmt.Sprintf("The run repeats a fair cycle of %s for ever.", cycle)
}
