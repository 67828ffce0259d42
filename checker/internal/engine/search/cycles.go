package search

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"mcheck/checker/internal/cycle"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/measure"
	"mcheck/properties/ltl"
)

// cycles are the liveness properties that are still undecided.
type cycles struct {
	goals []goal
	early int // the number of states at which to look for cycles next
}

type goal struct {
	*cycle.Goal
	property int
	bit      func(atom string) int
}

const (
	// An infinite model never finishes, so its graph is searched as it grows.
	// The sizes are far apart, so that this adds little to a finite one.
	firstEarly, earlyFactor = 1 << 13, 16
	// A search that ran out of time gets this much more to find a cycle, if its graph is small enough.
	grace      = 400 * time.Millisecond
	graceEdges = 8 << 20
)

func (s *search) poseLiveness(property int) (err error) {
	if s.edges == nil {
		s.edges = &edges{}
	}
	p := &s.prog.Properties[property]
	var bits []int
	for _, condition := range p.Uses() {
		bits = append(bits, s.edges.bit(condition))
	}
	g := goal{property: property, bit: func(atom string) int { return s.edges.bit(p.Atoms[atom]) }}
	if p.Livelock != nil {
		g.Goal = cycle.Livelock(bits[0], bits[1:])
	} else if g.Goal, err = cycle.Violating(p.Formula, g.bit); err != nil {
		return fmt.Errorf("%s: %w", p.What, err)
	}
	s.cycles.goals, s.cycles.early = append(s.cycles.goals, g), firstEarly
	return nil
}

// lookForCyclesEarly runs between levels, which are the same for any number of workers.
func (s *search) lookForCyclesEarly() {
	if len(s.cycles.goals) == 0 || s.expanded < s.cycles.early {
		return
	}
	if s.keeper != nil {
		s.save()
	}
	if s.spareMemory() > 2*bytesOf(s.edges.columns()) {
		s.gauges.cycles.Store(true)
		s.findCycles(s.ctx, s.graph(s.ctx, false))
		s.gauges.cycles.Store(false)
	}
	if s.ctx.Err() == nil {
		s.cycles.early = s.expanded * earlyFactor
		return
	}
	// A look that was cut short may have found another cycle than a whole one would.
	if s.halt(Cancelled); s.keeper != nil {
		s.keeper.sealed = true
	}
}

// lastLook searches the graph so far, which is about to be given up for lack of memory.
func (s *search) lastLook() {
	s.gauges.cycles.Store(true)
	defer s.gauges.cycles.Store(false)
	s.pool.Close()
	if s.expanded > 0 {
		s.findCycles(s.ctx, s.graph(s.ctx, true))
	}
}

func (s *search) spareMemory() int64 {
	if s.MaxMemory == 0 {
		return math.MaxInt64
	}
	s.sweep() // the garbage of an earlier analysis
	return max(1, s.MaxMemory+s.MaxMemory/20-s.memory())
}

// analyse judges liveness and computes the measures, on all that was explored.
func (s *search) analyse() {
	stop := s.out.Stop
	if len(s.cycles.goals)+len(s.Measures) == 0 || s.keeper != nil && s.keeper.loading || stop == Faulty || stop == Failed || s.expanded == 0 {
		return
	}
	ctx := s.ctx
	if stop == Cancelled {
		if len(s.edges.targets.Items) > graceEdges {
			return
		}
		var cancel func()
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), grace)
		defer cancel()
	}
	s.gauges.cycles.Store(true)
	s.pool.Close() // the set and the queue have done their work
	g := s.graph(ctx, true)
	s.findCycles(ctx, g)
	s.out.Stop = stop
	if !s.out.Complete || ctx.Err() != nil {
		return
	}
	for _, goal := range s.cycles.goals {
		premises := s.prog.Properties[goal.property].Formula.Premises()
		s.out.Vacuous[goal.property] = ctx.Err() == nil && slices.ContainsFunc(premises, func(premise ltl.Formula) bool {
			return !cycle.Reaches(g, premise, goal.bit)
		})
	}
	for i, m := range s.Measures {
		if extremes, err := measure.Extremes(ctx, g, i, s.prog.Measures[m].Inclusive); err == nil {
			s.out.Ranges[m] = extremes
		}
	}
}

// findCycles looks for a counterexample to each open liveness property.
func (s *search) findCycles(ctx context.Context, g *graph.Graph) {
	for _, goal := range slices.Clone(s.cycles.goals) {
		delete(s.out.Unjudged, goal.property)
		if s.out.Stop == Failed {
			s.out.Unjudged[goal.property] = Failed
			continue
		}
		if ctx.Err() != nil {
			s.out.Unjudged[goal.property] = Cancelled
			continue
		}
		path, err := cycle.Find(ctx, g, goal.Goal, cycle.Limits{Workers: s.Workers, Memory: s.spareMemory()})
		switch {
		case errors.Is(err, cycle.ErrMemory):
			s.out.Unjudged[goal.property] = MaxMemory
		case err != nil:
			s.out.Unjudged[goal.property] = Cancelled
		case path != nil:
			s.out.Paths[goal.property] = path
			s.cycles.settle(goal.property)
			s.decide(true)
		}
	}
}

func (c *cycles) settle(property int) {
	c.goals = slices.DeleteFunc(c.goals, func(g goal) bool { return g.property == property })
}
