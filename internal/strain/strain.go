// Package strain lets tests put a small model under the strain of a large one,
// and the benchmark count a search's steps.
package strain

import "context"

type key struct{}

// HoldingOnly returns a context in which a search with a checkpoint acts as if
// memory held only so many states.
func HoldingOnly(ctx context.Context, states int) context.Context {
	return context.WithValue(ctx, key{}, states)
}

// Capacity returns the number given to HoldingOnly, or 0.
func Capacity(ctx context.Context) int {
	states, _ := ctx.Value(key{}).(int)
	return states
}

type (
	joiningKey struct{}
	walksKey   struct{}
	shuffleKey struct{}
)

// JoiningAfter returns a context in which other methods join breadth-first search after so many states.
func JoiningAfter(ctx context.Context, states int) context.Context {
	return context.WithValue(ctx, joiningKey{}, states)
}

// Joining returns the number given to JoiningAfter, or 0.
func Joining(ctx context.Context) int {
	states, _ := ctx.Value(joiningKey{}).(int)
	return states
}

// WithoutWalks returns a context in which a reduced search learns nothing from
// random walks, as if all that it needs to know lay in rare states.
func WithoutWalks(ctx context.Context) context.Context {
	return context.WithValue(ctx, walksKey{}, true)
}

// Walks reports whether a context is not from WithoutWalks.
func Walks(ctx context.Context) bool { return ctx.Value(walksKey{}) == nil }

// Shuffled returns a context in which a symbolic search takes a random order of
// variables, and has little room for caches and garbage. The seed 0 asks for nothing.
func Shuffled(ctx context.Context, seed uint64) context.Context {
	return context.WithValue(ctx, shuffleKey{}, seed)
}

// Shuffle returns the seed given to Shuffled, or 0.
func Shuffle(ctx context.Context) uint64 {
	seed, _ := ctx.Value(shuffleKey{}).(uint64)
	return seed
}
