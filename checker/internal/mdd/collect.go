package mdd

import (
	"math"
	"math/bits"

	"mcheck/checker/internal/mem"
)

const classes = 256

// classOf rounds a node's words up to a size that others share, by at most a quarter.
func classOf(words int) (class, size int) {
	if words <= 16 {
		return words, words
	}
	shift := bits.Len(uint(words-1)) - 3
	steps := (words-1)>>shift + 1
	return 4*shift + steps + 4, steps << shift
}

func (f *Forest) allocate(words int) Node {
	class, size := classOf(words)
	f.used += size
	if n := f.free[class]; n != Empty {
		f.free[class] = Node(f.words.Items[n])
		return n
	}
	end := len(f.words.Items)
	if uint64(end+size) > math.MaxUint32 {
		panic(mem.Exhausted{})
	}
	f.words.Extend(size)
	return Node(end)
}

// rehash moves a level's nodes to a new table, and frees those that are not kept.
func (f *Forest) rehash(l *Level, size int, kept func(Node) bool) {
	old := l.unique
	l.unique = newBlock[uint64](size, f.words.Account)
	slots := l.unique.items
	for _, slot := range old.items {
		switch n := Node(slot); {
		case n == Empty:
		case kept(n):
			i := slotOf(slot>>32, size)
			for slots[i] != 0 {
				i = (i + 1) & (size - 1)
			}
			slots[i] = slot
		default:
			class, size := classOf(header + len(f.arcs(n)))
			f.words.Items[n], f.free[class] = uint64(f.free[class]), n
			f.used -= size
			l.nodes--
		}
	}
	old.close()
}

// planCollection lets the nodes double, or take 64 MiB, but less if memory is short.
func (f *Forest) planCollection() {
	const least = 8 << 20
	room := int(min(f.maxMemory/3/8, math.MaxInt32))
	f.collectAt = max(min(max(2*f.used, least), room), f.used+f.used/4)
}

// Crowded reports whether it is time to Collect.
func (f *Forest) Crowded() bool { return f.used > f.collectAt }

// Collect frees all nodes but some roots, the nodes being built, and the Results of those.
func (f *Forest) Collect(roots []Node) {
	marks := make([]uint64, len(f.words.Items)/header/64+1) // no node is shorter than a header
	marks[0] = 1<<Empty | 1<<(Terminal/header)
	marked := func(n Node) bool { return marks[n/header/64]>>(n/header%64)&1 != 0 }
	var mark func(Node)
	mark = func(n Node) {
		if marked(n) {
			return
		}
		marks[n/header/64] |= 1 << (n / header % 64)
		for _, a := range f.arcs(n) {
			if !marked(Node(a)) {
				mark(Node(a))
			}
		}
	}
	for _, n := range roots {
		mark(n)
	}
	for k := range f.Levels {
		l := &f.Levels[k]
		for _, value := range l.values {
			mark(l.children[value])
		}
		for rest := l.Results.entries.items; len(rest) > 0; rest = rest[3:] {
			if rest[0] != 0 && marked(Node(rest[0])) {
				mark(Node(rest[2]))
			}
		}
	}
	both := func(n Node, _, result uint32) bool { return marked(n) && marked(Node(result)) }
	for k := range f.Levels {
		l := &f.Levels[k]
		l.Results.retain(both)
		l.Hints.retain(both)
		l.Numbers.retain(func(n Node, _, _ uint32) bool { return marked(n) })
		l.unions.retain(func(a Node, b, result uint32) bool { return marked(Node(b)) && both(a, b, result) })
		f.rehash(l, len(l.unique.items), marked)
		f.pause()
	}
	f.planCollection()
}
