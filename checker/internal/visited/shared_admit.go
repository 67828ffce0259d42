package visited

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"mcheck/checker/internal/mem"
	"mcheck/checker/internal/store"
)

// router holds a round's keys on their way to their owners.
//
// A message of keys has their number and their size in bytes, and then the keys.
// The top bit of a key's last byte says that it is only to be looked up.
type router struct {
	own []*Batch
	// offsets has, for each of those and each rank, where its keys begin in the message.
	offsets [][]int

	received []*Batch // the keys that this rank owns, in the search's order
	sources  []source
	identity []uint32
}

// source is the part of a message that a received batch comes from.
type source struct {
	rank, size, count int
	keys              []byte
}

const (
	// receivedBatch is the most keys in a received batch. Their bits fill whole words.
	receivedBatch = 1 << 11
	lookUpBit     = 0x80
)

// owner returns the rank that owns a hash. It is independent of the shard and the bucket.
func owner(hash uint64, size int) int {
	return int(hash * 0x9e3779b97f4a7c15 >> 32 * uint64(size) >> 32)
}

// Admit implements Store. batches has this rank's, of one partition each, and one
// that is empty for each other rank whose slice counts. Missed is set in the first.
func (s *Shared) Admit(batches []*Batch) bool {
	r := &s.router
	r.own = slices.DeleteFunc(append(r.own[:0], batches...), func(b *Batch) bool { return b.stride == 0 })
	s.route()
	s.receive(s.Exchange(aboutKeys, s.out))
	s.visit()
	s.reply()
	news := s.Exchange(aboutNews, s.out)
	if s.Halted() { // some rank may not have looked
		return false
	}
	if s.durable {
		s.owned.append(s.owned.queue, s.owned.count, s.Layout.Bits())
		s.owned.queue.Forget(s.owned.count)
	}
	first, fresh, missed := s.count, make([][]byte, s.Size), false
	for from, message := range news {
		m := reader{message}
		missed = m.number() != 0 || missed
		for maker := range s.Size {
			added := m.number()
			s.count += added
			if maker < s.Rank {
				first += added
			}
		}
		fresh[from] = m.rest
	}
	s.keep(first, fresh)
	batches[0].Missed = missed
	return true
}

// route writes the keys of this rank's batches into a message for each owner.
func (s *Shared) route() {
	r, size := &s.router, s.Layout.Bits()/8+1
	for len(r.offsets) < len(r.own) {
		r.offsets = append(r.offsets, make([]int, s.Size, s.Size+8))
	}
	s.eachOwn(func(b *Batch, counts []int) {
		clear(counts)
		for i := range b.probes[0] {
			counts[owner(b.probes[0][i].Hash, len(counts))]++
		}
	})
	keys := make([][]byte, s.Size)
	for to := range s.out {
		count := 0
		for _, offsets := range r.offsets[:len(r.own)] {
			offsets[to], count = count, count+offsets[to]
		}
		header := appendNumbers(s.out[to][:0], count, size)
		s.out[to] = slices.Grow(header, count*size+8)[:len(header)+count*size+8] // a reader takes whole words
		keys[to] = s.out[to][len(header):]
	}
	s.eachOwn(func(b *Batch, offsets []int) {
		next, records, stride := slices.Clone(offsets), mem.Raw(b.kept), 8*b.stride
		for i := range b.probes[0] {
			p := &b.probes[0][i]
			to := owner(p.Hash, len(next))
			key := keys[to][next[to]*size:][:size]
			next[to]++
			putKey(key, records[i*stride:][:stride-8])
			if p.Result == store.Lookup {
				key[size-1] |= lookUpBit
			}
		}
	})
}

// putKey copies a key's memory, cut or padded with zeros to fit. The usual sizes take two words that overlap.
func putKey(to, from []byte) {
	if size := len(to); size >= 8 && size <= 16 && size <= len(from) {
		*(*[8]byte)(to), *(*[8]byte)(to[size-8:]) = [8]byte(from), [8]byte(from[size-8:])
		return
	}
	clear(to[copy(to, from):])
}

func (s *Shared) eachOwn(job func(b *Batch, offsets []int)) {
	if r := &s.router; len(r.own) > 0 {
		s.Crew.EachOwned(len(r.own), func(i int) *int { return &r.own[i].Owner }, func(_, _, i int) { job(r.own[i], r.offsets[i]) })
	}
}

