package plain

import (
	"encoding/binary"
	"reflect"

	"mcheck/checker/internal/codec"
)

// piece is a stretch of a mirror's value, in the order of its bytes. While no
// heap leaf is moved or written to, the pieces give those bytes without an encoder's walk.
type piece struct {
	t     *codec.Type // flat, or a set; or nil for the length of a home
	at    codec.Pointer
	count int
	// heap is set on the first piece of a heap leaf, which has so many more for its home.
	heap   *heapLeaf
	inside int
}

// listPieces needs every slice that has a home to be there.
func (m *mirror) listPieces() {
	heaps := m.heaps
	var add func(t *codec.Type, p codec.Pointer, count int, atHome bool)
	add = func(t *codec.Type, p codec.Pointer, count int, atHome bool) {
		if t.Flat {
			m.pieces = append(m.pieces, piece{t: t, at: p, count: count})
			return
		}
		for i := range uintptr(count) {
			switch p := codec.Add(p, i*t.Size); {
			case t.HasMembers():
				m.pieces = append(m.pieces, piece{t: t, at: p})
			case t.Kind == reflect.Struct:
				for _, f := range t.Fields {
					add(f.Type, codec.Add(p, f.Offset), 1, atHome)
				}
			case t.Kind == reflect.Array:
				add(t.Elem, p, t.Len, atHome)
			case atHome:
				s := codec.At[codec.Slice](p, 0)
				m.pieces = append(m.pieces, piece{count: s.Len})
				add(t.Elem, s.Data, s.Len, true)
			default:
				h, first := heaps[0], len(m.pieces)
				heaps, m.pieces = heaps[1:], append(m.pieces, piece{heap: h})
				if h.home != nil {
					add(t, p, 1, true)
				}
				m.pieces[first].inside = len(m.pieces) - first - 1
			}
		}
	}
	add(m.t, m.root, 1, false)
}

// encode returns the bytes of the value as a step has left it, which are good until the next call. It follows untouched.
func (m *mirror) encode() []byte {
	if m.touched || m.moved() {
		return m.encoder.Encode(m.t, m.root)
	}
	buf := m.buf[:0]
	for i := 0; i < len(m.pieces); i++ {
		switch p := &m.pieces[i]; {
		case p.heap != nil && p.heap.live != nil:
			buf = append(buf, p.heap.saved...)
			i += p.inside
		case p.heap != nil:
		case p.t == nil:
			buf = binary.AppendUvarint(buf, uint64(p.count))
		case p.t.Flat:
			buf = p.t.AppendFlats(buf, p.at, p.count)
		default:
			buf = codec.AppendMembers(buf, p.t, codec.At[codec.Members](p.at, 0))
		}
	}
	m.buf = buf
	return buf
}
