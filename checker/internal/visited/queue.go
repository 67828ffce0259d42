package visited

import (
	"iter"
	"math"

	"mcheck/checker/internal/mem"
)

// Queue holds the records of the states that wait to be expanded, by their
// numbers. A record is a key and then the state's sleep set.
type Queue struct {
	pool    *mem.Pool
	stride  int
	perPage int
	pages   [][]uint64
	first   int // the number of the first record of pages[0]
}

func newQueue(pool *mem.Pool, words, first int) *Queue {
	stride := words + 1
	return &Queue{pool: pool, stride: stride, perPage: max(1, len(mem.Page{})/stride), first: first}
}

// extend makes room for the states before end.
func (q *Queue) extend(end int) {
	for q.first+len(q.pages)*q.perPage < end {
		if q.stride > len(mem.Page{}) {
			q.pages = append(q.pages, make([]uint64, q.stride))
		} else {
			q.pages = append(q.pages, q.pool.GetDirty()[:q.perPage*q.stride])
		}
	}
}

// From returns the records that lie side by side from a state's on: at least one.
func (q *Queue) From(state int) []uint64 {
	at := state - q.first
	return q.pages[at/q.perPage][at%q.perPage*q.stride:]
}

// between yields the records of the states from first to end, a page at a time.
func (q *Queue) between(first, end int) iter.Seq[[]uint64] {
	return func(yield func([]uint64) bool) {
		for state := first; state < end; {
			records := q.From(state)
			records = records[:min(len(records), (end-state)*q.stride)]
			if !yield(records) {
				return
			}
			state += len(records) / q.stride
		}
	}
}

// Forget gives up the pages that hold only states before this one.
func (q *Queue) Forget(state int) {
	for len(q.pages) > 0 && q.first+q.perPage <= state {
		if q.stride <= len(mem.Page{}) {
			q.pool.Put((*mem.Page)(q.pages[0][:len(mem.Page{})]))
		}
		q.pages, q.first = q.pages[1:], q.first+q.perPage
	}
}

// close gives up all pages.
func (q *Queue) close() { q.Forget(math.MaxInt) }

// Words returns the width of a key.
func (q *Queue) Words() int { return q.stride - 1 }

// Widen makes keys at least so wide.
func (q *Queue) Widen(words int) {
	if words >= q.stride {
		q.widen(words + 1)
	}
}

func (q *Queue) widen(stride int) {
	wider := newQueue(q.pool, stride-1, q.first)
	for state, end := q.first, q.first+len(q.pages)*q.perPage; state < end; state++ {
		wider.extend(state + 1)
		old, record := q.From(state)[:q.stride], wider.From(state)[:stride]
		clear(record)
		copy(record, old[:q.stride-1])
		record[stride-1] = old[q.stride-1]
		q.Forget(state + 1)
	}
	*q = *wider
}
