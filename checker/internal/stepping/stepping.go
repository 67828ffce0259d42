// Package stepping follows runs that a user chooses or has saved, through the
// model's own functions, and judges every state and step of them.
package stepping

import (
	"fmt"
	"slices"

	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
)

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
