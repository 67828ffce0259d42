package checker

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/internal/ranks"
)

// Check explores the model and judges its properties. A limit or a cancelled
// context is no error: it leaves verdicts Unknown. The error is a *ModelError
// if the model is at fault rather than the options.
func (in *Instance) Check(ctx context.Context, o Options) (*Result, error) {
	began := time.Now()
	whole, err := in.job(o)
	if err != nil {
		return nil, err
	}
	ctx, cancel := o.withTimeLimit(ctx)
	defer cancel()
	c := &check{Instance: in, ctx: ctx, options: o, prog: whole.Program, maxMemory: whole.MaxMemory, proofs: map[int]proof{}, early: map[int]Verdict{}}
	r := c.unjudged(whole)
	c.ranks = ranks.Of(ctx)
	if c.ranks != nil {
		whole, err = c.joinRanks(whole, r)
		if err != nil {
			return nil, err
		}
	}
	whole, err = c.judgeStarts(whole, r)
	var tasks []task
	if err == nil && len(whole.Properties)+len(whole.Measures) > 0 {
		tasks, err = c.plan(whole)
	}
	if err != nil {
		return nil, err
	}
	for _, t := range tasks {
		if t.needed != nil && !t.needed(r) {
			continue
		}
		out, err := c.run(t, r)
		if err == nil && out.Inherited && (out.Stop == engine.Complete || out.Fault != nil) {
			out, err = c.confirm(t, out, r)
		}
		if err == nil {
			err = c.conclude(t, out, r)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := c.checkSpelling(whole, r); err != nil {
		return nil, err
	}
	r.Elapsed = time.Since(began)
	return r, nil
}

// check is one call of Check.
type check struct {
	*Instance
	ctx       context.Context
	options   Options
	ranks     *ranks.Group   // or nil
	prog      *model.Program // the instance's, with the options' formula
	maxMemory int64
	// judgements and measurements are those of the result, by their indices in prog.
	judgements   map[int]*Judgement
	measurements map[int]*Measurement

	mu     sync.Mutex
	proofs map[int]proof   // those made while the search went on
	early  map[int]Verdict // the verdicts that were known by then
}

// unjudged returns a result in which nothing is known yet.
func (c *check) unjudged(whole engine.Job) *Result {
	r := &Result{}
	r.Properties, r.Measures = slices.Grow(r.Properties, len(whole.Properties)), slices.Grow(r.Measures, len(whole.Measures))
	c.judgements, c.measurements = map[int]*Judgement{}, map[int]*Measurement{}
	for i, property := range whole.Properties {
		// This stands for a property that no search is given.
		j := Judgement{PropertyInfo: propertyInfo(&c.prog.Properties[property]), Verdict: Unknown, Cause: Renamed, Reason: c.prog.NoLiveness}
		r.Properties = append(r.Properties, j)
		c.judgements[property] = &r.Properties[i]
	}
	for i, m := range whole.Measures {
		r.Measures = append(r.Measures, Measurement{Name: c.prog.Measures[m].Name})
		c.measurements[m] = &r.Measures[i]
	}
	return r
}

// run does a task's search. A path that it finds on the way is proved at once, while there is time.
func (c *check) run(t task, earlier *Result) (engine.Outcome, error) {
	if t.job.FailFast && earlier.Verdict() == Violated {
		return engine.Outcome{Stop: engine.Failed}, nil
	}
	t.job.Found = c.found
	if c.options.Progress != nil {
		t.job.Progress = c.report
	}
	return t.engine.Run(c.ctx, t.job)
}

// method returns the search that an engine names, or else the one that was asked for.
func (c *check) method(named engine.Method) Search {
	return cmp.Or(Search(named), c.options.method())
}

// conclude adds a search's outcome to the result.
func (c *check) conclude(t task, out engine.Outcome, r *Result) error {
	ctx, cancel := guard.Outlast(c.ctx, engine.Grace)
	defer cancel()
	if out.Fault == nil && c.prog.Fault != nil {
		out.Fault = c.prog.Fault()
	}
	if out.Fault != nil {
		return c.diagnose(ctx, t.job, out)
	}
	c.mu.Lock()
	proofs := maps.Clone(c.proofs)
	c.mu.Unlock()
	// Verdicts have the first claim on the time that is left, then traces, and then advice.
	for _, property := range t.job.Properties {
		a := out.Answers[property]
		if p, tried := proofs[property]; a.Path != nil && (!tried || p.ending.Limit != guard.NoLimit) {
			proofs[property] = c.prove(ctx, property, a)
		}
	}
	for _, property := range t.job.Properties {
		if err := c.judge(ctx, property, out, proofs[property]); err != nil {
			return err
		}
	}
	for _, m := range t.job.Measures {
		c.measure(m, out)
	}
	e := extent{method: c.method(out.Method), huge: out.Huge, complete: out.Stop == engine.Complete, states: out.States, depth: out.Depth}
	if e.complete {
		e.neverFired = evidence.NeverFired(c.prog, out.Fired)
	} else {
		e.cause, _ = c.why(engine.Gap{}, out)
		e.growing = evidence.Growing(ctx, c.prog, c.maxMemory, out)
	}
	e.stats = c.stats(ctx, out)
	t.extend(r, e)
	r.Resumed, r.Restarted = r.Resumed+out.Resumed, r.Restarted || out.Restarted
	return nil
}
