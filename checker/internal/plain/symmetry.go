package plain

import (
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/core"
)

// symmetry completes the declared symmetry.
func (def *Definition[S]) symmetry() core.Symmetry {
	y, t := def.Symmetry, def.Type
	y.Names = def.Names
	if y.Groups != nil && !t.MayHoldIDs() {
		y.Problem = "its state has no checker.ID, Set or PerID, and only those are renamed"
	}
	y.NewRenamer = func() core.Renamer { return renamer{t} }
	return y
}

type renamer struct{ state *codec.Type }

func (r renamer) Rename(s core.State, renaming codec.Renaming) core.State {
	return core.State{renaming.Apply(r.state, s[0])}
}

func (r renamer) Sketch(s core.State, k *codec.Sketch) {
	k.Value(r.state, &codec.Reader{Rest: s[0]}, 0)
}
