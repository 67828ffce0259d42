package plain

import (
	"strings"

	"mcheck/checker/internal/codec"
)

// next returns the index of the leaf after this one in the loaded value, which has none inside it unless it is at home.
func (h *heapLeaf) next() int {
	if h.live == nil {
		return h.index + 1
	}
	return h.end
}

// findChanged lists the outermost heap leaves that a step has replaced, resized or
// written to away from home, and reports whether there are any. It follows untouched.
func (m *mirror) findChanged() bool {
	m.changed = m.changed[:0]
	for i := 0; i < len(m.heaps); {
		h := m.heaps[i]
		h.rewritten = m.rewritten(h)
		if h.rewritten || h.touched {
			m.changed, i = append(m.changed, int32(i)), h.end
		} else {
			i = h.next()
		}
	}
	return len(m.changed) > 0
}

// rewritten reports whether a leaf's headers have changed.
func (m *mirror) rewritten(h *heapLeaf) bool {
	if h.home != nil {
		h.home.restoreKeys()
	}
	for _, i := range h.headers {
		if w := &m.words[i]; *w.at != w.saved {
			return true
		}
	}
	return false
}

// undoHeaps deals with the changed heap leaves, and leaves what is at home to be compared by words.
func (m *mirror) undoHeaps(key []uint64) (changed, filled bool) {
	m.encodeHeaps()
	for _, i := range m.changed {
		h := m.heaps[i]
		result, fits := h.result, h.fits(h.result)
		if fits {
			result = strings.Clone(result)
		}
		changed, filled = m.place(h, result, fits, key) || changed, filled || h.home != nil
	}
	for _, i := range m.changed {
		m.heaps[i].encoded = false
		for _, h := range m.heaps[i:m.heaps[i].end] {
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
	case h.watched != nil && m.rewritten(h):
		h.home.vacate()
	}
	h.touched = false
	for _, i := range h.headers {
		*m.words[i].at = m.words[i].saved
	}
}

// encodeHeaps finds the bytes of each changed heap leaf. All are read
// before any is restored, since a step may have made one a part of another.
func (m *mirror) encodeHeaps() {
	e, sound, reshaped := &m.encoder, true, false
	e.Begin()
	for _, i := range m.changed {
		h, edited := m.heaps[i], false
		if h.live != nil && h.live.ends != nil {
			h.result, edited = h.editor.edited(h.live, h.at)
		}
		h.encoded = !edited && sound
		if h.encoded {
			h.result, sound = e.Piece(h.t, h.at)
			reshaped = reshaped || h.rewritten || !h.live.sameShape()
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
	if !e.End() || e.Meets(codec.Region{At: m.root, Size: int(m.t.Size)}) {
		return false
	}
	for i := 0; i < len(m.heaps); {
		h := m.heaps[i]
		switch {
		case h.encoded:
			i = h.end
			continue
		case h.live == nil && e.Meets(h.home.regions...), h.live != nil && e.Meets(h.live.regions...):
			return false
		}
		i = h.next()
	}
	return true
}
