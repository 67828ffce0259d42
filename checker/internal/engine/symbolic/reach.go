package symbolic

import (
	"cmp"
	"maps"
	"slices"

	"mcheck/checker/internal/mdd"
	"mcheck/checker/internal/model"
)

// reach finds the reachable states.
//
// A conditional input depends on more than the levels that it touches, so it is no part
// of saturation. It is fired on the states that meet its condition, until that adds none.
func (r *run) reach(starts [][]uint32) {
	s := r.space
	for _, values := range starts {
		vector := s.vector(values)
		for k, number := range vector {
			if known := s.levels[k].known; int(number) >= len(known) || known[number] == 0 {
				s.meet(k, number)
			}
		}
		s.start = s.Union(0, s.start, s.Single(vector))
	}
	s.reached = s.fire(0, closure, s.start)
	for grew := true; grew; {
		r.advance(s.Count(s.reached))
		grew = r.fireConditional()
	}
}

// vector puts the values of variables in the order of the levels.
func (s *space) vector(values []uint32) []uint32 {
	vector := make([]uint32, len(s.levels))
	for variable, number := range values {
		vector[s.levelOf[variable]] = number
	}
	return vector
}

// fireConditional fires each conditional input once, and reports whether there are new states.
func (r *run) fireConditional() bool {
	s, before := r.space, r.space.reached
	quiet, knowsQuiet := mdd.Empty, false
	var inputs []uint32
	for input := range uint32(len(s.inputs)) {
		if !s.conditional(input) {
			continue
		}
		states := before
		if s.inputs[input].Waits {
			if !knowsQuiet {
				quiet, knowsQuiet = s.disabled(before, func(g *model.Group) bool { return s.inputs[g.Input].Arrival }), true
			}
			states = quiet
		}
		states = s.offering(states, input)
		if s.inputs[input].Guarded {
			states = r.filter(states, s.Guard(input))
		}
		s.enabling[input], inputs = states, append(inputs, input)
		s.Select(states, s.levelOf[s.inputs[input].Owner], func(number uint32) bool {
			s.show(input, number)
			return false
		})
	}
	s.held = append(s.held[:0], before)
	for _, input := range inputs {
		ofInput := s.relationOf(closure, func(g *model.Group) bool { return g.Input == input })
		successors := s.fire(0, ofInput, s.enabling[input])
		s.reached = s.Union(0, s.reached, successors)
	}
	return s.reached != before
}

// offering returns the states of a set in which an input is offered.
func (s *space) offering(states mdd.Node, input uint32) mdd.Node {
	source := s.inputs[input].Source
	return s.Select(states, s.levelOf[source], func(number uint32) bool {
		return slices.ContainsFunc(s.offers(source, number), func(o model.Offer) bool { return o.Input == input })
	})
}

// relationOf joins some groups.
func (s *space) relationOf(end rel, wanted func(*model.Group) bool) rel {
	var chains []rel
	for number, g := range s.groups {
		if wanted(g) {
			chains = append(chains, s.chain(uint32(number), g.Effects, end))
		}
	}
	return s.joinAll(chains)
}

func (s *space) joinAll(rs []rel) rel {
	s.Spend(8)
	switch len(rs) {
	case 0:
		return never
	case 1:
		return rs[0]
	}
	return s.join(s.joinAll(rs[:len(rs)/2]), s.joinAll(rs[len(rs)/2:]))
}

// transition is a relation, with the reachable states to which it applies.
type transition struct {
	rel
	from mdd.Node
}

// transitions returns all the steps of some groups.
func (s *space) transitions(wanted func(*model.Group) bool) (ts []transition) {
	add := func(from mdd.Node, belongs func(input uint32) bool) {
		if r := s.relationOf(identity, func(g *model.Group) bool { return belongs(g.Input) && wanted(g) }); r != never {
			ts = append(ts, transition{r, from})
		}
	}
	add(s.reached, func(input uint32) bool { return !s.conditional(input) })
	for _, input := range slices.Sorted(maps.Keys(s.enabling)) {
		add(s.enabling[input], func(other uint32) bool { return other == input })
	}
	return ts
}

// enabled returns the reachable states in which one of some groups has a step.
func (s *space) enabled(wanted func(*model.Group) bool) (states mdd.Node) {
	for _, t := range s.transitions(wanted) {
		states = s.Union(0, states, s.sources(t, mdd.Terminal, anyStep))
	}
	return states
}

// disabled returns the states of a set in which none of some groups has a step.
// It takes one source and owner at a time, which keeps the sets in between small.
func (s *space) disabled(states mdd.Node, wanted func(*model.Group) bool) mdd.Node {
	type cause struct {
		top, bottom int
		from        mdd.Node // if the input is conditional
	}
	chains := map[cause][]rel{}
	var causes []cause
	for number, g := range s.groups {
		if !wanted(g) {
			continue
		}
		source, owner := s.levelOf[s.inputs[g.Input].Source], s.levelOf[s.inputs[g.Input].Owner]
		c := cause{min(source, owner), max(source, owner), s.enabling[g.Input]}
		if chains[c] == nil {
			causes = append(causes, c)
		}
		chains[c] = append(chains[c], s.chain(uint32(number), nil, identity))
	}
	slices.SortStableFunc(causes, func(a, b cause) int { return cmp.Compare(a.bottom, b.bottom) })
	for _, c := range causes {
		states = s.Minus(states, s.sources(transition{s.joinAll(chains[c]), cmp.Or(c.from, states)}, mdd.Terminal, anyStep))
	}
	return states
}
