package search

import (
	"context"
	"encoding/binary"
	"slices"

	"mcheck/checker/internal/checkpoint"
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/mem"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/question"
	"mcheck/checker/internal/visited"
)

// recorder keeps the state graph while it is on, for liveness and measures. Its
// nodes are numbered in the order of their expansion.
type recorder struct {
	on       bool
	workers  *workers
	measures []int
	stride   int                // of truth
	early    int                // the number of nodes at which to look for cycles next
	fairness *question.Fairness // once the graph is complete, and that is needed

	// Targets are the IDs that the store gives, until the graph is built.
	initial                []uint32
	first, targets, labels checkpoint.Column[uint32]
	truth                  checkpoint.Column[uint8]
	ids                    mem.Vector[uint32] // by state
	states                 mem.Vector[uint32] // by node; empty if they are the same
}

// edges is a chunk's part of the graph, but for the targets.
type edges struct {
	degrees, labels      []uint32
	truth                []byte
	firstNode, firstEdge int
}

func (e *edges) reset() { e.degrees, e.labels, e.truth = e.degrees[:0], e.labels[:0], e.truth[:0] }

func newRecorder(ws *workers, open *question.Open, measures []int) *recorder {
	r := &recorder{on: len(open.Goals())+len(measures) > 0, workers: ws, measures: measures, stride: open.Stride(), early: firstEarly}
	account := ws.watch.Account
	r.first.Account, r.targets.Account, r.labels.Account, r.truth.Account = account, account, account, account
	r.ids.Account, r.states.Account = account, account
	return r
}

// overflows reports whether the graph has as many edges as it can number, less room for one round.
func (r *recorder) overflows() bool { return int64(len(r.targets.Items)) > 1<<32-1<<28 }

// label adds the edges of a worker's current state to its chunk.
func (r *recorder) label(w *worker, c *chunk) {
	for i, edge := range w.Out.Edges {
		label := uint32(edge.Action)
		if len(r.measures) > 0 {
			w.Select(i)
		}
		if edge.Class != 0 || len(r.measures) > 0 {
			label = w.labels.number(r, w.Expander, edge)
		}
		c.labels = append(c.labels, label)
	}
	c.degrees = append(c.degrees, uint32(len(w.Out.Edges)))
}

// labeller is one worker's cache of Space.Labels.
type labeller struct {
	known map[string]uint32
	name  []byte
}

// number numbers the current step's class and marks. The numbers follow those of the actions.
func (l *labeller) number(r *recorder, expander model.Expander, edge model.Edge) uint32 {
	name := binary.AppendUvarint(binary.AppendUvarint(l.name[:0], uint64(edge.Action)), uint64(edge.Class))
	for _, i := range r.measures {
		mark := expander.Mark(i)
		name = binary.AppendUvarint(binary.AppendUvarint(name, markEnds(mark)), uint64(mark.Count))
	}
	l.name = name
	label, ok := l.known[string(name)]
	if !ok {
		if l.known == nil {
			l.known = map[string]uint32{}
		}
		label = uint32(len(r.workers.program.Actions)) + r.workers.space.Labels.Intern(string(name))
		l.known[string(name)] = label
	}
	return label
}

func markEnds(mark graph.Mark) (ends uint64) {
	if mark.Starts {
		ends |= 1
	}
	if mark.Ends {
		ends |= 2
	}
	return ends
}

// add takes the nodes and edges of a round that has been admitted.
func (r *recorder) add(chunks []*chunk) {
	switch {
	case !r.on:
		return
	case chunks[0].First == visited.Root:
		r.initial = append(r.initial, chunks[0].Targets...)
		r.first.Extend(1 - len(r.first.Items))
		return
	}
	for _, c := range chunks {
		c.firstNode, c.firstEdge = len(r.first.Items)-1, len(r.targets.Items)
		r.targets.Extend(c.Successors)
		r.labels.Extend(c.Successors)
		r.truth.Extend(len(c.truth))
		r.first.Extend(c.Parents)
	}
	if len(chunks) == 1 {
		r.fill(chunks[0])
		return
	}
	r.workers.crew.EachOwned(len(chunks), func(i int) *int { return &chunks[i].Owner }, func(_, _, i int) { r.fill(chunks[i]) })
}

