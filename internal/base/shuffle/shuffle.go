// Package shuffle lets a test ask a search to make its free choices at random,
// to see that no result depends on them.
package shuffle

import "context"

type key struct{}

// With returns a context that asks for the choices of a seed, which is not 0.
func With(ctx context.Context, seed uint64) context.Context {
	return context.WithValue(ctx, key{}, seed)
}

// Seed returns the seed that a context asks for, or 0.
func Seed(ctx context.Context) uint64 {
	seed, _ := ctx.Value(key{}).(uint64)
	return seed
}
