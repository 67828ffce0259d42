package cycle

import (
	"flag"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"

	"mcheck/checker/internal/graph"
	"mcheck/properties/ltl"
)

var cases = flag.Uint64("cases", 2000, "how many random graphs each test tries")

// renumbered returns the same graph with other numbers for labels and classes.
func renumbered(r *rand.Rand, g *graph.Graph) *graph.Graph {
	h := *g
	h.Label, h.Labels, h.Classes = slices.Clone(g.Label), slices.Clone(g.Labels), slices.Clone(g.Classes)
	labels, classes := r.Perm(len(g.Labels)), r.Perm(len(g.Classes))
	for e, label := range g.Label {
		h.Label[e] = uint32(labels[label])
	}
	for i, label := range g.Labels {
		h.Labels[labels[i]].Class = uint32(classes[label.Class])
	}
	for i, fairness := range g.Classes {
		h.Classes[classes[i]] = fairness
	}
	return &h
}

// compare checks both ways of building a cycle against the definition, and a
// verdict of "none" against every short lasso. It returns the run found, if any.
func compare(t *testing.T, seed uint64, g *graph.Graph, goal *Goal, wanted func(run) bool) *graph.Path {
	t.Helper()
	path, err := Find(t.Context(), g, goal, Limits{})
	other, _ := Find(t.Context(), renumbered(rand.New(rand.NewPCG(seed, 0)), g), goal, Limits{Workers: 3})
	if err != nil || !reflect.DeepEqual(path, other) {
		t.Fatalf("seed %d: %v, %v; renumbered: %v", seed, path, err, other)
	}
	if path == nil {
		if missed, found := shortestRun(g, 7, wanted); found {
			t.Fatalf("seed %d: missed %v in %+v", seed, missed, g)
		}
		return nil
	}
	paths := []*graph.Path{path}
	for _, part := range goal.parts {
		var memory atomic.Int64
		memory.Store(math.MaxInt64)
		if greedy, _ := search(&budget{ctx: t.Context(), memory: &memory}, g, part, 0); greedy != nil {
			paths = append(paths, greedy)
		}
	}
	for _, p := range paths {
		if r := spell(t, g, p); !r.fair() || !wanted(r) {
			t.Fatalf("seed %d: %v is unfair or beside the point in %+v", seed, r, g)
		}
	}
	return path
}

func TestViolationsAgreeWithBruteForce(t *testing.T) {
	var violated, minimal uint64
	for seed := range *cases {
		r := rand.New(rand.NewPCG(seed, 1))
		g, f := randomGraph(r, 1+r.IntN(7)), randomFormula(r, 1+r.IntN(3))
		goal, err := Violating(f, predicate)
		if err != nil {
			t.Fatalf("%v: %v", f, err)
		}
		violates := func(r run) bool { return r.violates(f) }
		if path := compare(t, seed, g, goal, violates); path != nil {
			violated++
			if _, shorter := shortestRun(g, min(7, len(path.Edges)-1), violates); !shorter {
				minimal++
			}
		}
	}
	t.Logf("%d of %d violated; %d lassos were the shortest there is", violated, *cases, minimal)
	if violated < *cases/4 || violated > *cases*3/4 || minimal < violated*9/10 {
		t.Error("the verdicts are one-sided, or too many lassos are longer than need be")
	}
}

// Fairness decides these verdicts more often than it does for a random formula.
func TestFairnessAgreesWithBruteForce(t *testing.T) {
	a, b, c := ltl.Atom("a"), ltl.Atom("b"), ltl.Atom("c")
	formulas := []ltl.Formula{
		ltl.False(), ltl.Always(ltl.Eventually(ltl.And(a, b))), ltl.LeadsTo(c, ltl.And(a, b)),
		ltl.Or(ltl.Eventually(ltl.Always(a)), ltl.Eventually(ltl.Always(b))),
	}
	for seed := range *cases {
		r := rand.New(rand.NewPCG(seed, 2))
		g, f := randomGraph(r, 3+r.IntN(12)), formulas[r.IntN(len(formulas))]
		for class := range g.Classes {
			g.Classes[class] = max(g.Classes[class], graph.Fairness(1+r.IntN(2)))
		}
		goal, _ := Violating(f, predicate)
		compare(t, seed, g, goal, func(r run) bool { return r.violates(f) })
	}
}

func TestLivelocksAgreeWithBruteForce(t *testing.T) {
	for seed := range *cases {
		r := rand.New(rand.NewPCG(seed, 3))
		g := randomGraph(r, 1+r.IntN(7))
		compare(t, seed, g, Livelock(0, []int{1, 2}), func(r run) bool {
			for i := r.loop; i < len(r.edges); i++ {
				before, after := g.Truth[r.nodes[i]], g.Truth[r.nodes[i+1]]
				if before&1 == 0 || after&^before != 0 {
					return false
				}
			}
			return !r.stays()
		})
	}
}

// A graph that is one lasso has one run, so the answer is known exactly even for
// a deep formula.
func TestDeepFormulasOnOneRun(t *testing.T) {
	for seed := range *cases / 3 {
		r := rand.New(rand.NewPCG(seed, 4))
		f := randomFormula(r, 4)
		goal, err := Violating(f, predicate)
		for i := 0; err == nil && i < 8; i++ {
			truth := make([]byte, 1+r.IntN(6))
			var edges []edge
			for n := range uint32(len(truth)) {
				truth[n], edges = byte(r.IntN(8)), append(edges, edge{n, n + 1, 0})
			}
			loop := r.IntN(len(truth) + 1)
			edges[len(edges)-1].to = uint32(loop)
			if loop == len(truth) {
				edges, loop = edges[:len(edges)-1], loop-1
			}
			g := build(truth, []graph.Fairness{graph.Weak}, edges)
			holds := f.HoldsOn(len(truth), loop, func(i int, atom string) bool { return g.Holds(uint32(i), predicate(atom)) })
			path, _ := Find(t.Context(), g, goal, Limits{})
			if holds != (path == nil) || path != nil && (len(path.Edges) != len(edges) || path.Loop != loop) {
				t.Fatalf("seed %d: %v is %v on %v with loop %d, but the search found %v", seed, f, holds, truth, loop, path)
			}
		}
	}
}
