package plain

import (
	"math/bits"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/tables"
)

// mirror keeps one value of the state's type in step with a packer. A step runs on that
// very value. The mirror then compares its memory with what it was, word by
// word, flips the key's bits for what differs, and puts it back. So a step costs
// no copy, and only what it changed is packed.
type mirror struct {
	tables.Packer
	root    codec.Pointer
	view    any // root, as a pointer of the user's type
	t       *codec.Type
	space   *tables.Space
	encoder codec.Encoder

	words    []word
	pieces   []piece
	buf      []byte
	texts    []textLeaf
	sets     []*setLeaf
	heaps    []*heapLeaf
	times    []*int      // the words that are logical times
	heapsEnd int         // the word after the last of any heap leaf
	away     []*heapLeaf // those that are not at home, and have memory
	changed  []int32     // see findChanged
	touched  bool        // untouched has found a change in one of those
	// The loaded value has so many empty maps and slices, and so many maps whose order could matter.
	empties, maps int

	flatHomes bool // see keys
}

// newMirror returns a mirror that decodes with some copies, which may be nil.
func newMirror(keys *keys, keyWords int, copies *codec.Copies) *mirror {
	t, space, root := keys.t, keys.space, keys.state.padded()
	m := &mirror{root: root, view: keys.state.view(root), t: t, space: space, encoder: codec.Encoder{Copies: copies}, flatHomes: keys.flatHomes}
	(&codec.Reader{Rest: keys.base}).Decode(t, m.root)
	m.survey(t, m.root, 1, 0)
	m.addWatched()
	m.words = append(tables.Padded[word](len(m.words))[:0], m.words...)
	m.Packer = tables.NewPacker(&space.Layout, len(m.words), keyWords)
	for i := range m.words {
		m.words[i].base, m.words[i].saved = *m.words[i].at, *m.words[i].at
	}
	m.reset()
	return m
}

// reset drops every instance and makes the value that of the key again, whatever has been done to it.
func (m *mirror) reset() {
	for _, h := range m.heaps {
		h.cached, h.roaming = nil, nil
		m.loadHeap(h)
	}
	m.countAway()
	m.discard()
}

// discard is undo for a value that need not be packed.
func (m *mirror) discard() {
	m.touched = false
	for i := range m.words {
		if w := &m.words[i]; w.kind <= intWord {
			*w.at = w.saved
		}
	}
	for i := range m.texts {
		m.restoreText(&m.texts[i])
	}
	for _, s := range m.sets {
		m.restoreSet(s)
	}
	for _, h := range m.heaps {
		m.restoreHeap(h)
	}
}

func (m *mirror) countAway() {
	m.away, m.empties, m.maps = m.away[:0], 0, 0
	for i := 0; i < len(m.heaps); i = m.heaps[i].next() {
		h := m.heaps[i]
		if h.live == nil {
			m.maps += h.home.maps
			continue
		}
		m.empties, m.maps = m.empties+h.live.empties, m.maps+h.live.maps
		if len(h.live.regions) > 0 || h.live.unreadable {
			m.away = append(m.away, h)
		}
	}
}

// load makes the value that of a key.
func (m *mirror) load(key []uint64) {
	m.Load(key)
	moved := false
	for block, dirty := range m.Dirty {
		for m.Dirty[block] = 0; dirty != 0; dirty &= dirty - 1 {
			i := 64*block + bits.TrailingZeros64(dirty)
			if w := &m.words[i]; w.kind <= intWord {
				w.saved = w.value(m.Fields[i])
				*w.at = w.saved
			} else {
				m.loadLeaf(w, uint32(m.Fields[i]))
				moved = moved || w.kind == heapWord
			}
		}
	}
	if moved {
		m.countAway()
	}
}

