package search

import (
	"context"
	"errors"
	"time"

	"mcheck/checker/internal/cycle"
	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/measure"
	"mcheck/checker/internal/question"
)

const (
	// An infinite model never finishes, so its graph is searched as it grows.
	// The sizes are far apart, so that this adds little to a finite one.
	firstEarly, earlyFactor = 1 << 13, 16
	// A search that ran out of time gets this much more to find a cycle, if its graph is small enough.
	grace      = 300 * time.Millisecond
	graceEdges = 8 << 20
)

var noRoom = engine.Gap{Stop: engine.MaxMemory, Reason: "liveness needs the whole state graph in memory, and it did not fit (--max-memory)"}

// lookForCyclesEarly runs between levels or depth-first steps, which are the same for any number of workers.
func (s *search) lookForCyclesEarly() {
	if s.Expanded < s.graph.early || len(s.open.Goals()) == 0 {
		return
	}
	s.saver.save()
	if s.watch.Spare() > 2*s.graph.bytes() {
		s.lookForCycles(false)
	}
	if s.watch.Limit() == guard.NoLimit {
		s.graph.early = s.Expanded * earlyFactor
	} else {
		s.saver.seal() // a look that was cut short may have found another cycle than a whole one would
	}
}

// lookForCycles searches the graph so far, in the course of the exploration.
func (s *search) lookForCycles(last bool) {
	if s.Expanded > 0 {
		s.advance(true)
		s.findCycles(s.watch, s.graph.build(s.watch.Context(), last), false)
		s.advance(false)
	}
}

// giveUpGraph leaves liveness and measures unknown, and stops if nothing else is open.
func (s *search) giveUpGraph(why engine.Gap) {
	for _, goal := range s.open.Goals() {
		s.open.Close(goal.Property)
		s.record.Answer(goal.Property, engine.Answer{Gap: why})
	}
	for _, m := range s.graph.measures {
		s.record.Update(func(out *engine.Outcome) { out.Measured[m] = engine.Measured{Gap: engine.Gap{Stop: engine.MaxMemory}} })
	}
	s.graph.close()
	if s.open.Len() == 0 && s.stop == engine.Running {
		s.stop = engine.MaxMemory
		s.saver.seal() // more memory can take it up from here
	}
}

func (s *search) worthAnalysing() bool {
	switch {
	case len(s.open.Goals())+len(s.graph.measures) == 0, !s.started, s.Expanded == 0:
		return false
	case s.stop == engine.Cancelled:
		return len(s.graph.targets.Items) <= graceEdges
	}
	return s.stop != engine.Faulty && s.stop != engine.Failed
}

// analyse judges liveness and computes the measures, on all that was explored. It returns the watch that it ran under.
func (s *search) analyse(ctx context.Context) *guard.Watch {
	if s.stop == engine.Cancelled {
		var cancel func()
		ctx, cancel = guard.Outlast(ctx, grace)
		defer cancel()
	}
	s.states.Close()
	s.workers.dropExpanders()
	s.advance(true)
	goals, watch := s.open.Goals(), s.record.Watch(ctx)
	watch.Patience = grace / 2
	ending := watch.Run(func() {
		g := s.graph.build(watch.Context(), true)
		s.findCycles(watch, g, true)
		if s.stop == engine.Complete {
			s.measure(watch, g)
			s.narrowFairness(watch, g)
		}
	})
	if ending.Limit == guard.NoLimit {
		return watch
	}
	// This is said even at a bound, since a cycle within the bound may have been missed.
	gap := engine.Gap{Stop: engine.StopAt(ending.Limit)}
	s.record.Update(func(out *engine.Outcome) {
		for _, goal := range goals {
			if _, answered := out.Answers[goal.Property]; !answered {
				out.Answers[goal.Property] = engine.Answer{Gap: gap}
			}
		}
		for _, m := range s.Measures {
			if _, measured := out.Measured[m]; !measured && out.Stop == engine.Complete {
				out.Measured[m] = engine.Measured{Gap: gap}
			}
		}
	})
	return watch
}

// findCycles looks for a counterexample to each open liveness property. The last look also says why it found none.
func (s *search) findCycles(watch *guard.Watch, g *graph.Graph, last bool) {
	failed := false
	for _, goal := range s.open.Goals() {
		var a engine.Answer
		var err error
		if last && !failed {
			watch.BreakAtLimit()
		}
		if !failed && watch.Limit() == guard.NoLimit {
			a.Path, err = cycle.Find(watch.Context(), g, goal.Goal, cycle.Limits{Workers: s.Workers, Memory: watch.Spare()})
		}
		switch {
		case a.Path != nil:
			s.answer(goal.Property, a.Path)
			failed = s.FailFast
			continue
		case !last:
			continue
		case failed:
			a.Stop = engine.Failed
		case errors.Is(err, cycle.ErrMemory):
			a.Gap = noRoom
		case err != nil:
			watch.BreakAtLimit()
		case s.stop == engine.Complete:
			a.None, a.Vacuous = true, goal.Vacuous(g)
			a.Assumes = s.fairness(g).All()
		}
		s.record.Answer(goal.Property, a)
	}
}

// fairness is for the complete graph.
func (s *search) fairness(g *graph.Graph) *question.Fairness {
	if s.graph.fairness == nil {
		s.graph.fairness = question.FairnessOf(s.Program, g)
	}
	return s.graph.fairness
}

// narrowFairness has each liveness property that holds assume only the fairness that it needs.
func (s *search) narrowFairness(watch *guard.Watch, g *graph.Graph) {
	answers := s.record.Outcome().Answers
	for _, goal := range s.open.Goals() {
		if a := answers[goal.Property]; a.None {
			a.Assumes = s.fairness(g).Needed(watch.Context(), goal)
			s.record.Answer(goal.Property, a)
		}
	}
}

func (s *search) measure(watch *guard.Watch, g *graph.Graph) {
	for i, m := range s.graph.measures {
		watch.BreakAtLimit()
		measured := engine.Measured{Gap: engine.Gap{Stop: engine.MaxMemory}}
		if watch.Spare() > measure.Bytes(g) {
			extremes, err := measure.Extremes(watch.Context(), g, i, s.Program.Measures[m].Inclusive)
			if err != nil {
				watch.BreakAtLimit()
			}
			measured = engine.Measured{Range: &extremes}
		}
		s.record.Update(func(out *engine.Outcome) { out.Measured[m] = measured })
	}
}
