package plain

import (
	"encoding/binary"
	"reflect"
	"slices"

	"mcheck/checker/internal/codec"
)

// home is the memory of a slice, a pointer or a map, whose elements are words of the mirror.
// One that is not empty at first most likely has an element for each of some
// things that a setting counts, so it gets one. It is at home while it has its first length, or keys.
type home struct {
	value   codec.Slice    // the leaf's own words: all three for a slice, or else the first
	regions []codec.Region // all of its memory, without that of the leaves inside
	pieces  []piece

	// For a map:
	order  []string // the bytes of its keys
	keys   []keyText
	vacant []codec.Region // the slots without an entry
	maps   int            // 1 if its order could matter
}

// deepestHome is how many homes may lie inside each other.
const deepestHome = 6

// addHome gives a leaf a home if it can have one, and adds the words and the leaves of that.
func (m *mirror) addHome(h *heapLeaf, depth int) {
	t, first := h.t, len(m.pieces)
	count := int((&codec.Reader{Rest: h.saved}).Uint()) // if it is one of those kinds
	switch {
	case t.Elem == nil || t.Elem.Size == 0 || t.Optional || count == 0 || depth == deepestHome:
		return
	case m.flatHomes && (t.Kind != reflect.Slice || !t.Elem.Flat):
		return
	case t.Kind == reflect.Slice || t.IsCopiedPointer():
		m.addArray(h, count, depth+1)
	case t.Kind == reflect.Map && hasWordyElements(t):
		m.addMap(h, count, depth+1)
	default:
		return
	}
	h.home.pieces = slices.Clone(m.pieces[first:])
}

// addArray moves the elements of a slice, or a pointer's target, into a new home.
func (m *mirror) addArray(h *heapLeaf, count, depth int) {
	// The margins keep whole words inside the array, and other workers out of its cache lines.
	elem := h.t.Elem
	margin := 8 * int(max(1, 16/elem.Size))
	array := reflect.MakeSlice(reflect.SliceOf(elem.Go), count+2*margin, count+2*margin).Slice(margin, margin+count)
	reflect.Copy(array, reflect.SliceAt(elem.Go, *codec.At[codec.Pointer](h.at, 0), count))
	data := array.UnsafePointer()
	h.home = &home{value: codec.Slice{Data: data, Len: count, Cap: count}, regions: []codec.Region{{At: data, Size: count * int(elem.Size)}}}
	m.addConstant(string(binary.AppendUvarint(nil, uint64(count))))
	m.survey(elem, data, count, depth)
}

// point gives a leaf the words of its home.
func (h *home) point(t *codec.Type, at codec.Pointer) {
	if t.Kind == reflect.Slice {
		*codec.At[codec.Slice](at, 0) = h.value
	} else {
		*codec.At[codec.Pointer](at, 0) = h.value.Data
	}
}
