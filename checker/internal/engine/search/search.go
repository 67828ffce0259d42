// Package search explores a program's states and finds the paths that decide its properties.
package search

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"mcheck/checker/internal/checkpoint"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/measure"
	"mcheck/checker/internal/mem"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/store"
	"mcheck/checker/internal/tables"
	"mcheck/internal/strain"
)

// Config says what to search for, and how far. A limit of 0 is none.
type Config struct {
	Properties []int // indices in Program.Properties
	Measures   []int

	DepthFirst bool
	Workers    int
	FailFast   bool
	MaxStates  int
	MaxDepth   int
	MaxMemory  int64
	Progress   func(Progress)

	// Checkpoint is a directory to keep a breadth-first search in, and Subject what it is a search of.
	Checkpoint string
	Subject    checkpoint.Subject
}

// Progress is how far a search has come.
type Progress struct {
	States, Waiting, Depth int
	Memory                 int64
	Cycles                 bool // it is looking for cycles
}

// Stop is why a search ended.
type Stop uint8

// The reasons to stop.
const (
	Finished Stop = iota // every reachable state was visited
	Decided              // every property was decided first
	Failed               // at the first violation, as asked
	Faulty               // the model is at fault
	MaxStates
	MaxDepth
	Bounded
	MaxMemory
	Cancelled // by the context
)

// Outcome is what a search found.
type Outcome struct {
	States, Depth int
	Stop          Stop
	Complete      bool

	// Paths has the counterexample or witness of each property that has one.
	Paths map[int]*graph.Path
	// Unjudged says why the analysis of a complete graph did not finish.
	Unjudged  map[int]Stop
	GraphGone bool // an earlier run gave up the checkpoint's graph
	Vacuous   map[int]bool
	Ranges    map[int]measure.Range
	Fired     []bool          // by action
	Bounds    []int           // those reached, as indices in Program.Conditions
	Samples   [][]model.State // of ever deeper levels, when a limit stopped the search
	Stuck     *guard.Site     // a function that was still running at the end
	Fault     *guard.Fault
	FaultPath *graph.Path // to the state where the fault happened, if there is one
}

// shared is what a search has in common with its scout.
type shared struct {
	ctx      context.Context
	space    *tables.Space
	capacity int // in states, or 0
	pool     mem.Pool
	// mu is the search's own, except while the user's functions run. If one of
	// them never returns, the supervisor can take over from a consistent state.
	mu        sync.Mutex
	abandoned bool // it has
	halted    atomic.Bool
	gauges    gauges
	crew      crew
	hands     hands
	workers   []*worker
}

type search struct {
	Config
	*shared
	prog     *model.Program
	out      Outcome
	err      error // of the disk
	scouting bool

	initial []model.Step
	words   int // in a key
	set     *store.Set
	queue   *queue // takes new states
	// parents gives the states to expand. It is queue, unless they come from disk, up to parentsEnd.
	parents    *queue
	parentsEnd int
	tree       tree
	edges      *edges  // nil unless the graph is kept
	keeper     *keeper // nil without a checkpoint
	disk       *disk   // nil while states fit in memory

	count    int // states found; they are numbered from 0 in that order
	expanded int // in breadth-first order, also the first state that waits
	levelEnd int
	depth    int

	chunks                                             []*chunk
	chunkSize, chunkWords, partitions, roundPartitions int

	overgrown atomic.Bool // a chunk of this round is far larger than it was meant to be

	open      questions
	found     []finding
	allEdges  bool
	sleepMask uint64 // 0 if no step may be skipped

	closed        bool // see close
	limit         Stop
	missed        bool // some reachable state will not be visited
	boundsReached []atomic.Bool
	samples       samples
	cycles        cycles
}

// Run searches. An error means that a property cannot be judged at all.
func Run(ctx context.Context, prog *model.Program, cfg Config) (*Outcome, error) {
	s, err := prepare(ctx, prog, cfg)
	if err != nil {
		return nil, err
	}
	if cfg.Checkpoint != "" {
		if err := s.openCheckpoint(); err != nil {
			return nil, err
		}
		defer s.keeper.dir.Close()
	}
	if out := s.supervise(); s.err == nil {
		return out, nil
	}
	return nil, fmt.Errorf("cannot keep the checkpoint in %s: %w; the last one that was saved is intact", cfg.Checkpoint, s.err)
}

