package random

import (
	"slices"

	"mcheck/checker/internal/cycle"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/model"
)

// mostEdges is where a subgraph stops growing.
const mostEdges = 1 << 18

// subgraph is the part of the state graph that one walk has visited, with every
// step that is enabled there. A fair cycle or an end in it is a real one, and
// the place where the walk stops is neither.
type subgraph struct {
	graph.Graph
	live     bool // whether any liveness property is open
	onlyLive bool // and no others
	growing  bool
	rests    bool // some node has no obligatory step

	words   int
	keys    []uint64 // of the nodes
	targets []uint64 // the key of each edge's target
	slots   []uint32 // a hash table of 1 + each node
	classes map[[2]uint32]uint32
	actions int // the first labels are the actions; the rest are also for one message
}

func (s *subgraph) prepare(prog *model.Program, r *round) {
	live := len(r.goals) > 0
	*s = subgraph{live: live, onlyLive: live && len(r.goals) == r.open.Len(), classes: map[[2]uint32]uint32{}, actions: len(prog.Actions)}
	s.Stride = r.open.Stride()
	s.Classes = make([]graph.Fairness, len(prog.Actions))
	for i, a := range prog.Actions {
		s.Labels, s.Classes[a.Class] = append(s.Labels, graph.Label{Class: uint32(a.Class), Action: i, Transient: a.Transient}), a.Fairness
	}
}

func (s *subgraph) begin(words int, wanted bool) {
	s.words, s.growing, s.rests = words, wanted && s.live, false
	s.keys, s.targets, s.Label, s.Truth, s.First = s.keys[:0], s.targets[:0], s.Label[:0], s.Truth[:0], append(s.First[:0], 0)
	if s.growing {
		s.Labels, s.Classes = s.Labels[:s.actions], s.Classes[:s.actions]
		clear(s.classes)
		s.resize(256)
	}
}

// hopeless reports whether the rest of the walk can decide nothing.
func (s *subgraph) hopeless() bool { return s.onlyLive && !s.growing }

func (s *subgraph) resize(slots int) {
	s.slots = append(s.slots[:0], make([]uint32, slots)...)
	for node := range s.Nodes() {
		*s.slot(s.keys[node*s.words:][:s.words]) = uint32(node) + 1
	}
}

// slot returns the slot that holds a key's node, or the empty one where it belongs.
func (s *subgraph) slot(key []uint64) *uint32 {
	var hash uint64
	for _, word := range key {
		hash = scramble(hash ^ word)
	}
	for ; ; hash++ {
		slot := &s.slots[hash&uint64(len(s.slots)-1)]
		if *slot == 0 || slices.Equal(s.keys[int(*slot-1)*s.words:][:s.words], key) {
			return slot
		}
	}
}

func (s *subgraph) label(edge model.Edge) uint32 {
	if edge.Class == 0 {
		return uint32(edge.Action)
	}
	class := s.Labels[edge.Action].Class
	key := [2]uint32{uint32(edge.Action), edge.Class} // a delivery shares its fairness with no other action
	label, ok := s.classes[key]
	if !ok {
		label = uint32(len(s.Labels))
		s.classes[key] = label
		s.Labels, s.Classes = append(s.Labels, graph.Label{Class: label, Action: int(edge.Action)}), append(s.Classes, s.Classes[class])
	}
	return label
}

// addNode adds the current state to the subgraph, if it is new.
func (w *walker) addNode(obliged bool) {
	s := &w.subgraph
	slot := s.slot(w.key)
	if *slot != 0 {
		return
	}
	*slot, s.keys, s.rests = uint32(s.Nodes())+1, append(s.keys, w.key...), s.rests || !obliged
	s.Truth = w.AppendTruth(s.Truth)
	for i, edge := range w.Out.Edges {
		s.targets, s.Label = append(s.targets, w.Successor(i)...), append(s.Label, s.label(edge))
	}
	s.First = append(s.First, uint32(len(s.Label)))
	if 3*s.Nodes() > len(s.slots) {
		s.resize(4 * len(s.slots))
	}
	s.growing = len(s.Label) < mostEdges
}

// link finds the edges' targets, and reports whether any run can stay in the subgraph.
func (s *subgraph) link() (closed bool) {
	s.Initial, s.Target = append(s.Initial[:0], 0), s.Target[:0]
	for node := range uint32(s.Nodes()) {
		for edge := s.First[node]; edge < s.First[node+1]; edge++ {
			target := *s.slot(s.targets[int(edge)*s.words:][:s.words]) - 1 // an empty slot gives Outside
			s.Target, closed = append(s.Target, target), closed || target <= node
		}
	}
	return closed || s.rests
}

// findCycle looks in the subgraph for a counterexample to a liveness property.
func (w *walker) findCycle() *finding {
	w.cursor.At = nil
	if w.subgraph.Nodes() == 0 {
		return nil
	}
	closed := w.subgraph.link()
	for _, goal := range w.round.goals {
		if !closed && !goal.HasPrefixes() {
			continue
		}
		// The only error is that the round is over.
		path, _ := cycle.Find(w.round.watch.Context(), &w.subgraph.Graph, goal.Goal, cycle.Limits{})
		if path == nil {
			continue
		}
		path.Initial = w.path.Initial
		if len(w.subgraph.classes) == 0 || w.search.Doubtful == nil || !w.search.Doubtful(&w.cursor, path) {
			return &finding{property: goal.Property, path: path}
		}
	}
	return nil
}
