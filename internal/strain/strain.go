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
