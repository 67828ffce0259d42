package engine

import (
	"context"
	"math"
)

// Work is an amount of computing, counted and not timed: the same search does the
// same work on every run and for any number of workers. An engine weighs what it
// counts so that a unit takes roughly a nanosecond of one core.
type Work int64

// Turn lets an engine run in slices of work, and so share the machine with others.
// The engine's side is Left and Spend, for one goroutine at a time. A nil Turn never ends.
type Turn struct {
	// Leads is for the engine to set, if it expects to need far less work than breadth-first search.
	Leads bool

	ctx    context.Context
	left   Work
	given  chan Work
	paused chan struct{}
}

// NewTurn returns a turn that has no work yet. Once ctx ends it holds no engine back.
func NewTurn(ctx context.Context) *Turn {
	return &Turn{ctx: ctx, given: make(chan Work), paused: make(chan struct{})}
}

// Left returns how much work the slice still allows.
func (t *Turn) Left() Work {
	if t == nil {
		return math.MaxInt64
	}
	return t.left
}

// Spend counts work that has been done. If that uses the slice up, it waits for
// the next, or for the end of the context.
func (t *Turn) Spend(done Work) {
	if t == nil {
		return
	}
	t.left -= done
	if t.left <= 0 {
		t.wait()
	}
}

func (t *Turn) wait() {
	for t.left <= 0 {
		select {
		case t.paused <- struct{}{}:
		case <-t.ctx.Done():
			return
		}
		select {
		case more := <-t.given:
			t.left += more
		case <-t.ctx.Done():
			return
		}
	}
}

// Paused yields a value each time that the engine has used up its slice.
func (t *Turn) Paused() <-chan struct{} { return t.paused }

// Give starts the next slice of an engine that has paused. What it overdrew is taken off.
func (t *Turn) Give(slice Work) {
	select {
	case t.given <- slice:
	case <-t.ctx.Done():
	}
}
