package checker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mcheck/checker/internal/engine/search"
	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/model"
	"mcheck/internal/base/words"
	"mcheck/properties"
	"mcheck/traces"
)

// Check explores the model and judges its properties. A limit or a cancelled
// context is no error: it leaves verdicts Unknown. The error is a *ModelError
// if the model is at fault rather than the options.
func (in *Instance) Check(ctx context.Context, o Options) (*Result, error) {
	began := time.Now()
	prog, cfg, err := in.plan(o)
	if err != nil {
		return nil, err
	}
	if limit := o.timeLimit(); limit > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	c := &check{Instance: in, ctx: ctx, options: o, prog: prog, cfg: cfg}
	cfg.Properties = slices.DeleteFunc(slices.Clone(cfg.Properties), c.unjudgeable)
	if cfg.Checkpoint = o.Checkpoint; o.Checkpoint != "" {
		if cfg.Subject, err = c.subject(); err != nil {
			return nil, err
		}
	}
	var result *Result
	if o.Symmetry {
		result, err = c.reduce(cfg)
	} else if c.found, err = c.explore(cfg); err == nil {
		result, err = c.result()
	}
	if err != nil {
		return nil, err
	}
	result.Elapsed = time.Since(began)
	return result, nil
}

// check turns what a search found into a Result.
type check struct {
	*Instance
	ctx     context.Context
	options Options
	prog    *model.Program // the instance's, with the options' formula
	cfg     search.Config
	found   *search.Outcome
	// These are for making traces readable and for building them, which may go
	// on a little after the search's time is up.
	tidying, tracing context.Context
}

const tidyingGrace, tracingGrace = 150 * time.Millisecond, 400 * time.Millisecond

// outlast returns a context that ends a while after another, or after now if that has ended.
func outlast(ctx context.Context, grace time.Duration) (context.Context, func()) {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return later, func() {
		stop()
		cancel()
	}
}

func (c *check) unjudgeable(property int) bool {
	return c.prog.NoLiveness != "" && c.prog.Properties[property].Kind == properties.KindLiveness
}

func (c *check) result() (*Result, error) {
	tracing, endTracing := outlast(c.ctx, tracingGrace)
	defer endTracing()
	tidying, endTidying := outlast(c.ctx, tidyingGrace)
	defer endTidying()
	c.tracing, c.tidying = tracing, tidying
	if c.found.Fault != nil {
		return nil, c.diagnose()
	}
	r := &Result{Complete: c.found.Complete, States: c.found.States, Depth: c.found.Depth}
	if r.Complete {
		r.NeverFired = c.neverFired()
	} else {
		r.Cause, _ = c.why(c.found.Stop)
	}
	for _, property := range c.cfg.Properties {
		j, err := c.judge(property)
		if err != nil {
			return nil, err
		}
		r.Properties = append(r.Properties, j)
	}
	for _, i := range c.cfg.Measures {
		r.Measures = append(r.Measures, c.measurement(i))
	}
	if !r.Complete {
		r.Growing = c.growing() // last, since traces have the first claim on the time that is left
	}
	return r, nil
}

func (c *check) judge(property int) (Judgement, error) {
	j := Judgement{PropertyInfo: propertyInfo(&c.prog.Properties[property]), Verdict: Unknown}
	path := c.found.Paths[property]
	stop, unjudged := c.found.Unjudged[property]
	switch {
	case path != nil:
		return j, c.prove(&j, property, c.tidy(path, property))
	case c.unjudgeable(property):
		j.Cause, j.Reason = Renamed, c.prog.NoLiveness
	case unjudged && c.found.GraphGone:
		j.Cause, j.Reason = MemoryLimit, "liveness needs the whole state graph, and an earlier run with this checkpoint had no memory for it; "+
			"start again in another directory, with a higher --max-memory"
	case unjudged && stop == search.MaxMemory:
		j.Cause, j.Reason = MemoryLimit, "liveness needs the whole state graph in memory, and it did not fit (--max-memory)"
	case unjudged: // even at a bound, since a cycle within the bound may have been missed
		j.Cause, j.Reason = c.why(stop)
	case !c.found.Complete:
		j.Cause, j.Reason = c.why(c.found.Stop)
	case j.Kind == properties.KindReachability:
		j.Verdict, j.Reason = Violated, "no reachable state meets the condition"
	default:
		j.Verdict, j.Vacuous = Holds, c.found.Vacuous[property]
	}
	return j, nil
}

// tidy makes a path short and readable.
func (c *check) tidy(path *graph.Path, property int) *graph.Path {
	if c.options.Search == Random {
		return path // that was done when it was found
	}
	return evidence.Tidy(c.tidying, c.prog, path, property, !c.cfg.DepthFirst)
}

