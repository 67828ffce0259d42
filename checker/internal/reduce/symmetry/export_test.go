package symmetry

import (
	"mcheck/checker/internal/model"
)

// Canonical returns a function that gives a state's representative, and the new name of each ID in it.
func Canonical(prog *model.Program) func(model.State) (model.State, []int) {
	l := newLabeller(newGroup(&prog.Symmetry), encoded{prog.Symmetry.NewRenamer()})
	return func(s model.State) (model.State, []int) { return l.canonical(s) }
}
