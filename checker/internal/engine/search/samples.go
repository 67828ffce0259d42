package search

import (
	"slices"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/visited"
)

// samples keeps a few keys from evenly spaced levels. When a limit stops the
// search, they show which parts of the state keep growing.
type samples struct {
	levels [][][]uint64
	due    bool // a level has begun
	shift  int  // a level is sampled if its depth is a multiple of 1<<shift
}

const (
	sampledLevels = 16
	samplesEach   = 32
)

// take notes some of the states from start to end, which lie at one depth.
func (kept *samples) take(depth int, states *visited.Queue, start, end int) {
	kept.due = false
	if depth&(1<<kept.shift-1) != 0 {
		return
	}
	var level [][]uint64
	for i, n := 0, min(end-start, samplesEach); i < n; i++ {
		level = append(level, slices.Clone(states.From(start + i*(end-start-1)/max(n-1, 1))[:states.Words()]))
	}
	kept.levels = append(kept.levels, level)
	if len(kept.levels) == sampledLevels {
		for i := range sampledLevels / 2 {
			kept.levels[i] = kept.levels[2*i]
		}
		kept.levels, kept.shift = kept.levels[:sampledLevels/2], kept.shift+1
	}
}

func (s *search) recordSamples() {
	if len(s.samples.levels) == 0 {
		return
	}
	levels := make([][]model.State, len(s.samples.levels))
	fault := s.retracing(func() {
		for i, level := range s.samples.levels {
			for _, key := range level {
				levels[i] = append(levels[i], s.finder.expander.Unpack(append(key, make([]uint64, s.finder.words-len(key))...)))
			}
		}
	})
	if fault == nil { // they are only for advice
		s.record.Update(func(out *engine.Outcome) { out.Samples = levels })
	}
}
