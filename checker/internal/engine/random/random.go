// Package random is the engine that takes seeded random walks.
//
// Walks are numbered, and each depends on the seed and its number alone. Workers
// take them in any order, but what they find is booked in the order of their
// numbers. So the result is that of one worker, unless time or memory runs out.
package random

import (
	"context"
	"errors"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/mem"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/question"
	"mcheck/internal/ranks"
)

// Walks is an engine.Engine whose outcome is never complete. A job's MaxStates
// counts every visit to a state, and its MaxDepth limits the length of each walk.
type Walks struct {
	Seed  uint64
	Ranks *ranks.Group // if set, they share the walks
	// Doubtful, if set, rejects a lasso whose fairness to each message cannot be shown. Another walk may do better.
	Doubtful func(*guard.Cursor, *graph.Path) bool
	// Visit, if set, is shown each state of each walk, and says whether the walk is to go on.
	Visit func(depth int, s model.State) bool
	// Care may be lowered for walks that decide nothing.
	Care guard.Care
}

// comfortable is how far the heap may grow before the walkers forget what they have learnt.
const comfortable = 512 << 20

type search struct {
	Walks
	engine.Job
	record  *engine.Record
	open    *question.Open
	walkers []*walker

	// generation rises when the walkers are to start afresh, and swept is the heap's size after that.
	generation atomic.Int64
	swept      int64

	listing sync.Mutex
	initial *model.Starts
}

// starts returns the initial states, which the first walker to ask lists for all.
func (s *search) starts(cursor *guard.Cursor) *model.Starts {
	s.listing.Lock()
	defer s.listing.Unlock()
	if s.initial == nil {
		s.initial = model.ListStarts(s.Program.NewMachine(cursor))
	}
	return s.initial
}

// Run implements engine.Engine.
func (w Walks) Run(ctx context.Context, job engine.Job) (engine.Outcome, error) {
	open, err := question.Pose(job.Program, job.Properties)
	if err != nil {
		return engine.Outcome{}, err
	}
	s := &search{Walks: w, Job: job, open: open, walkers: make([]*walker, job.Workers)}
	s.record = engine.NewRecord(&s.Job)
	stop := engine.Running
	if open.Len() == 0 && w.Visit == nil {
		stop = engine.Decided
	}
	// A round ends at the first finding. The next takes up the same walk again, with one question less.
	for first, states, walks := 0, 0, fewestWalks; stop == engine.Running; walks = min(2*walks, mostWalks) {
		var r *round
		if w.Ranks != nil {
			r = s.spread(ctx, first, states, walks)
		} else {
			r = newRound(ctx, s, first, states)
			s.walk(ctx, r)
		}
		first, states, stop = r.head, r.states, r.stop
		if found := r.found.found; found != nil {
			stop, walks = s.accept(found, stop), fewestWalks/2
		}
	}
	if stop == engine.Decided && len(job.Measures) > 0 {
		stop = engine.Sampled
	}
	out := s.record.Outcome()
	out.Stop = stop
	for _, m := range job.Measures {
		out.Measured[m] = engine.Measured{Gap: engine.Gap{Stop: engine.Sampled, Reason: "random walks cannot compute a measure"}}
	}
	return out, nil
}

// walk has the walkers work until a round ends.
func (s *search) walk(ctx context.Context, r *round) {
	report := r.watch.Poll
	r.watch.Poll = func() {
		s.record.Advance(r.progress())
		s.trim()
		report()
	}
	for i := range s.walkers {
		if s.walkers[i] == nil {
			s.walkers[i] = newWalker(s)
		}
		s.walkers[i].cursor.Care = s.Care
		r.watch.Follow(&s.walkers[i].cursor)
	}
	walkers := s.walkers
	ending := r.watch.Run(func() {
		var group sync.WaitGroup
		for _, w := range walkers {
			group.Go(func() { w.work(r) })
		}
		group.Wait()
	})
	stop := engine.StopAt(r.watch.Limit())
	if stop == engine.Cancelled && ending.Stuck == nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		stop = engine.Sampled
	}
	r.close(stop)
	s.record.Advance(r.progress())
	if ending.Abandoned {
		s.walkers = make([]*walker, len(walkers))
		s.record.Update(func(out *engine.Outcome) { out.Stuck = ending.Stuck })
	}
}

// accept records a finding, and returns why to stop after it.
func (s *search) accept(f *finding, stop engine.Stop) engine.Stop {
	if f.fault != nil {
		s.record.Update(func(out *engine.Outcome) { out.Fault, out.FaultPath = f.fault, f.path })
		return engine.Faulty
	}
	a := engine.Answer{Path: f.path}
	s.open.Close(f.property)
	s.record.Answer(f.property, a)
	switch {
	case s.open.Len() == 0 && stop == engine.Running:
		return engine.Decided
	case s.open.Len() > 0 && s.FailFast && !question.IsWitnessed(s.Program.Properties[f.property].Kind):
		return engine.Failed
	case s.Found != nil && stop == engine.Running:
		s.Found(f.property, a)
	}
	return stop
}

// trim has the walkers drop their tables well before the limit of memory.
func (s *search) trim() {
	roomy := int64(comfortable)
	if s.MaxMemory > 0 {
		roomy = min(roomy, s.MaxMemory/2)
	}
	if mem.Heap() >= max(roomy, s.swept+s.swept/2) {
		s.generation.Add(1)
		debug.FreeOSMemory()
		s.swept = mem.Heap()
	}
}
