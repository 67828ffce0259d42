package visited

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

// Sifter puts successors into batches, for one worker.
type Sifter struct {
	recent *recent // or nil
	probes []store.Probe
}

// Remember has the sifter drop successors that it has met lately, from now on.
func (s *Sifter) Remember() {
	if s.recent == nil {
		s.recent = new(recent)
		s.recent.clear()
	}
}

// Forget is for when those are not in the set after all.
func (s *Sifter) Forget() {
	if s.recent != nil {
		s.recent.clear()
	}
}

// Sift adds successors' records to a batch. With lookUp they only ask whether they are there, and are not admitted.
func (s *Sifter) Sift(b *Batch, records []uint64, lookUp bool) {
	stride, request := b.stride, store.Insert
	if lookUp {
		request = store.Lookup
	}
	count := len(records) / stride
	probes := slices.Grow(s.probes[:0], count)[:count]
	s.probes = probes
	hash(probes, records, stride, request)
	if s.recent != nil && stride <= 3 {
		probes = s.recent.filter(probes)
	}
	first := len(b.ordinals)
	b.kept = slices.Grow(b.kept, len(probes)*stride)[:(first+len(probes))*stride]
	b.ordinals = slices.Grow(b.ordinals, len(probes))[:first+len(probes)]
	kept, ordinals, partitions := b.kept[first*stride:], b.ordinals[first:], b.probes
	shift := uint(63 - bits.TrailingZeros(uint(len(partitions))))
	for i, p := range probes {
		copyRecord(kept[i*stride:], records[int(p.Index)*stride:], stride)
		ordinals[i], p.Index = uint32(b.Successors)+p.Index, uint32(first+i)
		partition := &partitions[p.Hash>>1>>(shift&63)]
		*partition = append(*partition, p)
	}
	b.Successors += count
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

// hash makes a probe for each record. The usual short keys have loops of their own.
func hash(probes []store.Probe, records []uint64, stride int, request store.Result) {
	switch stride {
	case 2:
		for i := range probes {
			probes[i] = store.Probe{Hash: store.Hash1(records[2*i]), Index: uint32(i), Result: request}
		}
	case 3:
		for i := range probes {
			high := records[3*i+1]
			probes[i] = store.Probe{Hash: store.Hash2(records[3*i], high), High: high, Index: uint32(i), Result: request}
		}
	default:
		for i := range probes {
			probes[i] = store.Probe{Hash: store.Hash(records[i*stride:][:stride-1]), Index: uint32(i), Result: request}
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
