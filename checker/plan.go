package checker

import (
	"cmp"
	"context"
	"math/big"
	"path/filepath"
	"slices"

	"mcheck/checker/internal/checkpoint"
	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/engine/auto"
	"mcheck/checker/internal/engine/random"
	"mcheck/checker/internal/engine/reduced"
	"mcheck/checker/internal/engine/search"
	"mcheck/checker/internal/engine/symbolic"
	"mcheck/checker/internal/engine/symmetric"
	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/question"
	"mcheck/internal/strain"
)

// task is one search of a check.
type task struct {
	engine engine.Engine
	// afresh is the same engine with a checkpoint of its own, for confirm.
	afresh engine.Engine
	job    engine.Job
	// needed, if set, says from the result so far whether to run it.
	needed func(*Result) bool
	// extend adds to the result how far the search went.
	extend func(*Result, extent)
}

// unreducedDir is where, inside a checkpoint of classes, the search of all states keeps its own.
const unreducedDir = "unreduced"

// aloneStates is how far breadth-first search goes before Auto tries anything else.
const aloneStates = 2_000_000

func automatic(ctx context.Context, prog *model.Program) auto.Engine {
	full, alone := search.BreadthFirst{Weight: 1}, engine.Work(aloneStates)
	if states := strain.Joining(ctx); states > 0 {
		full.Weight, alone = 1000, engine.Work(states) // or so small a search would always be done first
	}
	helpers := []auto.Method{{Name: engine.Reduced, Engine: reduced.Engine{}}, {Name: engine.Symbolic, Engine: symbolic.Engine{}}}
	if prog.HasObjects { // real code is slow to try on inputs that never arise, and may exit at one
		helpers = helpers[1:]
	}
	return auto.Engine{
		Full: auto.Method{Name: engine.BreadthFirst, Engine: full}, Alone: alone*full.Weight*search.StateWork + 1,
		Helpers: helpers,
	}
}

// plan divides what is asked among searches.
func (c *check) plan(whole engine.Job) (tasks []task, err error) {
	o := c.options
	var subject checkpoint.Subject
	if o.Checkpoint != "" {
		subject, err = c.subject(whole)
	}
	kept := func(dir ...string) engine.Engine {
		switch {
		case o.Search == Random:
			return random.Walks{Seed: o.Seed, Ranks: c.ranks, Doubtful: evidence.DoubtfulLasso(whole.Program)}
		case o.Search == Symbolic:
			return symbolic.Engine{}
		case o.Search == DepthFirst:
			return search.DepthFirst{}
		case o.method() == Auto:
			return automatic(c.ctx, whole.Program)
		}
		bfs := search.BreadthFirst{Ranks: c.ranks}
		if o.Checkpoint != "" && dir != nil {
			bfs.Checkpoint, bfs.Subject = filepath.Join(dir...), subject
		}
		if o.Search == Reduced {
			return reduced.Engine{Search: bfs, Classes: o.Symmetry}
		}
		return bfs
	}
	isLiveness := func(i int) bool { return question.IsLiveness(whole.Program.Properties[i].Kind) }
	safety, rest := whole, whole
	safety.Properties, safety.Measures = slices.DeleteFunc(slices.Clone(whole.Properties), isLiveness), nil
	rest.Properties = slices.DeleteFunc(slices.Clone(whole.Properties), func(i int) bool { return !isLiveness(i) })
	if whole.Program.NoLiveness != "" {
		whole.Properties, rest.Properties = safety.Properties, nil
	}
	afresh := kept(o.Checkpoint, confirmingDir)
	switch {
	case !o.Symmetry:
		return []task{{engine: kept(o.Checkpoint), afresh: afresh, job: whole, extend: countStates}}, err
	case len(safety.Properties) == 0:
		return []task{{engine: kept(o.Checkpoint), afresh: afresh, job: whole, extend: countUnreducedAlone}}, err
	}

	// Liveness and measures are often about one process, so a second search judges them on all the states.
	classes := func(of engine.Engine) engine.Engine {
		return symmetric.Engine{Classes: of, Plain: search.BreadthFirst{}, Partial: o.Search == Reduced}
	}
	tasks = []task{{engine: classes(kept(o.Checkpoint)), afresh: classes(afresh), job: safety, extend: countClasses}}
	if len(rest.Properties)+len(rest.Measures) == 0 {
		return tasks, err
	}
	finite, count := false, safety
	count.Properties = nil
	return append(tasks, task{engine: kept(o.Checkpoint, unreducedDir), afresh: kept(o.Checkpoint, unreducedDir, confirmingDir), job: rest, extend: func(r *Result, e extent) {
		finite = e.complete
		countUnreduced(r, e)
	}}, task{ // a complete check counts every class
		engine: symmetric.Engine{Classes: kept(), Plain: search.BreadthFirst{}}, job: count, extend: countClasses,
		needed: func(r *Result) bool { return finite && r.Cause == AllDecided },
	}), err
}

// extent is how far a search went.
type extent struct {
	method              Search
	huge                *big.Int
	complete            bool
	cause               Cause
	states, depth       int
	neverFired, growing []string
	stats               *Stats
}

func countStates(r *Result, e extent) {
	r.Method, r.Huge, r.Stats = e.method, e.huge, e.stats
	r.Complete, r.Cause, r.States, r.Depth, r.NeverFired, r.Growing = e.complete, e.cause, e.states, e.depth, e.neverFired, e.growing
}

func countClasses(r *Result, e extent) {
	countStates(r, e)
	r.Reduced = true
}

func countUnreducedAlone(r *Result, e extent) {
	countStates(r, e)
	r.Unreduced = e.states
}

func countUnreduced(r *Result, e extent) {
	r.Unreduced = e.states
	if !e.complete && e.cause != AllDecided && (r.Complete || r.Cause == AllDecided || e.cause == Interrupted) {
		r.Complete, r.Cause, r.Growing, r.Stats = false, e.cause, e.growing, cmp.Or(e.stats, r.Stats)
	}
}
