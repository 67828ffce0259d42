package visited

import (
	"math/bits"
	"slices"

	"mcheck/checker/internal/mem"
	"mcheck/checker/internal/store"
)

// recaller reads states from the journal into the set, for one goroutine.
type recaller struct {
	disk    *Disk
	stride  int
	records []uint64
	probes  []store.Probe
	buffer  []byte
}

// read returns probes for the states from first to end, which are good until the next read.
func (r *recaller) read(first, end int) []store.Probe {
	n := end - first
	r.stride = r.disk.words() + 1
	r.records, r.probes = slices.Grow(r.records[:0], n*r.stride)[:n*r.stride], slices.Grow(r.probes[:0], n)[:n]
	r.buffer = r.disk.read(r.records, r.stride, first, r.buffer)
	hash(r.probes, r.records, r.stride, store.Insert)
	return r.probes
}

func (r *recaller) insert(probes []store.Probe) { r.disk.set.Visit(probes, r.records, r.stride) }

// filter is a Bloom filter of hashes. A false hit only recalls a state that was not needed.
type filter struct{ words mem.Vector[uint64] }

const filterBytes = 4

func newFilter(n int, account *mem.Account) *filter {
	f := &filter{mem.Vector[uint64]{Account: account}}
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
