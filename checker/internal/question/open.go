package question

import (
	"fmt"
	"maps"
	"slices"

	"mcheck/checker/internal/cycle"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/model"
	"mcheck/properties"
	"mcheck/properties/ltl"
)

// Open holds the properties that a search has not decided yet. The zero value asks nothing, and has no bounds.
type Open struct {
	// Recorded lists the conditions whose truth a graph must have at each node. A bit is an index in it.
	Recorded []int

	states, ends, stables []test
	steps                 []int
	assertions            bool
	goals                 []Goal
	bounds                []int

	open  []bool // by property
	count int
}

// test looks for a state in which a condition has the wanted value.
type test struct {
	property, condition int
	wanted              bool
}

// Goal is the kind of run that would break a liveness property.
type Goal struct {
	*cycle.Goal
	Property int

	formula ltl.Formula
	bit     func(atom string) int
}

// Pose opens some of a program's properties. An error means that one cannot be judged at all.
func Pose(prog *model.Program, asked []int) (*Open, error) {
	o := &Open{bounds: prog.Bounds, open: make([]bool, len(prog.Properties)), count: len(asked)}
	bits := map[int]int{}
	for _, i := range asked {
		o.open[i] = true
		switch p := &prog.Properties[i]; p.Kind {
		case properties.KindInvariant, properties.KindReachability:
			o.states = append(o.states, test{i, p.Condition, IsWitnessed(p.Kind)})
		case properties.KindDeadlock:
			o.ends = append(o.ends, test{i, p.Condition, false})
		case properties.KindStable:
			o.stables = append(o.stables, test{i, p.Condition, false})
		case properties.KindStepInvariant:
			o.steps = append(o.steps, i)
		case properties.KindAssertion:
			o.assertions = true
		case properties.KindLiveness:
			if err := o.addGoal(i, p, bits); err != nil {
				return nil, fmt.Errorf("%s: %w", p.What, err)
			}
		}
	}
	return o, nil
}

// addGoal opens a liveness property. bits is the inverse of Recorded.
func (o *Open) addGoal(property int, p *model.Property, bits map[int]int) (err error) {
	var used []int
	for _, condition := range p.Uses() {
		if _, ok := bits[condition]; !ok {
			bits[condition], o.Recorded = len(o.Recorded), append(o.Recorded, condition)
		}
		used = append(used, bits[condition])
	}
	var steps []cycle.Step
	names := slices.Sorted(maps.Keys(p.Steps))
	for _, name := range names {
		steps = append(steps, cycle.Step(p.Steps[name]))
	}
	g := Goal{Property: property, formula: p.Formula, bit: func(atom string) int {
		if i, isStep := slices.BinarySearch(names, atom); isStep {
			return ^i
		}
		return bits[p.Atoms[atom]]
	}}
	if p.Livelock != nil {
		g.Goal = cycle.Livelock(used[0], used[1:])
	} else {
		g.Goal, err = cycle.Violating(p.Formula, g.bit)
	}
	if err != nil {
		return err
	}
	g.Steps, g.Finite = steps, p.Livelock == nil
	o.goals = append(o.goals, g)
	return nil
}

// Vacuous reports whether the property has a premise that is true nowhere in a graph.
func (g Goal) Vacuous(explored *graph.Graph) bool {
	return slices.ContainsFunc(g.formula.Premises(), func(premise ltl.Formula) bool {
		aboutSteps := slices.ContainsFunc(premise.Atoms(), func(atom string) bool { return g.bit(atom) < 0 })
		return !aboutSteps && !cycle.Reaches(explored, premise, g.bit)
	})
}

// Len returns the number of open properties.
func (o *Open) Len() int { return o.count }

// Has reports whether a property is open.
func (o *Open) Has(property int) bool { return property < len(o.open) && o.open[property] }

// Close takes a property out, and reports whether it was open. No Judge may be at work meanwhile.
func (o *Open) Close(property int) bool {
	if !o.Has(property) {
		return false
	}
	o.open[property] = false
	o.count--
	return true
}

// Clone returns a copy in which properties can be closed.
func (o *Open) Clone() *Open {
	clone := *o
	clone.open = slices.Clone(o.open)
	return &clone
}

// Goals returns those of the open liveness properties.
func (o *Open) Goals() []Goal {
	return slices.DeleteFunc(slices.Clone(o.goals), func(g Goal) bool { return !o.open[g.Property] })
}

// NeedsEveryStep reports whether a property was posed for which no step may be skipped.
func (o *Open) NeedsEveryStep() bool {
	return o.assertions || len(o.steps)+len(o.stables)+len(o.goals) > 0
}

// Stride returns how many bytes the recorded conditions take at a node.
func (o *Open) Stride() int { return (len(o.Recorded) + 7) / 8 }
