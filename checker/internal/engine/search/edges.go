package search

import (
	"context"
	"encoding/binary"
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/model"
)

// edges records the state graph, for liveness and measures. Its nodes are
// numbered in the order of their expansion.
type edges struct {
	// conditions lists those whose truth is recorded; a bit is an index in it.
	conditions []int

	initial                []uint32
	first, targets, labels column[uint32]
	truth                  column[uint8]
	ids                    column[uint32] // each node's ID in the set, which is what targets hold at first
}

// maxEdges is what a graph can number, less room for one round.
const maxEdges = 1<<32 - 1<<28

func (e *edges) stride() int { return (len(e.conditions) + 7) / 8 }

// bit returns the number under which a condition is recorded.
func (e *edges) bit(condition int) int {
	if i := slices.Index(e.conditions, condition); i >= 0 {
		return i
	}
	e.conditions = append(e.conditions, condition)
	return len(e.conditions) - 1
}

// noteTruth records the current state's ID and conditions.
func (w *worker) noteTruth(c *chunk, id uint64) {
	s := w.search
	c.degrees = append(c.degrees, uint32(id))
	for i, condition := range s.edges.conditions {
		if i%8 == 0 {
			c.truth = append(c.truth, 0)
		}
		var bit byte
		if w.expander.Holds(condition) {
			bit = 1
		}
		c.truth[len(c.truth)-1] |= bit << (i % 8)
	}
}

// labelOf numbers an edge's class and marks. The numbers follow those of the actions.
func (w *worker) labelOf(edge model.Edge) uint32 {
	s := w.search
	name := binary.AppendUvarint(binary.AppendUvarint(w.label[:0], uint64(edge.Action)), uint64(edge.Class))
	for _, i := range s.Measures {
		mark := w.expander.Mark(i)
		var ends uint64
		if mark.Starts {
			ends |= 1
		}
		if mark.Ends {
			ends |= 2
		}
		name = binary.AppendUvarint(binary.AppendUvarint(name, ends), uint64(mark.Count))
	}
	w.label = name
	label, ok := w.labels[string(name)]
	if !ok {
		label = uint32(len(s.prog.Actions)) + s.space.Labels.Intern(string(name))
		w.labels[string(name)] = label
	}
	return label
}

// add makes room for a chunk's nodes and edges.
func (e *edges) add(c *chunk) {
	if c.first == root {
		e.initial = make([]uint32, c.successors)
		e.first.Append(0)
		return
	}
	c.firstNode, c.firstEdge = len(e.ids.Items), len(e.targets.Items)
	e.targets.Extend(c.successors)
	e.labels.Extend(c.successors)
	e.truth.Extend(len(c.truth))
	e.first.Extend(c.parents)
	e.ids.Extend(c.parents)
}

// fill fills that room, but for the targets.
func (e *edges) fill(c *chunk) {
	if c.first == root {
		return
	}
	copy(e.labels.Items[c.firstEdge:], c.labels)
	copy(e.truth.Items[c.firstNode*e.stride():], c.truth)
	first, ids, edge := e.first.Items[c.firstNode+1:][:c.parents], e.ids.Items[c.firstNode:], uint32(c.firstEdge)
	for i := range first {
		edge += c.degrees[2*i+1]
		first[i], ids[i] = edge, c.degrees[2*i]
	}
}

// graph returns the graph so far, which is unfit for use if ctx is done. Unless
// it is the last, it has its own copy of the targets.
func (s *search) graph(ctx context.Context, last bool) *graph.Graph {
	e := s.edges
	nodes := make([]uint32, s.set.IDs()) // 1 + the node with each ID, so that 0 turns into Outside
	s.inPieces(ctx, e.ids.Items, func(first int, ids []uint32) {
		for i, id := range ids {
			nodes[id] = uint32(first+i) + 1
		}
	})
	renumber := func(_ int, targets []uint32) {
		for i, id := range targets {
			if id != graph.Outside {
				targets[i] = nodes[id] - 1
			}
		}
	}
	g := &graph.Graph{
		Initial: slices.Clone(e.initial), First: e.first.Items, Target: e.targets.Items, Label: e.labels.Items,
		Truth: e.truth.Items, Stride: e.stride(),
	}
	if !last {
		g.Target = slices.Clone(g.Target)
	}
	renumber(0, g.Initial)
	s.inPieces(ctx, g.Target, renumber)
	s.describeLabels(g)
	return g
}

func (s *search) inPieces(ctx context.Context, items []uint32, job func(first int, piece []uint32)) {
	const size = 1 << 17
	s.crew.each(len(items)/size+1, func(_, i int) {
		if ctx.Err() == nil {
			job(i*size, items[i*size:min((i+1)*size, len(items))])
		}
	})
}

func (s *search) describeLabels(g *graph.Graph) {
	type class struct{ action, message int }
	classes := map[class]uint32{}
	add := func(action, message int, marks []graph.Mark) {
		a := &s.prog.Actions[action]
		number, ok := classes[class{a.Class, message}]
		if !ok {
			number = uint32(len(g.Classes))
			classes[class{a.Class, message}], g.Classes = number, append(g.Classes, a.Fairness)
		}
		g.Labels = append(g.Labels, graph.Label{Class: number, Marks: marks})
	}
	for action := range s.prog.Actions {
		add(action, 0, make([]graph.Mark, len(s.Measures)))
	}
	for label := range uint32(s.space.Labels.Len()) {
		r := codec.Reader{Rest: s.space.Labels.Value(label)}
		action, message := int(r.Uint()), int(r.Uint())
		marks := make([]graph.Mark, len(s.Measures))
		for i := range marks {
			ends := r.Uint()
			marks[i] = graph.Mark{Starts: ends&1 != 0, Ends: ends&2 != 0, Count: int(r.Uint())}
		}
		add(action, message, marks)
	}
}

// columns is empty if the graph is not kept.
func (e *edges) columns() []anyColumn {
	if e == nil {
		return nil
	}
	return []anyColumn{&e.first, &e.targets, &e.labels, &e.truth, &e.ids}
}

func (e *edges) close() { closeAll(e.columns()) }
