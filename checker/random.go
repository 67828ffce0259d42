package checker

import (
	"context"
	"errors"
	"fmt"
	"time"

	"mcheck/checker/internal/engine/random"
	"mcheck/checker/internal/engine/search"
	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/graph"
	"mcheck/internal/base/words"
)

// randomTime is how long a random search goes on if no limit would end it.
const randomTime = 10 * time.Second

// timeLimit is how long the search may take, or 0.
func (o Options) timeLimit() time.Duration {
	if o.Search == Random && o.Timeout == 0 && o.MaxStates == 0 {
		return randomTime
	}
	return o.Timeout
}

// explore runs the search that the options ask for.
func (c *check) explore(cfg search.Config) (*search.Outcome, error) {
	if c.options.Search != Random {
		return search.Run(c.ctx, c.prog, cfg)
	}
	tidying, end := outlast(c.ctx, tidyingGrace)
	defer end()
	return random.Run(c.ctx, c.prog, random.Config{Config: cfg, Seed: c.options.Seed, Tidy: func(path *graph.Path, property int) *graph.Path {
		return evidence.Tidy(tidying, c.prog, path, property, false)
	}})
}

const noMeasures = "random walks cannot compute a measure"

// sampled explains the stop of a random search that has run its course, or returns "".
func (c *check) sampled(stop search.Stop) string {
	switch {
	case c.options.Search != Random || c.found.Stuck != nil:
		return ""
	case stop == search.Decided && len(c.cfg.Measures) > 0:
		return noMeasures
	case stop == search.MaxStates, stop == search.Cancelled && errors.Is(c.ctx.Err(), context.DeadlineExceeded):
		return fmt.Sprintf("random walks through %s did not decide it", words.Count(c.found.States, "state"))
	}
	return ""
}
