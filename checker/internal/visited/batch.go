package visited

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/store"
	"mcheck/checker/internal/tables"
)

// Batch is the successors of a run of consecutive states, on their way through one round.
type Batch struct {
	First, Parents int
	Successors     int
	Owner          int // the worker that wrote it last

	// Once it is admitted, Missed says that a successor that was only looked up is
	// not there. With Config.IDs, Targets has each successor's ID or graph.Outside.
	Missed  bool
	Targets []uint32

	stride   int
	counts   []byte          // for each parent, its number of successors as a varint
	kept     []uint64        // the records of the successors that may be new
	ordinals []uint32        // for each of those, its place among all the batch's successors
	probes   [][]store.Probe // for each of those, by partition

	added, firstState int
	fresh             []uint64 // a bit for each successor, and then for each that was kept: whether it was new
}

// Reset empties the batch, for keys of so many words.
func (b *Batch) Reset(first, words, partitions int) {
	b.First, b.Parents, b.Successors, b.stride = first, 0, 0, words+1
	b.counts, b.kept, b.ordinals = b.counts[:0], b.kept[:0], b.ordinals[:0]
	if cap(b.probes) < partitions {
		b.probes = tables.Padded[[]store.Probe](partitions)
	}
	b.probes = b.probes[:partitions]
	for i := range b.probes {
		b.probes[i] = b.probes[i][:0]
	}
}

// AddParent notes the next parent's number of successors, which go through a Sifter.
func (b *Batch) AddParent(successors int) {
	b.Parents++
	b.counts = binary.AppendUvarint(b.counts, uint64(successors))
}

// Words returns the size of the successors that it holds.
func (b *Batch) Words() int { return len(b.kept) }

func (b *Batch) freshKept() []uint64 { return b.fresh[len(b.fresh)/2:] }

// tally sees which of the successors were new.
func (b *Batch) tally() {
	words := (b.Successors + 63) / 64
	b.fresh = append(b.fresh[:0], make([]uint64, 2*words)...)
	fresh, freshKept := b.fresh, b.freshKept()
	var results store.Result
	for _, probes := range b.probes {
		for i := range probes {
			p := &probes[i]
			freshKept[p.Index>>6] |= (uint64(p.Result) - 1) >> 63 << (p.Index & 63) // store.Insert is 0
			results |= p.Result
		}
	}
	b.added, b.Missed = 0, results&store.Lookup != 0
	for w, word := range freshKept {
		b.added += bits.OnesCount64(word)
		for ; word != 0; word &= word - 1 {
			ordinal := b.ordinals[64*w+bits.TrailingZeros64(word)]
			fresh[ordinal>>6] |= 1 << (ordinal & 63)
		}
	}
}

// link fills in Targets.
func (b *Batch) link() {
	b.Targets = slices.Grow(b.Targets[:0], b.Successors)[:b.Successors]
	for _, probes := range b.probes {
		for i := range probes {
			p := &probes[i]
			b.Targets[p.Index] = uint32(p.High)
			if p.Result == store.Lookup {
				b.Targets[p.Index] = graph.Outside
			}
		}
	}
}
