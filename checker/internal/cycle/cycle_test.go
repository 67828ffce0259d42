package cycle

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"mcheck/checker/internal/graph"
	"mcheck/properties/ltl"
)

const (
	optional = graph.Optional
	weak     = graph.Weak
	strong   = graph.Strong
)

func TestLassos(t *testing.T) {
	type classes = []graph.Fairness
	escape := []edge{{0, 1, 0}, {1, 0, 0}, {1, 2, 1}}
	nested := []edge{{0, 1, 0}, {1, 0, 1}, {1, 2, 2}, {2, 1, 3}, {2, 3, 4}}
	ring := []edge{{0, 3, 1}, {0, 1, 0}, {1, 0, 1}, {1, 2, 0}, {2, 1, 1}, {2, 3, 0}, {3, 2, 1}, {3, 0, 0}}
	for _, c := range []struct {
		name, formula string // a is true only at node 0, b at node 1, and so on
		classes       classes
		edges         []edge
		want          string
	}{
		{"a weak exit can be missed", "F c", classes{weak, weak}, escape, "[0 1 0] loop 0"},
		{"a strong exit cannot", "F c", classes{weak, strong}, escape, ""},
		{"a fair part of an unfair component", "F d", classes{weak, weak, weak, weak, strong}, nested, "[0 1 0] loop 0"},
		{"two rounds of refinement", "F d", classes{weak, weak, strong, weak, strong}, nested, ""},
		{"the cycle takes the fair action", "G F d", classes{weak, optional}, ring, "[0 1 0] loop 0"},
		{"two acceptance conditions", "F G !b || F G !c", classes{weak}, []edge{{0, 1, 0}, {0, 2, 0}, {1, 0, 0}, {2, 0, 0}}, "[0 1 0 2 0] loop 0"},
		{"a run stops", "F c", classes{weak, optional}, []edge{{0, 1, 0}, {1, 2, 1}}, "[0 1] loop 1"},
		{"next sees the repeated state", "X X X b", classes{weak}, []edge{{0, 1, 0}}, ""},
		{"a run that stops cannot go on", "a && X a -> G a", classes{optional}, []edge{{0, 1, 0}}, ""},
		{"a self-loop is a step", "F b", classes{weak}, []edge{{0, 1, 0}, {0, 0, 0}}, "[0 0] loop 0"},
		{"the frontier is not a stop", "false", classes{weak}, []edge{{0, graph.Outside, 0}}, ""},
		{"the frontier is owed fairness", "false", classes{weak, weak}, []edge{{0, 0, 0}, {0, graph.Outside, 1}}, ""},
		{"a cycle beside the frontier", "false", classes{weak}, []edge{{0, graph.Outside, 0}, {0, 0, 0}}, "[0 0] loop 0"},
		{"the shortest conjunct", "F G !d && F G !c", classes{weak}, []edge{{0, 1, 0}, {0, 2, 0}, {1, 3, 0}}, "[0 2] loop 1"},
	} {
		g := build([]byte{1, 2, 4, 8}, c.classes, c.edges)
		path, err := Find(t.Context(), g, violating(t, c.formula), Limits{Workers: 2})
		got := ""
		if path != nil {
			got = spell(t, g, path).String()
		}
		if err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

// ring is one cycle through all of its nodes, with a true at the last.
func ring(nodes, classes int, fairness graph.Fairness) *graph.Graph {
	g := &graph.Graph{
		Initial: []uint32{0}, Truth: make([]byte, nodes), Stride: 1,
		First: make([]uint32, nodes+1), Target: make([]uint32, nodes), Label: make([]uint32, nodes),
	}
	for class := range classes {
		g.Labels, g.Classes = append(g.Labels, graph.Label{Class: uint32(class)}), append(g.Classes, fairness)
	}
	for n := range nodes {
		g.First[n+1], g.Target[n], g.Label[n] = uint32(n+1), uint32((n+1)%nodes), uint32(n%classes)
	}
	g.Truth[nodes-1] = 1
	return g
}

func TestLongCycles(t *testing.T) {
	for _, g := range []*graph.Graph{ring(1_000_000, 1, weak), ring(100_000, 100_000, strong)} {
		path, err := Find(t.Context(), g, violating(t, "F G !a"), Limits{})
		if err != nil || path == nil || len(path.Edges) != g.Nodes() || path.Loop != 0 {
			t.Errorf("the ring of %d nodes was not found whole: %v", g.Nodes(), err)
		}
	}
}

// countdown is cancelled when it has been asked often enough.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	c.left--
	if c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestALimitIsNeverTakenForAnAnswer(t *testing.T) {
	g, goal := ring(3000, 100, strong), violating(t, "a ~> b")
	for name, c := range map[string]struct {
		want error
		find func(allowance int) (*graph.Path, error)
	}{
		"time":   {context.Canceled, func(n int) (*graph.Path, error) { return Find(&countdown{t.Context(), n}, g, goal, Limits{}) }},
		"memory": {ErrMemory, func(n int) (*graph.Path, error) { return Find(t.Context(), g, goal, Limits{Memory: int64(n)*4096 - 1}) }},
	} {
		allowance := 0
		path, err := c.find(allowance)
		for ; errors.Is(err, c.want) && allowance < 1000; allowance++ {
			path, err = c.find(allowance + 1)
		}
		if allowance < 20 || err != nil || path == nil || len(path.Edges) != 3000 {
			t.Errorf("%s: after %d refusals: %v, found %v", name, allowance, err, path != nil)
		}
	}
}

func TestNothingExplored(t *testing.T) {
	g := &graph.Graph{Initial: []uint32{graph.Outside}, First: []uint32{0}}
	if path, err := Find(t.Context(), g, violating(t, "false"), Limits{}); path != nil || err != nil {
		t.Errorf("got %v, %v", path, err)
	}
}

func TestManyPredicates(t *testing.T) {
	const n = 24
	g := ring(n, 1, weak)
	g.Stride, g.Truth = n/8, make([]byte, n*n/8)
	var ends []ltl.Formula
	for i := range n {
		g.Truth[i*g.Stride+i/8] = 1 << (i % 8)
		ends = append(ends, ltl.Eventually(ltl.Always(ltl.Not(ltl.Atom(fmt.Sprintf("%c", 'a'+i))))))
	}
	goal, err := Violating(ltl.Or(ends...), predicate)
	if err != nil {
		t.Fatal(err)
	}
	if path, _ := Find(t.Context(), g, goal, Limits{}); path == nil {
		t.Error("every predicate recurs on the ring")
	}
	g.Truth[0] = 0
	if path, _ := Find(t.Context(), g, goal, Limits{}); path != nil {
		t.Error("the first predicate is never true")
	}
}

func TestReaches(t *testing.T) {
	g := build([]byte{0, 1, 1, 6}, nil, nil)
	for text, want := range map[string]bool{"a": true, "a && b": false, "b && c && !a": true, "d": false, "true": true, "false": false} {
		if f, _ := ltl.Parse(text, atoms); Reaches(g, f, predicate) != want {
			t.Errorf("Reaches(%s) is not %v", text, want)
		}
	}
}
