package search

import (
	"encoding/binary"

	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/store"
	"mcheck/checker/internal/tables"
)

// worker expands states and judges them.
type worker struct {
	guard.Cursor
	search   *search
	expander model.Expander // made on first use, and again when keys grow wider
	out      model.Out
	state    int // the one being expanded
	expanded int
	labels   map[string]uint32
	label    []byte
	recent   *recent // nil in a small search, and when the graph is kept
	sifted   []store.Probe
	_        [64]byte
}

const (
	// siftAt keeps a worker's buffer of successors in the first-level cache.
	siftAt = 1024
	// A chunk that is so many times the size it was meant to be leaves its other parents to the next round.
	overgrown = 8
	// Views are checked for changes after each of a worker's first states, and then now and again.
	verifyFirst, verifyEvery = 512, 4096
)

// expand fills a chunk from its parents.
func (w *worker) expand(c *chunk) {
	defer func() {
		if r := recover(); r != nil {
			if _, c.narrow = r.(tables.TooNarrow); !c.narrow {
				panic(r)
			}
			w.verify()
			w.expander = nil
		}
	}()
	w.state = c.first
	if fault := w.Catch(func() { w.expandAll(c) }); fault != nil {
		c.findings = append(c.findings, finding{state: w.state, edge: atState, fault: fault})
		w.expander = nil
	}
	w.At = nil
}

func (w *worker) verify() {
	if w.expander == nil {
		return
	}
	if fault := w.Catch(func() { w.expander.Verify(true) }); fault != nil {
		panic(fault)
	}
}

func (w *worker) expandAll(c *chunk) {
	s := w.search
	if w.expander == nil {
		w.expander = s.prog.NewExpander(s.space, &w.Cursor, s.words)
	}
	w.out.Records, w.out.Edges = w.out.Records[:0], w.out.Edges[:0]
	if c.first == root {
		w.begin(c)
	}
	var records []uint64
	for end := c.first + c.parents; w.state < end && !s.halted.Load(); w.state++ {
		if len(records) == 0 {
			records = s.parents.from(w.state)
		}
		w.expandOne(c, records[:s.words], records[s.words])
		records = records[s.words+1:]
		if len(w.out.Records) >= siftAt {
			if w.sift(c); len(c.kept) > overgrown*s.chunkWords {
				s.overgrown.Store(true)
				c.parents = w.state + 1 - c.first
				return
			}
		}
	}
	w.sift(c)
}

// begin makes the initial states the successors of the root.
func (w *worker) begin(c *chunk) {
	s := w.search
	for i := range s.initial {
		w.expander.Pack(s.initial[i].To, w.out.Add(make([]uint64, s.words), 0))
		for _, property := range s.initial[i].Failed {
			c.note(root, i, property)
		}
	}
	c.counts = binary.AppendUvarint(c.counts, uint64(len(s.initial)))
}

func (w *worker) expandOne(c *chunk, key []uint64, sleep uint64) {
	s, out := w.search, &w.out
	w.expander.Load(key)
	for i := range s.open.states {
		if check := &s.open.states[i]; w.expander.Holds(check.condition) == check.wanted {
			c.note(w.state, atState, check.property)
		}
	}
	closed := s.closed
	if s.prog.Bounds != nil {
		closed = !w.withinBounds() || closed
	}
	if s.edges != nil {
		w.noteTruth(c, sleep)
	}
	start := len(out.Records)
	if !w.expander.Expand(sleep&s.sleepMask, out) {
		for i := range s.open.deadlocks {
			if check := &s.open.deadlocks[i]; !w.expander.Holds(check.condition) {
				c.note(w.state, atState, check.property)
			}
		}
	}
	made := out.Records[start:]
	c.counts = binary.AppendUvarint(c.counts, uint64(uint32(len(made))/uint32(len(key)+1)))
	if out.All {
		w.judgeEdges(c, made)
	}
	for at := len(key); closed && at < len(made); at += len(key) + 1 {
		made[at] |= lookupOnly
	}
	if w.expanded++; w.expanded < verifyFirst || w.expanded%verifyEvery == 0 {
		w.expander.Verify(false)
	}
}

func (w *worker) withinBounds() bool {
	s := w.search
	for i, bound := range s.prog.Bounds {
		if !w.expander.Holds(bound) {
			s.boundsReached[i].Store(true)
			return false
		}
	}
	return true
}

// judgeEdges shows each step of the current state to the properties, measures and graph that need it.
func (w *worker) judgeEdges(c *chunk, made []uint64) {
	s := w.search
	for i, edge := range w.out.Edges {
		if edge.Failed != 0 {
			for _, property := range s.space.Failed(edge.Failed) {
				c.note(w.state, i, property)
			}
		}
		if len(s.open.steps) > 0 || len(s.Measures) > 0 {
			w.expander.Select(i, edge, made[i*(s.words+1):][:s.words])
		}
		for _, property := range s.open.steps {
			if !w.expander.Allows(property) {
				c.note(w.state, i, property)
			}
		}
		if s.edges != nil {
			label := uint32(edge.Action)
			if edge.Class != 0 || len(s.Measures) > 0 {
				label = w.labelOf(edge)
			}
			c.labels = append(c.labels, label)
		}
	}
	if s.edges != nil {
		c.degrees = append(c.degrees, uint32(len(w.out.Edges)))
	}
	w.out.Edges = w.out.Edges[:0]
}
