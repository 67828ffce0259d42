package plain

import (
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/model"
)

// symmetry completes the declared symmetry.
func (def *Definition[S]) symmetry() model.Symmetry {
	y, t := def.Symmetry, def.Type
	y.Names = def.Names
	if y.Groups != nil && !t.MayHoldIDs() {
		y.Problem = "its state has no checker.ID, Set or PerID, and only those are renamed"
	}
	y.NewRenamer = func() model.Renamer { return idRenamer{t} }
	return y
}

type idRenamer struct{ state *codec.Type }

func (r idRenamer) Rename(s model.State, renaming codec.Renaming) model.State {
	return model.State{renaming.Apply(r.state, s[0])}
}

func (r idRenamer) Sketch(s model.State, k *codec.Sketch) {
	k.Value(r.state, &codec.Reader{Rest: s[0]}, 0)
}
