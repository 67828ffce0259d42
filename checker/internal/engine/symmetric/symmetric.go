// Package symmetric is the engine that searches one state of each class, and tests the symmetry that allows it.
package symmetric

import (
	"context"
	"maps"
	"slices"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/reduce/symmetry"
)

// Engine is an engine.Engine for a program that declares a symmetry, and for
// safety properties only. Its paths are those of the real model. If the model is
// found not to be symmetric, that is the outcome's fault.
type Engine struct {
	// Classes searches the classes, and Plain does the small searches that confirm it.
	Classes, Plain engine.Engine
	// Partial says that Classes leaves some classes out, so that it does not prove the symmetry.
	Partial bool
}

const (
	// plainStates is how many states are searched again with no reduction.
	plainStates = 100_000
	// With so few classes of a small group, all the states are.
	fewClasses = 1 << 14
)

// Run implements engine.Engine.
func (e Engine) Run(ctx context.Context, job engine.Job) (engine.Outcome, error) {
	classes := symmetry.Classes(job.Program, job.Properties)
	out, err := search(ctx, e.Classes, classes, job)
	if err != nil || out.Stop != engine.Complete || !e.Partial && classes.Proves() {
		return out, err
	}
	confirmed := false
	if out.States < plainStates {
		confirmed, err = confirm(ctx, e, classes, job, &out)
	}
	if !confirmed {
		out.Assumes = append(out.Assumes, "the declared symmetry")
	}
	return out, err
}

// search runs a job on a reduction of its program, and turns the paths into those of the real model.
func search(ctx context.Context, inner engine.Engine, r symmetry.Reduction, job engine.Job) (engine.Outcome, error) {
	job.Program, job.Found = r.Program(), nil
	out, err := inner.Run(ctx, job)
	if err != nil {
		return out, err
	}
	ctx, cancel := guard.Outlast(ctx, engine.Grace)
	defer cancel()
	if out.Fault != nil {
		fault := symmetry.Refusal{Fault: out.Fault, Path: out.FaultPath}
		out.FaultPath = nil // unless it can be lifted
		walk(ctx, job, &out, func(w *guard.Watch) (*graph.Path, *symmetry.Refusal) { return nil, r.Explain(w, fault) })
		return out, nil
	}
	for _, property := range slices.Sorted(maps.Keys(out.Answers)) {
		a := out.Answers[property]
		if reduced := a.Path; reduced != nil && out.Fault == nil {
			a.Path, a.Stop = walk(ctx, job, &out, func(w *guard.Watch) (*graph.Path, *symmetry.Refusal) { return r.Lift(w, reduced, property) })
			out.Answers[property] = a
		}
	}
	return out, nil
}

// walk runs f, which follows a run of the real model, and puts any fault in the outcome.
func walk(ctx context.Context, job engine.Job, out *engine.Outcome, f func(*guard.Watch) (*graph.Path, *symmetry.Refusal)) (*graph.Path, engine.Stop) {
	var path *graph.Path
	var refusal *symmetry.Refusal
	watch := guard.NewWatch(ctx, job.MaxMemory)
	ending := watch.Run(func() { path, refusal = f(watch) })
	switch {
	case ending != guard.Ending{}:
		out.End(ending)
		return nil, engine.StopAt(ending.Limit)
	case refusal != nil:
		out.Stop, out.Fault, out.FaultPath, out.FaultShort = engine.Faulty, refusal.Fault, refusal.Path, true
	}
	return path, engine.Running
}

// confirm spends a bounded effort on doubting a search that found nothing more. It
// reports whether the answers are those of a search with no reduction.
func confirm(ctx context.Context, e Engine, classes symmetry.Reduction, asked engine.Job, out *engine.Outcome) (confirmed bool, err error) {
	job := engine.Job{Program: asked.Program, Workers: asked.Workers, MaxMemory: asked.MaxMemory, MaxStates: plainStates}
	if !e.Partial && out.States <= fewClasses {
		job.MaxStates = max(plainStates, classes.MostStates(out.States))
	}
	job.Properties = slices.DeleteFunc(slices.Clone(asked.Properties), func(i int) bool { return !out.Answers[i].None })
	plain, err := e.Plain.Run(ctx, job)
	if err != nil || spoils(plain, out) {
		return false, err
	}
	for _, property := range job.Properties {
		if missed := plain.Answers[property].Path; missed != nil {
			_, stop := walk(ctx, job, out, func(w *guard.Watch) (*graph.Path, *symmetry.Refusal) { return nil, classes.ExplainMissed(w, missed) })
			if stop != engine.Running {
				out.Withdraw(stop)
			}
			return false, nil
		}
	}
	confirmed = plain.Stop == engine.Complete
	if confirmed {
		out.Fired = plain.Fired
	}
	audit, ok := classes.Audit(out.States, plain.States, confirmed)
	if !ok {
		return confirmed, nil
	}
	job.Properties = nil
	audited, err := search(ctx, e.Plain, audit, job)
	spoils(audited, out)
	return confirmed, err
}

// spoils passes on a fault or an interruption, and reports whether there was one.
func spoils(confirmation engine.Outcome, out *engine.Outcome) bool {
	if confirmation.Fault == nil && confirmation.Stop != engine.Cancelled {
		return false
	}
	out.Withdraw(confirmation.Stop)
	out.Stuck, out.Fault, out.FaultPath, out.FaultShort = confirmation.Stuck, confirmation.Fault, confirmation.FaultPath, true
	return true
}
