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
	y.Rename = func(s core.State, renaming codec.Renaming) core.State { return core.State{renaming.Apply(t, s[0])} }
	y.Sketch = func(s core.State, k *codec.Sketch) { k.Value(t, &codec.Reader{Rest: s[0]}, 0) }
	return y
}
