package plain

import (
	"reflect"
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/layer"
)

// renamer replaces a step's result by its representative. It has a mirror of
// its own, since what a step leaves in the other may point into the model's variables.
type renamer struct {
	*mirror
	machine *machine
	// unrenamed has the results of the last Expand, if that was for all steps.
	unrenamed []uint64

	timed     []*heapLeaf // those that may hold times
	timedKeys bool        // a set, or the keys of a map at home, may hold times
	found     []int
	recent    []uint64 // see recallTimes; the twin shares it
}

func newRenamer(m *machine, keys *keys, words int, copies *codec.Copies) *renamer {
	r := &renamer{mirror: newMirror(keys, words, copies), machine: m}
	if m.Times != layer.KeepTimes {
		r.recent = make([]uint64, (1+2*words)*recentKeys)
	}
	for _, h := range r.heaps {
		if h.t.MayHoldTimes() {
			r.timed = append(r.timed, h)
		}
		r.timedKeys = r.timedKeys || h.home != nil && h.t.Kind == reflect.Map && h.t.Key.MayHoldTimes()
	}
	r.timedKeys = r.timedKeys || slices.ContainsFunc(r.sets, func(s *setLeaf) bool { return s.t.MayHoldTimes() })
	return r
}

// rename replaces key, the result of a step from another, and reports whether the two then differ.
func (r *renamer) rename(from, key []uint64, keep bool) bool {
	m := r.machine
	if keep {
		r.unrenamed = append(r.unrenamed, key...)
	}
	if m.Represent != nil {
		r.load(key)
		site := m.cursor.At
		m.cursor.At = &m.RepresentSite
		m.Represent(r.root)
		r.commit(key)
		m.cursor.At = site
	}
	if m.Times != layer.KeepTimes {
		r.recallTimes(key)
	}
	return !slices.Equal(from, key)
}

func (r *renamer) commit(key []uint64) {
	if first, ok := r.untouched(); !ok {
		r.undo(key, first)
	}
}

// recentKeys is how many renamings of times a worker remembers.
const recentKeys = 1 << 12

// recallTimes is renameTimes for a key that may have come up lately. An entry
// is a word that is 1 once it is in use, a key, and that with its times renamed.
func (r *renamer) recallTimes(key []uint64) {
	var hash uint64
	for _, word := range key {
		hash = codec.Mix(hash, word)
	}
	entry := r.recent[(1+2*len(key))*int(hash%recentKeys):]
	from, to := entry[1:][:len(key)], entry[1+len(key):][:len(key)]
	if entry[0] == 1 && slices.Equal(from, key) {
		copy(key, to)
		return
	}
	r.load(key)
	entry[0] = 0 // in case the renaming is broken off
	copy(from, key)
	r.renameTimes(key)
	copy(to, key)
	entry[0] = 1
}

func (r *renamer) renameTimes(key []uint64) {
	if r.wordsMislead() {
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

// wordsMislead reports whether the mirror's times may differ from the loaded state's: one may
// lie elsewhere than in a word, and a vacated home keeps those of the first state.
func (r *renamer) wordsMislead() bool {
	const empty = "\x00" // the bytes of any empty value
	return r.timedKeys || slices.ContainsFunc(r.timed, func(h *heapLeaf) bool { return h.live != nil && (h.home != nil || h.saved != empty) })
}

func (r *renamer) renameBytes(key []uint64) {
	bytes := r.bytes()
	if renamed := r.machine.renameTimes(bytes); renamed != bytes {
		r.pack(renamed, key)
	}
}
