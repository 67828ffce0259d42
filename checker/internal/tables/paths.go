package tables

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"
)

// Paths is a decision tree: a node says what a function reads next, and has a
// child for each value that it found there. Goroutines share it, and look things
// up without a lock. The zero value is empty.
type Paths[V any] struct {
	current atomic.Pointer[generation[V]]
	_       [56]byte
	writing sync.Mutex
	// How much of the current generation is in use.
	nodes, leaves int
}

// generation is the tree's memory, which is replaced when it is full. What a reader can reach never changes.
type generation[V any] struct {
	// nodes has each path as it was learned, so a node's first child is the next
	// node. edges leads to the other children, and to the roots.
	nodes  []Read
	edges  []edge // open-addressed
	shift  uint
	leaves []V
}

type edge struct {
	node, value uint32        // or the halves of a root
	next        atomic.Uint32 // 0 in an unused entry; it is written last
}

const (
	leaf    Source = math.MinInt32
	rootBit        = 1 << 31
	// firstNode is where the first path begins. A tree with root 0 has no other, so it need not look that up.
	firstNode = 1
)

func (g *generation[V]) place(node, value uint32) uint64 {
	return (uint64(node)<<32 | uint64(value)) * golden >> (g.shift & 63)
}

// child returns the node that an edge leads to, or 0.
func (g *generation[V]) child(node, value uint32) uint32 {
	for i := g.place(node, value); ; i = (i + 1) & uint64(len(g.edges)-1) {
		e := &g.edges[i]
		if next := e.next.Load(); next == 0 || e.node == node && e.value == value {
			return next
		}
	}
}

func (g *generation[V]) link(node, value, next uint32) {
	i := g.place(node, value)
	for g.edges[i].next.Load() != 0 {
		i = (i + 1) & uint64(len(g.edges)-1)
	}
	g.edges[i].node, g.edges[i].value = node, value
	g.edges[i].next.Store(next)
}

// branch finds where a call leaves the tree, and drops the reads that lie before that.
//
// Reads may come in another order than in earlier calls, as they do from a loop over
// a map. So it follows the tree, and a path has at least the reads of its own call.
func (g *generation[V]) branch(root uint64, reads []Read, fields []uint64, p Prober) (node, value uint32, rest []Read, known bool) {
	node, value = uint32(root>>32)|rootBit, uint32(root)
	for at := g.child(node, value); at != 0; {
		read := g.nodes[at]
		if read.Source == leaf {
			return 0, 0, nil, true
		}
		node = at
		if i := slices.IndexFunc(reads, func(r Read) bool { return r.Source == read.Source }); i >= 0 {
			value = reads[i].Value
			reads = slices.Delete(reads, i, i+1)
		} else {
			value = valueOf(read.Source, fields, p)
		}
		if value == read.Value {
			at++
		} else {
			at = g.child(at, value)
		}
	}
	return node, value, reads, false
}

func valueOf(source Source, fields []uint64, p Prober) uint32 {
	if source >= 0 {
		return uint32(fields[source])
	}
	return p.Probe(source)
}

// add remembers a call, unless another goroutine gets in the way. It starts afresh at so many paths.
func (t *Paths[V]) add(root uint64, trail []Read, fields []uint64, p Prober, result V, most int) {
	reads, g := append(make([]Read, 0, maxReads), trail...), t.current.Load()
	node, value, known := uint32(root>>32)|rootBit, uint32(root), false
	if g != nil {
		node, value, reads, known = g.branch(root, reads, fields, p) // a probe may run the user's code, so no lock is held
	}
	if known || !t.writing.TryLock() {
		return
	}
	defer t.writing.Unlock()
	switch {
	case t.current.Load() != g, g != nil && g.child(node, value) != 0:
		return
	case t.leaves >= most || t.nodes >= 8*most:
		t.current.Store(nil)
		t.nodes, t.leaves = 0, 0
		return
	case g == nil || t.leaves == len(g.leaves) || t.nodes+len(reads) >= len(g.nodes):
		g = t.grown(g, len(reads))
		defer t.current.Store(g)
	}
	copy(g.nodes[t.nodes:], reads)
	g.nodes[t.nodes+len(reads)], g.leaves[t.leaves] = Read{leaf, uint32(t.leaves)}, result
	g.link(node, value, uint32(t.nodes))
	t.nodes, t.leaves = t.nodes+len(reads)+1, t.leaves+1
}

// grown returns a copy of a generation with room for one more path of so many reads.
func (t *Paths[V]) grown(old *generation[V], reads int) *generation[V] {
	if old == nil {
		old, t.nodes = &generation[V]{}, firstNode
	}
	paths := max(4, len(old.leaves))
	if t.leaves == paths {
		paths *= 2
	}
	edges := 2 * paths
	if paths <= 1<<12 {
		edges *= 2 // a collision costs more than a small table's spare room
	}
	g := &generation[V]{
		nodes: make([]Read, max(len(old.nodes), 2*(t.nodes+reads+1))), leaves: make([]V, paths),
		edges: make([]edge, edges), shift: shiftFor(edges),
	}
	copy(g.nodes, old.nodes)
	copy(g.leaves, old.leaves)
	for i := range old.edges {
		if e := &old.edges[i]; e.next.Load() != 0 {
			g.link(e.node, e.value, e.next.Load())
		}
	}
	return g
}
