package checker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/question"
	"mcheck/internal/base/words"
	"mcheck/traces"
)

// proof is the replay of a path of so many steps, unless its ending says that it was broken off.
type proof struct {
	evidence.Proof
	steps  int
	ending guard.Ending
}

// tidy makes a path short and readable. It ends soon after the check's time, to leave some for the replay.
func (c *check) tidy(ctx context.Context, path *graph.Path, property int, short bool) *graph.Path {
	soon, cancel := guard.Outlast(c.ctx, engine.Grace/4)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	return evidence.Tidy(soon, c.prog, c.maxMemory, path, property, short)
}

func (c *check) prove(ctx context.Context, property int, a engine.Answer) proof {
	path := c.tidy(ctx, a.Path, property, a.Short)
	proved, ending := evidence.Play(ctx, c.prog, c.maxMemory, func(p *evidence.Player) evidence.Proof { return p.Prove(path, property) })
	return proof{proved, len(path.Edges), ending}
}

// judge gives a property its verdict. A path counts only if its proof bears it out.
func (c *check) judge(ctx context.Context, property int, out engine.Outcome, p proof) error {
	j, a := c.judgements[property], out.Answers[property]
	j.Cause, j.Reason = "", ""
	defer func() {
		if j.Verdict != Unknown {
			j.Method, j.Shortest = c.method(cmp.Or(a.Method, out.Method)), j.Trace != nil && a.Short && !question.IsLiveness(j.Kind)
		}
	}()
	witnessed := question.IsWitnessed(j.Kind)
	if a.None {
		j.Assumes = slices.Concat(c.prog.Assumes, out.Assumes, a.Assumes)
	}
	switch {
	case a.Path == nil && !a.None:
		j.Cause, j.Reason = c.why(a.Gap, out)
	case a.Path == nil && witnessed:
		j.Verdict, j.Reason = Violated, "no reachable state meets the condition"
	case a.Path == nil:
		j.Verdict, j.Vacuous = Holds, a.Vacuous
	case p.ending.Fault != nil:
		return modelError(p.ending.Fault)
	case p.ending.Limit != guard.NoLimit:
		j.Cause, j.Reason = c.whyBrokenOff(p.ending)
		j.Reason += fmt.Sprintf(" while replaying a run of %s that seems to decide it", words.Count(p.steps, "step"))
	case p.Renamed:
		j.Cause, j.Reason = Renamed, p.Doubt
	case p.Run == nil:
		j.Cause, j.Reason = GaveUp, p.Doubt
	case witnessed:
		j.Verdict = Holds
		if c.prog.Renaming != "" { // the witness is a run of renamed states
			j.Assumes = slices.Clone(c.prog.Assumes)
		}
		return c.show(ctx, property, p)
	default:
		j.Verdict = Violated
		return c.show(ctx, property, p)
	}
	return nil
}

// show gives a verdict its trace. If a limit comes first, the verdict stands without one.
func (c *check) show(ctx context.Context, property int, p proof) error {
	j := c.judgements[property]
	trace, ending := evidence.Play(ctx, c.prog, c.maxMemory, func(player *evidence.Player) *traces.Trace { return player.Evidence(p.Run, property) })
	switch {
	case ending.Fault != nil:
		return modelError(ending.Fault)
	case ending.Limit != guard.NoLimit:
		_, reason := c.whyBrokenOff(ending)
		j.Reason = fmt.Sprintf("by a run of %s that has no trace, since %s", words.Count(p.steps, "step"), reason)
	default:
		j.Trace = c.sign(trace)
	}
	return nil
}

// diagnose replays the way to a fault, and looks at that state with every
// safeguard on, which may name the culprit better than the search could.
func (c *check) diagnose(ctx context.Context, job engine.Job, out engine.Outcome) *ModelError {
	err := modelError(out.Fault)
	if out.FaultPath == nil {
		return err
	}
	path := c.tidy(ctx, out.FaultPath, evidence.SameState, out.FaultShort)
	type shown struct {
		run   *evidence.Run
		trace *traces.Trace
	}
	s, _ := evidence.Play(ctx, c.prog, c.maxMemory, func(p *evidence.Player) shown {
		run := p.Follow(path)
		return shown{run, p.Trace(run)}
	})
	if s.trace == nil { // the fault is still worth reporting
		return err
	}
	_, ending := evidence.Play(ctx, c.prog, c.maxMemory, func(p *evidence.Player) (none struct{}) {
		p.Examine(s.run.Steps[s.run.Last()].To, job.Properties)
		return none
	})
	if ending.Fault != nil && err.File == "" {
		err = modelError(ending.Fault)
	}
	err.Trace = c.sign(s.trace)
	evidence.Failure(err.Trace, err.Message)
	return err
}

func (c *check) measure(index int, out engine.Outcome) {
	m, measured := c.measurements[index], out.Measured[index]
	if extremes := measured.Range; extremes != nil {
		m.Found, m.Least, m.Greatest, m.Unbounded = extremes.Found, extremes.Least, extremes.Greatest, extremes.Unbounded
	} else {
		_, m.Reason = c.why(measured.Gap, out)
	}
}

func (c *check) whyBrokenOff(e guard.Ending) (Cause, string) {
	return c.why(engine.Gap{}, engine.Outcome{Stop: engine.StopAt(e.Limit), Stuck: e.Stuck})
}

// why explains a gap in what a search found.
func (c *check) why(gap engine.Gap, out engine.Outcome) (Cause, string) {
	cause, reason := c.explain(cmp.Or(gap.Stop, out.Stop), out)
	if out.Stuck != nil && (cause == MemoryLimit || cause == TimeLimit || cause == Interrupted) {
		reason += "; " + out.Stuck.Hangs()
	}
	return cause, cmp.Or(gap.Reason, reason)
}

func (c *check) explain(stop engine.Stop, out engine.Outcome) (Cause, string) {
	switch stop {
	case engine.Decided:
		return AllDecided, "every property was decided"
	case engine.Failed:
		return FailedFast, "the search stopped at the first violation (--fail-fast)"
	case engine.Sampled:
		return Sampled, fmt.Sprintf("random walks through %s did not decide it", words.Count(out.States, "state"))
	case engine.Unsupported:
		return Unsupported, fmt.Sprintf("--search %s cannot judge this kind of property", c.method(out.Method))
	case engine.MaxStates:
		return StateLimit, fmt.Sprintf("the search stopped at %s (--max-states)", words.Count(c.options.MaxStates, "state"))
	case engine.MaxDepth:
		return DepthLimit, fmt.Sprintf("the search stopped at depth %s (--max-depth)", words.Number(c.options.MaxDepth))
	case engine.Bounded:
		var names []string
		for _, bound := range out.Bounds {
			names = append(names, fmt.Sprintf("%q", c.prog.Conditions[bound].Name))
		}
		return ModelBound, "the search stopped at the model's bound " + words.List(names)
	}
	// What a complete search leaves open, it had no time or memory for.
	switch {
	case stop == engine.MaxMemory || c.ended() == nil:
		return MemoryLimit, fmt.Sprintf("memory ran out at %s MiB (--max-memory)", words.Number(c.maxMemory>>20))
	case errors.Is(c.ended(), context.DeadlineExceeded):
		return TimeLimit, outOfTime
	}
	return Interrupted, wasInterrupted
}

// What a report says of work that was cut short.
const (
	outOfMemory    = "memory ran out (--max-memory)"
	outOfTime      = "time ran out (--timeout)"
	wasInterrupted = "the search was interrupted"
)
