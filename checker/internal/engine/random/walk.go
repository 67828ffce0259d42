// Package random searches a program by seeded random walks.
//
// Walks are numbered, and each depends on the seed and its number alone. Workers
// take them in any order, but what they find is booked in the order of their
// numbers. So the result is that of one worker, unless time or memory runs out.
package random

import (
	"context"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"mcheck/checker/internal/engine/search"
	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/mem"
	"mcheck/checker/internal/model"
	"mcheck/properties"
)

// Config says what to look for. MaxStates counts every visit to a state, and
// MaxDepth limits the length of each walk.
type Config struct {
	search.Config
	Seed uint64
	// Tidy improves a path as soon as it is found, while there is still time.
	Tidy func(path *graph.Path, property int) *graph.Path
}

const (
	watchEvery    = 20 * time.Millisecond
	progressEvery = 200 * time.Millisecond
	// patience is how long a function of the user's may go on after the search is halted.
	patience = 400 * time.Millisecond
	// comfortable is how far the heap may grow before the walkers forget what they have learnt.
	comfortable = 512 << 20
)

type hunt struct {
	Config
	ctx     context.Context
	prog    *model.Program
	walkers []*walker
	out     search.Outcome

	// generation rises when the walkers are to start afresh, and swept is the heap's size after that.
	generation atomic.Int64
	swept      int64
}

// Run walks until every property is decided, or a limit or ctx stops it. Its
// outcome is never complete. An error means that a property cannot be judged at all.
func Run(ctx context.Context, prog *model.Program, cfg Config) (*search.Outcome, error) {
	open, err := pose(prog, cfg.Properties)
	if err != nil {
		return nil, err
	}
	h := &hunt{Config: cfg, ctx: ctx, prog: prog, out: search.Outcome{Paths: map[int]*graph.Path{}}}
	for range cfg.Workers {
		h.walkers = append(h.walkers, newWalker(h))
	}
	// A round ends at the first finding. The next takes up the same walk again, with one question less.
	for first, states := 0, 0; h.out.Stop == search.Finished; {
		if len(open) == 0 {
			h.out.Stop = search.Decided
			break
		}
		r := newRound(h, open, first, states)
		h.supervise(r)
		found := r.close(&h.out)
		if first, states = r.head, r.states; found != nil {
			h.accept(found)
			open = slices.DeleteFunc(slices.Clone(open), func(q question) bool { return q.property == found.property })
		}
	}
	return &h.out, nil
}

func (h *hunt) accept(f *finding) {
	if f.fault != nil {
		h.out.Stop, h.out.Fault = search.Faulty, f.fault
		if f.path != nil {
			h.out.FaultPath = h.Tidy(f.path, evidence.SameState)
		}
		return
	}
	h.out.Paths[f.property] = h.Tidy(f.path, f.property)
	if h.FailFast && len(h.out.Paths) < len(h.Properties) && h.prog.Properties[f.property].Kind != properties.KindReachability {
		h.out.Stop = search.Failed
	}
}

// supervise runs a round, and halts it when time or memory is up.
func (h *hunt) supervise(r *round) {
	var crew sync.WaitGroup
	for _, w := range h.walkers {
		crew.Go(func() { w.work(r) })
	}
	done := make(chan struct{})
	go func() {
		crew.Wait()
		close(done)
	}()
	tick := time.NewTicker(watchEvery)
	defer tick.Stop()
	cancelled, reported := h.ctx.Done(), time.Now()
	var haltedAt time.Time
	for {
		select {
		case <-done:
			return
		case <-cancelled:
			r.halt(search.Cancelled)
			cancelled = nil
		case <-tick.C:
			h.checkMemory(r)
		}
		if h.Progress != nil && time.Since(reported) >= progressEvery {
			reported = time.Now()
			h.Progress(r.progress())
		}
		switch {
		case r.ctx.Err() == nil:
		case haltedAt.IsZero():
			haltedAt = time.Now()
		case time.Since(haltedAt) > patience:
			h.abandon()
			return
		}
	}
}

// abandon leaves behind the walkers that are stuck in a function of the user's,
// since Go cannot end them.
func (h *hunt) abandon() {
	for i, w := range h.walkers {
		if site := w.Peek(); site != nil {
			h.out.Stuck = site
		}
		h.walkers[i] = newWalker(h)
	}
}

// checkMemory has the walkers drop their tables well before the limit, and halts them at it.
func (h *hunt) checkMemory(r *round) {
	used, roomy := mem.Heap(), int64(comfortable)
	if h.MaxMemory > 0 {
		roomy = min(roomy, h.MaxMemory/2)
	}
	over := h.MaxMemory > 0 && used > h.MaxMemory
	if !over && used < max(roomy, h.swept+h.swept/2) {
		return
	}
	h.generation.Add(1)
	debug.FreeOSMemory()
	if h.swept = mem.Heap(); over && h.swept > h.MaxMemory {
		r.halt(search.MaxMemory)
	}
}
