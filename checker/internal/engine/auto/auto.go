// Package auto is the engine that lets several others share the machine.
//
// Breadth-first search starts alone. If it is not done after a while, helpers join it
// on the safety properties. All then run in rounds, each for a slice of counted
// work, and what they have found is taken in a fixed order after each round. So
// the result does not depend on timing, unless time or memory runs out.
package auto

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/question"
)

// Method is an engine with its name.
type Method struct {
	Name   engine.Method
	Engine engine.Engine
}

// Engine is an engine.Engine for a job with no measures, and no limit on states or depth.
type Engine struct {
	// Full judges every property and finds shortest paths. It does so much work Alone.
	Full    Method
	Alone   engine.Work
	Helpers []Method
}

// contest is one job.
type contest struct {
	Engine
	ctx context.Context
	job engine.Job

	running   []*runner // in the order in which their findings count
	postponed []Method  // until there is memory for them
	owed      engine.Work
	helped    engine.Work // all that helpers have been given

	answers  map[int]engine.Answer // those that decide something
	full     engine.Outcome        // the latest of Full's
	complete *engine.Outcome       // of a helper that has seen everything
	final    *engine.Outcome       // after which there is nothing to do
	declined []engine.Refusal
	err      error

	reporting sync.Mutex
}

// Run implements engine.Engine.
func (e Engine) Run(ctx context.Context, job engine.Job) (engine.Outcome, error) {
	c := &contest{Engine: e, ctx: ctx, job: job, answers: map[int]engine.Answer{}}
	full := c.start(e.Full)
	full.slice = e.Alone
	c.round()
	if len(c.running) == 0 && (c.final != nil || full.out.Stop != engine.MaxMemory || c.err != nil) {
		full.out.Method = e.Full.Name
		return full.out, c.err
	}
	c.postponed, c.owed = e.Helpers, -e.Alone
	c.resume()
	for c.goesOn() && !c.decided() {
		c.share()
		c.round()
		if len(c.running) == 0 {
			c.resume()
		}
	}
	c.shorten()
	for _, r := range slices.Clone(c.running) {
		c.dismiss(r)
	}
	return c.outcome(), c.err
}

func (c *contest) goesOn() bool {
	return len(c.running) > 0 && c.final == nil && c.err == nil
}

// open returns the undecided properties that a method is for.
func (c *contest) open(m Method) []int {
	return slices.DeleteFunc(slices.Clone(c.job.Properties), func(i int) bool {
		_, decided := c.answers[i]
		return decided || m.Name != c.Full.Name && question.IsLiveness(c.job.Program.Properties[i].Kind)
	})
}

func (c *contest) failed() bool {
	return c.job.FailFast && slices.ContainsFunc(c.job.Properties, func(i int) bool {
		a, decided := c.answers[i]
		return decided && a.None == question.IsWitnessed(c.job.Program.Properties[i].Kind)
	})
}

func (c *contest) decided() bool { return len(c.answers) == len(c.job.Properties) || c.failed() }

// resume starts the methods that wait, if there is still something for them.
func (c *contest) resume() {
	waiting := c.postponed
	c.postponed = nil
	for _, m := range waiting {
		if len(c.open(m)) > 0 && c.ctx.Err() == nil && c.final == nil && c.err == nil && !c.failed() {
			c.start(m)
		}
	}
}

// share gives out the next slices. They grow, so that little is lost between rounds or in the last one.
//
// Full gets a little more than all the helpers together, counting what it did alone.
// But while a helper leads, Full would only find the same later, and gets little.
func (c *contest) share() {
	const growth, forever = 16, engine.Work(1) << 60
	if len(c.running) == 1 && c.running[0].Name == c.Full.Name {
		c.running[0].slice = c.Alone + c.helped // it may have to stop for a verdict of its own
		return
	}
	helpers := slices.DeleteFunc(slices.Clone(c.running), func(r *runner) bool { return r.Name == c.Full.Name })
	slice := min(forever, (c.Alone+c.helped)/growth+1)
	for _, r := range helpers {
		r.slice = slice/engine.Work(len(helpers)) + 1
	}
	c.helped += slice
	if slices.ContainsFunc(helpers, func(r *runner) bool { return r.turn.Leads }) {
		c.owed += slice / 8
	} else {
		c.owed += slice + slice/4
	}
	if full := c.fullRunner(); full != nil && c.owed > 0 {
		full.slice, c.owed = c.owed, 0
	}
}

