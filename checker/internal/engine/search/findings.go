package search

import (
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/question"
	"mcheck/checker/internal/visited"
)

// finder turns findings into paths.
type finder struct {
	found    []question.Finding
	cursor   guard.Cursor
	expander model.Expander // or nil
	words    int
}

// accept takes a round's findings in the search's order, and reports whether the
// round stands. Whatever lies after the finding that ends the search is ignored,
// since how much of it a round sees depends on the number of workers.
func (s *search) accept(chunks []*chunk) bool {
	asked := s.open.Len()
	for _, c := range chunks {
		for _, f := range c.found {
			if s.open.Has(f.Property) {
				s.settle(f)
			}
			if s.stop != engine.Running {
				return false
			}
		}
		if c.fault == nil {
			continue
		}
		// The fault may be in a property that is now decided, and that one worker
		// would no longer have judged. If it is not, it will happen again.
		if s.open.Len() == asked {
			s.fail(c.fault, c.faultAt)
		}
		return false
	}
	return true
}

// settle answers the property of a finding.
func (s *search) settle(f question.Finding) {
	path, fault := s.pathTo(f.State, f.Edge)
	if fault != nil {
		panic(fault)
	}
	s.finder.found = append(s.finder.found, f)
	s.answer(f.Property, path)
}

// answer closes a property with its path, and stops the search if that leaves no reason to go on.
func (s *search) answer(property int, path *graph.Path) {
	a := engine.Answer{Path: path, Short: s.short}
	s.open.Close(property)
	s.record.Answer(property, a)
	switch {
	case s.stop != engine.Running && s.stop != engine.Failed:
	case s.open.Len()+len(s.graph.measures) == 0:
		s.stop = engine.Decided
	case s.FailFast && !question.IsWitnessed(s.Program.Properties[property].Kind):
		s.stop = engine.Failed
	case s.Found != nil && s.stop == engine.Running:
		s.Found(property, a)
	}
}

// answerSafety says that no path decides the properties that a complete search has left open, but for liveness.
func (s *search) answerSafety(out *engine.Outcome) {
	for _, property := range s.Properties {
		if s.open.Has(property) && !question.IsLiveness(s.Program.Properties[property].Kind) {
			out.Answers[property] = engine.Answer{None: true}
		}
	}
}

// fail ends the search with a fault in a state. One exception is a state from a checkpoint
// or another rank that holds a dynamic type which this process had not met: taking the steps that made it mends that.
func (s *search) fail(fault *guard.Fault, state int) {
	var path *graph.Path
	if state != visited.Root {
		path, _ = s.pathTo(state, question.AtState) // without a path, the fault is still worth reporting
	}
	if fault.Unmet != "" && state != visited.Root {
		s.meet(state)
		if !s.peers.any(s.peers.isOwn(fault) && !codec.Known(fault.Unmet)) {
			return
		}
	}
	s.stop = engine.Faulty
	s.record.Update(func(out *engine.Outcome) {
		out.Stop, out.Fault, out.FaultPath, out.FaultShort = engine.Faulty, fault, path, s.short
	})
}

// meet takes the steps that lead to a state, and so meets the types in it.
func (s *search) meet(state int) {
	links := s.states.Path(state)
	_ = s.retracing(func() { s.newTrail().arrival(links) })
}

// pathTo returns the path to a state, and on by one of its edges unless that is question.AtState.
func (s *search) pathTo(state, edge int) (path *graph.Path, fault *guard.Fault) {
	if state == visited.Root {
		return &graph.Path{Initial: edge, Loop: -1}, nil
	}
	links := s.states.Path(state)
	fault = s.retracing(func() { path = s.retrace(links) })
	if fault == nil && edge != question.AtState {
		path.Edges = append(path.Edges, edge)
	}
	return path, fault
}

// retracing runs f with the finder's expander. Its keys have room for the
// successors that the search skipped, which may set new bits.
func (s *search) retracing(f func()) *guard.Fault {
	const spareWords = 4
	r := &s.finder
	fault := r.cursor.Catch(func() {
		if words := max(s.workers.words, (s.workers.space.Layout.Bits()+63)/64) + spareWords; r.expander == nil || words > r.words {
			r.expander, r.words = s.Program.NewExpander(s.workers.space, &r.cursor, words), words
		}
		f()
	})
	r.cursor.At = nil
	if fault != nil {
		r.expander = nil
	}
	return fault
}
