package plain

import (
	"strings"

	"mcheck/checker/internal/codec"
)

// moved reports whether a step has replaced or resized a heap leaf.
func (m *mirror) moved() bool {
	for _, h := range m.heaps {
		if m.rewritten(h) {
			return true
		}
	}
	return false
}

// rewritten reports whether a leaf's headers have changed.
func (m *mirror) rewritten(h *heapLeaf) bool {
	for _, i := range h.headers {
		if w := &m.words[i]; *w.at != w.saved {
			return true
		}
	}
	return false
}

// undoHeaps deals with the heap leaves, and leaves what is at home to be compared by words.
func (m *mirror) undoHeaps(key []uint64) (changed, filled bool) {
	m.encodeHeaps()
	for _, h := range m.heaps {
		if !h.changed {
			continue
		}
		number := uint32(m.Fields[h.word])
		switch {
		case h.home.fits(h.result):
			h.home.fill(strings.Clone(h.result))
			number, filled = 0, true
		case h.result != h.saved:
			number = h.names.number(h.result)
			if h.home != nil {
				h.home.fill(h.names.table.Value(0)) // so that the fields at home are always the same
				filled = true
			}
		}
		m.Flip(key, h.word, m.Fields[h.word]^uint64(number))
		changed = changed || m.Fields[h.word] != uint64(number)
	}
	for _, h := range m.heaps {
		if h.changed {
			m.restoreHeap(h)
		}
	}
	m.touched = false
	return changed, filled
}

func (m *mirror) restoreHeap(h *heapLeaf) {
	switch {
	case h.live != nil && h.live.unreadable:
		*h.live = *h.decode(m.encoder.Copies)
		h.live.number, h.live.bytes = uint32(m.Fields[h.word]), h.saved
		m.point(h)
	case h.touched:
		h.live.restore()
	}
	h.touched = false
	for _, i := range h.headers {
		*m.words[i].at = m.words[i].saved
	}
}

// encodeHeaps finds the bytes of each heap leaf that may have changed. All are
// read before any is restored, since a step may have made one a part of another.
func (m *mirror) encodeHeaps() {
	e, sound, reshaped := &m.encoder, true, false
	e.Begin()
	for _, h := range m.heaps {
		rewritten := m.rewritten(h)
		h.changed, h.encoded = rewritten || h.touched, false
		if !h.changed {
			continue
		}
		edited := false
		if h.live != nil && h.live.ends != nil {
			h.result, edited = h.editor.edited(h.live, h.at)
		}
		if !edited && sound {
			h.result, sound = e.Piece(h.t, h.at)
			h.encoded, reshaped = true, reshaped || rewritten || !h.live.sameShape()
		}
	}
	if !sound || reshaped && !m.apart() {
		whole := codec.Encoder{Copies: e.Copies}
		whole.Encode(m.t, m.root) // panics with the field's path, unless only slices are shared
	}
}

// apart reports whether what the encoder has met lies apart from the rest of the value.
func (m *mirror) apart() bool {
	e := &m.encoder
	e.Skip(m.root, int(m.t.Size))
	for _, h := range m.heaps {
		switch {
		case h.encoded:
		case h.live == nil:
			h.home.skip(e)
		default:
			for _, r := range h.live.regions {
				e.Skip(r.At, r.Size)
			}
		}
	}
	return e.End()
}
