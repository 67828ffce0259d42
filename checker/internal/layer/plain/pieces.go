package plain

import (
	"strings"

	"mcheck/checker/internal/codec"
)

// piece is a stretch of the bytes of a mirror's value. The pieces turn bytes into
// the mirror's words and back, without a walk through the type.
type piece struct {
	// It is so many flat values or one set, of type t;
	t     *codec.Type
	at    codec.Pointer
	count int
	// or a heap leaf, which the pieces of its home follow;
	heap *heapLeaf
	// or else the length or a key of a home.
	constant string
}

func (m *mirror) addConstant(bytes string) { m.pieces = append(m.pieces, piece{constant: bytes}) }

func (m *mirror) addValues(t *codec.Type, p codec.Pointer, count int) {
	m.pieces = append(m.pieces, piece{t: t, at: p, count: count})
}

// inside returns how many pieces follow a leaf's own.
func (h *heapLeaf) inside() int {
	if h.home == nil {
		return 0
	}
	return len(h.home.pieces)
}

// encode returns the bytes of the value as a step has left it, which are good until the next call. It follows untouched.
func (m *mirror) encode() []byte {
	changed := m.findChanged()
	if changed {
		m.encodeHeaps()
	}
	return m.join(changed)
}

// bytes returns those of the loaded value.
func (m *mirror) bytes() string { return string(m.join(false)) }

// join puts the pieces together, with the results of the changed heap leaves if there are any.
func (m *mirror) join(changed bool) []byte {
	buf := m.buf[:0]
	for i := 0; i < len(m.pieces); i++ {
		switch p := &m.pieces[i]; {
		case p.t != nil && p.t.Flat:
			buf = p.t.AppendFlats(buf, p.at, p.count)
		case p.t != nil:
			buf = codec.AppendMembers(buf, p.t, codec.At[codec.Members](p.at, 0))
		case p.heap == nil:
			buf = append(buf, p.constant...)
		case changed && (p.heap.rewritten || p.heap.touched):
			buf = append(buf, p.heap.result...)
			i += p.heap.inside()
		case p.heap.live != nil:
			buf = append(buf, p.heap.saved...)
			i += p.heap.inside()
		}
	}
	m.buf = buf
	return buf
}

// pack makes key that of some bytes.
func (m *mirror) pack(bytes string, key []uint64) {
	clear(key)
	m.load(key)
	m.fill(m.pieces, bytes, key)
	m.undo(key, 0)
}

// fill decodes into words what lies there, which keeps the bytes, and puts the numbers of the heap leaves in key.
// It reports whether any of those differs from the loaded state's.
func (m *mirror) fill(pieces []piece, bytes string, key []uint64) (changed bool) {
	r := codec.Reader{Rest: bytes}
	for i := 0; i < len(pieces); i++ {
		switch p := &pieces[i]; {
		case p.t != nil:
			r.Elements(p.t, p.at, p.count)
		case p.heap != nil:
			value := r.Take(p.heap.t)
			changed = m.place(p.heap, value, p.heap.fits(value), key) || changed
			i += p.heap.inside()
		default:
			r.Rest = r.Rest[len(p.constant):]
		}
	}
	return changed
}

// place is fill for one heap leaf.
func (m *mirror) place(h *heapLeaf, bytes string, fits bool, key []uint64) (changed bool) {
	number := m.Fields[h.word]
	switch {
	case fits:
		number, changed = 0, m.fill(h.home.pieces, bytes, key)
	case h.live == nil:
		m.fill(h.home.pieces, h.saved, key) // the first value, so that the fields of an empty home are always the same
		fallthrough
	case bytes != h.saved:
		number = uint64(h.names.number(bytes))
	}
	m.Flip(key, h.word, m.Fields[h.word]^number)
	return changed || m.Fields[h.word] != number
}

// fits reports whether a value has the length or the keys of the leaf's home, if that has one.
func (h *heapLeaf) fits(bytes string) bool {
	if h.home == nil || !strings.HasPrefix(bytes, h.home.pieces[0].constant) {
		return false
	}
	r := codec.Reader{Rest: bytes[len(h.home.pieces[0].constant):]}
	for _, key := range h.home.order {
		if !strings.HasPrefix(r.Rest, key) {
			return false
		}
		r.Rest = r.Rest[len(key):]
		r.Take(h.t.Elem)
	}
	return true
}
