// Package mdd holds sets of vectors as multi-valued decision diagrams.
//
// A diagram has a level for each place in the vector, numbered from the top, and
// no path skips one. Nodes are unique, so equal sets are equal Nodes. Nothing
// here depends on timing, and a Forest is for one goroutine.
package mdd

import (
	"iter"
	"math"
	"math/bits"
	"slices"

	"mcheck/checker/internal/mem"
)

// Node is a set of the vectors from some level down.
type Node uint32

const (
	// Empty is the empty set, at any level.
	Empty Node = 0
	// Terminal is the set of the empty vector, below the last level.
	Terminal Node = header
)

// A node is its number of arcs, its mask, and then its arcs in order of value.
const header = 4

// arc has a value in its high half, and a child that is not Empty in the low one.
type arc = uint64

func arcOf(value uint32, child Node) arc { return uint64(value)<<32 | uint64(child) }

// Mask sums up what lies below a node: it is the union of the marks of all values there.
type Mask struct{ a, b, c uint64 }

// Always meets the mask of every node but Empty.
var Always = Mask{a: 1}

// Bits is how many numbers have a Bit of their own.
const Bits = 191

// Bit returns a mask of one bit. Numbers that are far apart may share it.
func Bit(number int) Mask {
	var words [3]uint64
	at := 1 + number%Bits
	words[at/64] = 1 << (at % 64)
	return Mask{words[0], words[1], words[2]}
}

// Or returns the union of two masks.
func (m Mask) Or(other Mask) Mask { return Mask{m.a | other.a, m.b | other.b, m.c | other.c} }

// And returns the intersection of two masks.
func (m Mask) And(other Mask) Mask { return Mask{m.a & other.a, m.b & other.b, m.c & other.c} }

// Without returns the bits that another mask lacks.
func (m Mask) Without(other Mask) Mask { return Mask{m.a &^ other.a, m.b &^ other.b, m.c &^ other.c} }

// Meets reports whether two masks have a bit in common.
func (m Mask) Meets(other Mask) bool { return m.a&other.a|m.b&other.b|m.c&other.c != 0 }

// Forest holds nodes that share their levels.
type Forest struct {
	Levels []Level
	// Work counts the arcs that operations have gone through.
	Work int
	// Pause, if set, is called now and then during an operation. It may panic.
	Pause func()

	words     mem.Vector[uint64]
	free      [classes]Node
	used      int // words, in nodes that have not been collected
	collectAt int
	maxMemory int64
	cacheRoom int64 // how many more bytes the caches may take
	pauseAt   int
	sink      uint64 // keeps Prefetch from being optimised away
}

// Level is one level of a forest, with the one node that is being built there.
type Level struct {
	// Results is the user's cache, by a node of this level. A result that is a
	// node is kept for as long as its operand.
	Results Cache
	// Hints is the user's cache of nodes that are not worth keeping.
	Hints Cache
	// Numbers is the user's cache of results that are not nodes.
	Numbers Cache

	unions Cache
	unique block[uint64] // open-addressed: half of a node's hash, and the node
	nodes  int
	marks  []Mask // by value
	merged []arc  // the union that is being made

	children []Node // of the node being built, by value
	values   []uint32
	sorted   []arc
}

// New returns a forest of so many levels. Its caches and its garbage keep within maxMemory, unless that is 0.
func New(levels int, account *mem.Account, maxMemory int64) *Forest {
	if maxMemory == 0 {
		maxMemory = math.MaxInt64
	}
	f := &Forest{Levels: make([]Level, levels), maxMemory: maxMemory, cacheRoom: maxMemory / 3}
	f.words.Account = account
	f.words.Extend(2 * header)[Terminal+1] = Always.a
	for k := range f.Levels {
		l := &f.Levels[k]
		l.unique = newBlock[uint64](8, account)
		for _, c := range l.caches() {
			c.forest = f
			c.resize(8)
		}
	}
	f.planCollection()
	return f
}

func (l *Level) caches() [4]*Cache { return [...]*Cache{&l.Results, &l.Hints, &l.Numbers, &l.unions} }

// Close returns the forest's memory.
func (f *Forest) Close() {
	f.words.Close()
	for k := range f.Levels {
		f.Levels[k].unique.close()
		for _, c := range f.Levels[k].caches() {
			c.entries.close()
		}
	}
}

const pauseEvery = 1 << 13

// Spend counts some work.
func (f *Forest) Spend(work int) {
	f.Work += work
	if f.Work >= f.pauseAt {
		f.pause()
	}
}

func (f *Forest) pause() {
	f.pauseAt = f.Work + pauseEvery
	if f.Pause != nil {
		f.Pause()
	}
}

// Span returns the places of a node's arcs, for Arc. Unlike a slice, they stay good while the forest grows.
func (f *Forest) Span(n Node) (first, end int) {
	return int(n) + header, int(n) + header + int(f.words.Items[n])
}

// Arc returns the arc at a place.
func (f *Forest) Arc(place int) (value uint32, child Node) {
	a := f.words.Items[place]
	return uint32(a >> 32), Node(a)
}