// prove replays a path, and gives the verdict only if the run bears it out.
func (c *check) prove(j *Judgement, property int, path *graph.Path) error {
	fault, stop := c.play(func(p *evidence.Player) {
		run := p.Follow(path)
		if c.prog.Renaming != "" && run.Loop >= 0 && p.Fairness(run).Doubtful {
			j.Cause, j.Reason = Renamed, "a cycle breaks it, but once logical times are renamed it cannot be shown to deliver every message"
			return
		}
		if doubt := p.Doubt(run, property); doubt != "" {
			j.Cause, j.Reason = GaveUp, fmt.Sprintf("after %s, %s", words.Count(run.Last(), "step"), doubt)
			return
		}
		if !p.Decides(run, property) {
			p.Mismatch("the run does not decide " + j.Name)
		}
		if j.Trace, j.Verdict = c.sign(p.Evidence(run, property)), Violated; j.Kind == properties.KindReachability {
			j.Verdict = Holds
		}
	})
	if stop != search.Finished {
		if j.Cause, j.Reason = c.why(stop); j.Cause == Sampled { // the walks did find something
			j.Cause, j.Reason = TimeLimit, "time ran out (--timeout)"
		}
		j.Reason += fmt.Sprintf(" while replaying a run of %s that seems to decide it", words.Count(len(path.Edges), "step"))
	}
	if fault != nil {
		return modelError(fault)
	}
	return nil
}

// diagnose replays the way to a fault, and looks at that state with every
// safeguard on, which may name the culprit better than the search could.
func (c *check) diagnose() *ModelError {
	err := modelError(c.found.Fault)
	if c.found.FaultPath == nil {
		return err
	}
	var last model.State
	path := c.tidy(c.found.FaultPath, evidence.SameState)
	_, _ = c.play(func(p *evidence.Player) { // without a trace, the fault is still worth reporting
		run := p.Follow(path)
		last, err.Trace = run.Steps[run.Last()].To, c.sign(p.Trace(run))
	})
	if err.Trace == nil {
		return err
	}
	if fault, _ := c.play(func(p *evidence.Player) { p.Examine(last, c.cfg.Properties) }); fault != nil && err.File == "" {
		err.Message, err.File, err.Line = fault.Message, fault.File, fault.Line
	}
	err.Trace.Outcome = traces.Failure
	err.Trace.Reason, _, _ = strings.Cut("In this state, "+err.Message, "\n")
	return err
}

func (c *check) measurement(i int) Measurement {
	m := Measurement{Name: c.prog.Measures[i].Name}
	switch extremes, ok := c.found.Ranges[i]; {
	case ok:
		m.Found, m.Least, m.Greatest, m.Unbounded = extremes.Found, extremes.Least, extremes.Greatest, extremes.Unbounded
	case c.options.Search == Random:
		m.Reason = noMeasures
	case c.found.Complete && c.ctx.Err() != nil:
		_, m.Reason = c.why(search.Cancelled)
	case c.found.Complete:
		_, m.Reason = c.why(search.MaxMemory)
	default:
		_, m.Reason = c.why(c.found.Stop)
	}
	return m
}

// why explains a stop.
func (c *check) why(stop search.Stop) (cause Cause, reason string) {
	if reason := c.sampled(stop); reason != "" {
		return Sampled, reason
	}
	switch stop {
	case search.Failed:
		return FailedFast, "the search stopped at the first violation (--fail-fast)"
	case search.MaxStates:
		return StateLimit, fmt.Sprintf("the search stopped at %s (--max-states)", words.Count(c.cfg.MaxStates, "state"))
	case search.MaxDepth:
		return DepthLimit, fmt.Sprintf("the search stopped at depth %s (--max-depth)", words.Number(c.cfg.MaxDepth))
	case search.Bounded:
		var names []string
		for _, bound := range c.found.Bounds {
			names = append(names, fmt.Sprintf("%q", c.prog.Conditions[bound].Name))
		}
		return ModelBound, "the search stopped at the model's bound " + words.List(names)
	case search.MaxMemory:
		cause, reason = MemoryLimit, fmt.Sprintf("memory ran out at %s MiB (--max-memory)", words.Number(c.cfg.MaxMemory>>20))
	case search.Cancelled:
		if cause, reason = Interrupted, "the search was interrupted"; errors.Is(c.ctx.Err(), context.DeadlineExceeded) {
			cause, reason = TimeLimit, "time ran out (--timeout)"
		}
	default:
		return AllDecided, "every property was decided"
	}
	if stuck := c.found.Stuck; stuck != nil {
		reason += fmt.Sprintf("; %s (%s:%d) had not returned", stuck.What, stuck.File, stuck.Line)
	}
	return cause, reason
}

// neverFired names each action that nobody took, and then who never took one that others did.
func (c *check) neverFired() (names []string) {
	taken := map[string]bool{}
	for i, a := range c.prog.Actions {
		if c.found.Fired[i] && a.Declared {
			taken[a.Name], taken[a.Actor+" "+a.Name] = true, true
		}
	}
	var partly []string
	listed := map[string]bool{}
	for _, a := range c.prog.Actions {
		name := a.Name
		if taken[name] {
			name = a.Actor + " " + name
		}
		if !a.Declared || taken[name] || listed[name] {
			continue
		}
		if listed[name] = true; name == a.Name {
			names = append(names, name)
		} else {
			partly = append(partly, strings.TrimSpace(name))
		}
	}
	return append(names, partly...)
}
