package random

import (
	"cmp"
	"context"
	"errors"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/internal/ranks"
)

// Each rank takes so many consecutive walks at first, and twice as many each time that none finds anything.
const fewestWalks, mostWalks = 32, 1 << 14

// block is what came of one rank's walks.
type block struct {
	Head, States, Depth int // as in a round, but the states are its own
	Stop                engine.Stop
	Halt                engine.Halt
	Stuck               *guard.Site

	Found       bool
	FoundStates int
	Property    int
	Fault       *guard.Fault
	Path        *graph.Path
}

// spread has each rank take a block of walks, and books the blocks in order. So the
// round ends as it would have in one process, unless time or memory runs out.
func (s *search) spread(ctx context.Context, first, states, walks int) *round {
	g := s.Ranks
	r := newRound(ctx, s, first+g.Rank*walks, states)
	r.last = r.head + walks - 1
	s.walk(ctx, r)
	own := block{Head: r.head, States: r.states - states, Depth: r.depth, Stop: r.stop, Stuck: s.record.Outcome().Stuck}
	if r.stop != engine.Running {
		own.Halt = engine.HaltOf(ctx, r.watch.HaltedBy())
	}
	if f := r.found.found; f != nil {
		own.Found, own.FoundStates, own.Property, own.Fault, own.Path = true, r.found.states, f.property, f.fault, f.path
	}
	blocks := ranks.Gather(g, own)
	all := &round{states: states}
	for i, b := range blocks {
		blocks[i] = cmp.Or(b, &block{Stop: engine.Cancelled}) // a rank that has closed the group gives its reason there
		blocks[i].Halt.Note(g)
	}
	for _, b := range blocks {
		if all.add(b, s.MaxStates) {
			break
		}
	}
	for _, b := range blocks {
		if b.Halt != engine.NoHalt || b.Stop == engine.Cancelled {
			all.stop = cmp.Or(all.stop, b.Stop)
		}
		s.record.Update(func(out *engine.Outcome) { out.Stuck = cmp.Or(out.Stuck, b.Stuck) })
	}
	if all.stop == engine.Sampled && errors.Is(g.Ended(), context.Canceled) {
		all.stop = engine.Cancelled
	}
	s.record.Advance(all.progress())
	return all
}

// add books a block, and reports whether that ends the round.
func (r *round) add(b *block, maxStates int) (ended bool) {
	total := r.states + b.States
	r.head, r.depth, r.stop = b.Head, max(r.depth, b.Depth), cmp.Or(r.stop, b.Stop)
	switch {
	case b.Found && (maxStates == 0 || total+b.FoundStates <= maxStates):
		r.states, r.found = total, result{b.FoundStates, &finding{b.Property, b.Fault, b.Path}}
	case maxStates > 0 && total+b.FoundStates >= maxStates:
		r.states, r.stop = maxStates, engine.Sampled
	default:
		r.states = total
		return false
	}
	return true
}
