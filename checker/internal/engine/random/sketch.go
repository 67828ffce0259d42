package random

import (
	"fmt"
	"slices"

	"mcheck/checker/internal/cycle"
	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/model"
	"mcheck/properties"
)

// question is a property that is still undecided.
type question struct {
	*model.Property
	property int
	goal     *cycle.Goal // for liveness; its predicates are indices in Program.Conditions
}

func pose(prog *model.Program, asked []int) (open []question, err error) {
	for _, i := range asked {
		q := question{Property: &prog.Properties[i], property: i}
		if q.Livelock != nil {
			q.goal = cycle.Livelock(q.Livelock[0], q.Livelock[1:])
		} else if q.Kind == properties.KindLiveness {
			if q.goal, err = cycle.Violating(q.Formula, func(atom string) int { return q.Atoms[atom] }); err != nil {
				return nil, fmt.Errorf("%s: %w", q.What, err)
			}
		}
		open = append(open, q)
	}
	return open, nil
}

// mostEdges is where a sketch stops growing.
const mostEdges = 1 << 18

// sketch is the part of the state graph that one walk has visited, with every
// step that is enabled there. A fair cycle or an end in it is a real one, and
// the place where the walk stops is neither.
type sketch struct {
	graph.Graph
	conditions []int // those that the open liveness properties use
	live       bool  // whether there are any such properties
	onlyLive   bool  // and no others
	drawing    bool
	rests      bool // some node has no obligatory step

	words   int
	keys    []uint64 // of the nodes
	targets []uint64 // the key of each edge's target
	slots   []uint32 // a hash table of 1 + each node
	classes map[[2]uint32]uint32
	actions int // the first labels are the actions; the rest are also for one message
}

func (s *sketch) prepare(prog *model.Program, open []question) {
	*s = sketch{onlyLive: true, classes: map[[2]uint32]uint32{}, actions: len(prog.Actions)}
	for _, q := range open {
		if s.onlyLive = s.onlyLive && q.goal != nil; q.goal != nil {
			s.live, s.conditions = true, append(s.conditions, q.Uses()...)
		}
	}
	slices.Sort(s.conditions)
	s.conditions, s.Stride = slices.Compact(s.conditions), (len(prog.Conditions)+7)/8
	s.Classes = make([]graph.Fairness, len(prog.Actions))
	for _, a := range prog.Actions {
		s.Labels, s.Classes[a.Class] = append(s.Labels, graph.Label{Class: uint32(a.Class)}), a.Fairness
	}
}

func (s *sketch) begin(words int, wanted bool) {
	s.words, s.drawing, s.rests = words, wanted && s.live, false
	s.keys, s.targets, s.Label, s.Truth, s.First = s.keys[:0], s.targets[:0], s.Label[:0], s.Truth[:0], append(s.First[:0], 0)
	if s.drawing {
		s.Labels, s.Classes = s.Labels[:s.actions], s.Classes[:s.actions]
		clear(s.classes)
		s.resize(256)
	}
}

// hopeless reports whether the rest of the walk can decide nothing.
func (s *sketch) hopeless() bool { return s.onlyLive && !s.drawing }

func (s *sketch) resize(slots int) {
	s.slots = append(s.slots[:0], make([]uint32, slots)...)
	for node := range s.Nodes() {
		*s.slot(s.keys[node*s.words:][:s.words]) = uint32(node) + 1
	}
}

// slot returns the slot that holds a key's node, or the empty one where it belongs.
func (s *sketch) slot(key []uint64) *uint32 {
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

func (s *sketch) label(edge model.Edge) uint32 {
	if edge.Class == 0 {
		return uint32(edge.Action)
	}
	class := s.Labels[edge.Action].Class
	label, ok := s.classes[[2]uint32{class, edge.Class}]
	if !ok {
		label = uint32(len(s.Labels))
		s.classes[[2]uint32{class, edge.Class}] = label
		s.Labels, s.Classes = append(s.Labels, graph.Label{Class: label}), append(s.Classes, s.Classes[class])
	}
	return label
}

// draw adds the current state to the sketch, if it is new.
func (w *walker) draw(obliged bool) {
	s := &w.sketch
	slot := s.slot(w.key)
	if *slot != 0 {
		return
	}
	*slot, s.keys, s.rests = uint32(s.Nodes())+1, append(s.keys, w.key...), s.rests || !obliged
	s.Truth = append(s.Truth, make([]byte, s.Stride)...)
	truth := s.Truth[len(s.Truth)-s.Stride:]
	for _, condition := range s.conditions {
		if w.expander.Holds(condition) {
			truth[condition/8] |= 1 << (condition % 8)
		}
	}
	for i, edge := range w.out.Edges {
		s.targets, s.Label = append(s.targets, w.successor(i)...), append(s.Label, s.label(edge))
	}
	if s.First = append(s.First, uint32(len(s.Label))); 3*s.Nodes() > len(s.slots) {
		s.resize(4 * len(s.slots))
	}
	s.drawing = len(s.Label) < mostEdges
}

// link finds the edges' targets, and reports whether any run can stay in the sketch.
func (s *sketch) link() (closed bool) {
	s.Initial, s.Target = append(s.Initial[:0], 0), s.Target[:0]
	for node := range uint32(s.Nodes()) {
		for edge := s.First[node]; edge < s.First[node+1]; edge++ {
			target := *s.slot(s.targets[int(edge)*s.words:][:s.words]) - 1 // an empty slot gives Outside
			s.Target, closed = append(s.Target, target), closed || target <= node
		}
	}
	return closed || s.rests
}

// findCycle looks in the sketch for a counterexample to a liveness property.
func (w *walker) findCycle() *finding {
	if w.At = nil; w.sketch.Nodes() == 0 || !w.sketch.link() {
		return nil
	}
	for _, q := range w.round.open {
		if q.goal == nil {
			continue
		}
		// The only error is that the round is over.
		if path, _ := cycle.Find(w.round.ctx, &w.sketch.Graph, q.goal, cycle.Limits{}); path != nil {
			if path.Initial = w.path.Initial; !w.doubtful(path) {
				return &finding{property: q.property, path: path}
			}
		}
	}
	return nil
}

// doubtful reports whether a renaming keeps a cycle from being shown fair. Another walk may do better.
func (w *walker) doubtful(path *graph.Path) bool {
	if w.hunt.prog.Renaming == "" || len(w.sketch.classes) == 0 {
		return false
	}
	p := &evidence.Player{Program: w.hunt.prog, Machine: w.hunt.prog.NewMachine(&w.Cursor)}
	return p.Fairness(p.Follow(path)).Doubtful
}
