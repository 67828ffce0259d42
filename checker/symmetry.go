package checker

import (
	"errors"
	"fmt"

	"mcheck/checker/internal/reduce/symmetry"
)

// Symmetric declares that some IDs are interchangeable, for [Options.Symmetry]:
// renaming them in a state renames its steps, and changes no safety property.
// Call it once for each group.
//
// A renaming goes by type. It changes every [ID] and [Set] in the state, and the
// order of every [PerID]; an ID that is kept in an int or a string escapes it.
func (sys *System[S]) Symmetric(ids Set) {
	var group []int
	for id := range ids.All() {
		group = append(group, int(id))
	}
	sys.def.Symmetry.Declare(group)
}

// Interchangeable returns the names in each group that the model declares symmetric.
func (in *Instance) Interchangeable() (groups [][]string) {
	y := &in.prog.Symmetry
	for _, ids := range y.Groups {
		names := make([]string, len(ids))
		for i, id := range ids {
			names[i] = fmt.Sprint(id)
			if id < len(y.Names) {
				names[i] = y.Names[id]
			}
		}
		groups = append(groups, names)
	}
	return groups
}

// allowsSymmetry returns the reason if the options ask for a reduction that cannot be had.
func (in *Instance) allowsSymmetry(o Options) error {
	switch y := &in.prog.Symmetry; {
	case !o.Symmetry:
		return nil
	case y.Groups == nil:
		return errors.New("the model declares no symmetry with these settings; say what is interchangeable with Symmetric, or check without --symmetry")
	case symmetry.Obstacle != nil:
		return modelError(symmetry.Obstacle)
	case y.Problem != "":
		return &ModelError{Message: "the model's symmetry cannot be used: " + y.Problem, File: y.File, Line: y.Line}
	}
	return nil
}
