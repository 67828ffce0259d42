package checker

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"mcheck/checker/internal/cover"
	"mcheck/checker/internal/evidence"
	"mcheck/internal/base/words"
	"mcheck/traces"
)

// Cover is a way to pick runs.
type Cover string

// The ways to pick runs.
const (
	// CoverTransitions starts in every initial state, and takes every event of every
	// process in each local state where it can happen, with each outcome. For a plain system that is every step from every state.
	CoverTransitions Cover = "transitions"
	// CoverRandom samples runs.
	CoverRandom Cover = "random"
)

// RunsOptions says which runs to pick. The zero value covers the transitions.
type RunsOptions struct {
	Cover Cover
	// Count and Seed are for random runs: 100 of them by default.
	Count int
	Seed  uint64
	// MaxDepth bounds the steps of a run: by default 100 for a random one, and else not at all.
	MaxDepth int
	// MaxStates bounds the search for transitions: by default at 1,000,000.
	MaxStates int
	// MaxMemory is as in [Options].
	MaxMemory int64
}

const defaultRuns, defaultRunSteps, defaultRunStates = 100, 100, 1_000_000

// Runs is some runs of a model, to test a program with. Follow one with a [Cursor].
type Runs struct {
	Paths []Path
	// The rest is for CoverTransitions, whose runs are in order of length. Cause is
	// empty if the States are all that the model has, and so the Transitions are too.
	States, Transitions int
	Cause               Cause

	in        *Instance
	maxMemory int64
}

// Traces shows each run as [Instance.Trace] does, until there is an error.
func (r *Runs) Traces(ctx context.Context) iter.Seq2[*traces.Trace, error] {
	return func(yield func(*traces.Trace, error) bool) {
		for _, path := range r.Paths {
			t, err := r.in.traceWithin(ctx, path, r.maxMemory)
			if !yield(t, err) || err != nil {
				return
			}
		}
	}
}

// Runs picks runs of the model. They depend on nothing but the model and the options.
// The error is a *ModelError if the model is at fault, ErrMemory, or the context's.
func (in *Instance) Runs(ctx context.Context, o RunsOptions) (*Runs, error) {
	switch covers := []string{string(CoverTransitions), string(CoverRandom)}; {
	case o.Cover != "" && o.Cover != CoverTransitions && o.Cover != CoverRandom:
		return nil, words.Unknown("cover", string(o.Cover), covers)
	case min(o.Count, o.MaxDepth, o.MaxStates) < 0:
		return nil, errors.New("a count or a limit is negative")
	case o.Cover != CoverRandom && (o.Count != 0 || o.Seed != 0):
		return nil, errors.New("a count and a seed are only for random runs (--cover random)")
	case o.Cover == CoverRandom && o.MaxStates != 0:
		return nil, errors.New("a limit on states has no effect on random runs")
	}
	o.MaxMemory = Options{MaxMemory: o.MaxMemory}.memoryLimit()
	suite, err := step(ctx, in.prog, o.MaxMemory, func(p *evidence.Player) (*cover.Suite, error) { return pickRuns(p, o) })
	if fault, ok := errors.AsType[*cover.Fault](err); ok {
		failure := modelError(fault.Fault)
		failure.Trace, _ = in.Trace(ctx, fault.Path)
		return nil, failure
	}
	if err != nil {
		return nil, err
	}
	causes := map[cover.Limit]Cause{cover.Bound: ModelBound, cover.Depth: DepthLimit, cover.States: StateLimit}
	return &Runs{suite.Paths, suite.States, suite.Transitions, causes[suite.Limit], in, o.MaxMemory}, nil
}

func pickRuns(p *evidence.Player, o RunsOptions) (*cover.Suite, error) {
	if o.Cover == CoverRandom {
		return cover.Random(p, cmp.Or(o.Count, defaultRuns), cmp.Or(o.MaxDepth, defaultRunSteps), o.Seed)
	}
	return cover.Transitions(p, cmp.Or(o.MaxStates, defaultRunStates), o.MaxDepth)
}
