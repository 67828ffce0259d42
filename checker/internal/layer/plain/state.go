package plain

import (
	"reflect"

	"mcheck/checker/internal/codec"
)

// State is the user's type of state. The layer goes by address and is not generic,
// or else each model would have to compile all of it again.
type State struct {
	typ reflect.Type
	// make returns a value, and padded one that has its cache lines to itself.
	make, padded func() codec.Pointer
	// view returns an address as a pointer of the user's type.
	view func(codec.Pointer) any
}

// StateOf describes a type.
func StateOf[S any]() State {
	type padded struct {
		_     [8]uint64
		state S
		_     [8]uint64
	}
	return State{
		typ:    reflect.TypeFor[S](),
		make:   func() codec.Pointer { return codec.Pointer(new(S)) },
		padded: func() codec.Pointer { return codec.Pointer(&new(padded).state) },
		view:   func(p codec.Pointer) any { return (*S)(p) },
	}
}
