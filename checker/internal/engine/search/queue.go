package search

import (
	"math"

	"mcheck/checker/internal/mem"
)

// queue holds the records of the states that wait to be expanded, by their
// numbers. A record is a key and one more word: the state's sleep set or, when
// the graph is kept, its ID in the set.
type queue struct {
	pool    *mem.Pool
	stride  int
	perPage int
	pages   [][]uint64
	first   int // the number of the first record of pages[0]
}

func newQueue(pool *mem.Pool, stride, first int) *queue {
	return &queue{pool: pool, stride: stride, perPage: max(1, len(mem.Page{})/stride), first: first}
}

// extend makes room for the states before end.
func (q *queue) extend(end int) {
	for q.first+len(q.pages)*q.perPage < end {
		if q.stride > len(mem.Page{}) {
			q.pages = append(q.pages, make([]uint64, q.stride))
		} else {
			q.pages = append(q.pages, q.pool.GetDirty()[:q.perPage*q.stride])
		}
	}
}

// from returns the records that lie side by side from a state's on: at least one.
func (q *queue) from(state int) []uint64 {
	at := state - q.first
	return q.pages[at/q.perPage][at%q.perPage*q.stride:]
}

// forget gives up the pages that hold only states before this one.
func (q *queue) forget(state int) {
	for len(q.pages) > 0 && q.first+q.perPage <= state {
		if q.stride <= len(mem.Page{}) {
			q.pool.Put((*mem.Page)(q.pages[0][:len(mem.Page{})]))
		}
		q.pages, q.first = q.pages[1:], q.first+q.perPage
	}
}

// close gives up all pages.
func (q *queue) close() { q.forget(math.MaxInt) }

// widen makes the records longer.
func (q *queue) widen(stride int) {
	if stride == q.stride {
		return
	}
	wider := newQueue(q.pool, stride, q.first)
	for state, end := q.first, q.first+len(q.pages)*q.perPage; state < end; state++ {
		wider.extend(state + 1)
		old, record := q.from(state)[:q.stride], wider.from(state)[:stride]
		clear(record)
		copy(record, old[:q.stride-1])
		record[stride-1] = old[q.stride-1]
		q.forget(state + 1)
	}
	*q = *wider
}
