package causality

import "slices"

// Vector is a vector stamp: for each process, how many of its events are known.
// Vectors that are compared or merged must have the same length.
type Vector []int

// Before reports whether v is at most w in every entry, and differs from it.
func (v Vector) Before(w Vector) bool {
	sameLength(v, w)
	for p := range v {
		if v[p] > w[p] {
			return false
		}
	}
	return !slices.Equal(v, w)
}

// Concurrent reports whether v and w differ, with neither before the other.
func (v Vector) Concurrent(w Vector) bool {
	return !v.Before(w) && !w.Before(v) && !slices.Equal(v, w)
}

// Merge returns a new vector with the greater of v and w in every entry.
func (v Vector) Merge(w Vector) Vector {
	sameLength(v, w)
	merged := make(Vector, len(v))
	for p := range v {
		merged[p] = max(v[p], w[p])
	}
	return merged
}

func sameLength(v, w Vector) {
	if len(v) != len(w) {
		panic("causality: the vectors have different lengths")
	}
}

// HappenedBefore reports whether a chain of messages and of steps within
// processes leads from a to b. No event happened before itself.
func (x *Execution) HappenedBefore(a, b Event) bool {
	return x.index(a) != x.index(b) && int(x.row(x.vectors(), b)[a.Process]) >= a.Number
}

// Concurrent reports whether a and b differ and neither happened before the other.
func (x *Execution) Concurrent(a, b Event) bool {
	return !x.HappenedBefore(a, b) && !x.HappenedBefore(b, a) && a != b
}

// Vector returns e's vector stamp: the number of events of each process among
// e and those that happened before it. As a [Cut], it is the least consistent
// cut that contains e.
func (x *Execution) Vector(e Event) Vector {
	v := make(Vector, len(x.length))
	for p, n := range x.row(x.vectors(), e) {
		v[p] = int(n)
	}
	return v
}

// Lamport returns e's Lamport stamp, for clocks that start at 0 and add 1 at
// every event: the length of the longest causal chain that ends at e.
func (x *Execution) Lamport(e Event) int { return x.lamport[x.index(e)] }

// stampLamport stamps an event whose whole past is stamped.
func (x *Execution) stampLamport(e Event) {
	i, clock := x.index(e), 0
	if e.Number > 1 {
		clock = x.lamport[i-1]
	}
	for _, m := range x.received(i) {
		clock = max(clock, x.Lamport(m.Send))
	}
	x.lamport[i] = clock + 1
}

func (x *Execution) row(vectors []int32, e Event) []int32 {
	return vectors[x.index(e)*len(x.length):][:len(x.length)]
}

func (x *Execution) stampVectors() []int32 {
	vectors := make([]int32, len(x.order)*len(x.length))
	for _, e := range x.order {
		row := x.row(vectors, e)
		if e.Number > 1 {
			copy(row, x.row(vectors, Event{e.Process, e.Number - 1}))
		}
		for _, m := range x.received(x.index(e)) {
			for p, n := range x.row(vectors, m.Send) {
				row[p] = max(row[p], n)
			}
		}
		row[e.Process]++
	}
	return vectors
}
