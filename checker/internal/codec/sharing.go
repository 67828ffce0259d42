package codec

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
)

// claim notes memory that the value reaches. It returns false once an exclusive
// region is seen twice, which ends the walk of a pointer cycle.
func (e *Encoder) claim(p Pointer, size uintptr, slice *place, exclusive bool) bool {
	if size == 0 || e.foreign {
		return true
	}
	e.regions = append(e.regions, region{}) // filled in place, since copying one that was just written stalls the processor
	r := &e.regions[len(e.regions)-1]
	r.start, r.end, r.exclusive, r.place = uintptr(p), uintptr(p)+size, exclusive, slice
	if e.path != nil {
		r.path = e.where()
	}
	if !exclusive || len(e.regions) < 64 && e.path == nil {
		return true
	}
	if e.seen == nil {
		e.seen = map[Pointer]bool{}
	}
	again := e.seen[p]
	e.seen[p] = true
	return !again
}

// overlaps yields each region that begins inside another, after that other.
func (e *Encoder) overlaps(yield func(outer, inner *region) bool) {
	if len(e.regions) < 2 || len(e.regions) == 2 && (e.regions[0].end <= e.regions[1].start || e.regions[1].end <= e.regions[0].start) {
		return
	}
	slices.SortStableFunc(e.regions, func(a, b region) int { return cmp.Compare(a.start, b.start) })
	reach := &e.regions[0]
	for i := 1; i < len(e.regions); i++ {
		r := &e.regions[i]
		if r.start < reach.end && !yield(reach, r) {
			return
		}
		if r.end > reach.end {
			reach = r
		}
	}
}

// sharing finds memory that two fields reach. Decoding would silently part the
// two, so a pointer or a map is refused, and slices are left to the scope.
func (e *Encoder) sharing() *Error {
	for outer, inner := range e.overlaps {
		switch {
		case inner.exclusive || outer.exclusive:
			if strings.HasPrefix(inner.path, outer.path+".") || strings.HasPrefix(inner.path, outer.path+"[") {
				return &Error{inner.path, "points back into " + outer.path + ": a pointer cycle cannot be state; use an index instead, or give a type that marshals itself a field `_ func()`"}
			}
			return &Error{inner.path, "is shared with " + outer.path + "; give each field its own copy of a map or pointer"}
		case outer.place != nil && inner.place != nil:
			e.noteSharing(outer, inner)
		case outer.place != nil:
			return &Error{outer.path, sliceOfArray}
		case inner.place != nil:
			return &Error{inner.path, sliceOfArray}
		}
	}
	return nil
}

const sliceOfArray = "is a slice of an array in the same state, and a copy would part the two; keep an index, or use slices.Clone"

func (e *Encoder) noteSharing(a, b *region) {
	if e.quiet {
		return
	}
	shared := pair{a.place, b.place, sharesPrefix}
	if a.end > b.end || a.end == b.end && a.place.path > b.place.path {
		shared.first, shared.second = b.place, a.place
	}
	if a.end == b.end {
		shared.how = sharesEnd
	}
	s := a.place.scope
	s.mu.Lock()
	defer s.mu.Unlock()
	s.share(shared)
}

func (e *Encoder) where() string {
	const shown = 24
	switch {
	case e.path == nil:
		return ""
	case len(e.path) > shown:
		return strings.Join(e.path[:shown], "") + "..."
	}
	return strings.Join(e.path, "")
}

// Footprint tells whether a value still lies in the memory that it was decoded
// into. One that a step left equal may since have come to share some.
type Footprint uint64

func (f *Footprint) add(p Pointer, capacity int) {
	high, low := bits.Mul64(uint64(uintptr(p)), uint64(uintptr(p))*0x9e3779b97f4a7c15+uint64(2*capacity+1))
	*f += Footprint(high ^ low)
}
