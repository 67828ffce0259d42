package cycle

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"mcheck/checker/internal/graph"
	"mcheck/properties/ltl"
)

// In these tests the predicates are a to h, and each label is its own class.
var atoms = []string{"a", "b", "c", "d", "e", "f", "g", "h"}

func predicate(atom string) int { return int(atom[0] - 'a') }

type edge struct{ from, to, class uint32 }

// build makes a graph that starts at node 0 and has a byte of truth for each node.
func build(truth []byte, classes []graph.Fairness, edges []edge) *graph.Graph {
	g := &graph.Graph{Initial: []uint32{0}, First: make([]uint32, len(truth)+1), Classes: classes, Truth: truth, Stride: 1}
	for class := range classes {
		g.Labels = append(g.Labels, graph.Label{Class: uint32(class)})
	}
	slices.SortStableFunc(edges, func(a, b edge) int { return int(a.from) - int(b.from) })
	for _, e := range edges {
		g.Target, g.Label = append(g.Target, e.to), append(g.Label, e.class)
		g.First[e.from+1]++
	}
	for node := range truth {
		g.First[node+1] += g.First[node]
	}
	return g
}

func violating(t testing.TB, text string) *Goal {
	t.Helper()
	f, err := ltl.Parse(text, atoms)
	if err != nil {
		t.Fatal(err)
	}
	goal, err := Violating(f, predicate)
	if err != nil {
		t.Fatal(err)
	}
	return goal
}

func randomGraph(r *rand.Rand, nodes int) *graph.Graph {
	truth, classes := make([]byte, nodes), make([]graph.Fairness, 1+r.IntN(nodes+2))
	for i := range classes {
		classes[i] = graph.Fairness(r.IntN(3))
	}
	target := func() uint32 {
		if r.IntN(12) == 0 {
			return graph.Outside
		}
		return uint32(r.IntN(nodes))
	}
	var edges []edge
	for node := range truth {
		truth[node] = byte(r.IntN(8))
		for range []int{0, 1, 1, 2, 2, 2, 2, 3}[r.IntN(8)] {
			edges = append(edges, edge{uint32(node), target(), uint32(r.IntN(len(classes)))})
		}
	}
	g := build(truth, classes, edges)
	if r.IntN(4) == 0 {
		g.Initial = []uint32{target(), target()}
	}
	return g
}

func randomFormula(r *rand.Rand, depth int) ltl.Formula {
	if depth == 0 || r.IntN(8) == 0 {
		if r.IntN(15) == 0 {
			return []ltl.Formula{ltl.True(), ltl.False()}[r.IntN(2)]
		}
		return ltl.Atom(atoms[r.IntN(3)])
	}
	p, q := randomFormula(r, depth-1), randomFormula(r, depth-1)
	choices := []ltl.Formula{
		ltl.Not(p), ltl.Not(p), ltl.Next(p), ltl.Always(p), ltl.Eventually(p),
		ltl.Always(ltl.Eventually(p)), ltl.Eventually(ltl.Always(p)),
		ltl.And(p, q), ltl.Or(p, q), ltl.Implies(p, q), ltl.Iff(p, q),
		ltl.Until(p, q), ltl.WeakUntil(p, q), ltl.Release(p, q), ltl.LeadsTo(p, q),
	}
	return choices[r.IntN(len(choices))]
}

// run is a lasso spelled out: nodes has one more entry than edges.
type run struct {
	g            *graph.Graph
	nodes, edges []uint32
	loop         int
}

func (r run) String() string { return fmt.Sprint(r.nodes, " loop ", r.loop) }

func spell(t testing.TB, g *graph.Graph, path *graph.Path) run {
	t.Helper()
	r := run{g: g, nodes: []uint32{g.Initial[path.Initial]}, loop: path.Loop}
	for i, choice := range path.Edges {
		e := g.First[r.nodes[i]] + uint32(choice)
		if choice < 0 || e >= g.First[r.nodes[i]+1] || g.Target[e] == graph.Outside {
			t.Fatalf("step %d of %v is no edge", i, path)
		}
		r.nodes, r.edges = append(r.nodes, g.Target[e]), append(r.edges, e)
	}
	return r
}

func (r run) stays() bool { return r.loop == len(r.edges) }

// fair is the definition of a fair run, word for word.
func (r run) fair() bool {
	g := r.g
	if r.nodes[r.loop] != r.nodes[len(r.edges)] {
		return false
	}
	for class, fairness := range g.Classes {
		is := func(label uint32) bool { return int(g.Labels[label].Class) == class }
		enabled := func(n uint32) bool { return slices.ContainsFunc(g.Label[g.First[n]:g.First[n+1]], is) }
		disabled := func(n uint32) bool { return !enabled(n) }
		if slices.ContainsFunc(r.edges[r.loop:], func(e uint32) bool { return is(g.Label[e]) }) {
			continue
		}
		if fairness == graph.Weak && !slices.ContainsFunc(r.nodes[r.loop:], disabled) ||
			fairness == graph.Strong && slices.ContainsFunc(r.nodes[r.loop:], enabled) {
			return false
		}
	}
	return true
}

func (r run) violates(f ltl.Formula) bool {
	return !f.HoldsOn(max(len(r.edges), r.loop+1), r.loop, func(i int, atom string) bool {
		return r.g.Holds(r.nodes[i], predicate(atom))
	})
}

// shortestRun tries every lasso of up to limit edges.
func shortestRun(g *graph.Graph, limit int, wanted func(run) bool) (best run, found bool) {
	var extend func(r run)
	extend = func(r run) {
		last := r.nodes[len(r.edges)]
		if last == graph.Outside || len(r.edges) > limit {
			return
		}
		for r.loop = range r.nodes {
			if r.fair() && wanted(r) {
				best, found, limit = r, true, len(r.edges)-1
				return
			}
		}
		for e := g.First[last]; e < g.First[last+1]; e++ {
			extend(run{g: g, nodes: append(slices.Clip(r.nodes), g.Target[e]), edges: append(slices.Clip(r.edges), e)})
		}
	}
	for _, node := range g.Initial {
		extend(run{g: g, nodes: []uint32{node}})
	}
	return best, found
}
