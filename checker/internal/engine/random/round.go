package random

import (
	"context"
	"maps"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/question"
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
	open      *question.Open
	goals     []question.Goal
	maxStates int
	last      int          // the walk after which it ends in any case
	watch     *guard.Watch // is halted when the round ends
	end       func()
	// ceiling is the highest walk that can still matter.
	ceiling atomic.Int64

	mu            sync.Mutex
	next, head    int // the next walk to hand out, and to book
	states, depth int // of the walks before head
	waiting       map[int]result
	found         result
	stop          engine.Stop
	ended         bool
}

// mostAhead bounds the results that wait for a long walk.
const mostAhead = 1 << 16

func newRound(ctx context.Context, s *search, first, states int) *round {
	r := &round{
		open: s.open.Clone(), goals: s.open.Goals(), maxStates: s.MaxStates, last: math.MaxInt,
		next: first, head: first, states: states, depth: s.record.Outcome().Depth, waiting: map[int]result{},
	}
	ctx, r.end = context.WithCancel(ctx)
	r.watch = s.record.Watch(ctx)
	r.ceiling.Store(math.MaxInt64)
	return r
}

func (r *round) wants(walk int) bool {
	return walk <= r.last && int64(walk) <= r.ceiling.Load() && !r.watch.Halted()
}

// take returns the number of a walk, and how many states it may visit at most.
func (r *round) take() (walk, allowance int, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for r.next-r.head > mostAhead && r.wants(r.next) {
		r.mu.Unlock()
		time.Sleep(time.Millisecond)
		r.mu.Lock()
	}
	allowance = math.MaxInt
	if r.maxStates > 0 {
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
	r.waiting[walk] = got
	if got.found != nil {
		r.ceiling.Store(int64(walk))
	}
	for got, ok := r.waiting[r.head]; ok && r.wants(r.head); got, ok = r.waiting[r.head] {
		total := r.states + got.states
		switch {
		case got.found != nil && (r.maxStates == 0 || total <= r.maxStates):
			r.found = got
			r.finish(engine.Running)
		case r.maxStates > 0 && total >= r.maxStates:
			r.states = r.maxStates
			r.finish(engine.Sampled)
		default:
			delete(r.waiting, r.head)
			r.head, r.states, r.depth = r.head+1, total, max(r.depth, got.states-1)
			if r.head > r.last {
				r.finish(engine.Running)
			}
		}
	}
}

func (r *round) finish(stop engine.Stop) {
	r.stop, r.ended = stop, true
	r.ceiling.Store(-1)
	r.end()
}

// close ends a round that the watch has halted. The lowest finding so far then has to do.
func (r *round) close(stop engine.Stop) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended {
		return
	}
	for _, walk := range slices.Backward(slices.Sorted(maps.Keys(r.waiting))) {
		if got := r.waiting[walk]; got.found != nil {
			r.found = got
		}
	}
	r.finish(stop)
}

func (r *round) progress() engine.Progress {
	r.mu.Lock()
	defer r.mu.Unlock()
	return engine.Progress{States: r.states + r.found.states, Depth: max(r.depth, r.found.states-1)}
}
