package cycle

import "math/bits"

type bitset []uint64

func (s bitset) has(i uint64) bool { return s[i/64]>>(i%64)&1 != 0 }
func (s bitset) add(i uint64)      { s[i/64] |= 1 << (i % 64) }
func (s bitset) remove(i uint64)   { s[i/64] &^= 1 << (i % 64) }

func (s bitset) count() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// clearBlock removes 2^shift numbers, from a multiple of that on.
func (s bitset) clearBlock(start uint64, shift uint) {
	if shift < 6 {
		s[start/64] &^= (1<<(1<<shift) - 1) << (start % 64)
	} else {
		clear(s[start/64:][:1<<(shift-6)])
	}
}

// firstOf returns the index of the first member among nodes, or len(nodes).
// The check of bounds also rules out graph.Outside.
func (s bitset) firstOf(nodes []uint32) int {
	for i, node := range nodes {
		if int(node/64) < len(s) && s[node/64]>>(node%64)&1 != 0 {
			return i
		}
	}
	return len(nodes)
}

// next returns the least member that is at least i.
func (s bitset) next(i uint64) (uint64, bool) {
	for ; i/64 < uint64(len(s)); i += 64 - i%64 {
		if word := s[i/64] >> (i % 64); word != 0 {
			return i + uint64(bits.TrailingZeros64(word)), true
		}
	}
	return 0, false
}
