package contents

import (
	"cmp"
	"encoding/binary"
	"slices"

	"mcheck/checker/internal/codec"
)

// Reading finds two pointers to one value, but not a pointer to a field or an element of
// another, nor two ways to one empty map. A write through one would show in the other.

// region is memory that an object reaches.
type region struct {
	start, end uintptr
	position   int // in the contents, which names it whatever its address
	slice      bool
}

// overlap is two regions with memory in common, in the order of reading.
type overlap struct {
	first, second, distance int
	ofSlices                bool
}

func (r *Reader) reach(p codec.Pointer, size uintptr, slice bool) {
	if p != nil && size > 0 && !r.inLeftOut {
		r.regions = append(r.regions, region{uintptr(p), uintptr(p) + size, len(r.buf), slice})
	}
}

// overlaps writes which regions overlap. That two slices do is no part of the identity, since it turns on their capacities.
func (r *Reader) overlaps() {
	slices.SortFunc(r.regions, func(a, b region) int { return cmp.Or(cmp.Compare(a.start, b.start), a.position-b.position) })
	var all []overlap
	for i, low := range r.regions {
		for k, high := range r.regions[i+1:] {
			if high.start >= low.end {
				break
			}
			if low.slice && high.slice && k > 0 { // one neighbour shows that an array is shared
				continue
			}
			a, b := low, high
			if a.position > b.position {
				a, b = b, a
			}
			all = append(all, overlap{a.position, b.position, int(b.start - a.start), a.slice && b.slice})
		}
	}
	slices.SortFunc(all, func(a, b overlap) int { return cmp.Or(a.first-b.first, a.second-b.second) })
	for _, o := range all {
		to := &r.buf
		if o.ofSlices {
			to = &r.rest
		}
		for _, n := range [...]int{o.first, o.second, o.distance} {
			*to = binary.AppendVarint(*to, int64(n))
		}
	}
}
