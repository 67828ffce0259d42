// Package hidden lets a public type carry a value that only this module's packages can read.
package hidden

// Value is to be embedded, under a name that is not exported.
type Value[T any] struct{ value T }

// Holder is whatever embeds a Value.
type Holder[T any] interface{ hidden() T }

func (v Value[T]) hidden() T { return v.value }

// Hide returns a value to embed.
func Hide[T any](value T) Value[T] { return Value[T]{value} }

// Reveal returns what a holder hides.
func Reveal[T any](h Holder[T]) T { return h.hidden() }
