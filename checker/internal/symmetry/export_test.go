package symmetry

import (
	"mcheck/checker/internal/core"
)

// Canonical returns a function that gives a state's representative, and the new name of each ID in it.
func Canonical(prog *core.Program) func(core.State) (core.State, []int) {
	l := newLabeller(newGroup(&prog.Symmetry))
	return func(s core.State) (core.State, []int) { return l.canonical(s) }
}
