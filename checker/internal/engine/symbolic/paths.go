package symbolic

import (
	"math"
	"slices"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/mdd"
	"mcheck/checker/internal/model"
)

// shortestBudget is the work that may go into a shortest path to a whole set, in arcs.
const shortestBudget = 1 << 22

// pathTo returns a path to one of some reachable states, and that state. If a shortest
// takes too long to find, it is a shortest path to one state that was picked beforehand.
func (r *run) pathTo(states mdd.Node) (path *graph.Path, last model.State, shortest bool) {
	s := r.space
	one := s.Single(s.First(states))
	s.held = append(s.held[:0], one)
	var layers []mdd.Node
	if one != states {
		layers = s.layersBefore(states, shortestBudget)
	}
	shortest = layers != nil || one == states
	if layers == nil {
		layers = s.layersBefore(one, math.MaxInt)
	}
	slices.Reverse(layers)
	in := func(layer mdd.Node) func(model.Step) bool {
		return func(step model.Step) bool { return s.Has(layer, s.vector(s.Values(step.To))) }
	}
	path = &graph.Path{Loop: -1}
	for !in(layers[0])(model.Step{To: r.initial.State(path.Initial)}) {
		path.Initial++
	}
	last = r.initial.State(path.Initial)
	for _, layer := range layers[1:] {
		step := r.stepFrom(last, in(layer))
		path.Edges, last = append(path.Edges, step.index), step.to
	}
	return path, last, shortest
}

// layersBefore returns the reachable states by their distance to a set, up to the
// first layer that has an initial state. It returns nil if that takes too much work.
func (s *space) layersBefore(target mdd.Node, budget int) (layers []mdd.Node) {
	all, began := s.transitions(func(*model.Group) bool { return true }), s.Work
	into := func(_ int, layer mdd.Node, _, next uint32) mdd.Node { return s.Child(layer, next) }
	for layer, seen := target, target; s.Work-began < budget; {
		layers = append(layers, layer)
		if s.Minus(s.start, layer) != s.start {
			return layers
		}
		before := mdd.Empty
		for _, t := range all {
			before = s.Union(0, before, s.sources(t, layer, into))
		}
		layer = s.Minus(before, seen)
		if layer == mdd.Empty {
			disagree()
		}
		seen = s.Union(0, seen, layer)
		if s.Crowded() {
			s.collect(append([]mdd.Node{layer, seen}, layers...)...)
		}
	}
	return nil
}

// taken is one of a state's steps.
type taken struct {
	index int
	to    model.State
}

// stepFrom finds a step by the model's own functions.
func (r *run) stepFrom(state model.State, wanted func(model.Step) bool) taken {
	steps := r.machine.Steps(state)
	r.spend(learningCost * len(steps) / 4)
	i := slices.IndexFunc(steps, wanted)
	if i < 0 {
		disagree()
	}
	return taken{i, steps[i].To}
}

func disagree() {
	panic(&guard.Fault{Message: "the model does not repeat a step that the search has seen it take; its functions must depend on their inputs alone"})
}
