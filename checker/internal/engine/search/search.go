// Package search is the engines that store every state: breadth-first and depth-first search.
package search

import (
	"cmp"
	"context"

	"mcheck/checker/internal/checkpoint"
	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/question"
	"mcheck/checker/internal/tables"
	"mcheck/checker/internal/visited"
	"mcheck/internal/ranks"
	"mcheck/internal/strain"
)

// BreadthFirst expands states level by level, on all workers. It is an engine.Engine.
type BreadthFirst struct {
	// Checkpoint, if set, is a directory to keep the search in, and Subject what it is a search of.
	Checkpoint string
	Subject    checkpoint.Subject

	// Ranks, if set, share the search, which then has no liveness and no measures.
	// Premise is whatever else than the job they must have in common.
	Ranks   *ranks.Group
	Premise string

	// The rest is for a reduction. Space is an empty one to use. A state counts for
	// Weight times the usual work, and Beside returns all the work that is done apart from that.
	Space  *tables.Space
	Weight engine.Work
	Beside func() engine.Work
}

// Run implements engine.Engine.
func (b BreadthFirst) Run(ctx context.Context, job engine.Job) (engine.Outcome, error) {
	if b.Space != nil && (b.Ranks != nil || b.Checkpoint != "") {
		job.Program = notingOrigins(job.Program)
	}
	s, err := newSearch(ctx, job, cmp.Or(b.Space, tables.NewSpace()))
	if err != nil {
		return engine.Outcome{}, err
	}
	s.pacer = newPacer(b)
	s.short, s.workers.skips = true, !s.workers.everyStep && len(job.Program.Bounds) == 0
	var peers *cluster
	if b.Ranks != nil {
		peers = newCluster(ctx, s, b.Ranks, b.Premise)
		s.peers = peers
	}
	switch {
	case b.Checkpoint != "":
		s.saver = newCheckpointer(s, b.Checkpoint, b.Subject, peers)
	case peers != nil:
		peers.store = visited.NewShared(s.storeConfig(), peers.storePeers())
		s.states, s.saver = peers.store, &comparer{digester: newDigester(s, peers.store.Key, fewSamples)}
	default:
		s.states = visited.NewMemory(s.storeConfig())
	}
	out, ending := s.run(ctx, s.breadthFirst)
	err = s.saver.close()
	if peers != nil {
		return peers.leave(out, ending, err)
	}
	return out, err
}

// DepthFirst expands the first successor that is new before its siblings, on one worker. It is an engine.Engine.
type DepthFirst struct{}

// Run implements engine.Engine.
func (DepthFirst) Run(ctx context.Context, job engine.Job) (engine.Outcome, error) {
	job.Workers = 1
	s, err := newSearch(ctx, job, tables.NewSpace())
	if err != nil {
		return engine.Outcome{}, err
	}
	s.states = visited.NewMemory(s.storeConfig())
	out, _ := s.run(ctx, s.depthFirst)
	return out, nil
}

// search puts the parts together. The workers expand states and put the open
// questions to them, the store admits their successors, and the recorder keeps the graph.
type search struct {
	engine.Job
	record  *engine.Record
	watch   *guard.Watch
	open    *question.Open
	workers *workers
	states  visited.Store
	graph   *recorder
	saver   saver
	peers   peers
	samples samples
	census  engine.Census
	pacer   pacer
	finder  finder
	steps   *strain.Steps
	short   bool // paths are shortest

	position
	stop      engine.Stop
	started   bool        // the store has the initial states, or all that a checkpoint had
	limit     engine.Stop // the latest that kept successors out
	nextCheck int         // when to look at the memory
	origins   int         // how many have been visited
}

// position is how far a search has come.
type position struct {
	Expanded int  `json:"expanded"` // in breadth-first order, also the first state that waits
	LevelEnd int  `json:"levelEnd"`
	Depth    int  `json:"depth"`
	Missed   bool `json:"missed"` // some reachable state will not be visited
}

