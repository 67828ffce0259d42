// Package stepping follows runs that a user chooses or has saved, through the
// model's own functions, and judges every state and step of them.
package stepping

import (
	"context"
	"fmt"
	"slices"

	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
)

// Do runs f with a fresh player. It returns once ctx ends, even if a step of the
// model never does. The error is a *guard.Fault if the model is at fault.
func Do[T any](ctx context.Context, prog *model.Program, f func(*evidence.Player) (T, error)) (T, error) {
	type answer struct {
		value T
		err   error
	}
	done := make(chan answer, 1)
	go func() {
		var a answer
		p := evidence.NewPlayer(prog)
		defer func() {
			if r := recover(); r != nil {
				a.err = r.(evidence.Abandoned).Cause
			} else if p.Quit != nil {
				a.err = p.Quit
			}
			done <- a
		}()
		p.Watch(ctx)
		if fault := p.Catch(func() { a.value, a.err = f(p) }); fault != nil {
			a.err = fault
		}
	}()
	select {
	case a := <-done:
		return a.value, a.err
	case <-ctx.Done():
		return *new(T), context.Cause(ctx)
	}
}

// Moves returns the steps that can extend a trail. An action that fails is left
// out, and the first such fault is returned beside the others' steps.
func Moves(p *evidence.Player, trail *evidence.Trail) (steps []model.Step, first *guard.Fault) {
	p.Skip = func(fault *guard.Fault) {
		if first == nil {
			first = fault
		}
	}
	defer func() { p.Skip = nil }()
	steps = p.After(trail)
	return steps, first
}

// Follow takes the moves that a path numbers. The trail is nil for the empty path.
func Follow(p *evidence.Player, path []int) (trail *evidence.Trail, err error) {
	for position, i := range path {
		steps, fault := Moves(p, trail)
		switch {
		case i >= 0 && i < len(steps):
			trail = trail.Then(steps, i)
		case fault != nil:
			return nil, fault
		case position == 0:
			return nil, fmt.Errorf("the model has no initial state number %d", i)
		default:
			return nil, fmt.Errorf("step %d is not possible: there is no move number %d", position, i)
		}
	}
	return trail, nil
}

func pathOf(trail *evidence.Trail) (path []int) {
	for ; trail != nil; trail = trail.Earlier {
		path = append(path, trail.Index)
	}
	slices.Reverse(path)
	return path
}
