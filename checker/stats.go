package checker

import (
	"context"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/stats"
)

// Stats says where the states of a search come from.
type Stats struct {
	// The figures are about States of those that were stored, and come from Sampled of
	// them, evenly spaced in the order of the search. They are exact if that is all.
	States  int `json:"states"`
	Sampled int `json:"sampled"`
	// Values has the number of distinct values of each field and channel in the
	// sample, and Actions the states that each action found first. The largest come first.
	Values  []Tally `json:"values"`
	Actions []Tally `json:"actions"`
	// Depths has the states in each run of DepthStep depths, from depth 0.
	Depths    []int `json:"depths"`
	DepthStep int   `json:"depth-step"`
	// Declined has the searches that Auto tried and went on without.
	Declined []Declined `json:"declined,omitempty"`
}

// Tally is a number with what it counts.
type Tally struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// Declined says why a search did not apply.
type Declined struct {
	Method Search `json:"method"`
	Reason string `json:"reason"`
}

// stats returns the statistics of a search, if they were asked for or a limit ended it.
func (c *check) stats(ctx context.Context, out engine.Outcome) *Stats {
	if !c.options.Stats && (out.Stop < engine.MaxStates || len(out.Census.States) == 0) {
		return nil
	}
	s := &Stats{States: out.Census.Of, Sampled: len(out.Census.States), Values: []Tally{}, Actions: []Tally{}, Depths: []int{}}
	for _, refusal := range out.Declined {
		s.Declined = append(s.Declined, Declined{Search(refusal.Method), refusal.Reason})
	}
	if s.Sampled == 0 {
		return s
	}
	summary := stats.Summarise(ctx, c.prog, c.maxMemory, out.Census)
	s.Depths, s.DepthStep = summary.Depths, summary.DepthStep
	for _, t := range summary.Values {
		s.Values = append(s.Values, Tally(t))
	}
	for _, t := range summary.Actions {
		s.Actions = append(s.Actions, Tally(t))
	}
	return s
}