// receive makes batches of the keys that this rank owns.
func (s *Shared) receive(in [][]byte) {
	r := &s.router
	r.sources = r.sources[:0]
	for from, message := range in {
		m := reader{message}
		count, size := m.number(), m.number()
		for first := 0; first < count; first += receivedBatch {
			r.sources = append(r.sources, source{from, size, min(receivedBatch, count-first), m.rest[first*size:]})
		}
	}
	for len(r.received) < len(r.sources) {
		r.received = append(r.received, &Batch{})
	}
	for i := len(r.identity); i < receivedBatch; i++ {
		r.identity = append(r.identity, uint32(i))
	}
	words, partitions := s.owned.words(), 1
	if len(r.sources) > s.Size {
		partitions = Partitions(s.Crew.Size())
	}
	s.eachReceived(func(b *Batch, from source) {
		b.Reset(0, words, partitions)
		b.Successors, b.ordinals = from.count, r.identity
		b.unpack(from)
	})
}

func (s *Shared) eachReceived(job func(*Batch, source)) {
	if r := &s.router; len(r.sources) > 0 {
		s.Crew.EachOwned(len(r.sources), func(i int) *int { return &r.received[i].Owner }, func(_, _, i int) { job(r.received[i], r.sources[i]) })
	}
}

// unpack fills an empty batch from a message.
func (b *Batch) unpack(from source) {
	stride, size := b.stride, from.size
	b.kept = slices.Grow(b.kept, from.count*stride)[:from.count*stride]
	for w := range stride {
		used := 8*size - 1 - 64*w // bits of the key in this word
		if used <= 0 || w == stride-1 {
			for i := range from.count {
				b.kept[i*stride+w] = 0
			}
			continue
		}
		mask := uint64(1)<<used - 1
		for i := range from.count {
			b.kept[i*stride+w] = binary.LittleEndian.Uint64(from.keys[i*size+8*w:]) & mask
		}
	}
	var buffer [256]store.Probe
	shift := uint(63 - bits.TrailingZeros(uint(len(b.probes))))
	for first := 0; first < from.count; first += len(buffer) {
		probes := buffer[:min(len(buffer), from.count-first)]
		hash(probes, b.kept[first*stride:], stride, store.Insert)
		for i, p := range probes {
			p.Index = uint32(first + i)
			if from.keys[(first+i+1)*size-1]&lookUpBit != 0 {
				p.Result = store.Lookup
			}
			partition := &b.probes[p.Hash>>1>>(shift&63)]
			*partition = append(*partition, p)
		}
	}
}

// visit puts the received keys to the set. If it leaves any out, the search is halted.
func (s *Shared) visit() {
	k, batches := s.owned, s.router.received[:len(s.router.sources)]
	if len(batches) == 0 {
		return
	}
	if k.spilled {
		s.recall(batches)
	} else {
		k.stock()
	}
	if s.durable { // the queue takes the new keys to the journal
		k.admit(batches)
		return
	}
	if k.widen() {
		k.put(batches)
		for _, b := range batches {
			k.count += b.added
		}
	}
}

// reply tells every rank whether a key was missed, how many new ones each rank has made, and which of its own those are.
func (s *Shared) reply() {
	r := &s.router
	header := make([]int, 1+s.Size)
	for i, from := range r.sources {
		header[1+from.rank] += r.received[i].added
		if r.received[i].Missed {
			header[0] = 1
		}
	}
	for to := range s.out {
		s.out[to] = appendNumbers(s.out[to][:0], header...)
	}
	for i, from := range r.sources {
		s.out[from.rank] = append(s.out[from.rank], mem.Raw(r.received[i].freshKept())...)
	}
}

// keep queues this rank's new states, which are numbered from first on. fresh has each owner's bit for each key.
func (s *Shared) keep(first int, fresh [][]byte) {
	own, made := s.router.own, s.made
	if len(own) == 0 {
		return
	}
	s.eachOwn(func(b *Batch, next []int) {
		for i := range b.probes[0] {
			p := &b.probes[0][i]
			from := owner(p.Hash, len(next))
			at := next[from]
			next[from]++
			p.Result = store.Present * store.Result(^fresh[from][at>>3]>>(at&7)&1) // store.Insert is 0
		}
		b.tally()
	})
	local := made.count
	s.words = max(s.words, own[0].stride-1)
	made.queue.Widen(own[0].stride - 1)
	made.number(own)
	made.eachBatch(own, made.collect)
	if own[0].First == Root && !s.durable {
		made.keepInitial(own[0])
	}
	for _, b := range own {
		b.firstState += first - local
		made.tree.add(b)
	}
	if last := s.globals.Len() - 1; made.count > local && (last < 0 || int(s.globals.Items[last]-s.locals.Items[last]) != first-local) {
		s.globals.Append(uint64(first))
		s.locals.Append(uint64(local))
	}
	if s.durable {
		made.append(made.queue, made.count, s.Layout.Bits())
		made.queue.Forget(made.count)
	}
}