// Arcs yields a node's values in order, each with its child.
func (f *Forest) Arcs(n Node) iter.Seq2[uint32, Node] {
	return func(yield func(uint32, Node) bool) {
		first, end := f.Span(n)
		f.Spend(end - first)
		for place := first; place < end && yield(f.Arc(place)); place++ {
		}
	}
}

// Prefetch reads the children of a node, and their Results for a key, so that the misses of the processor's cache overlap.
func (f *Forest) Prefetch(level int, n Node, key uint32) {
	words, results := f.words.Items, &f.Levels[level+1].Results
	var sum uint64
	for _, a := range f.arcs(n) {
		sum += words[Node(a)+1] + uint64(results.entry(Node(a), key)[0])
	}
	f.sink = sum
}

// arcs is good until the next node is made.
func (f *Forest) arcs(n Node) []arc {
	first, end := f.Span(n)
	return f.words.Items[first:end]
}

// Child returns what follows one value in a node.
func (f *Forest) Child(n Node, value uint32) Node {
	arcs := f.arcs(n)
	if i, _ := slices.BinarySearch(arcs, arcOf(value, Empty)); i < len(arcs) && uint32(arcs[i]>>32) == value {
		return Node(arcs[i])
	}
	return Empty
}

// Mask returns a node's mask.
func (f *Forest) Mask(n Node) Mask {
	words := f.words.Items[n : n+header : n+header]
	return Mask{words[1], words[2], words[3]}
}

// Mark sets a value's part in masks, before any node has that value.
func (l *Level) Mark(value uint32, m Mask) {
	l.marks = grown(l.marks, value)
	l.marks[value] = m
}

// grown returns a slice that has an item at an index.
func grown[T any](items []T, index uint32) []T {
	return append(items, make([]T, max(0, int(index)+1-len(items)))...)
}

// Add adds vectors to the node that is being built at a level, and reports whether any is new.
func (f *Forest) Add(level int, value uint32, child Node) bool {
	l := &f.Levels[level]
	if int(value) >= len(l.children) {
		l.children = grown(l.children, value)
	}
	old := l.children[value]
	if old != Empty {
		child = f.Union(level+1, old, child)
	} else if child != Empty {
		l.values = append(l.values, value)
	}
	l.children[value] = child
	return child != old
}

// Pending returns what follows a value in the node that is being built.
func (l *Level) Pending(value uint32) Node { return l.children[value] }

// Finish returns the node that was being built at a level, and begins another.
func (f *Forest) Finish(level int) Node {
	l := &f.Levels[level]
	if len(l.values) == 0 {
		return Empty
	}
	slices.Sort(l.values)
	arcs := l.sorted[:0]
	for _, value := range l.values {
		arcs = append(arcs, arcOf(value, l.children[value]))
		l.children[value] = Empty
	}
	l.sorted, l.values = arcs, l.values[:0]
	return f.intern(l, arcs, Mask{})
}

// List makes a node that is only a list of pairs, in order of their keys, which
// are below 1<<31. It is part of no set. Span and Arc give it back, with ListKey set in each key.
func (f *Forest) List(level int, keys []uint32, nodes []Node) Node {
	if len(keys) == 0 {
		return Empty
	}
	l := &f.Levels[level]
	l.sorted = l.sorted[:0]
	for i, key := range keys {
		l.sorted = append(l.sorted, arcOf(key|ListKey, nodes[i]))
	}
	return f.intern(l, l.sorted, Always)
}

// ListKey tells the keys of a List from values.
const ListKey = 1 << 31

// intern returns the node with some arcs. Their mask is worked out if none is given.
func (f *Forest) intern(l *Level, arcs []arc, mask Mask) Node {
	hash := uint64(len(arcs))
	for _, a := range arcs {
		high, low := bits.Mul64(hash^a, golden)
		hash = high ^ low
	}
	hash = hash * golden >> 32
	slots := l.unique.items
	i := slotOf(hash, len(slots))
	for ; slots[i] != 0; i = (i + 1) & (len(slots) - 1) {
		if slots[i]>>32 == hash && slices.Equal(f.arcs(Node(slots[i])), arcs) {
			return Node(slots[i])
		}
	}
	if mask == (Mask{}) {
		for _, a := range arcs {
			mask = mask.Or(f.Mask(Node(a)))
			if value := int(a >> 32); value < len(l.marks) {
				mask = mask.Or(l.marks[value])
			}
		}
	}
	n := f.allocate(header + len(arcs))
	words := f.words.Items[n:]
	words[0], words[1], words[2], words[3] = uint64(len(arcs)), mask.a, mask.b, mask.c
	copy(words[header:], arcs)
	slots[i] = hash<<32 | uint64(n)
	l.nodes++
	if 3*l.nodes > 2*len(slots) {
		f.rehash(l, 2*len(slots), func(Node) bool { return true })
	}
	return n
}

const golden = 0x9e3779b97f4a7c15

// slotOf scales a hash of 32 bits to a table's size.
func slotOf(hash uint64, size int) int { return int(hash * uint64(size) >> 32) }
