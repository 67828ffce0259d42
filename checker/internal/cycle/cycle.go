// Package cycle looks for fair runs in an explored graph.
//
// A search has three phases, on the product of the graph and an automaton: it
// marks the reachable states (product.go), finds the fair accepting components
// among them (components.go), and builds a lasso into the nearest (lasso.go).
package cycle

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"mcheck/checker/internal/buchi"
	"mcheck/checker/internal/graph"
	"mcheck/properties/ltl"
)

// ErrMemory means that the search needs more than Limits.Memory.
var ErrMemory = errors.New("the search for cycles ran out of memory")

// Limits is what a search may use.
type Limits struct {
	Workers int   // at least one is used
	Memory  int64 // bytes in use at once; 0 is no limit, and a negative number allows none
}

// Goal is a kind of run to look for. It can be used for any number of searches.
type Goal struct {
	// Steps has the predicates that no node records. Steps[i] is the predicate ^i.
	Steps []Step
	// Finite accepts a path without a loop, if it breaks the formula however it goes on.
	Finite bool

	parts     []part
	formula   ltl.Formula
	predicate func(atom string) int
}

type part struct {
	automaton  *buchi.Automaton
	predicates []int                     // for each of the automaton's atoms
	mustMove   bool                      // staying in a node for ever does not count
	breaks     func(nodes []uint32) bool // if set, says whether a finite path will do
	progress   []int                     // no edge of the cycle may make one of these true
}

// Violating returns the goal of a fair run of which f is false. It fails if the
// automaton for f would be too large.
func Violating(f ltl.Formula, predicate func(atom string) int) (*Goal, error) {
	automata, err := buchi.Compile(ltl.Not(f))
	if err != nil {
		return nil, err
	}
	goal := &Goal{formula: f, predicate: predicate}
	for _, a := range automata {
		goal.parts = append(goal.parts, part{automaton: a, predicates: lookUp(a.Atoms, predicate)})
	}
	return goal, nil
}

// Livelock returns the goal of a fair cycle of real edges, on which waiting is
// always true and no edge turns a progress predicate from false to true.
func Livelock(waiting int, progress []int) *Goal {
	goal, err := Violating(ltl.Always(ltl.Eventually(ltl.Not(ltl.Atom("waiting")))), func(string) int { return waiting })
	if err != nil {
		panic(err) // the automaton has two states
	}
	goal.parts[0].mustMove, goal.parts[0].progress = true, progress
	return goal
}

func lookUp(atoms []string, predicate func(string) int) []int {
	predicates := make([]int, len(atoms))
	for i, atom := range atoms {
		predicates[i] = predicate(atom)
	}
	return predicates
}

// Find returns a short fair run that meets the goal, or nil if the explored part
// of the graph has none. If a limit stops one part of the search and another
// finds a run, that run is returned with no error.
func Find(ctx context.Context, g *graph.Graph, goal *Goal, limits Limits) (*graph.Path, error) {
	var memory atomic.Int64
	memory.Store(cmp.Or(limits.Memory, math.MaxInt64))
	whole := &budget{ctx: ctx, memory: &memory}
	g, goal = goal.prepare(whole, g)
	if whole.err != nil {
		return nil, whole.err
	}
	paths, errs := make([]*graph.Path, len(goal.parts)), make([]error, len(goal.parts))
	run := func(i int) {
		b := &budget{ctx: ctx, memory: &memory}
		defer b.release()
		paths[i], errs[i] = search(b, g, goal.parts[i], exactCycleBudget)
	}
	var taken atomic.Int64
	var group sync.WaitGroup
	workers := max(1, min(limits.Workers, len(goal.parts)))
	for range workers {
		group.Go(func() {
			for i := int(taken.Add(1)); i <= len(goal.parts); i = int(taken.Add(1)) {
				run(i - 1)
			}
		})
	}
	group.Wait()
	var best *graph.Path
	for i := range paths {
		if workers > 1 && errors.Is(errs[i], ErrMemory) {
			run(i) // it may fit on its own
		}
		if p := paths[i]; p != nil && (best == nil || cmp.Or(min(p.Loop, 0)-min(best.Loop, 0), len(p.Edges)-len(best.Edges), p.Loop-best.Loop) < 0) {
			best = p
		}
	}
	if best != nil {
		return best, nil
	}
	return nil, cmp.Or(errs...)
}

// Exists reports whether Find would find a run. It is for small, complete graphs, and has no limit of memory.
func Exists(ctx context.Context, g *graph.Graph, goal *Goal) (bool, error) {
	b := &budget{ctx: ctx, memory: &atomic.Int64{}}
	b.memory.Store(math.MaxInt64)
	g, goal = goal.prepare(b, g)
	exists := b.err == nil && slices.ContainsFunc(goal.parts, func(p part) bool { return reach(b, g, p).accepting() != nil })
	return exists, b.err
}

// reach returns the product with its reachable part marked, unless the budget fails.
func reach(b *budget, g *graph.Graph, goal part) *product {
	p := newProduct(b, g, goal)
	p.canStay = b.err == nil && p.explore()
	return p
}

// accepting returns the product's components, or nil if no lasso meets the goal or the budget fails.
func (p *product) accepting() *components {
	if p.err != nil {
		return nil
	}
	c := findComponents(p)
	if p.err != nil || !p.canStay && c.fair == 0 {
		return nil
	}
	return c
}

func search(b *budget, g *graph.Graph, goal part, exactBudget int) (*graph.Path, error) {
	p := reach(b, g, goal)
	if path := p.prefix(); path != nil {
		return path, nil
	}
	c := p.accepting()
	if c == nil {
		return nil, b.err
	}
	path := c.lasso(exactBudget)
	if b.err != nil {
		return nil, b.err
	}
	return path, nil
}

// Reaches reports whether some node satisfies a formula that is not temporal.
func Reaches(g *graph.Graph, premise ltl.Formula, predicate func(string) int) bool {
	predicates := lookUp(premise.Atoms(), predicate)
	failed, key := map[string]bool{}, make([]byte, len(predicates))
	for node := uint32(0); int(node) < g.Nodes(); node++ {
		for i, p := range predicates {
			key[i] = 0
			if g.Holds(node, p) {
				key[i] = 1
			}
		}
		if failed[string(key)] {
			continue
		}
		if premise.HoldsOn(1, 0, func(_ int, atom string) bool { return g.Holds(node, predicate(atom)) }) {
			return true
		}
		if len(failed) < 1<<16 {
			failed[string(key)] = true
		}
	}
	return false
}
