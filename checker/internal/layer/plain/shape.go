package plain

import (
	"encoding/binary"
	"reflect"

	"mcheck/checker/internal/codec"
)

// A mirror's memory is taken a word at a time, and each word is a field of the key.

// word is one word of a mirror's memory.
type word struct {
	at    *uint64
	saved uint64 // what it holds in the loaded state
	base  uint64 // what it holds in the first initial state, where every field is 0
	mask  uint64 // its bits that are state, as opposed to padding
	kind  wordKind
	leaf  int32 // an index in mirror.texts or mirror.heaps
}

type wordKind uint8

const (
	bitsWord wordKind = iota // booleans, and numbers other than below: the field is word ^ base
	intWord                  // one signed number: the field is its distance from base, zigzagged
	textWord                 // half of a string: the first has the string's number as its field
	heapWord                 // part of a heapLeaf: the first has the leaf's number as its field
)

// field is for an intWord.
func (w *word) field(value uint64) uint64 {
	d := int64(value - w.base)
	return uint64(d<<1 ^ d>>63)
}

func (w *word) value(field uint64) uint64 {
	if w.kind == intWord {
		return w.base + (field>>1 ^ -(field & 1))
	}
	return w.base ^ field
}

// leaf is a value that is stored by its number in a table.
type leaf struct {
	word  int // its first
	names numbering
	saved string // the string, or the value's bytes, in the loaded state
}

// heapLeaf is a slice, map, pointer or interface.
//
// A slice of plain elements that is not empty at first is most likely a fixed
// array, sized by a setting. While it keeps that length it has the number 0 and
// lives at home, in words of the mirror.
type heapLeaf struct {
	leaf
	t         *codec.Type
	at        codec.Pointer
	footprint codec.Footprint
	home      codec.Slice
	result    string // its bytes after a step, if it was encoded
	encoded   bool
}

// survey adds the words of so many values that lie side by side.
func (m *mirror) survey(t *codec.Type, p codec.Pointer, count int) {
	first, size := len(m.words), t.Size*uintptr(count)
	for offset := uintptr(0); offset < size; offset += 8 {
		m.words = append(m.words, word{at: codec.At[uint64](p, offset)})
	}
	for i := range uintptr(count) {
		m.classify(t, p, first, i*t.Size)
	}
}

// classify marks the words of one value, at an offset in the memory whose words begin at first.
func (m *mirror) classify(t *codec.Type, p codec.Pointer, first int, offset uintptr) {
	at := first + int(offset/8)
	switch {
	case t.Size == 0:
	case t.Kind == reflect.Struct:
		for _, f := range t.Fields {
			m.classify(f.Type, p, first, offset+f.Offset)
		}
	case t.Kind == reflect.Array:
		for i := range uintptr(t.Len) {
			m.classify(t.Elem, p, first, offset+i*t.Elem.Size)
		}
	case t.Signed() && t.Size == 8:
		m.words[at].kind = intWord
	case t.Scalar() || t.Kind == reflect.Complex128:
		for b := offset; b < offset+t.Size; b++ {
			var mask [8]byte
			mask[b%8] = 0xff
			m.words[first+int(b/8)].mask |= binary.NativeEndian.Uint64(mask[:])
		}
	case t.Kind == reflect.String:
		m.mark(at, t, textWord, len(m.texts))
		m.texts = append(m.texts, m.newLeaf(at, *codec.At[string](p, offset)))
	default:
		m.mark(at, t, heapWord, len(m.heaps))
		m.heapsEnd = at + int(t.Size/8)
		m.addHeap(t, codec.Add(p, offset), at)
	}
}

func (m *mirror) mark(at int, t *codec.Type, kind wordKind, leaf int) {
	for i := range int(t.Size / 8) {
		m.words[at+i].kind, m.words[at+i].leaf = kind, int32(leaf)
	}
}

func (m *mirror) newLeaf(word int, value string) leaf {
	l := leaf{word: word, names: numbering{table: m.space.Table(word)}, saved: value}
	l.names.table.Intern(value) // every mirror does this first, so it gets the number 0
	return l
}

func (m *mirror) addHeap(t *codec.Type, p codec.Pointer, word int) {
	h := &heapLeaf{leaf: m.newLeaf(word, string(m.encoder.Encode(t, p))), t: t, at: p}
	m.heaps = append(m.heaps, h)
	if t.Kind != reflect.Slice || codec.At[codec.Slice](p, 0).Len == 0 || t.Elem.Size == 0 || !flat(t.Elem) {
		return
	}
	// The margins keep whole words inside the array, and other workers out of its cache lines.
	length, margin := codec.At[codec.Slice](p, 0).Len, 8*int(max(1, 16/t.Elem.Size))
	array := reflect.MakeSlice(t.Go, length+2*margin, length+2*margin)
	h.home = codec.Slice{Data: codec.Add(array.UnsafePointer(), uintptr(margin)*t.Elem.Size), Len: length, Cap: length}
	h.fill(h.saved)
	m.survey(t.Elem, h.home.Data, length)
}

// flat reports whether a type is all scalars and strings.
func flat(t *codec.Type) bool {
	switch t.Kind {
	case reflect.Slice, reflect.Map, reflect.Pointer, reflect.Interface:
		return false
	case reflect.Array:
		return flat(t.Elem)
	}
	for _, f := range t.Fields {
		if !flat(f.Type) {
			return false
		}
	}
	return true
}

// fits reports whether a value of the leaf belongs at home.
func (h *heapLeaf) fits(bytes string) bool {
	return h.home.Len > 0 && (&codec.Reader{Rest: bytes}).Uint() == uint64(h.home.Len)
}

// fill decodes a value that fits into the home array.
func (h *heapLeaf) fill(bytes string) {
	r := codec.Reader{Rest: bytes}
	for i := range uintptr(r.Uint()) {
		r.Decode(h.t.Elem, codec.Add(h.home.Data, i*h.t.Elem.Size))
	}
}
