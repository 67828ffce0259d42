package reference

import (
	"slices"

	"mcheck/checker"
	"mcheck/properties"
)

// none is the length of a run that does not exist.
const none = -1

// decidedAt reports whether a run that ends in n is a counterexample or a witness.
func (q *question) decidedAt(n *node) bool {
	switch q.kind {
	case properties.KindInvariant:
		return !q.condition(n.truth)
	case properties.KindReachability:
		return q.condition(n.truth)
	case properties.KindDeadlock:
		return n.idle() && !q.condition(n.truth)
	}
	return false
}

// decidedBy is the same for a run's last step. That is from nil if it makes the initial state.
func (q *question) decidedBy(from *node, e edge) bool {
	switch q.kind {
	case properties.KindAssertion:
		return e.failed
	case properties.KindStable:
		return from != nil && q.condition(from.truth) && !q.condition(e.to.truth)
	case properties.KindStepInvariant:
		if from == nil {
			return q.refines != nil && !q.refines.initial[abstractOf(e.to.truth)]
		}
		return !q.allows(stepOf(from, e))
	}
	return false
}

// evidence returns the length of the shortest run that decides a question, or
// none. For liveness it says only whether there is one.
func (r *region) evidence(q *question) int {
	if q.kind == properties.KindLiveness {
		return count(r.breaks(q)) - 1
	}
	if slices.ContainsFunc(r.initial, func(e edge) bool { return q.decidedBy(nil, e) }) {
		return 0
	}
	for _, n := range r.order {
		if q.decidedAt(n) {
			return r.depth[n]
		}
		if slices.ContainsFunc(n.edges, func(e edge) bool { return q.decidedBy(n, e) }) {
			return r.depth[n] + 1
		}
	}
	return none
}

// measure improves the best totals from each node until they stand still. Totals
// that grow for more rounds than there are nodes have found a cycle that costs.
func (g *graph) measure(m gauge) checker.Measurement {
	type total struct{ least, greatest int }
	type priced struct {
		from, to, cost int
		starts, ends   bool
	}
	var steps []priced
	for _, n := range slices.Backward(g.nodes) {
		for _, e := range n.edges {
			s := stepOf(n, e)
			steps = append(steps, priced{n.number, e.to.number, m.count(s), m.from(s), m.to(s)})
		}
	}
	const endless = 1 << 40
	improve := func(best **total, rest *total, cost int, late bool) bool {
		if rest == nil {
			return false
		}
		t, old := total{rest.least + cost, min(rest.greatest+cost, endless)}, *best
		if old != nil {
			if late && t.greatest > old.greatest {
				t.greatest = endless
			}
			t = total{min(t.least, old.least), max(t.greatest, old.greatest)}
		}
		if old != nil && t == *old {
			return false
		}
		*best = new(t)
		return true
	}
	best := make([]*total, len(g.nodes))
	for round, changed := 0, true; changed; round++ {
		changed = false
		for _, s := range steps {
			rest := best[s.to]
			if s.ends {
				rest = &total{}
			}
			changed = improve(&best[s.from], rest, s.cost, round > len(g.nodes)) || changed
		}
	}
	var all *total
	for _, s := range steps {
		if s.starts {
			improve(&all, best[s.to], s.cost*count(m.inclusive), false)
		}
	}
	if all == nil {
		return checker.Measurement{Name: "measure"}
	}
	return checker.Measurement{Name: "measure", Found: true, Least: all.least, Greatest: all.greatest % endless, Unbounded: all.greatest == endless}
}
