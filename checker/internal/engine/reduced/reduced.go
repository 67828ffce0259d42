// Package reduced is the engine that searches breadth first with eager steps, pass after pass.
package reduced

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/engine/search"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/question"
	"mcheck/checker/internal/reduce/eager"
	"mcheck/internal/hazard"
	"mcheck/internal/strain"
)

// Engine is an engine.Engine for invariants, assertions, reachability and deadlock.
type Engine struct {
	// Search does each pass. If it has a checkpoint, each pass has a directory in that.
	Search search.BreadthFirst
	// Classes says that the program is that of engine/symmetric.
	Classes bool
}

const (
	// stateWork is the cost of a stored state, in units of those of a plain search.
	stateWork = 5
	// Beside other methods it gives up unless so large a share of states has an eager step, and leads from the second.
	worthwhile, promising = 0.02, 0.4
)

// run is one job.
type run struct {
	Engine
	*eager.Reduction
	job     engine.Job
	open    []int
	answers map[int]engine.Answer
}

// Run implements engine.Engine.
func (e Engine) Run(ctx context.Context, job engine.Job) (engine.Outcome, error) {
	if obstacle := eager.Obstacle(job.Program); obstacle != "" {
		return engine.Outcome{}, refusal(obstacle)
	}
	if call := hazard.Of(ctx); call != "" {
		return engine.Outcome{}, refusal(call + ", which could end the program on an input that was only tried out; panic instead, or mark the line //mcheck:ignore")
	}
	measured := map[int]engine.Measured{}
	for _, m := range job.Measures {
		measured[m] = engine.Measured{Gap: engine.Gap{Stop: engine.Unsupported, Reason: "--search reduced computes no measures"}}
	}
	job.Measures = nil
	r := &run{Engine: e, Reduction: eager.New(job.Program, e.Classes), job: job, answers: map[int]engine.Answer{}}
	for _, property := range job.Properties {
		if question.NeedsAllOrders(job.Program.Properties[property].Kind) {
			r.answers[property] = engine.Answer{Gap: engine.Gap{Stop: engine.Unsupported}}
		} else {
			r.open = append(r.open, property)
		}
	}
	out, err := r.passes(ctx)
	if site := r.Hung(); site != nil {
		return engine.Outcome{}, refusal(site.Hangs() + " on an input that was tried out, and that may never arise")
	}
	out.Answers, out.Measured, out.FaultShort = r.answers, measured, false
	unsupported := slices.ContainsFunc(job.Properties, func(i int) bool { return r.answers[i].Stop == engine.Unsupported })
	if out.Stop == engine.Decided && unsupported {
		out.Stop = engine.Unsupported
	}
	return out, err
}

func refusal(reason string) error { return &engine.Refusal{Method: engine.Reduced, Reason: reason} }

// passes searches until a pass learns nothing, or is cut short.
func (r *run) passes(ctx context.Context) (out engine.Outcome, err error) {
	if len(r.open) > 0 && strain.Walks(ctx) {
		out.End(r.watched(ctx, func(w *guard.Watch) { r.Explore(w, r.job.Turn, r.open) }))
	}
	for number := 1; out.Stop == engine.Running; number++ {
		r.open = slices.DeleteFunc(r.open, r.dropIfUnfit)
		if len(r.open) == 0 {
			out.Stop = engine.Unsupported
			break
		}
		if number == 1 && r.job.Turn != nil {
			err = r.appraise(ctx, &out)
		}
		if err != nil || out.Stop != engine.Running {
			break
		}
		resumed := out.Resumed
		out, err = r.pass(ctx, number)
		out.Resumed += resumed
		if err != nil {
			break
		}
	}
	return out, err
}

func (r *run) watched(ctx context.Context, work func(*guard.Watch)) guard.Ending {
	watch := engine.NewRecord(&r.job).Watch(ctx)
	return watch.Run(func() {
		r.job.Turn.Spend(0)
		work(watch)
	})
}

