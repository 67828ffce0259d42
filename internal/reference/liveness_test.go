package reference

import (
	"cmp"
	"slices"

	"mcheck/checker"
	"mcheck/properties/ltl"
)

// tableau evaluates a formula at one position of a run, given a guess at what is
// true at the next: a bit for each temporal operator.
type tableau struct {
	// promised[i] is what bit i of a guess claims about the next position.
	promised []meaning
	// Each of settled must be true again and again, or an "until" is put off for ever.
	settled []meaning
	whole   meaning
}

type meaning func(t truth, guess int) bool

func not(p meaning) meaning { return func(t truth, g int) bool { return !p(t, g) } }

func or(p, q meaning) meaning { return func(t truth, g int) bool { return p(t, g) || q(t, g) } }

func and(p, q meaning) meaning { return not(or(not(p), not(q))) }

func yes(truth, int) bool { return true }

func (b *tableau) next(p meaning) meaning {
	bit := len(b.promised)
	b.promised = append(b.promised, p)
	return func(_ truth, guess int) bool { return guess>>bit&1 != 0 }
}

func (b *tableau) until(p, q meaning) (u meaning) {
	u = or(q, and(p, b.next(func(t truth, g int) bool { return u(t, g) })))
	b.settled = append(b.settled, or(q, not(u)))
	return u
}

func (b *tableau) read(f ltl.Formula) meaning {
	var operands [2]meaning
	for i, operand := range f.Operands() {
		operands[i] = b.read(operand)
	}
	switch p, q := operands[0], operands[1]; f.Op() {
	case ltl.OpTrue:
		return yes
	case ltl.OpAtom:
		return func(t truth, _ int) bool { return t.has(predicateOf(f)) }
	case ltl.OpNot:
		return not(p)
	case ltl.OpAnd:
		return and(p, q)
	case ltl.OpOr:
		return or(p, q)
	case ltl.OpImplies:
		return or(not(p), q)
	case ltl.OpIff:
		return or(and(p, q), and(not(p), not(q)))
	case ltl.OpNext:
		return b.next(p)
	case ltl.OpEventually:
		return b.until(yes, p)
	case ltl.OpAlways:
		return not(b.until(yes, not(p)))
	case ltl.OpUntil:
		return b.until(p, q)
	case ltl.OpRelease:
		return not(b.until(not(p), not(q)))
	case ltl.OpWeakUntil:
		return not(b.until(not(q), and(not(p), not(q))))
	case ltl.OpLeadsTo:
		return not(b.until(yes, and(p, not(b.until(yes, q)))))
	}
	return not(yes)
}

// guesses returns those at a position that bear out the guess made before it.
func (b *tableau) guesses(t truth, before int) (guesses []int) {
	for guess := range 1 << len(b.promised) {
		actual := 0
		for bit, p := range b.promised {
			actual |= count(p(t, guess)) << bit
		}
		if actual == before {
			guesses = append(guesses, guess)
		}
	}
	return guesses
}

// point is a position of a run, with a guess.
type point struct {
	*node
	guess    int
	stopped  bool // the run stays here for ever
	arcs     []arc
	incoming []*point
	mark     *int // the same for the points of one component
}

type arc struct {
	class string
	to    *point
}

func (p *point) join(class string, to *point) {
	p.arcs, to.incoming = append(p.arcs, arc{class, to}), append(to.incoming, p)
}

// breaks reports whether some fair run in the region breaks a liveness property.
func (r *region) breaks(q *question) bool {
	if q.livelock != nil {
		return hasFairCycle(r.withoutProgress(q.livelock[0], q.livelock[1:]), nil)
	}
	if q.action != "" {
		r = r.bySteps(q.action)
	}
	b := &tableau{}
	b.whole = b.read(q.formula)
	return hasFairCycle(r.product(b), b.settled)
}

