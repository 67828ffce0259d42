package checker

import (
	"context"
	"errors"

	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/model"
)

// Graph is a small model's state graph, for drawing. States and edges are in
// the order in which a [Path] numbers them.
type Graph struct {
	Initial []int // indices in States
	States  []GraphState
}

// GraphState is one state of a Graph.
type GraphState struct {
	Lines []string // the state in words
	Depth int      // the fewest steps that lead to it
	Edges []GraphEdge
	// Open says that it has steps that are left out, at a bound or the limit of depth.
	Open bool
}

// GraphEdge is a move, with the index of the state that it leads to.
type GraphEdge struct {
	Move
	To int
}

// GraphLimits bounds a Graph. Zero is no limit.
type GraphLimits struct {
	States, Edges int   // past these there is no graph
	Depth         int   // states so many steps from the start are left open
	Memory        int64 // in bytes, as for [Options]; past it the error is [ErrMemory]
}

// ErrGraphTooLarge is the error for a graph that is past its limits.
var ErrGraphTooLarge = errors.New("the state graph is too large")

// Graph returns every reachable state and step, with no reduction.
func (in *Instance) Graph(ctx context.Context, limits GraphLimits) (*Graph, error) {
	margin := limits.Memory / 16 // for what a state with many steps takes between two looks
	return step(ctx, in.prog, limits.Memory-margin, func(p *evidence.Player) (*Graph, error) {
		g, reached, err := outline(p, limits)
		if err != nil {
			return nil, err
		}
		for i, trail := range reached {
			s := &g.States[i]
			s.Lines = describe(p, trail.Step.To)
			if len(s.Edges) > 0 {
				for k, move := range moves(p, trail.Step.To, p.After(trail)) {
					s.Edges[k].Move = move
				}
			}
		}
		return g, nil
	})
}

// outline finds a graph's shape, which is quick, so that a large one is refused before it is put into words.
func outline(p *evidence.Player, limits GraphLimits) (g *Graph, reached []*evidence.Trail, err error) {
	g = &Graph{}
	numbers, edges := map[string]int{}, 0
	number := func(from *evidence.Trail, steps []model.Step, i int) int {
		key := string(evidence.AppendKey(nil, steps[i].To))
		if _, ok := numbers[key]; !ok {
			numbers[key], reached = len(reached), append(reached, from.Then(steps, i))
		}
		return numbers[key]
	}
	initial := p.After(nil)
	for i := range initial {
		g.Initial = append(g.Initial, number(nil, initial, i))
	}
	for len(g.States) < len(reached) {
		trail := reached[len(g.States)]
		s, steps := GraphState{Depth: trail.Length}, p.After(trail)
		s.Open = len(steps) > 0 && (limits.Depth > 0 && trail.Length >= limits.Depth || !p.Within(trail.Step.To))
		for i := 0; i < len(steps) && !s.Open; i++ {
			s.Edges = append(s.Edges, GraphEdge{To: number(trail, steps, i)})
		}
		edges += len(s.Edges)
		if limits.States > 0 && len(reached) > limits.States || limits.Edges > 0 && edges > limits.Edges {
			return nil, nil, ErrGraphTooLarge
		}
		g.States = append(g.States, s)
	}
	return g, reached, nil
}
