package search

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sort"
)

// tree remembers how each state was first reached, in a byte or two a state.
//
// It has an entry for each chunk that found something new: the number of its
// first parent, a bit for each successor that says whether it was new, and each
// parent's count of successors. No key is needed, since a path is walked again
// from its initial state.
type tree struct {
	firsts, offsets column[uint64] // for each entry: its first new state, and its place in data
	data            column[uint8]
}

// root is the parent of the initial states.
const root = -1

// entry encodes a chunk's entry. fresh has a bit for each of its successors.
func entry(buf []byte, parent int, fresh []uint64, successors int, counts []byte) []byte {
	buf = binary.AppendUvarint(buf, uint64(parent-root))
	size := (successors + 7) / 8
	buf = binary.AppendUvarint(buf, uint64(size))
	end := len(buf) + size
	for _, word := range fresh {
		buf = binary.LittleEndian.AppendUint64(buf, word)
	}
	return append(buf[:end], counts...)
}

// add makes room for an entry, and returns its place in data.Items.
func (t *tree) add(firstState, size int) int {
	t.firsts.Append(uint64(firstState))
	t.offsets.Append(uint64(t.data.len()))
	t.data.Extend(size)
	return len(t.data.Items) - size
}

// link is a state, with its place among the successors that were made of its parent.
type link struct{ state, ordinal int }

// path returns the states from an initial one to this one.
func (t *tree) path(state int) (links []link) {
	entries := t.firsts.len()
	for at := entries - 1; state != root; {
		later := func(i int) bool { return t.firsts.at(i) > uint64(state) }
		if later(at) {
			if at--; later(at) { // in a narrow search the parent is in the entry just before
				at = sort.Search(at, later) - 1
			}
		}
		end := t.data.len()
		if at+1 < entries {
			end = int(t.offsets.at(at + 1))
		}
		parent, ordinal := parentIn(t.data.slice(int(t.offsets.at(at)), end), state-int(t.firsts.at(at)))
		links, state = append(links, link{state, ordinal}), parent
	}
	slices.Reverse(links)
	return links
}

// parentIn finds the parent of an entry's n-th new state, and which of its successors that is.
func parentIn(entry []byte, n int) (parent, ordinal int) {
	next := func() int {
		v, size := binary.Uvarint(entry)
		entry = entry[size:]
		return int(v)
	}
	parent = next() + root
	size := next()
	for _, b := range entry[:size] {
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
	entry = entry[size:]
	for count := next(); ordinal >= count; count = next() {
		parent, ordinal = parent+1, ordinal-count
	}
	return parent, ordinal
}

func (t *tree) columns() []anyColumn { return []anyColumn{&t.firsts, &t.offsets, &t.data} }
