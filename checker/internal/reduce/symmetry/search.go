package symmetry

import (
	"context"
	"maps"
	"slices"

	"mcheck/checker/internal/engine/search"
	"mcheck/checker/internal/model"
)

// The sizes up to which a complete search of the classes is confirmed.
const (
	// plainStates is how many states are searched again with no reduction.
	plainStates = 100_000
	// wholeStates is the most states of a model whose symmetry is proved.
	wholeStates = 10_000
	// A model of so many classes, and of groups so large, gets a dense audit.
	denseClasses, denseIDs = 3_000, 12
)

// Search is search.Run on the classes of a program that declares a symmetry, for
// safety properties only. The outcome's paths are those of the real model. If
// the model is found not to be symmetric, that is the outcome's fault.
func Search(ctx context.Context, prog *model.Program, cfg search.Config) (*search.Outcome, error) {
	j := newSubject(prog, cfg.Properties)
	out, err := search.Run(ctx, j.program(light), cfg)
	if err != nil {
		return nil, err
	}
	if j.realise(out, light); out.Complete && out.States < plainStates {
		err = j.confirm(ctx, out, cfg)
	}
	return out, err
}

// confirm spends a bounded effort on doubting a search that found nothing more.
func (j *subject) confirm(ctx context.Context, out *search.Outcome, asked search.Config) error {
	cfg := search.Config{Workers: asked.Workers, MaxMemory: asked.MaxMemory, MaxStates: plainStates}
	cfg.Properties = slices.DeleteFunc(slices.Clone(asked.Properties), func(i int) bool { return out.Paths[i] != nil })
	plain, err := search.Run(ctx, j.prog, cfg)
	if err != nil || spoils(plain, out) {
		return err
	}
	if missed := slices.Sorted(maps.Keys(plain.Paths)); len(missed) > 0 {
		j.walk(out, func(w *walker) {
			w.follow(plain.Paths[missed[0]], true)
			w.examine(light)
			w.lost()
		})
		return nil
	}
	if plain.Complete {
		out.Fired = plain.Fired
	}
	r := whole
	if plain.States > wholeStates || plain.Stop == search.MaxMemory {
		if r = dense; out.States > denseClasses || j.largest > denseIDs {
			return nil
		}
	}
	cfg.Properties = nil
	audit, err := search.Run(ctx, j.program(r), cfg)
	if err == nil {
		j.realise(audit, r)
		spoils(audit, out)
	}
	return err
}

// spoils passes on a fault or an interruption, and reports whether there was one.
func spoils(confirmation, out *search.Outcome) bool {
	if confirmation.Fault == nil && confirmation.Stop != search.Cancelled {
		return false
	}
	out.Complete, out.Stop, out.Stuck = false, confirmation.Stop, confirmation.Stuck
	out.Fault, out.FaultPath = confirmation.Fault, confirmation.FaultPath
	return true
}
