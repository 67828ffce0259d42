package causality

import (
	"context"
	"math"
	"math/big"
	"math/bits"
	"slices"
)

// verdict is what a visitor wants done with a cut.
type verdict int

const (
	expand verdict = iota // go on to the cuts above it
	prune                 // go no further through it
	halt                  // end the walk
)

// walk visits the lattice breadth first. Every edge adds one event, so a cut
// can only be met again within its own level, and older levels are dropped.
type walk struct {
	*Execution
	limits   Limits
	visit    func(Cut) verdict // nil expands every cut
	counting bool              // count the paths to each cut
	tracing  bool              // remember how each cut was first reached

	pageShift  uint // a page holds 1<<pageShift cuts
	visited    int64
	patience   int // the work that is left before the context is looked at
	this, next level
	slots      []int32    // a hash table over next: an index plus 1, or 0
	factors    []*big.Int // their product is the number of paths to the last one-cut level
	trail      []arrival  // for every cut but the empty one, in order of visiting
}

const (
	workBetweenChecks = 1 << 12
	pageEntries       = 1 << 12 // or one cut, if that is more
)

// level holds the consistent cuts that have one number of events.
type level struct {
	pages  [][]int32 // the cuts, one after another; a new page needs no copy of the others
	hashes []uint64
	paths  []big.Int // may be longer than hashes: the rest is kept for its storage
}

// cut returns the i'th cut of a level.
func (w *walk) cut(l *level, i int) []int32 {
	n := len(w.length)
	return l.pages[i>>w.pageShift][i&(1<<w.pageShift-1)*n:][:n]
}

// add appends a cut to a level.
func (w *walk) add(l *level, cut []int32, hash uint64) {
	i := len(l.hashes)
	if i>>w.pageShift == len(l.pages) {
		l.pages = append(l.pages, make([]int32, len(cut)<<w.pageShift))
	}
	copy(w.cut(l, i), cut)
	l.hashes = append(l.hashes, hash)
}

type arrival struct {
	from    int64 // a cut, by order of visiting
	process int
}

func (w *walk) run(ctx context.Context) error {
	n := len(w.length)
	w.pageShift = uint(bits.Len(uint(pageEntries / max(1, n) / 2)))
	w.this = level{paths: []big.Int{*big.NewInt(1)}}
	w.add(&w.this, make([]int32, n), 0)
	cut := make(Cut, n)
	for len(w.this.hashes) > 0 {
		w.next.hashes = w.next.hashes[:0]
		w.rehash(4 * len(w.this.hashes))
		for i := range w.this.hashes {
			w.visited++
			if w.limits.Cuts > 0 && w.visited > w.limits.Cuts {
				return ErrCutLimit
			}
			for p, done := range w.cut(&w.this, i) {
				cut[p] = int(done)
			}
			if w.visit != nil {
				if v := w.visit(cut); v == halt {
					return nil
				} else if v == prune {
					continue
				}
			}
			if err := w.expand(ctx, i, cut); err != nil {
				return err
			}
		}
		w.this, w.next = w.next, w.this
		w.factorOut()
	}
	return nil
}

// expand adds the successors of cut, the i'th of this level, to the next.
func (w *walk) expand(ctx context.Context, i int, cut Cut) error {
	for p := range cut {
		if !w.enabled(cut, p, cut[p]) {
			continue
		}
		w.patience -= len(cut)
		if w.patience < 0 {
			w.patience = workBetweenChecks
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
		j, fresh := w.intern(i, p)
		if fresh && w.outOfMemory(i) {
			return ErrMemoryLimit
		}
		if fresh && w.tracing {
			w.trail = append(w.trail, arrival{w.visited - 1, p})
		}
		if !w.counting {
			continue
		}
		if j == len(w.next.paths) {
			w.next.paths = append(w.next.paths, big.Int{})
		}
		if paths := &w.next.paths[j]; fresh {
			paths.Set(&w.this.paths[i])
		} else {
			paths.Add(paths, &w.this.paths[i])
		}
	}
	return nil
}

// intern finds, or adds, the cut that p's next event leads to from the i'th.
func (w *walk) intern(i, p int) (j int, fresh bool) {
	cut, hash := w.cut(&w.this, i), w.this.hashes[i]+weight(p)
	cut[p]++
	slot := w.home(hash)
	for ; w.slots[slot] != 0; slot = (slot + 1) & (len(w.slots) - 1) {
		j = int(w.slots[slot] - 1)
		if w.next.hashes[j] == hash && slices.Equal(w.cut(&w.next, j), cut) {
			cut[p]--
			return j, false
		}
	}
	w.add(&w.next, cut, hash)
	cut[p]--
	size := len(w.next.hashes)
	w.slots[slot] = int32(size)
	if 2*size > len(w.slots) {
		w.rehash(4 * size)
	}
	return size - 1, true
}

// rehash rebuilds the table with the greatest power of two of slots up to size.
func (w *walk) rehash(size int) {
	size = 1 << (bits.Len(uint(size)) - 1)
	w.slots = slices.Grow(w.slots[:0], size)[:size]
	clear(w.slots)
	for j, hash := range w.next.hashes {
		slot := w.home(hash)
		for w.slots[slot] != 0 {
			slot = (slot + 1) & (size - 1)
		}
		w.slots[slot] = int32(j + 1)
	}
}

func (w *walk) home(hash uint64) int {
	slot, _ := bits.Mul64(hash, uint64(len(w.slots)))
	return int(slot)
}

// weight is what each event of process p adds to a cut's hash.
func weight(p int) uint64 {
	const odd = 0x9e3779b97f4a7c15
	h := uint64(p+1) * odd
	h = (h ^ h>>31) * odd
	return h ^ h>>29
}

// outOfMemory estimates what the walk holds, taking every path count to be as
// long as the i'th. It doubles all but the pages, for spare capacity and for garbage.
func (w *walk) outOfMemory(i int) bool {
	if len(w.next.hashes) == math.MaxInt32 {
		return true
	}
	if w.limits.Memory == 0 {
		return false
	}
	perCut := int64(24)
	if w.counting {
		perCut += int64(64 + 8*len(w.this.paths[i].Bits()))
	}
	held := perCut*int64(len(w.this.hashes)+len(w.next.hashes)) + 16*int64(len(w.trail))
	pages := int64(len(w.this.pages)+len(w.next.pages)) * int64(4*len(w.length)) << w.pageShift
	return pages+pages/8+2*held > w.limits.Memory
}

// factorOut restarts the path count at a level of one cut. Every path goes
// through that cut, so the counts on either side multiply, and stay short.
func (w *walk) factorOut() {
	if w.counting && len(w.this.hashes) == 1 && w.this.paths[0].BitLen() > 1 {
		w.factors = append(w.factors, new(big.Int).Set(&w.this.paths[0]))
		w.this.paths[0].SetInt64(1)
	}
}

// pathToFull follows the trail back from the full cut, the last one visited.
func (w *walk) pathToFull() []Event {
	path, cut, at := make([]Event, len(w.order)), w.Full(), int64(len(w.trail))
	for k := range slices.Backward(path) {
		step := w.trail[at-1]
		path[k] = Event{step.process, cut[step.process]}
		cut[step.process]--
		at = step.from
	}
	return path
}