func newSearch(ctx context.Context, job engine.Job, space *tables.Space) (*search, error) {
	open, err := question.Pose(job.Program, job.Properties)
	if err != nil {
		return nil, err
	}
	s := &search{Job: job, open: open, saver: noSaver{}, steps: strain.Counter(ctx)}
	s.record, s.peers = engine.NewRecord(&s.Job), alone{s}
	s.watch = s.record.Watch(ctx)
	s.workers = newWorkers(&s.Job, space, s.watch, open.NeedsEveryStep() || len(job.Measures) > 0)
	s.graph = newRecorder(s.workers, open, job.Measures)
	s.finder.cursor.Care = guard.Retracing
	s.watch.Follow(&s.finder.cursor)
	return s, nil
}

func (s *search) storeConfig() visited.Config {
	cfg := visited.Config{Layout: &s.workers.space.Layout, Crew: s.workers.crew, Watch: s.watch}
	if s.graph.on {
		cfg.IDs = &s.graph.ids
	}
	return cfg
}

// run explores in some order, and then analyses the graph.
func (s *search) run(ctx context.Context, order func()) (engine.Outcome, guard.Ending) {
	watch := s.watch
	ending := watch.Run(func() {
		s.saver.around(func() {
			order()
			s.conclude()
		})
	})
	s.record.Update(func(out *engine.Outcome) { out.End(ending) })
	if ending == (guard.Ending{}) && s.worthAnalysing() {
		watch = s.analyse(ctx)
	}
	out := s.record.Outcome()
	watch.Afterwards(func() {
		s.workers.crew.Dismiss()
		s.graph.close()
		if s.states != nil {
			s.states.Close()
		}
	})
	return out, ending
}

// conclude works out why the exploration ended, and records it.
func (s *search) conclude() {
	if s.stop != engine.Faulty {
		s.workers.verifyViews()
	}
	switch {
	case s.stop != engine.Running:
	case !s.started || s.Expanded < s.stored():
		s.watch.Limit()
		s.stop = engine.StopAt(s.peers.limit())
	case s.states.Len() > s.stored():
		s.stop = engine.MaxStates
	case s.Missed && s.limit != engine.Running:
		s.stop = s.limit
	case s.Missed:
		s.stop = engine.Bounded
	default:
		s.stop = engine.Complete
	}
	s.advance(false)
	fired, bounds := s.peers.union(s.workers.fired()), s.peers.union(s.workers.boundsReached())
	if s.stop == engine.Complete {
		s.peers.verify(true)
	}
	s.record.Update(func(out *engine.Outcome) {
		out.Stop = s.stop
		if s.stop == engine.Complete {
			out.Fired = fired
			s.answerSafety(out)
		}
		for i, reached := range bounds {
			if reached {
				out.Bounds = append(out.Bounds, s.Program.Bounds[i])
			}
		}
	})
	if s.stop >= engine.MaxStates {
		s.recordSamples()
	}
	if s.stop >= engine.MaxStates || s.Stats && s.stop != engine.Faulty {
		s.recordCensus()
	}
}

// advance records how far the search has come.
func (s *search) advance(cycles bool) {
	states := s.stored()
	if (s.stop == engine.Decided || s.stop == engine.Failed) && s.Expanded < s.LevelEnd {
		states = min(states, s.LevelEnd) // how much of the next level it has seen depends on the rounds
	}
	s.record.Advance(engine.Progress{States: states, Waiting: states - s.Expanded, Depth: s.Depth, Cycles: cycles})
}

// proceed reports, between rounds, whether to do another.
func (s *search) proceed() bool {
	const checkEvery = 512
	work := s.states.Len() + s.Expanded
	if work >= s.nextCheck || work < soloStates {
		s.advance(false)
		s.saver.makeRoom()
		s.watch.Limit()
	}
	if work >= s.nextCheck {
		s.nextCheck = work + checkEvery
		if s.Stats { // as it goes, since there may be no time at the end
			s.extendCensus(s.Expanded)
		}
		if s.graph.overflows() {
			s.watch.Halt(guard.Memory)
		} else if s.states.Len() > soloStates {
			s.watch.CheckMemory()
		}
	}
	return s.stop == engine.Running && !s.halted()
}

// stored returns how many states the search will expand: a round may find more than MaxStates.
func (s *search) stored() int {
	if s.MaxStates > 0 {
		return min(s.states.Len(), s.MaxStates)
	}
	return s.states.Len()
}
