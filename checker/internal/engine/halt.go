package engine

import (
	"context"
	"errors"

	"mcheck/checker/internal/guard"
	"mcheck/internal/ranks"
)

// Halt is a limit as one rank tells it to the others, whose contexts may not have ended yet.
type Halt byte

// The halts.
const (
	NoHalt Halt = iota
	outOfMemory
	outOfTime
	interrupted
)

// HaltOf returns the halt for a limit of a watch on a context.
func HaltOf(ctx context.Context, limit guard.Limit) Halt {
	switch {
	case limit == guard.Memory:
		return outOfMemory
	case limit == guard.NoLimit || ctx.Err() == nil: // it only follows another rank
		return NoHalt
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return outOfTime
	}
	return interrupted
}

// Limit is the inverse of HaltOf.
func (h Halt) Limit() guard.Limit {
	return [...]guard.Limit{outOfMemory: guard.Memory, outOfTime: guard.Time, interrupted: guard.Time}[h]
}

// Note tells a group why a context has ended, if that is the halt.
func (h Halt) Note(g *ranks.Group) {
	switch h {
	case outOfTime:
		g.NoteEnded(context.DeadlineExceeded)
	case interrupted:
		g.NoteEnded(context.Canceled)
	}
}
