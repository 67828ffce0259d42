package search

import (
	"slices"

	"mcheck/checker/internal/model"
)

// samples keeps a few keys from evenly spaced levels. When a limit stops the
// search, they show which parts of the state keep growing.
type samples struct {
	levels [][][]uint64
	next   int // the first state of the level to sample next
	shift  int // a level is sampled if its depth is a multiple of 1<<shift
}

const (
	sampledLevels = 16
	samplesEach   = 32
)

// sample notes some of the states from start to end, which lie at the current depth.
func (s *search) sample(start, end int) {
	kept := &s.samples
	if s.depth&(1<<kept.shift-1) != 0 {
		return
	}
	var level [][]uint64
	for i, n := 0, min(end-start, samplesEach); i < n; i++ {
		level = append(level, slices.Clone(s.parents.from(start + i*(end-start-1)/max(n-1, 1))[:s.words]))
	}
	if kept.levels = append(kept.levels, level); len(kept.levels) == sampledLevels {
		for i := range sampledLevels / 2 {
			kept.levels[i] = kept.levels[2*i]
		}
		kept.levels, kept.shift = kept.levels[:sampledLevels/2], kept.shift+1
	}
}

func (kept *samples) states(expander model.Expander, words int) [][]model.State {
	levels := make([][]model.State, len(kept.levels))
	for i, level := range kept.levels {
		for _, key := range level {
			levels[i] = append(levels[i], expander.Unpack(append(key, make([]uint64, words-len(key))...)))
		}
	}
	return levels
}
