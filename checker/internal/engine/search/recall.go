package search

import (
	"math/bits"
	"sync"

	"mcheck/checker/internal/mem"
	"mcheck/checker/internal/store"
)

// recaller reads states from the journal into the set.
type recaller struct {
	*search
	wanted    *filter     // nil for all
	inserting *sync.Mutex // nil if it is alone
	records   []uint64
	probes    []store.Probe
	buffer    []byte
}

func (s *search) newRecaller(wanted *filter) *recaller { return &recaller{search: s, wanted: wanted} }

func (r *recaller) recall(first, end int) {
	n, stride := end-first, r.words+1
	if len(r.probes) < n {
		r.records, r.probes = make([]uint64, n*stride), make([]store.Probe, n)
	}
	records, probes := r.records[:n*stride], r.probes[:n]
	r.buffer = r.keeper.read(records, stride, first, r.buffer)
	if hash(probes, records, stride); r.wanted != nil {
		probes = r.wanted.keep(probes)
		r.inserting.Lock()
		defer r.inserting.Unlock()
	}
	r.set.Visit(probes, records, stride)
}

// filter is a Bloom filter of hashes. A false hit only recalls a state that was not needed.
type filter struct{ words mem.Vector[uint64] }

const filterBytes = 4

func newFilter(n int) *filter {
	f := &filter{}
	f.words.Extend(n*filterBytes/8 + 1)
	return f
}

func (f *filter) place(hash uint64) (word *uint64, mask uint64) {
	i, _ := bits.Mul64(hash, uint64(len(f.words.Items)))
	return &f.words.Items[i], 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63) | 1<<(hash>>18&63) | 1<<(hash>>24&63)
}

func (f *filter) add(hash uint64) {
	word, mask := f.place(hash)
	*word |= mask
}

func (f *filter) keep(probes []store.Probe) []store.Probe {
	kept := probes[:0]
	for i := range probes {
		if word, mask := f.place(probes[i].Hash); *word&mask == mask {
			kept = append(kept, probes[i])
		}
	}
	return kept
}