func (r *recorder) fill(c *chunk) {
	copy(r.targets.Items[c.firstEdge:], c.Targets)
	copy(r.labels.Items[c.firstEdge:], c.labels)
	copy(r.truth.Items[c.firstNode*r.stride:], c.truth)
	first, edge := r.first.Items[c.firstNode+1:], uint32(c.firstEdge)
	for i, degree := range c.degrees {
		edge += degree
		first[i] = edge
	}
}

// noteOrder is for a search that does not expand states in the order of their numbers.
func (r *recorder) noteOrder(state int) {
	if r.on {
		r.states.Append(uint32(state))
	}
}

// build returns the graph so far, which is unfit for use if ctx is done. Unless
// it is the last, it has its own copy of the targets.
func (r *recorder) build(ctx context.Context, last bool) *graph.Graph {
	nodes := make([]uint32, slices.Max(r.ids.Items)+1) // 1 + the node with each ID, so that 0 turns into Outside
	r.inPieces(ctx, len(r.first.Items)-1, func(first, end int) {
		for node := first; node < end; node++ {
			state := node
			if len(r.states.Items) > 0 {
				state = int(r.states.Items[node])
			}
			nodes[r.ids.Items[state]] = uint32(node) + 1
		}
	})
	renumber := func(targets []uint32) {
		for i, id := range targets {
			if id != graph.Outside {
				targets[i] = nodes[id] - 1
			}
		}
	}
	g := &graph.Graph{
		Initial: slices.Clone(r.initial), First: r.first.Items, Target: r.targets.Items, Label: r.labels.Items,
		Truth: r.truth.Items, Stride: r.stride,
	}
	if !last {
		g.Target = slices.Clone(g.Target)
	}
	renumber(g.Initial)
	r.inPieces(ctx, len(g.Target), func(first, end int) { renumber(g.Target[first:end]) })
	r.describeLabels(g)
	return g
}

func (r *recorder) inPieces(ctx context.Context, n int, job func(first, end int)) {
	const size = 1 << 17
	r.workers.crew.Each(n/size+1, func(_, i int) {
		if ctx.Err() == nil {
			job(i*size, min((i+1)*size, n))
		}
	})
}

func (r *recorder) describeLabels(g *graph.Graph) {
	type class struct{ action, message int }
	actions, labels, classes := r.workers.program.Actions, r.workers.space.Labels, map[class]uint32{}
	add := func(action, message int, marks []graph.Mark) {
		a := &actions[action]
		number, ok := classes[class{a.Class, message}]
		if !ok {
			number = uint32(len(g.Classes))
			classes[class{a.Class, message}], g.Classes = number, append(g.Classes, a.Fairness)
			g.Actions = append(g.Actions, action)
		}
		g.Labels = append(g.Labels, graph.Label{Class: number, Action: action, Transient: a.Transient, Marks: marks})
	}
	for action := range actions {
		add(action, 0, make([]graph.Mark, len(r.measures)))
	}
	for label := range uint32(labels.Len()) {
		name := codec.Reader{Rest: labels.Value(label)}
		action, message := int(name.Uint()), int(name.Uint())
		marks := make([]graph.Mark, len(r.measures))
		for i := range marks {
			ends := name.Uint()
			marks[i] = graph.Mark{Starts: ends&1 != 0, Ends: ends&2 != 0, Count: int(name.Uint())}
		}
		add(action, message, marks)
	}
}

// graphFiles names a checkpoint's file for each of the columns.
var graphFiles = []string{"graph-firsts", "graph-targets", "graph-labels", "graph-truth"}

// columns is empty if the graph is not kept.
func (r *recorder) columns() []checkpoint.AnyColumn {
	if !r.on {
		return nil
	}
	return []checkpoint.AnyColumn{&r.first, &r.targets, &r.labels, &r.truth}
}

func (r *recorder) bytes() int64 {
	total := r.ids.Bytes()
	for _, c := range r.columns() {
		total += c.Bytes()
	}
	return total
}

// close frees the graph, and turns the recorder off.
func (r *recorder) close() {
	for _, c := range r.columns() {
		c.Close()
	}
	r.ids.Close()
	r.states.Close()
	r.on, r.measures = false, nil
}
