package random

import (
	"context"
	"maps"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"mcheck/checker/internal/engine/search"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/mem"
)

// finding is a path that decides a property, or leads to a fault.
type finding struct {
	property int
	fault    *guard.Fault
	path     *graph.Path
}

// result is what came of one walk.
type result struct {
	states int // visited, up to the finding if there is one
	found  *finding
}

// round hands out walks and books their results in order, up to the first finding.
type round struct {
	open      []question
	maxStates int
	// ctx ends with the round.
	ctx context.Context
	end func()
	// ceiling is the highest walk that can still matter.
	ceiling atomic.Int64

	mu            sync.Mutex
	next, head    int // the next walk to hand out, and to book
	states, depth int // of the walks before head
	waiting       map[int]result
	found         result
	stop          search.Stop
}

// mostAhead bounds the results that wait for a long walk.
const mostAhead = 1 << 16

func newRound(h *hunt, open []question, first, states int) *round {
	r := &round{open: open, maxStates: h.MaxStates, next: first, head: first, states: states, waiting: map[int]result{}}
	r.ctx, r.end = context.WithCancel(context.Background())
	if r.ceiling.Store(math.MaxInt64); h.ctx.Err() != nil {
		r.halt(search.Cancelled)
	}
	return r
}

func (r *round) wants(walk int) bool { return int64(walk) <= r.ceiling.Load() }

// take returns the number of a walk, and how many states it may visit at most.
func (r *round) take() (walk, allowance int, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for r.next-r.head > mostAhead && r.wants(r.next) {
		r.mu.Unlock()
		time.Sleep(time.Millisecond)
		r.mu.Lock()
	}
	if allowance = math.MaxInt; r.maxStates > 0 {
		allowance = r.maxStates - r.states
	}
	r.next++
	return r.next - 1, allowance, r.wants(r.next - 1)
}

func (r *round) book(walk int, got result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.wants(walk) {
		return
	}
	if r.waiting[walk] = got; got.found != nil {
		r.ceiling.Store(int64(walk))
	}
	for got, ok := r.waiting[r.head]; ok && r.wants(r.head); got, ok = r.waiting[r.head] {
		total := r.states + got.states
		switch {
		case got.found != nil && (r.maxStates == 0 || total <= r.maxStates):
			r.found = got
			r.finish(search.Finished)
		case r.maxStates > 0 && total >= r.maxStates:
			r.states = r.maxStates
			r.finish(search.MaxStates)
		default:
			delete(r.waiting, r.head)
			r.head, r.states, r.depth = r.head+1, total, max(r.depth, got.states-1)
		}
	}
}

func (r *round) finish(stop search.Stop) {
	r.stop = stop
	r.ceiling.Store(-1)
	r.end()
}

// halt ends the round early. The lowest finding so far then has to do.
func (r *round) halt(stop search.Stop) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ctx.Err() != nil {
		return
	}
	for _, walk := range slices.Backward(slices.Sorted(maps.Keys(r.waiting))) {
		if got := r.waiting[walk]; got.found != nil {
			r.found = got
		}
	}
	r.finish(stop)
}

func (r *round) progress() search.Progress {
	r.mu.Lock()
	defer r.mu.Unlock()
	return search.Progress{States: r.states, Depth: r.depth, Memory: mem.Heap()}
}

// close adds the round to an outcome, and returns its finding or nil.
func (r *round) close(out *search.Outcome) *finding {
	r.mu.Lock()
	defer r.mu.Unlock()
	out.Stop, out.States, out.Depth = r.stop, r.states+r.found.states, max(out.Depth, r.depth, r.found.states-1)
	return r.found.found
}
