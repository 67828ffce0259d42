package tables

import "math/bits"

// Cache remembers a function of two words, for one goroutine. It grows up to a
// size, and then starts afresh whenever it is full.
type Cache[V any] struct {
	entries []cached[V]
	shift   uint
	count   int
}

type cached[V any] struct {
	a, notB uint64 // notB is 0 only in an unused entry
	value   V
}

const maxCached = 1 << 17

// NewCache returns an empty cache.
func NewCache[V any]() Cache[V] {
	var c Cache[V]
	c.resize(1 << 4)
	return c
}

// Find returns the value for two words, or nil. It is good until the next Put.
func (c *Cache[V]) Find(a, b uint64) *V {
	for i := (a*golden + b*0xd6e8feb86659fd93) >> (c.shift & 63); ; i = (i + 1) & uint64(len(c.entries)-1) {
		e := &c.entries[i]
		if e.a == a && e.notB == ^b {
			return &e.value
		}
		if e.notB == 0 {
			return nil
		}
	}
}

const golden = 0x9e3779b97f4a7c15

// Put adds the value for two words that have none. b must have a bit that is not set.
func (c *Cache[V]) Put(a, b uint64, value V) *V {
	size := len(c.entries)
	switch {
	case 4*c.count < size, size >= 1<<12 && 2*c.count < size: // a collision costs more than a small table's spare room
	case size < maxCached:
		c.resize(2 * size)
	default:
		clear(c.entries)
		c.count = 0
	}
	i := (a*golden + b*0xd6e8feb86659fd93) >> c.shift
	for c.entries[i].notB != 0 {
		i = (i + 1) & uint64(len(c.entries)-1)
	}
	c.entries[i] = cached[V]{a, ^b, value}
	c.count++
	return &c.entries[i].value
}

func (c *Cache[V]) resize(size int) {
	old := c.entries
	*c = Cache[V]{entries: make([]cached[V], size), shift: shiftFor(size)}
	for i := range old {
		if old[i].notB != 0 {
			c.Put(old[i].a, ^old[i].notB, old[i].value)
		}
	}
}

// shiftFor returns the shift that turns a hash into an index of a table.
func shiftFor(size int) uint { return uint(64 - bits.TrailingZeros(uint(size))) }

// Row remembers a function of a Table's numbers, for one goroutine. Numbers that
// are far apart share a place. The zero value is empty.
type Row[V any] struct{ entries []numbered[V] }

type numbered[V any] struct {
	next  uint32 // 1 + the number, or 0 in an unused entry
	value V
}

const rowSize = 1 << 15

// Find returns the value for a number, or nil. It is good until the next Put.
func (r *Row[V]) Find(id uint64) *V {
	if at := id % rowSize; at < uint64(len(r.entries)) && r.entries[at].next == uint32(id)+1 {
		return &r.entries[at].value
	}
	return nil
}

// Rival returns the number whose value Put would drop, if there is one.
func (r *Row[V]) Rival(id uint64) (rival uint64, ok bool) {
	if at := id % rowSize; at < uint64(len(r.entries)) && r.entries[at].next != 0 {
		return uint64(r.entries[at].next - 1), true
	}
	return 0, false
}

// Put sets the value for a number.
func (r *Row[V]) Put(id uint64, value V) *V {
	at := int(id % rowSize)
	r.entries = append(r.entries, make([]numbered[V], max(0, at+1-len(r.entries)))...)
	r.entries[at] = numbered[V]{uint32(id) + 1, value}
	return &r.entries[at].value
}

// Numbers yields the numbers that have a value.
func (r *Row[V]) Numbers(yield func(uint64) bool) {
	for i := range r.entries {
		if next := r.entries[i].next; next != 0 && !yield(uint64(next-1)) {
			return
		}
	}
}
