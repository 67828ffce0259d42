package tables

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"
)

// Layout packs a vector of 64-bit fields into a key. A bit of a field gets the
// key's next free bit when it is first set in any state. So a key is no wider
// than the model needs, and a stored key keeps its meaning as others grow.
type Layout struct {
	mu     sync.Mutex
	owners []int32 // for each bit of a key, 64*field + bit
	places map[int32]int32

	publisher *publisher // apart, since a table that outlives its space must not keep all of that alive
}

// Bits returns the width of a key so far.
func (l *Layout) Bits() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.owners)
}

// Owners says, for each bit of a key, which field's bit it is.
func (l *Layout) Owners() []int32 {
	_, owners := l.place(-1)
	return owners
}

// MaskFrom returns the bits, in a key's first two words, of the fields from one on.
func (l *Layout) MaskFrom(field int) Mask {
	var key [2]uint64
	for place, owner := range l.Owners() {
		if place < 128 && int(owner>>6) >= field {
			key[place>>6] |= 1 << (place & 63)
		}
	}
	return Mask{key[0], key[1]}
}

// Restore is the inverse of Owners, for an empty layout.
func (l *Layout) Restore(owners []int32) {
	for _, owner := range owners {
		l.place(owner)
	}
}

// place returns the key's bit for a field's bit, and all owners so far.
func (l *Layout) place(owner int32) (int32, []int32) {
	place, owners, ok := l.put(owner, !l.publisher.isSet())
	if !ok && owner >= 0 {
		l.publisher.publish(layoutNumber, string(binary.LittleEndian.AppendUint32(nil, uint32(owner))))
		place, owners, _ = l.put(owner, true)
	}
	return place, owners
}

// put finds a field's bit, and otherwise places it if it may.
func (l *Layout) put(owner int32, mayAdd bool) (place int32, owners []int32, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	place, ok = l.places[owner]
	if !ok && owner >= 0 && mayAdd {
		if l.places == nil {
			l.places = map[int32]int32{}
		}
		place, ok = int32(len(l.owners)), true
		l.places[owner], l.owners = place, append(l.owners, owner)
	}
	return place, slices.Clip(l.owners), ok
}

// TooNarrow is the panic of an Expander whose keys have too few words.
type TooNarrow struct{}

// EngineSignal implements Signal.
func (TooNarrow) EngineSignal() {}

// Packer is one goroutine's use of a Layout. It holds one state both as a key
// and as fields, and moves between states by their differences alone.
type Packer struct {
	Key    []uint64
	Fields []uint64
	// Dirty has a bit for each field that Load may have changed. The caller clears it.
	Dirty []uint64

	layout *Layout
	// counting says that fields count up from 0. Their bits are then placed in order.
	counting bool
	owners   []int32
	places   []int32 // 1 + the inverse of owners, or 0 if not known here yet
}

// NewPacker returns a packer that holds the state whose fields are all zero.
func NewPacker(layout *Layout, fields, words int) Packer {
	return Packer{
		Key: Padded[uint64](words), Fields: Padded[uint64](fields), Dirty: Padded[uint64](fields/64 + 1),
		layout: layout, places: make([]int32, 64*fields),
	}
}

// Padded returns a slice that shares no cache line with another worker's.
func Padded[T any](n int) []T {
	const margin = 16
	return make([]T, n+2*margin)[margin : margin+n : margin+n]
}

// Load moves to the state with a key.
func (p *Packer) Load(key []uint64) {
	fields, dirty := p.Fields, p.Dirty
	for w, word := range key {
		diff := word ^ p.Key[w]
		if diff == 0 {
			continue
		}
		p.Key[w] = word
		if 64*w+bits.Len64(diff) > len(p.owners) {
			p.owners = p.layout.Owners()
		}
		owners, first := p.owners[64*w:], dirty[0] // the first word of dirty stays in a register
		for ; diff != 0; diff &= diff - 1 {
			owner := uint(owners[bits.TrailingZeros64(diff)])
			fields[owner>>6] ^= 1 << (owner & 63)
			if owner < 1<<12 {
				first |= 1 << (owner >> 6)
			} else {
				dirty[owner>>12] |= 1 << (owner >> 6 & 63)
			}
		}
		dirty[0] = first
	}
}

// Flip changes key so that a field changes by diff, as in field ^= diff.
func (p *Packer) Flip(key []uint64, field int, diff uint64) {
	places := (*[64]int32)(p.places[64*field:])
	for ; diff != 0; diff &= diff - 1 {
		bit := bits.TrailingZeros64(diff) & 63
		if places[bit] == 0 {
			p.learn(64*field + bit)
		}
		place := uint(places[bit] - 1)
		key[place>>6] ^= 1 << (place & 63)
	}
}

func (p *Packer) learn(owner int) {
	if p.counting && owner%64 > 0 && p.places[owner-1] == 0 {
		p.learn(owner - 1)
	}
	place, _ := p.layout.place(int32(owner))
	if int(place) >= 64*len(p.Key) {
		panic(TooNarrow{})
	}
	p.places[owner] = place + 1
}