func (r *run) dropIfUnfit(property int) bool {
	if !r.SeesChannels(property) {
		return false
	}
	r.answers[property] = engine.Answer{Gap: engine.Gap{
		Stop: engine.Unsupported, Reason: "--search reduced cannot judge a property that reads the messages in transit",
	}}
	return true
}

// appraise finds out whether the reduction deserves a share of the machine.
func (r *run) appraise(ctx context.Context, out *engine.Outcome) error {
	pass, share := r.Begin(r.open), make(chan float64, 1)
	out.End(r.watched(ctx, func(w *guard.Watch) { share <- pass.Sample(w, r.job.Turn) }))
	if out.Stop != engine.Running {
		return nil
	}
	eager := <-share
	if eager < worthwhile {
		return refusal("hardly any step commutes with all that could come before it")
	}
	r.job.Turn.Leads = eager >= promising
	return nil
}

// pass does one search. Its outcome's Stop is Running if another is needed.
func (r *run) pass(ctx context.Context, number int) (engine.Outcome, error) {
	pass, job, inner := r.Begin(r.open), r.job, r.Search
	job.Program, job.Properties = pass.Program(), r.open
	inner.Space, inner.Weight, inner.Beside = pass.Space, stateWork, r.Work
	if inner.Ranks != nil {
		inner.Premise = r.Known()
	}
	if inner.Checkpoint != "" {
		inner.Checkpoint = filepath.Join(inner.Checkpoint, fmt.Sprint("reduced-", number))
	}
	if job.Found != nil {
		job.Found = func(property int, a engine.Answer) {
			if lifted := r.lift(ctx, pass, property, a.Path, new(engine.Outcome)); lifted.Path != nil {
				r.job.Found(property, lifted)
			}
		}
	}
	out, err := inner.Run(ctx, job)
	if err != nil || r.Hung() != nil {
		return out, err
	}
	ctx, cancel := guard.Outlast(ctx, engine.Grace)
	defer cancel()
	if out.FaultPath != nil {
		out.FaultPath = r.liftPath(ctx, pass, out.FaultPath, false, new(engine.Outcome))
	}
	for _, property := range slices.Sorted(maps.Keys(out.Answers)) {
		if path := out.Answers[property].Path; path != nil && out.Fault == nil {
			r.answers[property] = r.lift(ctx, pass, property, path, &out)
		}
	}
	r.open = slices.DeleteFunc(slices.Clone(r.open), func(i int) bool { return out.Answers[i].Path != nil })
	switch {
	case out.Stop != engine.Complete:
	case pass.Finish(r.open):
		out.Stop = engine.Running
	default:
		out.Fired = r.Fired(out.Fired)
		for _, property := range r.open {
			r.answers[property] = out.Answers[property]
		}
	}
	return out, nil
}

// lift returns the answer that a path of a pass stands for. A fault goes in the outcome.
func (r *run) lift(ctx context.Context, pass *eager.Pass, property int, path *graph.Path, out *engine.Outcome) engine.Answer {
	var ended engine.Outcome
	toStep := question.ScopeOf(r.job.Program.Properties[property].Kind) == question.Step
	lifted := r.liftPath(ctx, pass, path, toStep, &ended)
	out.End(guard.Ending{Fault: ended.Fault})
	return engine.Answer{Path: lifted, Gap: engine.Gap{Stop: ended.Stop}}
}

func (r *run) liftPath(ctx context.Context, pass *eager.Pass, path *graph.Path, toStep bool, out *engine.Outcome) *graph.Path {
	watch, done := guard.NewWatch(ctx, r.job.MaxMemory), make(chan *graph.Path, 1)
	out.End(watch.Run(func() {
		lifted, fault := pass.Lift(watch, path, toStep)
		if fault != nil {
			panic(fault)
		}
		done <- lifted
	}))
	if out.Stop != engine.Running {
		return nil
	}
	return <-done
}
