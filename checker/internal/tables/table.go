package tables

import (
	"hash/maphash"
	"math"
	"math/bits"
	"strings"
	"sync"
	"sync/atomic"

	"mcheck/checker/internal/guard"
)

// Table numbers strings from 0, in the order of their first use. It may hold
// millions, so its bytes and its index are in large blocks without pointers.
type Table struct {
	count atomic.Uint32
	// pages holds the strings by number. Each is twice the size of the one before.
	pages  [33 - firstPageBits]atomic.Pointer[[]string]
	shards [16]atomic.Pointer[tableShard] // made on first use, for most tables are tiny

	publisher *publisher // that of its space, or nil
	number    int        // in its space
}

const firstPageBits = 4

type tableShard struct {
	sync.Mutex
	index []uint64 // open-addressed: half of a string's hash, and 1 + its number
	count int
	block strings.Builder
}

var tableSeed = maphash.MakeSeed()

// Intern returns the number of s. It keeps no reference to s.
func (t *Table) Intern(s string) uint32 {
	id, ok := t.intern(s, !t.publisher.isSet())
	if !ok {
		t.publisher.publish(t.number, s)
		id, _ = t.intern(s, true)
	}
	return id
}

// intern finds s, and otherwise adds it if it may.
func (t *Table) intern(s string, mayAdd bool) (id uint32, ok bool) {
	hash := maphash.String(tableSeed, s)
	place := &t.shards[hash%uint64(len(t.shards))]
	if place.Load() == nil {
		place.CompareAndSwap(nil, &tableShard{index: make([]uint64, 4)})
	}
	shard := place.Load()
	shard.Lock()
	defer shard.Unlock()
	mask := uint64(len(shard.index) - 1)
	i := hash >> 32 & mask
	for ; shard.index[i] != 0; i = (i + 1) & mask {
		if entry := shard.index[i]; entry>>32 == hash>>32 && t.Value(uint32(entry)-1) == s {
			return uint32(entry) - 1, true
		}
	}
	if !mayAdd {
		return 0, false
	}
	id = t.add(shard.keep(s))
	shard.index[i] = hash>>32<<32 | uint64(id+1)
	shard.count++
	if 4*shard.count >= 3*len(shard.index) {
		shard.grow()
	}
	return id, true
}

func (shard *tableShard) keep(s string) string {
	b := &shard.block
	if b.Cap()-b.Len() < len(s) {
		size := max(len(s), min(2*b.Cap(), 1<<16))
		b.Reset()
		b.Grow(size)
	}
	b.WriteString(s)
	return b.String()[b.Len()-len(s):]
}

func (shard *tableShard) grow() {
	index := make([]uint64, 2*len(shard.index))
	mask := uint64(len(index) - 1)
	for _, entry := range shard.index {
		if entry != 0 {
			i := entry >> 32 & mask
			for index[i] != 0 {
				i = (i + 1) & mask
			}
			index[i] = entry
		}
	}
	shard.index = index
}

func (t *Table) add(s string) uint32 {
	id := t.count.Add(1) - 1
	if id >= math.MaxInt32 {
		guard.Failf("gives one part of the state more than two billion values")
	}
	page, at := pageOf(id)
	if t.pages[page].Load() == nil {
		t.pages[page].CompareAndSwap(nil, new(make([]string, 1<<(page+firstPageBits))))
	}
	(*t.pages[page].Load())[at] = s
	return id
}

func pageOf(id uint32) (page int, at uint32) {
	id += 1 << firstPageBits
	top := bits.Len32(id) - 1
	return top - firstPageBits, id &^ (1 << top)
}

// Value returns the string with a number.
func (t *Table) Value(id uint32) string {
	page, at := pageOf(id)
	return (*t.pages[page].Load())[at]
}

// Len returns the number of strings, while nobody is adding any.
func (t *Table) Len() int { return int(t.count.Load()) }
