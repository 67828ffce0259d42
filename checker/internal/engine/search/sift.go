package search

import (
	"math/bits"
	"slices"

	"mcheck/checker/internal/store"
)

// recent holds keys that one worker made earlier in the search's order.
// Siblings share successors, so it spares the set most of its duplicates.
type recent [1 << recentBits]struct{ hash, high uint64 }

const recentBits = 14

func (r *recent) clear() {
	clear(r[:])
	r[0].hash = 1 // no key with this hash belongs here, whereas the zero key does
}

// sift moves the buffered successors to the chunk, as probes for the set, but
// for those that are known to be old.
func (w *worker) sift(c *chunk) {
	stride, records := w.search.words+1, w.out.Records
	count := len(records) / stride
	probes := slices.Grow(w.sifted[:0], count)[:count]
	w.sifted, w.out.Records = probes, records[:0]
	hash(probes, records, stride)
	if w.recent != nil && stride <= 3 {
		probes = w.recent.filter(probes)
	}
	first := len(c.ordinals)
	c.kept, c.ordinals = slices.Grow(c.kept, len(probes)*stride)[:(first+len(probes))*stride], slices.Grow(c.ordinals, len(probes))[:first+len(probes)]
	kept, ordinals, partitions := c.kept[first*stride:], c.ordinals[first:], c.probes
	shift := uint(63 - bits.TrailingZeros(uint(len(partitions))))
	for i, p := range probes {
		copyRecord(kept[i*stride:], records[int(p.Index)*stride:], stride)
		ordinals[i], p.Index = uint32(c.successors)+p.Index, uint32(first+i)
		partition := &partitions[p.Hash>>1>>(shift&63)]
		*partition = append(*partition, p)
	}
	c.successors += count
}

// copyRecord spares the usual short records a call.
func copyRecord(to, from []uint64, stride int) {
	switch stride {
	case 2:
		*(*[2]uint64)(to) = [2]uint64(from)
	case 3:
		to[2], to[1], to[0] = from[2], from[1], from[0]
	default:
		copy(to[:stride], from)
	}
}

// hash makes a probe for each record.
func hash(probes []store.Probe, records []uint64, stride int) {
	for i := range probes {
		record, p := records[i*stride:][:stride], &probes[i]
		p.Index, p.Result = uint32(i), store.Result(record[stride-1]>>63)
		switch stride {
		case 2:
			p.Hash, p.High = store.Hash2(record[0], 0), 0
		case 3:
			p.Hash, p.High = store.Hash2(record[0], record[1]), record[1]
		default:
			p.Hash, p.High = store.Hash(record[:stride-1]), 0
		}
	}
}

// filter drops the probes whose keys are in the cache, and puts the others
// there. Hits are unpredictable, so it does not branch on them.
func (r *recent) filter(probes []store.Probe) []store.Probe {
	kept := 0
	for i := range probes {
		p := &probes[i]
		hash, high, index, result := p.Hash, p.High, p.Index, p.Result
		slot := &r[hash&(1<<recentBits-1)]
		diff := (slot.hash ^ hash) | (slot.high ^ high)
		if result == store.Insert {
			slot.hash, slot.high = hash, high
		}
		probes[kept] = store.Probe{Hash: hash, High: high, Index: index, Result: result}
		kept += int((diff | -diff) >> 63)
	}
	return probes[:kept]
}