func prepare(ctx context.Context, prog *model.Program, cfg Config) (*search, error) {
	if cfg.DepthFirst {
		cfg.Workers = 1
	}
	s := &search{
		Config: cfg, shared: &shared{ctx: ctx, capacity: strain.Capacity(ctx), space: tables.NewSpace()}, prog: prog, words: 1,
		chunkSize: 1, chunkWords: chunkWordsFor(cfg), partitions: partitionsFor(cfg.Workers), boundsReached: make([]atomic.Bool, len(prog.Bounds)),
		out: Outcome{Paths: map[int]*graph.Path{}, Unjudged: map[int]Stop{}, Vacuous: map[int]bool{}, Ranges: map[int]measure.Range{}},
	}
	s.crew.size, s.hands = cfg.Workers, make(hands, cfg.Workers)
	if err := s.pose(); err != nil {
		return nil, err
	}
	s.allEdges = s.edges != nil || len(s.open.steps)+len(s.open.assertions) > 0
	if !s.allEdges && !cfg.DepthFirst && len(prog.Bounds) == 0 {
		s.sleepMask = lookupOnly - 1
	}
	s.set, s.queue = store.New(&s.pool, s.edges != nil), newQueue(&s.pool, s.words+1, 0)
	s.parents = s.queue
	for range s.Workers {
		s.workers = append(s.workers, &worker{out: s.newOut(s.allEdges), labels: map[string]uint32{}})
	}
	return s, nil
}

func (s *search) newOut(all bool) model.Out {
	return model.Out{All: all, Fired: tables.Padded[bool](len(s.prog.Actions))}
}

// explore is the whole search, on its own goroutine.
func (s *search) explore() {
	defer s.crew.dismiss()
	defer s.survive()
	if !s.start() {
		return
	}
	if s.keeper != nil && s.keeper.dir.State != nil {
		s.resume(s.keeper.dir.State)
	} else {
		s.round(root, 0)
	}
	if s.DepthFirst {
		s.depthFirst()
	} else {
		s.breadthFirst()
	}
	if s.conclude(); s.keeper != nil && s.out.Stop != Faulty {
		s.save()
	}
	s.analyse()
}

// survive, deferred, ends the search in good order when memory, the disk or the model fails.
func (s *search) survive() {
	switch r := recover().(type) {
	case nil:
	case mem.Exhausted:
		s.out.Stop, s.out.Complete = MaxMemory, false
	case *guard.Fault:
		s.out.Stop, s.out.Complete, s.out.Fault = Faulty, false, r
	case checkpoint.Failure:
		s.err = r.Err
	default:
		panic(r)
	}
}

func (s *search) findInitial() (initial []model.Step, fault *guard.Fault) {
	cursor := &s.workers[0].Cursor
	s.mu.Unlock()
	defer s.relock()
	fault = cursor.Catch(func() { initial = s.prog.NewMachine(cursor).Initial() })
	return initial, fault
}

// start finds the initial states.
func (s *search) start() bool {
	initial, fault := s.findInitial()
	if s.initial = initial; fault != nil {
		s.out.Stop, s.out.Fault = Faulty, fault
	}
	return fault == nil
}

// conclude works out why the exploration ended, and whether it saw everything.
func (s *search) conclude() {
	if s.out.Fault == nil {
		s.dropExpanders()
	}
	if s.out.Stop != Finished {
		return
	}
	switch {
	case s.halted.Load() && (s.expanded < s.stored() || s.count == 0 || s.keeper != nil && s.keeper.loading):
		s.out.Stop = Stop(s.gauges.reason.Load())
	case s.count > s.stored():
		s.out.Stop = MaxStates
	case s.missed && s.limit != Finished:
		s.out.Stop = s.limit
	case s.missed:
		s.out.Stop = Bounded
	default:
		s.out.Complete = true
	}
}

// report completes the outcome.
func (s *search) report() (out *Outcome) {
	defer s.survive()
	out = &s.out
	if out.States, out.Depth = s.stored(), s.depth; out.Complete {
		out.Fired = s.fired()
	}
	for i, bound := range s.prog.Bounds {
		if s.boundsReached[i].Load() {
			out.Bounds = append(out.Bounds, bound)
		}
	}
	cursor := guard.Cursor{Care: guard.Retracing}
	if fault := cursor.Catch(func() { s.retrace(&cursor) }); fault != nil && out.Fault == nil {
		out.Stop, out.Fault = Faulty, fault
	}
	return out
}

func (s *search) fired() []bool {
	fired := make([]bool, len(s.prog.Actions))
	for _, w := range s.workers {
		for action := range fired {
			fired[action] = fired[action] || w.out.Fired[action]
		}
	}
	return fired
}

func (s *search) release() {
	s.pool.Close()
	closeAll(s.tree.columns())
	s.edges.close()
}
