package mdd

import (
	"math"
	"math/big"
)

// Union returns the union of two nodes of a level.
func (f *Forest) Union(level int, a, b Node) Node {
	if a > b {
		a, b = b, a
	}
	if a == Empty || a == b {
		return b
	}
	l := &f.Levels[level]
	if known, ok := l.unions.Find(a, uint32(b)); ok {
		return Node(known)
	}
	i, endA := f.Span(a)
	j, endB := f.Span(b)
	f.Spend(endA - i + endB - j)
	merged, words := l.merged[:0], f.words.Items
	isA, isB := true, true
	for i < endA && j < endB {
		switch x, y := words[i], words[j]; {
		case x == y:
			merged, i, j = append(merged, x), i+1, j+1
		case x>>32 == y>>32:
			child := f.Union(level+1, Node(x), Node(y))
			isA, isB, words = isA && child == Node(x), isB && child == Node(y), f.words.Items
			merged, i, j = append(merged, arcOf(uint32(x>>32), child)), i+1, j+1
		case x < y:
			merged, i, isB = append(merged, x), i+1, false
		default:
			merged, j, isA = append(merged, y), j+1, false
		}
	}
	var union Node
	switch {
	case isA && j == endB:
		union = a
	case isB && i == endA:
		union = b
	default:
		merged = append(append(merged, words[i:endA]...), words[j:endB]...)
		union = f.intern(l, merged, f.Mask(a).Or(f.Mask(b)))
	}
	l.merged = merged
	l.unions.Put(a, uint32(b), uint32(union))
	return union
}

// The operations below take nodes of the top level, while no node is being built.

// Minus returns the vectors of a that are not in b.
func (f *Forest) Minus(a, b Node) Node {
	known := map[[2]Node]Node{}
	var minus func(level int, a, b Node) Node
	minus = func(level int, a, b Node) Node {
		if a == b {
			return Empty
		}
		if a == Empty || b == Empty {
			return a
		}
		rest, ok := known[[2]Node{a, b}]
		if !ok {
			for value, child := range f.Arcs(a) {
				f.Add(level, value, minus(level+1, child, f.Child(b, value)))
			}
			rest = f.Finish(level)
			known[[2]Node{a, b}] = rest
		}
		return rest
	}
	return minus(0, a, b)
}

// Select returns the vectors of a set whose value at one level is wanted.
func (f *Forest) Select(set Node, at int, wanted func(value uint32) bool) Node {
	known := map[Node]Node{}
	var filter func(level int, n Node) Node
	filter = func(level int, n Node) Node {
		if level > at {
			return n
		}
		kept, ok := known[n]
		if !ok {
			for value, child := range f.Arcs(n) {
				if level < at || wanted(value) {
					f.Add(level, value, filter(level+1, child))
				}
			}
			kept = f.Finish(level)
			known[n] = kept
		}
		return kept
	}
	return filter(0, set)
}

// Single returns the set of one vector.
func (f *Forest) Single(vector []uint32) Node {
	n := Terminal
	for level := len(vector) - 1; level >= 0; level-- {
		f.Add(level, vector[level], n)
		n = f.Finish(level)
	}
	return n
}

// First returns the least vector of a set that is not empty.
func (f *Forest) First(set Node) []uint32 {
	vector := make([]uint32, len(f.Levels))
	for level := range vector {
		vector[level], set = f.Arc(int(set) + header)
	}
	return vector
}

// Has reports whether a vector is in a set.
func (f *Forest) Has(set Node, vector []uint32) bool {
	for _, value := range vector {
		set = f.Child(set, value)
	}
	return set != Empty
}

// Count returns the number of vectors in a set.
func (f *Forest) Count(set Node) *big.Int {
	known := map[Node]*big.Int{Empty: new(big.Int), Terminal: big.NewInt(1)}
	var count func(Node) *big.Int
	count = func(n Node) *big.Int {
		sum, ok := known[n]
		if !ok {
			sum = new(big.Int)
			for _, a := range f.arcs(n) {
				sum.Add(sum, count(Node(a)))
			}
			known[n] = sum
		}
		return sum
	}
	return count(set)
}

// CountPending returns a lower bound, good to a few digits, on the most vectors that a node being built has.
// It may be called from Pause.
func (f *Forest) CountPending() *big.Int {
	known := newBlock[uint32](len(f.words.Items)/header+1, f.words.Account) // no node is shorter than a header
	defer known.close()
	known.items[Terminal/header] = math.Float32bits(1)
	var count func(Node) float64
	count = func(n Node) float64 {
		place := &known.items[n/header]
		if *place == 0 {
			sum := 0.0
			for _, a := range f.arcs(n) {
				sum += count(Node(a))
			}
			*place = math.Float32bits(roundDown(sum))
		}
		return float64(math.Float32frombits(*place))
	}
	most := 0.0
	for k := range f.Levels {
		sum, l := 0.0, &f.Levels[k]
		for _, value := range l.values {
			sum += count(l.children[value])
		}
		most = max(most, float64(roundDown(sum)))
	}
	whole, _ := big.NewFloat(most).Int(nil)
	return whole
}

func roundDown(x float64) float32 {
	near := float32(min(x, math.MaxFloat32))
	if float64(near) > x {
		return math.Nextafter32(near, 0)
	}
	return near
}