func (r *region) withoutProgress(waiting int, progress []int) (points []*point) {
	of := map[*node]*point{}
	for _, n := range r.order {
		if n.truth.has(waiting) && r.open[n] {
			of[n] = &point{node: n}
			points = append(points, of[n])
		}
	}
	for _, p := range points {
		for _, e := range p.edges {
			progresses := func(c int) bool { return !p.truth.has(c) && e.to.truth.has(c) }
			if of[e.to] != nil && !e.transient && !slices.ContainsFunc(progress, progresses) {
				p.join(e.class, of[e.to])
			}
		}
	}
	return points
}

// product returns the points that can be reached from one where the formula is false.
func (r *region) product(b *tableau) (points []*point) {
	known := make([]*point, 2*len(r.nodes)<<len(b.promised))
	at := func(n *node, guess int, stopped bool) *point {
		p := &known[(guess*len(r.nodes)+n.number)*2+count(stopped)]
		if *p == nil {
			*p = &point{node: n, guess: guess, stopped: stopped}
			points = append(points, *p)
		}
		return *p
	}
	for _, e := range r.initial {
		for guess := range 1 << len(b.promised) {
			if !b.whole(e.to.truth, guess) {
				at(e.to, guess, false)
			}
		}
	}
	guesses := map[[2]int][]int{}
	follow := func(p *point, l *label, to *node, stopped bool) {
		situation := [2]int{int(to.truth), p.guess}
		if _, ok := guesses[situation]; !ok {
			guesses[situation] = b.guesses(to.truth, p.guess)
		}
		for _, guess := range guesses[situation] {
			if next := at(to, guess, stopped); !l.transient {
				p.join(l.class, next)
			}
		}
	}
	for i := 0; i < len(points); i++ { //nolint:intrange // the list grows
		p := points[i]
		if p.idle() {
			follow(p, &label{}, cmp.Or(p.rest, p.node), true)
		}
		if !p.stopped && r.open[p.node] {
			for _, e := range p.edges {
				follow(p, e.label, e.to, false)
			}
		}
	}
	return points
}

// hasFairCycle tries the run that takes every arc of a component for ever. If
// that neglects a strongly fair class, so does any run through a point where the
// class is enabled, and the rest of the component is tried.
func hasFairCycle(points []*point, settled []meaning) bool {
	for _, component := range components(points) {
		taken, enabled := map[string]bool{}, map[string]int{}
		for _, p := range component {
			for _, a := range p.arcs {
				if a.to.mark == p.mark {
					taken[a.class] = true
				}
			}
		}
		putOff := func(m meaning) bool {
			return !slices.ContainsFunc(component, func(p *point) bool { return m(p.truth, p.guess) })
		}
		if len(taken) == 0 || slices.ContainsFunc(settled, putOff) {
			continue
		}
		var rest []*point
		starved := false
		for _, p := range component {
			neglected := map[string]checker.Fairness{}
			for _, e := range p.edges {
				if e.fairness != checker.Optional && !taken[e.class] {
					neglected[e.class] = e.fairness
				}
			}
			strong := false
			for class, fairness := range neglected {
				enabled[class]++
				starved, strong = starved || enabled[class] == len(component), strong || fairness == checker.StronglyFair
			}
			if !strong {
				rest = append(rest, p)
			}
		}
		if !starved && (len(rest) == len(component) || hasFairCycle(rest, settled)) {
			return true
		}
	}
	return false
}

// components is Kosaraju's algorithm. It gives the points of each a mark of their own.
func components(points []*point) (all [][]*point) {
	unseen, seen, mark := new(int), new(int), new(int)
	var finished []*point
	var forward, backward func(p *point)
	forward = func(p *point) {
		if p.mark == unseen {
			p.mark = seen
			for _, a := range p.arcs {
				forward(a.to)
			}
			finished = append(finished, p)
		}
	}
	backward = func(p *point) {
		if last := &all[len(all)-1]; p.mark == seen {
			*last, p.mark = append(*last, p), mark
			for _, from := range p.incoming {
				backward(from)
			}
		}
	}
	for _, p := range points {
		p.mark = unseen
	}
	for _, p := range points {
		forward(p)
	}
	for _, p := range slices.Backward(finished) {
		if p.mark == seen {
			all, mark = append(all, nil), new(int)
			backward(p)
		}
	}
	return all
}
