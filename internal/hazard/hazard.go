// Package hazard tells a check that the model has a handler which may end the whole program,
// by an exit or by endless recursion. No search may then try one on an input that has not arisen.
package hazard

import (
	"cmp"
	"context"
)

// program is the hazard of all models in this program.
var program string

type key struct{}

// Note gives every check in this program a hazard. It is for a package's initialisation.
func Note(description string) { program = description }

// With gives the checks under a context a hazard, unless its description is empty.
func With(ctx context.Context, description string) context.Context {
	return context.WithValue(ctx, key{}, description)
}

// Of describes a check's hazard, or returns "".
func Of(ctx context.Context) string {
	description, _ := ctx.Value(key{}).(string)
	return cmp.Or(description, program)
}