func (c *contest) fullRunner() *runner {
	if i := slices.IndexFunc(c.running, func(r *runner) bool { return r.Name == c.Full.Name }); i >= 0 {
		return c.running[i]
	}
	return nil
}

// shorten lets Full do as much work again, to find shortest paths in place of those of helpers.
func (c *contest) shorten() {
	const slices = 16
	full := c.fullRunner()
	if full == nil || !c.goesOn() {
		return
	}
	c.dismissAllBut(full)
	slice := full.given/slices + 1
	for i := 0; i < slices && c.goesOn() && c.hasLongPath(); i++ {
		full.slice = slice
		c.round()
	}
}

func (c *contest) hasLongPath() bool {
	for _, a := range c.answers {
		if a.Path != nil && !a.Short && a.Method != c.Full.Name {
			return true
		}
	}
	return false
}

// take keeps an answer that decides a property, or has a better path than the one that did.
func (c *contest) take(r *runner, property int, a engine.Answer, told bool) {
	old, decided := c.answers[property]
	better := a.Path != nil && (old.None || a.Short && !old.Short)
	if a.Path == nil && !a.None || decided && !better && !told {
		return
	}
	a.Method = r.Name
	c.answers[property] = a
	if c.job.Found != nil && !told && (decided || r.Name != c.Full.Name) {
		c.job.Found(property, a)
	}
}

// conclude takes the outcome of a method that has ended by itself.
func (c *contest) conclude(r *runner) {
	if refusal, ok := errors.AsType[*engine.Refusal](r.err); ok {
		c.declined = append(c.declined, *refusal)
		return
	}
	out, isFull := &r.out, r.Name == c.Full.Name
	out.Method, c.err = r.Name, errors.Join(c.err, r.err)
	for _, property := range slices.Sorted(maps.Keys(out.Answers)) {
		a := out.Answers[property]
		if a.None { // the outcome that is returned may be another's
			a.Assumes = slices.Concat(out.Assumes, a.Assumes)
		}
		c.take(r, property, a, false)
	}
	switch {
	case c.final != nil:
	case out.Fault != nil, isFull && slices.Contains([]engine.Stop{engine.Complete, engine.Decided, engine.Failed}, out.Stop):
		c.final = out
	case out.Stop == engine.Complete && c.complete == nil:
		c.complete = out
	case out.Stop == engine.MaxMemory && !isFull:
		c.declined = append(c.declined, engine.Refusal{Method: r.Name, Reason: "memory ran out"})
	case out.Stop == engine.Unsupported:
		c.declined = append(c.declined, engine.Refusal{Method: r.Name, Reason: "it cannot judge what was still open"})
	}
}

// outcome describes the search that says the most, with the answers of all.
func (c *contest) outcome() engine.Outcome {
	out := c.full
	switch {
	case c.final != nil && (c.final.Fault != nil || c.final.Stop == engine.Complete):
		out = *c.final
	case len(c.answers) < len(c.job.Properties):
		if c.failed() {
			out.Stop = engine.Failed
		} else if c.ctx.Err() != nil && out.Stop == engine.Running {
			out.Stop = engine.Cancelled
		}
	case c.complete != nil:
		out = *c.complete
		out.Census = c.full.Census
	default:
		out.Stop = engine.Decided
	}
	if out.Stop < engine.MaxStates {
		out.Samples, out.Stuck = nil, nil
	}
	answers := maps.Clone(c.answers)
	for property, a := range c.full.Answers {
		if _, decided := answers[property]; !decided {
			answers[property] = a
		}
	}
	out.Answers, out.Declined, out.Assumes = answers, c.declined, nil
	return out
}
