package reference

import (
	"errors"
	"slices"

	"mcheck/checker"
	"mcheck/properties/ltl"
)

// These follow the predicates of a model.
const (
	taken   = predicates
	enabled = predicates + 1
)

// aboutSteps gives a family formulas in which two atoms are about an action.
func aboutSteps(make func(*dice, size) *trial) func(*dice, size) *trial {
	return func(d *dice, s size) *trial {
		c := make(d, s)
		if c.graph == nil || len(c.nodes[0].edges) == 0 {
			return c
		}
		for _, name := range []string{"formula", "usual"} {
			q := c.question(name)
			if edges := oneOf(d, c.nodes...).edges; edges != nil {
				q.action, q.shorthand = oneOf(d, edges...).action, false
				q.formula = substitute(q.formula, map[int]ltl.Formula{0: atom(taken), 1: atom(enabled), rare: atom(taken)})
			}
		}
		return c
	}
}

func substitute(f ltl.Formula, atoms map[int]ltl.Formula) ltl.Formula {
	operands := f.Operands()
	for i, operand := range operands {
		operands[i] = substitute(operand, atoms)
	}
	unary := map[ltl.Op]func(ltl.Formula) ltl.Formula{ltl.OpNot: ltl.Not, ltl.OpNext: ltl.Next, ltl.OpAlways: ltl.Always, ltl.OpEventually: ltl.Eventually}
	binary := map[ltl.Op]func(p, q ltl.Formula) ltl.Formula{
		ltl.OpImplies: ltl.Implies, ltl.OpIff: ltl.Iff, ltl.OpUntil: ltl.Until, ltl.OpWeakUntil: ltl.WeakUntil, ltl.OpRelease: ltl.Release, ltl.OpLeadsTo: ltl.LeadsTo,
	}
	switch op := f.Op(); {
	case op == ltl.OpAtom && atoms[predicateOf(f)] != ltl.False():
		return atoms[predicateOf(f)]
	case op == ltl.OpAnd:
		return ltl.And(operands...)
	case op == ltl.OpOr:
		return ltl.Or(operands...)
	case unary[op] != nil:
		return unary[op](operands[0])
	case binary[op] != nil:
		return binary[op](operands[0], operands[1])
	}
	return f
}

// spelt returns a formula as the engine takes it.
func (q *question) spelt(f ltl.Formula) ltl.Formula {
	return substitute(f, map[int]ltl.Formula{taken: ltl.Taken(q.action), enabled: ltl.Enabled(q.action)})
}

// after returns what is true at a node just after a step of some action.
func after(n *node, last, action string) truth {
	can := slices.ContainsFunc(n.edges, func(e edge) bool { return e.action == action })
	return n.truth | truth(count(last == action)<<taken|count(can)<<enabled)
}

// bySteps returns the region with two copies of each node: after the action, and after any other or none.
func (r *region) bySteps(action string) *region {
	g, original := &graph{}, map[*node]*node{}
	for _, n := range r.nodes {
		rest := &node{number: 2 * n.number, truth: after(n, "", action)}
		just := &node{number: 2*n.number + 1, truth: after(n, action, action), rest: rest}
		g.nodes, original[rest], original[just] = append(g.nodes, rest, just), n, n
	}
	for _, n := range g.nodes {
		for _, e := range original[n].edges {
			n.edges = append(n.edges, edge{e.label, g.nodes[2*e.to.number+count(e.action == action)]})
		}
	}
	for _, e := range r.initial {
		g.initial = append(g.initial, edge{e.label, g.nodes[2*e.to.number]})
	}
	return g.within(func(n *node, _ int) bool { return r.open[original[n]] })
}

// isInvariant reports whether the formula is G p, whose counterexamples must be finite.
func (q *question) isInvariant() bool {
	return q.formula.Op() == ltl.OpAlways && !q.formula.Operands()[0].Temporal()
}

// vetPrefix judges a graph whose runs begin as the trace does, and go on in any way at all.
func vetPrefix(q *question, steps []edge) error {
	g, onward := &graph{}, &label{fairness: checker.Obligatory}
	add := func(t truth) { g.nodes = append(g.nodes, &node{number: len(g.nodes), truth: t}) }
	for position, step := range steps {
		if position == 0 {
			step.label = onward
		}
		add(after(step.to, step.action, q.action))
	}
	var used truth
	for _, name := range q.formula.Atoms() {
		used |= 1 << predicateOf(ltl.Atom(name))
	}
	for t := range 256 {
		if truth(t)&^used == 0 {
			add(truth(t))
		}
	}
	for position, n := range g.nodes {
		next := g.nodes[len(steps):]
		if position+1 < len(steps) {
			next = g.nodes[position+1:][:1]
		}
		for _, to := range next {
			n.edges = append(n.edges, edge{onward, to})
		}
	}
	g.initial = []edge{{onward, g.nodes[0]}}
	if q.livelock != nil || g.whole().breaks(&question{formula: ltl.Not(q.formula)}) {
		return errors.New("the run can go on so that the property is true of it")
	}
	return nil
}
