package process

// Symmetric declares that the role's processes are interchangeable, for
// [checker.Options.Symmetry]: no handler or safety property tells them apart
// other than by comparing IDs for equality. See [checker.System.Symmetric] for
// what a renaming changes in local states, messages, observers and logs.
func (r *Role[L, M]) Symmetric() {
	var ids []int
	for id := r.first; id < r.end; id++ {
		ids = append(ids, int(id))
	}
	r.sys.def.Symmetry.Declare(ids)
}
