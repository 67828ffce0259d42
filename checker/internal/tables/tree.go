package tables

// Tree remembers a function by what it read. It is one goroutine's use of the function's Paths:
//
//	if known := tree.Find(root, fields, prober); known != nil {
//		return *known
//	}
//	value := f(tree.Begin())
//	tree.Learn(root, fields, prober, value)
//
// A root tells apart calls that differ in more than what they read. It is below
// 1<<63, and 0 either in all of a function's calls or in none.
type Tree[V any] struct {
	paths  *Paths[V]
	payoff payoff
	trail  Trail
}

// NewTree returns the tree of one function in a space. Any comparable value may stand for the function.
func NewTree[V any, K comparable](space *Space, function K) *Tree[V] {
	paths, ok := space.Memo.Load(function)
	if !ok {
		paths, _ = space.Memo.LoadOrStore(function, new(Paths[V]))
	}
	return &Tree[V]{paths: paths.(*Paths[V])}
}

// Source is something that a function can read: a field if it is not negative,
// and else whatever a Prober makes of it.
type Source = int32

// Prober works out the values of sources that are not fields.
type Prober interface{ Probe(Source) uint32 }

// Find returns what the function gave for these values, which must not be changed, or nil.
func (t *Tree[V]) Find(root uint64, fields []uint64, p Prober) *V {
	g := t.paths.current.Load()
	if g == nil || t.payoff.resting > 0 {
		return nil
	}
	at := uint32(firstNode)
	if root != 0 {
		at = g.child(uint32(root>>32)|rootBit, uint32(root))
	}
	for depth := uint(0); at != 0; depth++ {
		var value uint32
		node := g.nodes[at]
		switch {
		case node.Source >= 0:
			value = uint32(fields[node.Source])
		case node.Source == leaf:
			t.payoff.hits[depth%maxReads]++
			return &g.leaves[node.Value]
		default:
			value = p.Probe(node.Source)
		}
		if value == node.Value {
			at++
		} else {
			at = g.child(at, value)
		}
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

// Learn remembers the result of the call since Begin, if that is worth it.
func (t *Tree[V]) Learn(root uint64, fields []uint64, p Prober, value V) {
	if !t.Rests() && t.payoff.admits(len(t.trail.reads)) && t.trail.Whole() {
		t.paths.add(root, t.trail.reads, fields, p, value, t.payoff.mostPaths())
	}
}

// maxReads bounds the reads of a call that is remembered.
const maxReads = 64

// Trail is what one call has read.
type Trail struct {
	reads []Read
	// Open counts the probes that have begun and not ended. One that panics spoils the trail.
	Open int
	// Divert, if set, is told of each read at once, and the trail stays empty.
	Divert func(Source)
}

// Read is a source with its value.
type Read struct {
	Source Source
	Value  uint32
}

// Note adds a read.
func (t *Trail) Note(source Source, value uint32) {
	if t.Divert != nil {
		t.Divert(source)
		return
	}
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
