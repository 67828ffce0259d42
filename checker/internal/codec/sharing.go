package codec

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
)

// claim notes memory that the value reaches. It returns false once an exclusive
// region is seen twice, which ends the walk of a pointer cycle.
func (e *Encoder) claim(p Pointer, size uintptr, exclusive bool) bool {
	if size == 0 {
		return true
	}
	e.regions = append(e.regions, region{uintptr(p), uintptr(p) + size, exclusive, e.where()})
	e.shared = e.shared || exclusive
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

// overlap finds a pointer or a map that another field reaches too. Decoding
// would silently part the two, so such a value is refused.
func (e *Encoder) overlap() *Error {
	if !e.shared {
		return nil
	}
	slices.SortStableFunc(e.regions, func(a, b region) int { return cmp.Compare(a.start, b.start) })
	reach := e.regions[0]
	for _, r := range e.regions[1:] {
		if r.start < reach.end && (r.exclusive || reach.exclusive) {
			if strings.HasPrefix(r.path, reach.path+".") || strings.HasPrefix(r.path, reach.path+"[") {
				return &Error{r.path, "points back into " + reach.path + ": a pointer cycle cannot be state; use an index instead"}
			}
			return &Error{r.path, "is shared with " + reach.path + "; give each field its own copy of a map or pointer"}
		}
		if r.end > reach.end {
			reach = r
		}
	}
	return nil
}

func (e *Encoder) where() string {
	const shown = 24
	if len(e.path) > shown {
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
