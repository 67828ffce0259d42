package plain

import (
	"reflect"
	"slices"

	"mcheck/checker/internal/codec"
)

// home is an array in words of the mirror. A slice that is not empty at first is
// most likely sized by a setting, so it gets one, as do the slices in its elements.
type home struct {
	codec.Slice
	elem  *codec.Type
	inner []*home // of the slices in its elements, in order
}

// hasHome reports whether the value at p is all scalars, strings, sets, and slices of those that are not empty.
func hasHome(t *codec.Type, p codec.Pointer, nesting int) bool {
	all := func(p codec.Pointer, n, nesting int) bool {
		for i := range uintptr(n) {
			if !hasHome(t.Elem, codec.Add(p, i*t.Elem.Size), nesting) {
				return false
			}
		}
		return true
	}
	switch {
	case t.Flat || t.HasMembers():
		return true
	case t.Kind == reflect.Struct:
		return !slices.ContainsFunc(t.Fields, func(f codec.Field) bool { return !hasHome(f.Type, codec.Add(p, f.Offset), nesting) })
	case t.Kind == reflect.Array:
		return all(p, t.Len, nesting)
	case t.Kind == reflect.Slice && !t.Optional:
		s := codec.At[codec.Slice](p, 0)
		return nesting > 0 && s.Len > 0 && t.Elem.Size > 0 && all(s.Data, s.Len, nesting-1)
	}
	return false
}

// addHome moves the slice at p into a new home, and adds the words of that.
func (m *mirror) addHome(t *codec.Type, p codec.Pointer) *home {
	// The margins keep whole words inside the array, and other workers out of its cache lines.
	slice := reflect.NewAt(t.Go, p).Elem()
	length, margin := slice.Len(), 8*int(max(1, 16/t.Elem.Size))
	array := reflect.MakeSlice(t.Go, length+2*margin, length+2*margin).Slice3(margin, margin+length, margin+length)
	reflect.Copy(array, slice)
	slice.Set(array)
	h := &home{Slice: *codec.At[codec.Slice](p, 0), elem: t.Elem}
	m.home = h
	m.survey(t.Elem, h.Data, length)
	return h
}

// fits reports whether a value has the lengths of the home, which may be nil.
func (h *home) fits(bytes string) bool {
	switch {
	case h == nil:
		return false
	case h.inner == nil:
		return (&codec.Reader{Rest: bytes}).Uint() == uint64(h.Len)
	}
	return h.walk(&codec.Reader{Rest: bytes}, false)
}

// fill decodes a value that fits into the home.
func (h *home) fill(bytes string) { h.walk(&codec.Reader{Rest: bytes}, true) }

// walk reads a value for as long as it fits, and decodes it if asked to.
func (h *home) walk(r *codec.Reader, decode bool) bool {
	if r.Uint() != uint64(h.Len) {
		return false
	}
	inner := h.inner
	return walkElements(r, h.elem, h.Data, h.Len, &inner, decode)
}

func walkElements(r *codec.Reader, t *codec.Type, p codec.Pointer, n int, inner *[]*home, decode bool) bool {
	for i := range uintptr(n) {
		at, fits := codec.Add(p, i*t.Size), true
		switch plain := t.Flat || t.HasMembers(); {
		case plain && decode:
			r.Decode(t, at)
		case plain:
			r.Take(t)
		case t.Kind == reflect.Struct:
			fits = !slices.ContainsFunc(t.Fields, func(f codec.Field) bool { return !walkElements(r, f.Type, codec.Add(at, f.Offset), 1, inner, decode) })
		case t.Kind == reflect.Array:
			fits = walkElements(r, t.Elem, at, t.Len, inner, decode)
		default:
			fits = (*inner)[0].walk(r, decode)
			*inner = (*inner)[1:]
		}
		if !fits {
			return false
		}
	}
	return true
}

// skip tells an encoder of the home's memory.
func (h *home) skip(e *codec.Encoder) {
	e.Skip(h.Data, h.Len*int(h.elem.Size))
	for _, inner := range h.inner {
		inner.skip(e)
	}
}
