package visited

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sort"

	"mcheck/checker/internal/checkpoint"
	"mcheck/checker/internal/mem"
)

// tree remembers how each state was first reached, in a byte or two a state.
//
// It has an entry for each batch that found something new, or is of the root: the
// number of its first parent, a bit for each successor that says whether it was
// new, and each parent's count of successors. No key is needed, since a path is
// walked again from its initial state.
type tree struct {
	firsts, offsets checkpoint.Column[uint64] // for each entry: its first new state, and its place in data
	data            checkpoint.Column[uint8]
	header          []byte
}

func newTree(account *mem.Account) (t tree) {
	t.firsts.Account, t.offsets.Account, t.data.Account = account, account, account
	return t
}

// add makes the entry of a batch that has been admitted.
func (t *tree) add(b *Batch) {
	if b.added == 0 && b.First != Root {
		return
	}
	size := (b.Successors + 7) / 8
	t.header = binary.AppendUvarint(binary.AppendUvarint(t.header[:0], uint64(b.First-Root)), uint64(size))
	end := len(t.header) + size
	for _, word := range b.fresh[:len(b.fresh)/2] {
		t.header = binary.LittleEndian.AppendUint64(t.header, word)
	}
	t.firsts.Append(uint64(b.firstState))
	t.offsets.Append(uint64(t.data.Len()))
	entry := t.data.Extend(end + len(b.counts))
	copy(entry, t.header[:end])
	copy(entry[end:], b.counts)
}

func (t *tree) entry(i int) []byte {
	end := t.data.Len()
	if i+1 < t.offsets.Len() {
		end = int(t.offsets.At(i + 1))
	}
	return t.data.Slice(int(t.offsets.At(i)), end)
}

// path returns the states from an initial one to this one, without their keys.
func (t *tree) path(state int) (links []Link) {
	for at := t.firsts.Len() - 1; state != Root; {
		link := Link{state: state}
		state, link.Ordinal, at = t.parent(state, at)
		links = append(links, link)
	}
	slices.Reverse(links)
	return links
}

// parent returns a state's parent, which of its successors the state is, and the state's entry, which is not after at.
func (t *tree) parent(state, at int) (parent, ordinal, entry int) {
	later := func(i int) bool { return t.firsts.At(i) > uint64(state) }
	if later(at) { // in a narrow search the parent is in the entry just before
		at--
	}
	if later(at) {
		at = sort.Search(at, later) - 1
	}
	parent, ordinal = parentIn(t.entry(at), state-int(t.firsts.At(at)))
	for earlier := 0; parent == Root && earlier < at; earlier++ {
		_, _, counts := split(t.entry(earlier))
		count, _ := binary.Uvarint(counts)
		ordinal += int(count)
	}
	return parent, ordinal, at
}

// split returns the three parts of an entry.
func split(entry []byte) (firstParent int, fresh, counts []byte) {
	parent, n := binary.Uvarint(entry)
	size, m := binary.Uvarint(entry[n:])
	return int(parent) + Root, entry[n+m:][:size], entry[n+m:][size:]
}

// parentIn finds the parent of an entry's n-th new state, and which of its successors that is.
func parentIn(entry []byte, n int) (parent, ordinal int) {
	parent, fresh, counts := split(entry)
	for _, b := range fresh {
		if ones := bits.OnesCount8(b); n >= ones {
			n, ordinal = n-ones, ordinal+8
			continue
		}
		for range n {
			b &= b - 1
		}
		ordinal += bits.TrailingZeros8(b)
		break
	}
	for {
		count, size := binary.Uvarint(counts)
		if ordinal < int(count) {
			return parent, ordinal
		}
		parent, ordinal, counts = parent+1, ordinal-int(count), counts[size:]
	}
}

func (t *tree) columns() []checkpoint.AnyColumn {
	return []checkpoint.AnyColumn{&t.firsts, &t.offsets, &t.data}
}
