// Package clocks holds the models of physical and logical time.
//
// Physical time moves in ticks. A tick is an obligatory step of no process, and
// every other step takes no time. To make a step happen by a deadline, a model
// disables the tick until it has.
package clocks

import (
	"fmt"
	"slices"

	"mcheck/checker"
	"mcheck/properties"
)

// ClockDrift shows how often drifting clocks must be set.
var ClockDrift = checker.Model{
	Name:    "clock-drift",
	Summary: "how often drifting clocks must be resynchronised",
	Doc: `Each clock may gain or lose up to drift units a tick, and is set again, to within
error of UTC, every period ticks. So it can be off by error + drift*period, and
two clocks by twice that: one may run fast while the other runs slow.

To keep them within delta, resynchronise every delta/(2*drift) ticks. At exactly
that period the skew does reach delta, so a strict bound needs a shorter one.

Worth trying:
  period=3          waits too long for both bounds
  delta=3           being within 2 of UTC does not put two clocks within 3
  error=1 period=1  a shorter period pays for an inexact resynchronisation`,
	Build: clockDrift,
}

func clockDrift(s *checker.Settings) checker.Checkable {
	type state struct {
		Offset checker.PerID[int] // each clock less UTC
		Age    checker.PerID[int] // ticks since it was set
	}
	n := s.Int("n", 2, 1, 64, "the number of clocks")
	drift := s.Int("drift", 1, 0, 1000, "the most that a clock gains or loses in a tick")
	period := s.Int("period", 2, 0, 100_000, "the ticks between resynchronisations")
	inexact := s.Int("error", 0, 0, 1000, "how far from UTC a resynchronisation may leave a clock")
	delta := s.Int("delta", 4, 0, 1_000_000, "the skew that is allowed between two clocks")
	bound := s.Int("bound", 2, 0, 1_000_000, "the distance from UTC that is allowed")

	sys := checker.New(state{make([]int, n), make([]int, n)})
	names := processNames(n)
	sys.NameIDs(names...)
	sys.ActionWith("tick", checker.Obligatory,
		func(c *state) bool { return slices.Max(c.Age) < period },
		func(c *state, step *checker.Step) {
			for i := range n {
				c.Offset[i] += step.Between(-drift, drift)
				c.Age[i]++
			}
		})
	for i := range n {
		sys.ActionWith("resync", checker.Obligatory,
			func(c *state) bool { return c.Age[i] == period },
			func(c *state, step *checker.Step) { c.Offset[i], c.Age[i] = step.Between(-inexact, inexact), 0 }).By(names[i])
	}

	sys.Require(
		properties.Invariant("skew-bounded", func(c *state) bool { return spreadOf(c.Offset) <= delta }).
			Meaning("No two clocks differ by more than delta.").
			Explain(func(c *state) string {
				return fmt.Sprintf("%s, and delta allows only %d.", furthestApart(c.Offset), delta)
			}),
		properties.Invariant("near-utc", func(c *state) bool { return slices.Min(c.Offset) >= -bound && slices.Max(c.Offset) <= bound }).
			Meaning("No clock is further from UTC than bound.").
			Explain(func(c *state) string {
				i := slices.IndexFunc(c.Offset, func(offset int) bool { return offset < -bound || offset > bound })
				return fmt.Sprintf("p%d's clock is %s UTC, and bound allows only %d.", i, aheadOrBehind(c.Offset[i]), bound)
			}),
	)
	return sys
}
