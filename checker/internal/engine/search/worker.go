package search

import (
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/question"
	"mcheck/checker/internal/tables"
	"mcheck/checker/internal/visited"
)

// worker expands states and judges them.
type worker struct {
	cursor guard.Cursor
	// The judge's Expander is made on first use, and again when keys grow wider.
	question.Judge
	workers *workers
	sifter  visited.Sifter
	bounds  []bool // those that it has found a state past
	labels  labeller
	_       [64]byte
}

const (
	// siftAt keeps a worker's buffer of successors in the first-level cache.
	siftAt = 1024
	// A chunk that is so many times the size it was meant to be leaves its other parents to the next round.
	overgrown = 8
)

// expand fills a chunk from so many parents.
func (w *worker) expand(c *chunk, first, parents, partitions int) {
	ws := w.workers
	if ws.graph == nil && ws.known > soloStates {
		w.sifter.Remember()
	}
	c.Reset(first, ws.words, partitions)
	c.reset()
	w.Reset()
	w.Open, w.State, c.narrow = ws.open, first, false
	defer func() {
		w.cursor.At = nil
		if r := recover(); r != nil {
			_, c.narrow = r.(tables.TooNarrow)
			if !c.narrow {
				panic(r)
			}
			w.verify()
			w.Expander = nil
		}
	}()
	c.fault = w.cursor.Catch(func() {
		if w.Expander == nil {
			w.Expander = ws.program.NewExpander(ws.space, &w.cursor, ws.words)
		}
		if first == visited.Root {
			w.packInitial(c)
		} else {
			w.expandStates(c, first+parents)
		}
	})
	c.found, c.faultAt = append(c.found[:0], w.Found...), w.State
	if c.fault != nil {
		w.Expander = nil
	}
}

func (w *worker) verify() {
	if w.Expander == nil {
		return
	}
	fault := w.cursor.Catch(func() { w.Expander.Verify(true) })
	w.cursor.At = nil
	if fault != nil {
		panic(fault)
	}
}

// packInitial makes the initial states the successors of the root.
func (w *worker) packInitial(c *chunk) {
	ws := w.workers
	zero := make([]uint64, ws.words)
	for i := range ws.initial {
		w.Expander.Pack(ws.initial[i].To, w.Out.Add(zero, 0))
		w.Asserted(ws.ordinal+i, ws.initial[i].Failed)
	}
	c.AddParent(len(ws.initial))
	w.sift(c, false)
}

// expandStates is the search's inner loop.
func (w *worker) expandStates(c *chunk, end int) {
	ws, out := w.workers, &w.Out
	words, graph, watch := ws.words, ws.graph, ws.watch
	var sleepMask uint64
	if ws.skipping {
		sleepMask = ^sleepMask
	}
	var records []uint64
	for ; w.State < end && !watch.Halted(); w.State++ {
		if len(records) == 0 {
			records = ws.parents.From(w.State)
		}
		bound := w.Load(records[:words])
		if bound != question.Within {
			w.sift(c, ws.closed)
			w.bounds[bound] = true
		}
		if graph != nil {
			c.truth = w.AppendTruth(c.truth)
		}
		start := len(out.Records)
		w.Expand(records[words] & sleepMask)
		records = records[words+1:]
		c.AddParent(int(uint32(len(out.Records)-start) / uint32(words+1)))
		if graph != nil {
			graph.label(w, c)
		}
		if bound == question.Within && len(out.Records) < siftAt {
			continue
		}
		w.sift(c, ws.closed || bound != question.Within)
		if c.Words() > overgrown*ws.chunkWords {
			ws.overgrown.Store(true)
			return
		}
	}
	w.sift(c, ws.closed)
}

func (w *worker) sift(c *chunk, lookUp bool) {
	if w.workers.missed {
		c.Successors += len(w.Out.Records) / (w.workers.words + 1)
	} else {
		w.sifter.Sift(&c.Batch, w.Out.Records, lookUp)
	}
	w.Out.Records = w.Out.Records[:0]
}
