package reference

import (
	"slices"

	"mcheck/checker"
	"mcheck/traces"
)

// label is all that can be said of a step, but for its two ends.
type label struct {
	kind          traces.StepKind
	action, actor string
	choices       int    // as folded by a script
	message       letter // the one acted on, without its tag
	sent          int
	failed        bool // its assertion failed

	fairness  checker.Fairness
	transient bool   // a fair run takes such steps only finitely often
	class     string // steps of one class share a fairness requirement
}

type move[S any] struct {
	label
	to S
}

// semantics is a model as the reference takes it.
type semantics[S any] interface {
	Initial() []move[S]
	Moves(S) []move[S]
	Key(S) string   // equal just for equal states
	Shown(S) string // what show makes of the state in a trace
	Truth(S) truth
}

// truth has a bit for each of a model's predicates.
type truth uint8

func (t truth) has(predicate int) bool { return t>>predicate&1 != 0 }

type edge struct {
	*label
	to *node
}

type node struct {
	number int
	truth  truth
	edges  []edge
	shown  func() string
	rest   *node // what a run that stops here repeats, if not this
}

// idle reports whether a run may stop here.
func (n *node) idle() bool {
	return !slices.ContainsFunc(n.edges, func(e edge) bool { return e.fairness != checker.Optional })
}

// graph is every state and every step of a model.
type graph struct {
	initial []edge
	nodes   []*node
}

// explore returns nil if there are more than most states.
func explore[S any](sem semantics[S], most int) *graph {
	g, known, labels := &graph{}, map[string]*node{}, map[label]*label{}
	var states []S
	link := func(moves []move[S]) (edges []edge) {
		for _, m := range moves {
			key := sem.Key(m.to)
			if known[key] == nil {
				state := m.to
				known[key] = &node{number: len(states), truth: sem.Truth(state), shown: func() string { return sem.Shown(state) }}
				g.nodes, states = append(g.nodes, known[key]), append(states, state)
			}
			if labels[m.label] == nil {
				labels[m.label] = new(m.label)
			}
			if e := (edge{labels[m.label], known[key]}); !slices.Contains(edges, e) {
				edges = append(edges, e)
			}
		}
		return edges
	}
	g.initial = link(sem.Initial())
	for i := 0; i < len(states); i++ { //nolint:intrange // the list grows
		if len(states) > most {
			return nil
		}
		g.nodes[i].edges = link(sem.Moves(states[i]))
	}
	return g
}

// region is the part of a graph that a search gets to see.
type region struct {
	*graph
	order []*node // nearest first
	depth map[*node]int
	open  map[*node]bool // whether the search goes on from there
}

func (g *graph) within(open func(n *node, depth int) bool) *region {
	r := &region{graph: g, depth: map[*node]int{}, open: map[*node]bool{}}
	visit := func(edges []edge, depth int) {
		for _, e := range edges {
			if _, seen := r.depth[e.to]; !seen {
				r.order, r.depth[e.to], r.open[e.to] = append(r.order, e.to), depth, open(e.to, depth)
			}
		}
	}
	visit(g.initial, 0)
	for i := 0; i < len(r.order); i++ { //nolint:intrange // the list grows
		if n := r.order[i]; r.open[n] {
			visit(n.edges, r.depth[n]+1)
		}
	}
	return r
}

func (g *graph) whole() *region { return g.within(func(*node, int) bool { return true }) }

// script answers a step's choices from a list, and with 0 past its end.
type script struct {
	answers []int
	used    int
	others  *[][]int // the scripts that are still to run
}

func (s *script) Choose(n int) int {
	if s.used == len(s.answers) {
		for other := 1; other < n; other++ {
			*s.others = append(*s.others, append(slices.Clone(s.answers), other))
		}
		s.answers = append(s.answers, 0)
	}
	s.used++
	return s.answers[s.used-1]
}

// everyWay runs a step once for each combination of its choices.
func everyWay(step func(*script)) {
	for pending := [][]int{nil}; len(pending) > 0; {
		s := &script{answers: pending[0], others: &pending}
		pending = pending[1:]
		step(s)
	}
}

// fold makes one number of a list of choices.
func fold(choices []int) (n int) {
	for _, choice := range choices {
		n = 31*n + choice + 1
	}
	return n
}
