package plain

import (
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/layer"
)

// renamer replaces a step's result by its representative. It has a mirror of
// its own, since what a step leaves in the other may point into the model's variables.
type renamer[S any] struct {
	*mirror
	machine *machine[S]
	state   *S
	// unrenamed has the results of the last Expand, if that was for all steps.
	unrenamed []uint64

	timed     []*heapLeaf // those that may hold times
	timedSets bool
	found     []int
}

func newRenamer[S any](m *machine[S], keys *keys, words int, copies *codec.Copies) *renamer[S] {
	r := &renamer[S]{machine: m}
	r.mirror, r.state = newMirror[S](keys, words, copies)
	for _, h := range r.heaps {
		if h.t.MayHoldTimes() {
			r.timed = append(r.timed, h)
		}
	}
	r.timedSets = slices.ContainsFunc(r.sets, func(s *setLeaf) bool { return s.t.MayHoldTimes() })
	return r
}

// rename replaces key, the result of a step from another, and reports whether the two then differ.
func (r *renamer[S]) rename(from, key []uint64, keep bool) bool {
	m := r.machine
	if keep {
		r.unrenamed = append(r.unrenamed, key...)
	}
	if m.Represent != nil {
		r.load(key)
		site := m.cursor.At
		m.cursor.At = &m.RepresentSite
		m.Represent(r.state)
		r.commit(key)
		m.cursor.At = site
	}
	if m.Times != layer.KeepTimes {
		r.load(key)
		r.renameTimes(key)
	}
	return !slices.Equal(from, key)
}

func (r *renamer[S]) commit(key []uint64) {
	if first, ok := r.untouched(); !ok {
		r.undo(key, first)
	}
}

func (r *renamer[S]) renameTimes(key []uint64) {
	if r.timesAreHidden() {
		r.renameBytes(key)
		return
	}
	r.found = r.found[:0]
	for _, time := range r.times {
		if *time < 0 {
			r.renameBytes(key) // refuses it
		} else if *time > 0 {
			r.found = append(r.found, *time)
		}
	}
	if renaming, changes := r.machine.Times.Renaming(r.found); changes {
		for _, time := range r.times {
			if *time != 0 {
				*time = renaming.Time(*time)
			}
		}
		r.commit(key)
	}
}

// timesAreHidden reports whether the loaded state may have a time that is no word of the mirror.
func (r *renamer[S]) timesAreHidden() bool {
	return r.timedSets || slices.ContainsFunc(r.timed, func(h *heapLeaf) bool { return h.live != nil })
}

func (r *renamer[S]) renameBytes(key []uint64) {
	bytes := r.bytes()
	if renamed := r.machine.renameTimes(bytes); renamed != bytes {
		r.pack(renamed, key)
	}
}
