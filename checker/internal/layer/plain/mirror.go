package plain

import (
	"math/bits"
	"strings"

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
	t       *codec.Type
	space   *tables.Space
	encoder codec.Encoder

	words    []word
	texts    []leaf
	heaps    []*heapLeaf
	heapsEnd int // the word after the last of any heap leaf
	away     int // how many heaps are not at home, so that they are encoded after every step
}

func newMirror[S any](t *codec.Type, base string, space *tables.Space, keyWords int) (*mirror, *S) {
	padded := new(struct {
		_     [8]uint64
		state S
		_     [8]uint64
	})
	m := &mirror{root: codec.Pointer(&padded.state), t: t, space: space}
	(&codec.Reader{Rest: base}).Decode(t, m.root)
	m.survey(t, m.root, 1)
	m.words = append(tables.Padded[word](len(m.words))[:0], m.words...)
	m.Packer = tables.NewPacker(&space.Layout, len(m.words), keyWords)
	for i := range m.words {
		m.words[i].base, m.words[i].saved = *m.words[i].at, *m.words[i].at
	}
	for _, h := range m.heaps {
		m.restoreHeap(h)
	}
	m.countAway()
	return m, &padded.state
}

func (m *mirror) countAway() {
	m.away = 0
	for _, h := range m.heaps {
		if !m.atHome(h) {
			m.away++
		}
	}
}

func (m *mirror) atHome(h *heapLeaf) bool { return h.home.Len > 0 && m.Fields[h.word] == 0 }

// load makes the value that of a key.
func (m *mirror) load(key []uint64) {
	m.Load(key)
	for block, dirty := range m.Dirty {
		for m.Dirty[block] = 0; dirty != 0; dirty &= dirty - 1 {
			i := 64*block + bits.TrailingZeros64(dirty)
			if w := &m.words[i]; w.kind <= intWord {
				w.saved = w.value(m.Fields[i])
				*w.at = w.saved
			} else {
				m.loadLeaf(w, uint32(m.Fields[i]))
			}
		}
	}
}

func (m *mirror) loadLeaf(w *word, number uint32) {
	if w.kind == textWord {
		text := &m.texts[w.leaf]
		text.saved = text.names.table.Value(number)
		m.restoreText(text)
		return
	}
	h := m.heaps[w.leaf]
	h.saved = h.names.table.Value(number)
	m.restoreHeap(h)
	m.countAway()
}

func (m *mirror) restoreText(text *leaf) {
	words := m.words[text.word:][:2]
	*codec.At[string](codec.Pointer(words[0].at), 0) = text.saved
	words[0].saved, words[1].saved = *words[0].at, *words[1].at
}

func (m *mirror) restoreHeap(h *heapLeaf) {
	if m.atHome(h) {
		*codec.At[codec.Slice](h.at, 0) = h.home
	} else {
		r := codec.Reader{Rest: h.saved}
		r.Decode(h.t, h.at)
		h.footprint = r.Footprint
	}
	for i := range int(h.t.Size / 8) {
		w := &m.words[h.word+i]
		w.saved = *w.at
	}
}

// untouched reports whether the value is surely as it was loaded. If not, first is
// a word before which there is no difference.
func (m *mirror) untouched() (first int, ok bool) {
	if m.away > 0 {
		return 0, false
	}
	for i := range m.words {
		if *m.words[i].at != m.words[i].saved {
			return i, false
		}
	}
	return 0, true
}

// undo changes key, a copy of the loaded one, into that of the value as it is
// now. It restores the value, and reports whether there was any difference.
func (m *mirror) undo(key []uint64, first int) (changed bool) {
	if m.away > 0 || first < m.heapsEnd && m.moved() {
		changed, first = m.undoHeaps(key), 0
	}
	words := m.words
	for i := first; i < len(words); i++ {
		w := &words[i]
		now := *w.at
		if now == w.saved {
			continue
		}
		field, diff := i, (now^w.saved)&w.mask
		switch w.kind {
		case bitsWord:
			*w.at = w.saved
		case intWord:
			diff, *w.at = m.Fields[i]^w.field(now), w.saved
		default:
			text := &m.texts[w.leaf]
			field = text.word
			diff = m.Fields[field] ^ uint64(text.names.number(*codec.At[string](codec.Pointer(words[field].at), 0)))
			m.restoreText(text)
		}
		m.Flip(key, field, diff)
		changed = changed || diff != 0
	}
	return changed
}

// moved reports whether a step has replaced or resized a slice that was at home.
func (m *mirror) moved() bool {
	for _, h := range m.heaps {
		if *codec.At[codec.Slice](h.at, 0) != h.home {
			return true
		}
	}
	return false
}

// undoHeaps deals with the heap leaves, and leaves what is at home to be compared by words.
func (m *mirror) undoHeaps(key []uint64) (changed bool) {
	m.encodeHeaps()
	for _, h := range m.heaps {
		if !h.encoded {
			continue
		}
		var number uint32
		switch {
		case h.fits(h.result):
			h.fill(strings.Clone(h.result))
		case h.result == h.saved:
			number = uint32(m.Fields[h.word])
		default:
			if number = h.names.number(h.result); h.home.Len > 0 {
				h.fill(h.names.table.Value(0)) // so that the fields at home are 0
			}
		}
		m.Flip(key, h.word, m.Fields[h.word]^uint64(number))
		changed = changed || m.Fields[h.word] != uint64(number)
		m.restoreHeap(h)
	}
	return changed
}

// encodeHeaps encodes each heap leaf that may have changed. All are read before
// any is restored, since a step may have made one a part of another.
func (m *mirror) encodeHeaps() {
	e, sound := &m.encoder, true
	e.Begin()
	for _, h := range m.heaps {
		if h.encoded = !m.atHome(h) || *codec.At[codec.Slice](h.at, 0) != h.home; h.encoded && sound {
			e.Footprint = 0
			h.result, sound = e.Piece(h.t, h.at)
			h.encoded = m.atHome(h) || h.result != h.saved || e.Footprint != h.footprint || m.rewritten(h)
		}
	}
	e.Skip(m.root, m.t.Size)
	for _, h := range m.heaps {
		if m.atHome(h) {
			e.Skip(h.home.Data, uintptr(h.home.Len)*h.t.Elem.Size)
		}
	}
	if !sound || !e.End() {
		new(codec.Encoder).Encode(m.t, m.root) // panics with the field's path
	}
}

// rewritten reports whether a leaf's own words have changed.
func (m *mirror) rewritten(h *heapLeaf) bool {
	for _, w := range m.words[h.word:][:h.t.Size/8] {
		if *w.at != w.saved {
			return true
		}
	}
	return false
}

// numbering is one worker's cache of a table.
type numbering struct {
	table *tables.Table
	known map[string]uint32
}

const knownValues = 1 << 14

func (n *numbering) number(value string) uint32 {
	number, ok := n.known[value]
	if !ok {
		if n.known == nil || len(n.known) >= knownValues {
			n.known = map[string]uint32{}
		}
		number = n.table.Intern(value)
		n.known[n.table.Value(number)] = number
	}
	return number
}
