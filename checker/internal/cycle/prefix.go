package cycle

import (
	"slices"

	"mcheck/checker/internal/graph"
)

// HasPrefixes reports whether a finite path may meet the goal.
func (goal *Goal) HasPrefixes() bool {
	return goal.Finite && slices.ContainsFunc(goal.parts, func(p part) bool {
		for state := range uint32(p.automaton.States()) {
			if p.automaton.Settled(state) {
				return true
			}
		}
		return false
	})
}

// prefix returns a shortest path after which the automaton accepts whatever
// follows, or nil. Every finite run has a fair continuation, so fairness has no say.
func (p *product) prefix() *graph.Path {
	if p.err != nil || !p.settles || p.breaks == nil {
		return nil
	}
	w := &walker{components: &components{product: p}, seen: p.newSet()}
	if p.err != nil {
		return nil
	}
	w.start()
	place := uint32(0)
	for ; !p.stopped() && !p.automaton.Settled(w.queue.at(place).at.state); place++ {
		w.expand(place)
	}
	if p.err != nil {
		return nil
	}
	route := w.route(place)
	if p.err != nil {
		return nil
	}
	path, nodes := &graph.Path{Initial: int(route[0].edge), Loop: -1}, []uint32{route[0].at.node}
	for i, v := range route[1:] {
		path.Edges, nodes = append(path.Edges, int(v.edge-p.g.First[nodes[i]])), append(nodes, v.at.node)
	}
	// The automaton may have seen a contradiction that the replay would not. A lasso shows that.
	if !p.breaks(nodes) {
		return nil
	}
	return path
}
