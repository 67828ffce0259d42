package tables

import (
	"math"
	"slices"
)

// Tree remembers a function by what it read, for one goroutine. It is a decision
// tree: a node says what the function reads next, and has a child for each value
// that it found there. The zero value is empty.
//
//	if known := tree.Find(root, fields, prober); known != nil {
//		return *known
//	}
//	value := f(tree.Begin())
//	tree.Learn(root, fields, prober, value)
//
// A root tells apart calls that differ in more than what they read. It is below 1<<63.
type Tree[V any] struct {
	top    edge   // to the node of root 0
	edges  []edge // open-addressed
	shift  uint
	count  int
	leaves []V
	trail  Trail
	payoff payoff
}

// edge leads from a node, by the value that was read there, to the next.
type edge struct {
	key    uint64 // the node and the value, or a root; 0 in an unused entry
	next   uint32 // a node or a leaf
	source Source // what that node reads
}

// Source is something that a function can read: a field if it is not negative,
// and else whatever a Prober makes of it.
type Source = int32

const leaf Source = math.MinInt32

// Prober works out the values of sources that are not fields.
type Prober interface{ Probe(Source) uint32 }

const rootKey = 1 << 63

func (t *Tree[V]) slot(key uint64) *edge {
	for i := key * golden >> (t.shift & 63); ; i = (i + 1) & uint64(len(t.edges)-1) {
		if e := &t.edges[i]; e.key == key || e.key == 0 {
			return e
		}
	}
}

func (e *edge) follow(fields []uint64, p Prober) (key uint64) {
	if e.source >= 0 {
		return uint64(e.next)<<32 | fields[e.source]
	}
	return uint64(e.next)<<32 | uint64(p.Probe(e.source))
}

// Find returns what the function gave for these values, or nil. It is good until the next Learn.
func (t *Tree[V]) Find(root uint64, fields []uint64, p Prober) *V {
	if t.payoff.resting > 0 || t.edges == nil {
		return nil
	}
	e := &t.top
	if root != 0 {
		e = t.slot(root | rootKey)
	}
	for depth := uint(0); e.key != 0; depth++ {
		value := uint64(0)
		switch {
		case e.source >= 0:
			value = fields[e.source]
		case e.source == leaf:
			t.payoff.hits[depth%maxReads]++
			return &t.leaves[e.next]
		default:
			value = uint64(p.Probe(e.source))
		}
		e = t.slot(uint64(e.next)<<32 | value)
	}
	return nil
}

// Rests reports whether inputs have recurred so seldom that the next call is best made directly.
func (t *Tree[V]) Rests() bool {
	if t.payoff.resting == 0 {
		return false
	}
	t.payoff.resting--
	return true
}

// Begin returns the trail on which a call notes what it reads.
func (t *Tree[V]) Begin() *Trail {
	t.trail.reads, t.trail.Open = t.trail.reads[:0], 0
	t.payoff.begin()
	return &t.trail
}

// Learn remembers the result of the call since Begin.
//
// Reads may come in another order than in earlier calls, as they do from a loop
// over a map. So it follows the tree as far as that goes, and adds the rest.
func (t *Tree[V]) Learn(root uint64, fields []uint64, p Prober, value V) {
	if t.Rests() || !t.payoff.admits(len(t.trail.reads)) || !t.trail.Whole() {
		return
	}
	t.makeRoom()
	reads := append(make([]Read, 0, maxReads), t.trail.reads...)
	e, key := &t.top, root|rootKey
	if root != 0 {
		e = t.slot(key)
	}
	for e.key != 0 {
		if e.source == leaf {
			return
		}
		reads = slices.DeleteFunc(reads, func(r Read) bool { return r.Source == e.source })
		key = e.follow(fields, p)
		e = t.slot(key)
	}
	for _, r := range reads {
		t.count++
		*e = edge{key, uint32(t.count), r.Source}
		key = uint64(t.count)<<32 | uint64(r.Value)
		e = t.slot(key)
	}
	t.count++
	*e = edge{key, uint32(len(t.leaves)), leaf}
	t.leaves = append(t.leaves, value)
}

// makeRoom grows the table, or else empties it, so that the trail fits.
func (t *Tree[V]) makeRoom() {
	for 2*(t.count+len(t.trail.reads)+1) > len(t.edges) {
		if len(t.edges) >= t.payoff.mostEdges() {
			clear(t.edges)
			clear(t.leaves)
			t.top, t.count, t.leaves = edge{}, 0, t.leaves[:0]
			return
		}
		old := t.edges
		t.edges = make([]edge, max(16, 4*len(old)))
		t.shift = shiftFor(len(t.edges))
		for _, e := range old {
			if e.key != 0 {
				*t.slot(e.key) = e
			}
		}
	}
}

// maxReads bounds the reads of a call that is remembered.
const maxReads = 64

// Trail is what one call has read.
type Trail struct {
	reads []Read
	// Open counts the probes that have begun and not ended. One that panics spoils the trail.
	Open int
}

// Read is a source with its value.
type Read struct {
	Source Source
	Value  uint32
}

// Note adds a read.
func (t *Trail) Note(source Source, value uint32) {
	for _, r := range t.reads {
		if r.Source == source {
			return
		}
	}
	if len(t.reads) < maxReads {
		t.reads = append(t.reads, Read{source, value})
	}
}

// Whole reports whether Reads has everything.
func (t *Trail) Whole() bool { return len(t.reads) < maxReads && t.Open == 0 }

// Reads lists the distinct reads, in order.
func (t *Trail) Reads() []Read { return t.reads }
