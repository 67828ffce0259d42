package checker

import (
	"iter"
	"math/bits"

	"mcheck/checker/internal/guard"
)

// ID names a process, or one of a plain system's actors, by its number from 0.
// Traces show it by name, and symmetry reduction knows to rename it.
type ID int

// Nobody is the ID of no process.
const Nobody ID = -1

// PerID is a slice with an element for each ID.
type PerID[T any] []T

// Time is a logical time, such as a Lamport stamp. Zero means no time at all.
// A system that calls ShiftTimes or RankTimes keeps all the others small, and
// must start its clocks at 1.
type Time int

// Set is a set of the IDs 0 to 63; adding any other is a fault in the model.
// For more IDs use a map. The zero value is empty.
type Set uint64

// SetOf returns the set of these IDs.
func SetOf(ids ...ID) Set {
	var s Set
	for _, id := range ids {
		s.Add(id)
	}
	return s
}

// Below returns the set of the IDs 0 to n-1.
func Below(n int) Set {
	if uint(n) > 64 {
		outsideSet(ID(n - 1))
	}
	return 1<<n - 1
}

// Add puts id in the set.
func (s *Set) Add(id ID) {
	if uint(id) >= 64 {
		outsideSet(id)
	}
	*s |= 1 << (id & 63)
}

//go:noinline
func outsideSet(id ID) {
	guard.Failf("puts %d in a Set, which holds only the IDs 0 to 63; use a map[ID]bool", id)
}

// Remove takes id out of the set.
func (s *Set) Remove(id ID) { *s &^= 1 << uint(id) }

// Has reports whether id is in the set.
func (s Set) Has(id ID) bool { return s>>uint(id)&1 != 0 }

// Len returns the number of IDs in the set.
func (s Set) Len() int { return bits.OnesCount64(uint64(s)) }

// Max returns the highest ID in the set, or Nobody.
func (s Set) Max() ID { return ID(bits.Len64(uint64(s)) - 1) }

// All yields the set's IDs in order.
func (s Set) All() iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for rest := uint64(s); rest != 0 && yield(ID(bits.TrailingZeros64(rest))); rest &= rest - 1 {
		}
	}
}
