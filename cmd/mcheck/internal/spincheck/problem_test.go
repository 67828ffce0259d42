package spincheck

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const maxActions = 4

var atoms = []string{"p", "q", "r"}

// problem is a random graph, whose initial nodes are the first ones, and a formula.
type problem struct {
	initial  int
	truth    []int    // by node, a bit for each atom
	fairness []string // by action
	edges    []edge
	formula  string // in the syntax that both checkers read, with every parenthesis
}

type edge struct{ from, to, action int }

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

func randomProblem(r *rand.Rand) problem {
	nodes := 2 + r.IntN(7)
	p := problem{initial: 1 + r.IntN(4)/3, formula: randomFormula(r, 2)}
	if r.IntN(2) == 0 { // these turn on fairness more often
		a, b := randomFormula(r, r.IntN(2)), pick(r, atoms...)
		p.formula = fmt.Sprintf(pick(r, "[](%s -> <>%s)", "[]<>(%s || %s)", "<>[](%s || %s)", "([]<>%s) -> ([]<>%s)"), a, b)
	}
	for range 1 + r.IntN(maxActions) {
		p.fairness = append(p.fairness, pick(r, "none", "weak", "weak", "strong", "strong"))
	}
	for node := range nodes {
		p.truth = append(p.truth, r.IntN(1<<len(atoms)))
		for range []int{0, 1, 1, 2, 2, 2, 2, 3, 3, 3}[r.IntN(10)] {
			p.edges = append(p.edges, edge{node, r.IntN(nodes), r.IntN(len(p.fairness))})
		}
	}
	return p
}

func randomFormula(r *rand.Rand, depth int) string {
	if depth == 0 {
		return pick(r, "", "", "! ") + pick(r, atoms...)
	}
	operand := func() string { return "(" + randomFormula(r, depth-1) + ")" }
	if r.IntN(2) == 0 {
		return "(" + pick(r, "!", "[]", "<>", "[]", "<>") + operand() + ")"
	}
	return "(" + operand() + pick(r, " && ", " || ", " -> ", " <-> ", " U ", " U ", " V ") + operand() + ")"
}

// dot writes the graph; with fair false, every action is optional.
func (p problem) dot(fair bool) string {
	var b strings.Builder
	fmt.Fprintf(&b, "digraph {\n  predicates=%q\n", strings.Join(atoms, " "))
	for node, truth := range p.truth {
		var holds []string
		for i, atom := range atoms {
			if truth>>i&1 == 1 {
				holds = append(holds, atom)
			}
		}
		fmt.Fprintf(&b, "  %d [initial=%t, holds=%q]\n", node, node < p.initial, strings.Join(holds, " "))
	}
	for _, e := range p.edges {
		fairness := "none"
		if fair {
			fairness = p.fairness[e.action]
		}
		fmt.Fprintf(&b, "  %d -> %d [label=a%d, fair=%s]\n", e.from, e.to, e.action, fairness)
	}
	return b.String() + "}\n"
}
