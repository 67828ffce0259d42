package search

import (
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"mcheck/checker/internal/mem"
)

// gauges are what the supervisor may read while the search runs.
type gauges struct {
	states, waiting, depth atomic.Int64
	vectors                atomic.Int64 // bytes of the tree and the graph
	sweeping               sync.Mutex
	swept                  int64 // memory in use after the last forced collection
	cycles                 atomic.Bool
	reason                 atomic.Uint32 // the Stop behind search.halted

	// These are the search's own.
	next    int // when to refresh the others
	crowded bool
}

const (
	watchEvery    = 20 * time.Millisecond
	progressEvery = 200 * time.Millisecond
	// patience is how long a function of the user's may go on after the search is halted.
	patience = 400 * time.Millisecond
)

// supervise runs the search, and halts it when time or memory is up.
func (s *search) supervise() *Outcome {
	done := make(chan struct{})
	s.mu.Lock()
	go func() {
		defer close(done)
		defer func() {
			if s.abandoned {
				s.release()
			}
		}()
		s.explore()
	}()
	tick := time.NewTicker(watchEvery)
	defer tick.Stop()
	cancelled, reported := s.ctx.Done(), time.Now()
	var haltedAt time.Time
	for {
		select {
		case <-done:
			defer s.release()
			s.noteQuitting()
			return s.report()
		case <-cancelled:
			s.halt(Cancelled)
			cancelled = nil
		case <-tick.C:
		}
		if !s.gauges.cycles.Load() && (s.Checkpoint == "" || s.memory() > s.MaxMemory+s.MaxMemory/10) {
			s.checkMemory() // with a checkpoint, the search gets the chance to make room first
		}
		if s.Progress != nil && time.Since(reported) >= progressEvery {
			reported = time.Now()
			g := &s.gauges
			s.Progress(Progress{int(g.states.Load()), int(g.waiting.Load()), int(g.depth.Load()), s.memory(), g.cycles.Load()})
		}
		switch {
		case !s.halted.Load():
		case haltedAt.IsZero():
			haltedAt = time.Now()
		case time.Since(haltedAt) > patience && s.mu.TryLock():
			return s.abandon()
		}
	}
}

// abandon reports on a search that is stuck in a function of the user's. Go
// cannot end that goroutine, so it is left behind with its memory until that returns.
func (s *search) abandon() *Outcome {
	defer s.mu.Unlock()
	s.abandoned = true
	s.out.Stop = Stop(s.gauges.reason.Load())
	for _, w := range s.workers {
		if s.out.Stuck == nil {
			s.out.Stuck = w.Peek()
		}
	}
	return s.report()
}

// relock takes the search back after the user's functions, or ends its goroutine if it is too late.
func (s *search) relock() {
	if s.mu.Lock(); s.abandoned {
		runtime.Goexit()
	}
}

// noteQuitting blames the function, if any, that ended the search's goroutine.
func (s *search) noteQuitting() {
	for _, w := range s.workers {
		if w.Quit != nil && s.out.Fault == nil {
			s.out.Stop, s.out.Fault = Faulty, w.Quit
		}
	}
}

func (s *search) halt(reason Stop) {
	s.gauges.reason.CompareAndSwap(uint32(Finished), uint32(reason))
	s.halted.Store(true)
}

// proceed reports, between rounds, whether to do another.
func (s *search) proceed() bool {
	if g := &s.gauges; s.count+s.expanded >= g.next {
		g.next = s.count + s.expanded + 512
		g.states.Store(int64(s.stored()))
		g.waiting.Store(int64(s.stored() - s.expanded))
		g.depth.Store(int64(s.depth))
		g.vectors.Store(bytesOf(s.tree.columns()) + bytesOf(s.edges.columns()))
		if s.edges != nil && len(s.edges.targets.Items) > maxEdges {
			s.halt(MaxMemory)
		}
		if s.ctx.Err() != nil {
			s.halt(Cancelled)
		}
		if g.crowded = s.keeper != nil && s.disk == nil && s.crowded(0); !g.crowded && s.count > soloStates {
			s.checkMemory()
		}
	}
	return s.out.Stop == Finished && !s.halted.Load()
}

func (s *search) memory() int64 {
	return s.pool.Bytes() + s.gauges.vectors.Load() + mem.Program()
}

// sweep collects garbage, if there may be enough to matter.
func (s *search) sweep() {
	if s.MaxMemory > 0 && mem.Heap() > s.MaxMemory/8 {
		debug.FreeOSMemory()
	}
}

// checkMemory halts the search at the memory limit, unless garbage is to blame.
func (s *search) checkMemory() {
	if s.MaxMemory == 0 || s.halted.Load() {
		return
	}
	s.gauges.sweeping.Lock() // so that the search waits for the supervisor's collection
	defer s.gauges.sweeping.Unlock()
	used, limit := s.memory(), s.MaxMemory-s.MaxMemory/32 // for what is taken between two checks
	if used > limit && used > s.gauges.swept+s.MaxMemory/16 {
		debug.FreeOSMemory()
		used = s.memory()
		s.gauges.swept = used
	}
	if used > limit {
		s.halt(MaxMemory)
	}
}