func (m *mirror) loadLeaf(w *word, number uint32) {
	switch w.kind {
	case textWord:
		text := &m.texts[w.leaf]
		text.saved = text.names.table.Value(number)
		m.restoreText(text)
	case setWord:
		s := m.sets[w.leaf]
		s.load(m.Fields[s.word:])
		m.save(s.word, s.t)
	default:
		h := m.heaps[w.leaf]
		h.saved = h.names.table.Value(number)
		m.loadHeap(h)
	}
}

// save takes a leaf's own words as they are now for those of the loaded state.
func (m *mirror) save(first int, t *codec.Type) {
	words := m.words[first:][:t.Size/8]
	for i := range words {
		words[i].saved = *words[i].at
	}
}

func (m *mirror) restoreText(text *textLeaf) {
	words := m.words[text.word:][:2]
	*codec.At[string](codec.Pointer(words[0].at), 0) = text.saved
	words[0].saved, words[1].saved = *words[0].at, *words[1].at
}

func (m *mirror) restoreSet(s *setLeaf) { *s.at = s.saved }

func (m *mirror) loadHeap(h *heapLeaf) {
	if number := uint32(m.Fields[h.word]); h.home != nil && number == 0 {
		h.live = nil
	} else {
		h.live = h.instance(number, m.encoder.Copies)
	}
	h.touched, h.encoded = false, false
	m.point(h)
}

// point gives a leaf the words of its home or its instance.
func (m *mirror) point(h *heapLeaf) {
	switch {
	case h.live == nil:
		h.home.point(h.t, h.at)
	case h.t.Kind == codec.Marshalled: // it may point into itself, so it cannot be moved
		(&codec.Reader{Rest: h.saved}).Decode(h.t, h.at)
	default:
		copy(codec.BytesAt(h.at, int(h.t.Size)), codec.BytesAt(h.live.cell, int(h.t.Size)))
	}
	m.save(h.word, h.t)
}

// untouched reports whether the value is surely as it was loaded. If not, first is
// a word before which there is no difference, and undo must be called.
func (m *mirror) untouched() (first int, ok bool) {
	for _, h := range m.away {
		if !h.live.intact() {
			h.touched, m.touched = true, true
		}
	}
	for i := range m.words {
		if *m.words[i].at != m.words[i].saved {
			return i, false
		}
	}
	return len(m.words), !m.touched
}

// undo changes key, a copy of the loaded one, into that of the value as it is
// now. It restores the value, and reports whether there was any difference.
func (m *mirror) undo(key []uint64, first int) (changed bool) {
	if (m.touched || first < m.heapsEnd) && m.findChanged() {
		var filled bool
		changed, filled = m.undoHeaps(key)
		if filled {
			first = 0
		}
	}
	words := m.words
	for i := first; i < len(words); i++ {
		w := &words[i]
		now := *w.at
		if now == w.saved {
			continue
		}
		diff := (now ^ w.saved) & w.mask
		switch w.kind {
		case bitsWord:
			*w.at = w.saved
		case intWord:
			diff, *w.at = m.Fields[i]^w.field(now), w.saved
		default:
			changed = m.undoLeaf(key, w) || changed
			continue
		}
		m.Flip(key, i, diff)
		changed = changed || diff != 0
	}
	return changed
}

// undoLeaf is for a string, a set or a bag.
func (m *mirror) undoLeaf(key []uint64, w *word) (changed bool) {
	if w.kind == textWord {
		text := &m.texts[w.leaf]
		diff := m.Fields[text.word] ^ uint64(text.number(*codec.At[string](codec.Pointer(m.words[text.word].at), 0)))
		m.restoreText(text)
		m.Flip(key, text.word, diff)
		return diff != 0
	}
	s := m.sets[w.leaf]
	first, second, third := s.changes()
	m.restoreSet(s)
	m.Flip(key, s.word, first)
	if second|third != 0 {
		m.Flip(key, s.word+1, second)
		m.Flip(key, s.word+2, third)
	}
	return first|second|third != 0
}
