package search

import (
	"slices"

	"mcheck/checker/internal/engine"
)

// A census has at most so many states, so many parts in all, and takes about so many steps to retrace.
// Unless statistics were asked for, it is smaller by a factor.
const (
	censusStates, censusParts, censusSteps = 1 << 14, 1 << 21, 1 << 20
	censusSaving                           = 1 << 5
	// censusLinks is about how many links it asks the store for at a time.
	censusLinks = 1 << 14
)

// extendCensus brings the census up to so many states. Its stride only doubles, so
// the result is the same however often that is done on the way.
func (s *search) extendCensus(states int) {
	c := &s.census
	most := min(censusStates, censusParts/max(s.Program.Parts, 1), censusSteps/(s.Depth+1))
	if !s.Stats {
		most /= censusSaving
	}
	for c.Stride = max(c.Stride, 1); states > max(most, 1)*c.Stride; c.Stride *= 2 {
		for i := range (len(c.States) + 1) / 2 {
			c.States[i] = c.States[2*i]
		}
		c.States = c.States[:(len(c.States)+1)/2]
	}
	for failed := false; !failed && len(c.States)*c.Stride < states; {
		var next []int
		for state := len(c.States) * c.Stride; state < states && len(next) <= censusLinks/(s.Depth+1); state += c.Stride {
			next = append(next, state)
		}
		paths, before := s.states.Paths(next), len(c.States)
		// A fault only ends it, since it is just for advice.
		failed = s.peers.any(s.retracing(func() {
			trail := s.newTrail()
			for _, links := range paths {
				c.States = append(c.States, trail.arrival(links))
			}
		}) != nil)
		if failed {
			c.States = c.States[:before]
		}
	}
}

func (s *search) recordCensus() {
	if !s.started {
		return
	}
	states := s.record.Outcome().States
	s.extendCensus(states)
	c := engine.Census{Stride: s.census.Stride, Of: states}
	c.States = slices.Clone(s.census.States[:min(len(s.census.States), (states+c.Stride-1)/c.Stride)])
	s.record.Update(func(out *engine.Outcome) { out.Census = c })
}
