package checker

import (
	"maps"
	"slices"
	"strings"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/question"
)

// found takes an answer while its search goes on.
func (c *check) found(property int, a engine.Answer) {
	var p proof
	if a.Path != nil {
		ctx, cancel := guard.Outlast(c.ctx, engine.Grace/2)
		defer cancel()
		p = c.prove(ctx, property, a)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if a.Path != nil {
		c.proofs[property] = p
	}
	switch {
	case !a.None && (p.Run == nil || p.Renamed):
	case a.None == question.IsWitnessed(c.prog.Properties[property].Kind):
		c.early[property] = Violated
	default:
		c.early[property] = Holds
	}
}

// report tells the user how far a search has come.
func (c *check) report(p engine.Progress) {
	var decided []string
	c.mu.Lock()
	for _, property := range slices.Sorted(maps.Keys(c.early)) {
		decided = append(decided, c.prog.Properties[property].Name+" "+string(c.early[property]))
	}
	c.mu.Unlock()
	c.options.Progress(Progress{
		States: p.States, Waiting: p.Waiting, Depth: p.Depth, Memory: p.Memory, Cycles: p.Cycles,
		Method: Search(p.Method), Decided: strings.Join(decided, ", "),
	})
}
