package plain

import (
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/model"
)

// symmetry completes the declared symmetry.
func (def *Definition) symmetry() model.Symmetry {
	y, t := def.Symmetry, def.Type
	y.Names = def.Names
	if y.Groups != nil && !t.MayHoldIDs() {
		y.Problem = "its state has no checker.ID, Set or PerID, and only those are renamed"
	}
	y.NewRenamer = func() model.Renamer { return &idRenamer{state: t} }
	return y
}

type idRenamer struct {
	state *codec.Type
	buf   []byte
	made  arena
}

func (r *idRenamer) Rename(s model.State, renaming codec.Renaming) model.State {
	r.buf = renaming.Append(r.buf[:0], r.state, &codec.Reader{Rest: s[0]})
	if string(r.buf) == s[0] {
		return s
	}
	return r.made.state(r.buf)
}

func (r *idRenamer) Sketch(s model.State, k *codec.Sketch) {
	k.Value(r.state, &codec.Reader{Rest: s[0]}, 0)
}
