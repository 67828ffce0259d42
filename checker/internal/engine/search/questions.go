package search

import (
	"slices"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/properties"
)

// questions are the safety properties that are still undecided.
type questions struct {
	states            []stateCheck
	deadlocks         []stateCheck
	steps, assertions []int
}

// stateCheck looks for a state in which a condition has the wanted value.
type stateCheck struct {
	property  int
	condition int
	wanted    bool
}

// pose sorts the properties by what the search must do for them.
func (s *search) pose() error {
	if len(s.Measures) > 0 {
		s.edges = &edges{}
	}
	for _, i := range s.Properties {
		switch p := &s.prog.Properties[i]; p.Kind {
		case properties.KindInvariant, properties.KindReachability:
			s.open.states = append(s.open.states, stateCheck{i, p.Condition, p.Kind == properties.KindReachability})
		case properties.KindDeadlock:
			s.open.deadlocks = append(s.open.deadlocks, stateCheck{i, p.Condition, false})
		case properties.KindStepInvariant, properties.KindStable:
			s.open.steps = append(s.open.steps, i)
		case properties.KindAssertion:
			s.open.assertions = append(s.open.assertions, i)
		case properties.KindLiveness:
			if err := s.poseLiveness(i); err != nil {
				return err
			}
		}
	}
	return nil
}

func (q *questions) count() int {
	return len(q.states) + len(q.deadlocks) + len(q.steps) + len(q.assertions)
}

// settle closes a property, and reports whether it was open.
func (q *questions) settle(property int) bool {
	before := q.count()
	check := func(c stateCheck) bool { return c.property == property }
	index := func(i int) bool { return i == property }
	q.states, q.deadlocks = slices.DeleteFunc(q.states, check), slices.DeleteFunc(q.deadlocks, check)
	q.steps, q.assertions = slices.DeleteFunc(q.steps, index), slices.DeleteFunc(q.assertions, index)
	return q.count() < before
}

// verdict is what becomes of a round after its first phase.
type verdict uint8

const (
	goOn verdict = iota
	again
	stop
)

// accept takes a round's findings in the search's order. Whatever lies after the
// finding that ends the search is ignored, since
// how much of it a round sees depends on the number of workers.
func (s *search) accept(chunks []*chunk) verdict {
	asked := s.open.count()
	for _, c := range chunks {
		for _, f := range c.findings {
			if f.fault != nil && s.heal(f) {
				return again
			}
			if f.fault != nil && s.open.count() < asked {
				// The fault may be in a property that is now decided, and that one worker
				// would no longer have judged. If it is not, it will happen again.
				return again
			}
			if f.fault != nil {
				s.out.Stop, s.out.Fault, s.found = Faulty, f.fault, append(s.found, f)
				return stop
			}
			if !s.open.settle(f.property) {
				continue
			}
			s.found = append(s.found, f)
			if s.decide(s.prog.Properties[f.property].Kind != properties.KindReachability); s.out.Stop != Finished {
				return stop
			}
		}
	}
	return goOn
}

// decide stops the search if a property's verdict leaves no reason to go on.
func (s *search) decide(violated bool) {
	switch {
	case s.open.count()+len(s.cycles.goals)+len(s.Measures) == 0:
		s.out.Stop = Decided
	case violated && s.FailFast:
		s.out.Stop = Failed
	}
}

// retrace turns the findings into paths, and the samples into states.
func (s *search) retrace(cursor *guard.Cursor) {
	wanted := s.out.Stop >= MaxStates && len(s.samples.levels) > 0
	if len(s.found) == 0 && !wanted {
		return
	}
	words := s.spareWords()
	expander := s.prog.NewExpander(s.space, cursor, words)
	for _, f := range s.found {
		path := &graph.Path{Initial: f.edge, Loop: -1}
		if f.state != root {
			path = s.pathTo(expander, words, s.tree.path(f.state))
			if f.edge != atState {
				path.Edges = append(path.Edges, f.edge)
			}
		} else if f.edge == atState {
			continue
		}
		if f.fault != nil {
			s.out.FaultPath = path
		} else {
			s.out.Paths[f.property] = path
		}
	}
	if wanted {
		_ = cursor.Catch(func() { s.out.Samples = s.samples.states(expander, words) }) // they are only for advice
	}
}

// spareWords is a width of key with room for the successors that the search skipped, which may set new bits.
func (s *search) spareWords() int { return max(s.words, (s.space.Layout.Bits()+63)/64) + 4 }

// pathTo walks the tree's links again, and finds each step's place among all the
// steps of its state. Another run may have skipped other steps, so a state that
// is in the journal is known by its key.
func (s *search) pathTo(expander model.Expander, words int, links []link) *graph.Path {
	path := &graph.Path{Initial: links[0].ordinal, Edges: make([]int, 0, len(links)), Loop: -1}
	record := make([]uint64, words+1)
	expander.Pack(s.initial[path.Initial].To, record[:words])
	made, all := s.newOut(s.allEdges), s.newOut(true)
	for _, l := range links[1:] {
		if s.allEdges && s.keeper == nil {
			path.Edges = append(path.Edges, l.ordinal)
			continue
		}
		made.Records, made.Edges, all.Records, all.Edges = made.Records[:0], made.Edges[:0], all.Records[:0], all.Edges[:0]
		expander.Load(record[:words])
		expander.Expand(0, &all)
		if k := s.keeper; k != nil {
			k.buffer = k.read(record, words+1, l.state, k.buffer)
		} else {
			expander.Expand(record[words]&s.sleepMask, &made)
			copy(record, made.Records[min(l.ordinal*(words+1), len(made.Records)):])
		}
		edge := slices.IndexFunc(slices.Collect(slices.Chunk(all.Records, words+1)), func(r []uint64) bool {
			return slices.Equal(r[:words], record[:words])
		})
		if edge < 0 {
			guard.Failf("took a step during the search that it does not take again. %s", guard.Impure)
		}
		path.Edges = append(path.Edges, edge)
	}
	return path
}
