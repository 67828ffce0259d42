// Package stepping follows runs that a user chooses or has saved, through the
// model's own functions, and judges every state and step of them.
package stepping

import (
	"fmt"
	"slices"

	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/internal/base/hidden"
)

// Cursor is the end of a run. A step gives another cursor, in a time that does not
// depend on the run's length. Its Trail is nil before an initial state is chosen.
type Cursor struct {
	Player *evidence.Player
	*evidence.Trail
}

// Hidden is what a public cursor embeds.
type Hidden = hidden.Value[Cursor]

// Moves returns the steps that can come next. An action that fails is left
// out, and the first such fault is returned beside the others' steps.
func (c Cursor) Moves() (steps []model.Step, first *guard.Fault) {
	c.Player.Skip = func(fault *guard.Fault) {
		if first == nil {
			first = fault
		}
	}
	defer func() { c.Player.Skip = nil }()
	steps = c.Player.After(c.Trail)
	return steps, first
}

// Take returns the cursor after the i-th of its moves.
func (c Cursor) Take(moves []model.Step, i int) Cursor { return Cursor{c.Player, c.Then(moves, i)} }

// Follow takes the moves that a path numbers.
func Follow(p *evidence.Player, path []int) (Cursor, error) {
	c := Cursor{Player: p}
	for position, i := range path {
		steps, fault := c.Moves()
		switch {
		case i >= 0 && i < len(steps):
			c = c.Take(steps, i)
		case fault != nil:
			return c, fault
		case position == 0:
			return c, fmt.Errorf("the model has no initial state number %d", i)
		default:
			return c, fmt.Errorf("step %d is not possible: there is no move number %d", position, i)
		}
	}
	return c, nil
}

// Path is the inverse of Follow.
func (c Cursor) Path() (path []int) {
	for trail := c.Trail; trail != nil; trail = trail.Earlier {
		path = append(path, trail.Index)
	}
	slices.Reverse(path)
	return path
}
