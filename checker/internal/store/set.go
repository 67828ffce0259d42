// Package store is the exact set of visited states.
//
// It has no locks. Its shards are independent, and the search gives each to one
// worker at a time. A key's first word is stored as its hash, which is one to
// one for any value of the other words, so no two keys are ever confused.
package store

import (
	"math/bits"

	"mcheck/checker/internal/mem"
)

// ShardBits is how many top bits of a hash choose its shard.
const ShardBits = 9

// Shards is the number of shards.
const Shards = 1 << ShardBits

// Result is what became of a Probe.
type Result uint8

// The results.
const (
	Insert  Result = iota // asks to add the key; it stays if the key was added
	Lookup                // asks only to find the key; it stays if the key is absent
	Present               // the key was there already
)

// Probe is a request to the set, and then its answer.
type Probe struct {
	Hash uint64
	// High is a key's second word. After Visit, in a numbered set, it is the
	// key's ID: a number that is nearly dense.
	High   uint64
	Index  uint32 // of the key's record
	Result Result
}

// Hash returns a key's hash. Zero words at the end of a key do not change it.
func Hash(key []uint64) uint64 {
	var rest uint64
	for i := len(key) - 1; i > 0; i-- {
		rest = mix(rest ^ key[i])
	}
	return mix(key[0] ^ rest)
}

// Hash1 is Hash for a key of one word.
func Hash1(low uint64) uint64 { return mix(low) }

// Hash2 is Hash for a key of at most two words.
func Hash2(low, high uint64) uint64 { return mix(low ^ mix(high)) }

// mix is one to one, and takes 0 to 0.
func mix(x uint64) uint64 {
	x = (x ^ x>>32) * 0x9e3779b97f4a7c15
	x = (x ^ x>>29) * 0xbf58476d1ce4e5b9
	return x ^ x>>32
}

// Set is a set of keys.
type Set struct {
	format
	wide   bool // keys have more than two words, so a slot's High locates the rest in its shard's log
	pool   *mem.Pool
	shards [Shards]shard
}

type shard struct {
	extent
	count, limit int
	log          wordLog
}

// New returns an empty set. A numbered one gives each key an ID.
func New(pool *mem.Pool, numbered bool) *Set {
	return &Set{format: newFormat(0, numbered), pool: pool}
}

// Clear empties the set, and gives its pages back.
func (s *Set) Clear() {
	for i := range s.shards {
		s.shards[i].release(s.pool)
		s.shards[i] = shard{}
	}
	clear(s.nursery)
}

// Visit answers probes in order. records holds their keys, each followed by
// one more word; stride is the sum. Calls for different shards may run at once.
func (s *Set) Visit(probes []Probe, records []uint64, stride int) {
	// Memory is asked for a group before it is needed, so that the misses overlap.
	for s.Prefetch(probes); len(probes) > 0; {
		n := min(group, len(probes))
		s.Prefetch(probes[n:])
		s.answer(probes[:n], records, stride)
		probes = probes[n:]
	}
}

const group = 16

// Prefetch starts to load what the first few probes will need.
func (s *Set) Prefetch(probes []Probe) {
	var buckets [group]bucket
	probes = probes[:min(group, len(probes))]
	for i := range probes {
		hash := probes[i].Hash
		sh := &s.shards[hash>>(64-ShardBits)]
		if sh.pages == nil {
			s.grow(sh, int(hash>>(64-ShardBits)))
		}
		page, index := sh.place(hash >> 7 & mask48)
		buckets[i] = s.bucket(sh.pages[page], index)
	}
	prefetch(buckets[:len(probes)], s.size)
}

func (s *Set) answer(probes []Probe, records []uint64, stride int) {
	f := &s.format
probing:
	for i := range probes {
		p := &probes[i]
		number := p.Hash >> (64 - ShardBits)
		sh := &s.shards[number]
		tag, middle := p.Hash&0x7f|0x80, p.Hash>>7&mask48
		page, index := sh.place(middle)
		for {
			b := f.bucket(sh.pages[page], index)
			tags := tags(b)
			for m := matches(tags, tag); m != 0; m &= m - 1 {
				at := uintptr(bits.TrailingZeros64(m) >> 3)
				slot := f.slot(at)
				if f.middle(b, slot) != middle || tags>>(8*at&63)&0xff != tag {
					continue
				}
				if high := f.high(b, slot); !s.wide && high == p.High || s.wide && sh.log.equal(high, rest(records, p, stride)) {
					p.Result, p.High = Present, uint64(f.id(b, slot))
					continue probing
				}
			}
			if at := used(tags); at < slots {
				if p.Result == Lookup {
					continue probing
				}
				if s.wide {
					p.High = sh.log.add(rest(records, p, stride))
				}
				f.put(b, at, tags, tag, middle, p.High)
				if f.numbered {
					p.High = uint64(sh.count)<<ShardBits | number
					f.putID(b, at, uint32(p.High))
				}
				sh.count++
				if sh.count >= sh.limit {
					s.grow(sh, int(number))
				}
				continue probing
			}
			page, index = sh.next(page, index)
		}
	}
}

// rest returns the words of a probe's key after the first.
func rest(records []uint64, p *Probe, stride int) []uint64 {
	at := int(p.Index) * stride
	return records[at+1 : at+stride-1]
}
