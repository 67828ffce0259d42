package cycle

import (
	"math/bits"
	"slices"

	"mcheck/checker/internal/graph"
)

// Step is a predicate that is true just after an edge of some actions, or else at a node that has one.
type Step struct {
	Enabled bool
	Actions []bool
}

// prepare returns a graph whose nodes record all of the goal's predicates, and the goal on that graph.
func (goal *Goal) prepare(b *budget, g *graph.Graph) (*graph.Graph, *Goal) {
	first := 8 * g.Stride
	bit := func(predicate int) int {
		if predicate < 0 {
			return first + ^predicate
		}
		return predicate
	}
	if goal.Steps != nil {
		g = split(b, g, goal.Steps)
	}
	prepared := &Goal{parts: slices.Clone(goal.parts)}
	for i := range prepared.parts {
		p := &prepared.parts[i]
		p.predicates = slices.Clone(p.predicates)
		for j, predicate := range p.predicates {
			p.predicates[j] = bit(predicate)
		}
		if goal.Finite {
			p.breaks = func(nodes []uint32) bool {
				return goal.formula.BrokenBy(len(nodes), func(i int, atom string) bool { return g.Holds(nodes[i], bit(goal.predicate(atom))) })
			}
		}
	}
	return g, prepared
}

// split gives each node a copy for each way in which the edges into it differ by
// the steps, and one for no edge. The copies have their node's edges in the same
// order, so a path means the same in both graphs. The steps' bits follow the others.
func split(b *budget, g *graph.Graph, steps []Step) *graph.Graph {
	arrivals, arrivalOf, enables := classify(g.Labels, steps)
	index := func(node uint32, arrival int) uint64 { return uint64(node)*uint64(len(arrivals)) + uint64(arrival) }
	copies := bitset(allocate[uint64](b, int(index(uint32(g.Nodes()), 0)/64+1)))
	before := allocate[uint32](b, len(copies)) // how many copies the earlier words have
	for node := uint32(0); int(node) < g.Nodes() && !b.stopped(); node++ {
		copies.add(index(node, 0))
		for e := g.First[node]; e < g.First[node+1]; e++ {
			if g.Target[e] != graph.Outside {
				copies.add(index(g.Target[e], arrivalOf[g.Label[e]]))
			}
		}
	}
	nodes, edges := 0, 0
	for i, word := range copies {
		if b.stopped() {
			return nil
		}
		before[i], nodes = uint32(nodes), nodes+bits.OnesCount64(word)
		for ; word != 0; word &= word - 1 {
			node := (64*i + bits.TrailingZeros64(word)) / len(arrivals)
			edges += int(g.First[node+1] - g.First[node])
		}
	}
	if b.err == nil && int64(max(nodes, edges)) >= int64(graph.Outside) {
		b.err = ErrMemory
	}
	number := func(node uint32, arrival int) uint32 {
		if node == graph.Outside {
			return node
		}
		i := index(node, arrival)
		return before[i/64] + uint32(bits.OnesCount64(copies[i/64]&(1<<(i%64)-1)))
	}
	s := &graph.Graph{Labels: g.Labels, Classes: g.Classes, Stride: g.Stride + len(arrivals[0])}
	s.First, s.Rests, s.Truth = allocate[uint32](b, nodes+1), allocate[uint32](b, nodes), allocate[byte](b, nodes*s.Stride)
	s.Target, s.Label = allocate[uint32](b, edges)[:0], allocate[uint32](b, edges)[:0]
	if b.err != nil {
		return nil
	}
	for _, node := range g.Initial {
		s.Initial = append(s.Initial, number(node, 0))
	}
	n := 0
	for i, ok := copies.next(0); ok && !b.stopped(); i, ok = copies.next(i + 1) {
		node, truth := uint32(i/uint64(len(arrivals))), s.Truth[n*s.Stride:][:s.Stride]
		copy(truth, g.Truth[int(node)*g.Stride:][:g.Stride])
		copy(truth[g.Stride:], arrivals[i%uint64(len(arrivals))])
		for e := g.First[node]; e < g.First[node+1]; e++ {
			s.Target, s.Label = append(s.Target, number(g.Target[e], arrivalOf[g.Label[e]])), append(s.Label, g.Label[e])
			for k, enabled := range enables[g.Label[e]] {
				truth[g.Stride+k] |= enabled
			}
		}
		s.Rests[n], s.First[n+1] = number(node, 0), uint32(len(s.Target))
		n++
	}
	return s
}

// classify returns the distinct values that the steps' bits can have just after an edge, the
// first for no edge; and for each label, which of those it gives and which bits it enables.
func classify(labels []graph.Label, steps []Step) (arrivals []string, arrivalOf []int, enables [][]byte) {
	width := (len(steps) + 7) / 8
	arrivals = []string{string(make([]byte, width))}
	for _, label := range labels {
		taken, enabled := make([]byte, width), make([]byte, width)
		for i, step := range steps {
			if step.Actions[label.Action] && step.Enabled {
				enabled[i/8] |= 1 << (i % 8)
			} else if step.Actions[label.Action] {
				taken[i/8] |= 1 << (i % 8)
			}
		}
		if !slices.Contains(arrivals, string(taken)) {
			arrivals = append(arrivals, string(taken))
		}
		arrivalOf, enables = append(arrivalOf, slices.Index(arrivals, string(taken))), append(enables, enabled)
	}
	return arrivals, arrivalOf, enables
}
