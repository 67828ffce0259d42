package codec

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
)

// maxNesting bounds the depth of a value, far above any tree that a model keeps.
const maxNesting = 100_000

// Encoder writes canonical bytes. The zero value is ready for use by one goroutine.
type Encoder struct {
	// Maps counts the maps of two or more entries that it has met: the values
	// whose iteration order could leak into a step.
	Maps int
	// Footprint sums up where the slices, maps and pointers that it has met lie.
	Footprint Footprint

	buf     []byte
	regions []region
	seen    map[Pointer]bool // pointers and maps, once there are too many to wait for the end
	shared  bool             // regions holds a pointer or a map
	depth   int
	entries []entry
	scratch []byte
	path    []string // kept only while naming a fault
}

// region is memory that the value reaches. A pointer's or a map's must be its own.
type region struct {
	start, end uintptr
	exclusive  bool
	path       string
}

// entry locates one map entry in the buffer.
type entry struct{ start, end int }

// Encode returns the bytes of the value at p, which are good until the next
// call. It panics with an *Error if the value cannot be state.
func (e *Encoder) Encode(t *Type, p Pointer) []byte {
	if problem := e.walk(t, p, nil); problem != nil {
		panic(e.walk(t, p, []string{t.Name()}))
	}
	return e.buf
}

// Equal reports whether the value at p has these bytes.
func (e *Encoder) Equal(t *Type, p Pointer, bytes string) bool {
	return string(e.Encode(t, p)) == bytes
}

// Begin starts on the pieces of one value, for a caller that encodes only some of them.
func (e *Encoder) Begin() {
	e.buf, e.regions, e.entries = e.buf[:0], e.regions[:0], e.entries[:0]
	e.seen, e.path, e.shared, e.depth = nil, nil, false, 0
}

// Piece returns the bytes of one piece, which are good until the next Begin. If
// it reports false, Encode on the whole value says why.
func (e *Encoder) Piece(t *Type, p Pointer) (string, bool) {
	start := len(e.buf)
	err := e.value(t, p)
	return view(e.buf[start:]), err == nil
}

// Skip notes memory of the value that is in no piece.
func (e *Encoder) Skip(p Pointer, size uintptr) {
	if e.shared {
		e.claim(p, size, false)
	}
}

// End reports whether the pieces are free of sharing.
func (e *Encoder) End() bool { return e.overlap() == nil }

// walk encodes the value. Paths cost time, so they are kept only on a second
// walk, after the first has found a fault.
func (e *Encoder) walk(t *Type, p Pointer, path []string) *Error {
	e.Begin()
	e.path = path
	e.claim(p, t.Size, false)
	if err := e.value(t, p); err != nil {
		return cmp.Or(e.overlap(), err)
	}
	return e.overlap()
}

func (e *Encoder) value(t *Type, p Pointer) *Error {
	switch t.Kind {
	case reflect.String:
		e.buf = appendString(e.buf, *At[string](p, 0))
	case reflect.Complex128:
		e.buf = binary.AppendUvarint(binary.AppendUvarint(e.buf, *At[uint64](p, 0)), *At[uint64](p, 8))
	case reflect.Struct:
		for i := range t.Fields {
			f := &t.Fields[i]
			if err := e.inside(f.Type, Add(p, f.Offset), f.Name, 0); err != nil {
				return err
			}
		}
	case reflect.Array:
		return e.elements(t.Elem, p, t.Len)
	case reflect.Slice:
		s := At[Slice](p, 0)
		e.buf = binary.AppendUvarint(e.buf, uint64(s.Len))
		e.Footprint.add(s.Data, s.Cap)
		e.claim(s.Data, uintptr(s.Len)*t.Elem.Size, false)
		return e.elements(t.Elem, s.Data, s.Len)
	case reflect.Pointer:
		return e.pointer(t, *At[Pointer](p, 0))
	case reflect.Map:
		return e.entriesOf(t, p)
	case reflect.Interface:
		return e.dynamic(t.reflected(p).Elem())
	default:
		e.buf = t.appendScalar(e.buf, t.Load(p))
	}
	return nil
}

// inside encodes a field, or else the element at an index.
func (e *Encoder) inside(t *Type, p Pointer, field string, index int) *Error {
	if t.Scalar() {
		e.buf = t.appendScalar(e.buf, t.Load(p))
		return nil
	}
	if e.depth++; e.depth > maxNesting {
		return &Error{e.where(), "contains itself, or is nested more than 100,000 deep"}
	}
	if e.path != nil {
		step := "." + field
		if field == "" {
			step = fmt.Sprintf("[%d]", index)
		}
		e.path = append(e.path, step)
		defer func() { e.path = e.path[:len(e.path)-1] }()
	}
	err := e.value(t, p)
	e.depth--
	return err
}

func (e *Encoder) elements(elem *Type, p Pointer, n int) *Error {
	if elem.oneByte() && (&Reader{Rest: view(bytesAt(p, n))}).short(n) {
		e.buf = append(e.buf, bytesAt(p, n)...)
		return nil
	}
	for i := range n {
		if err := e.inside(elem, Add(p, uintptr(i)*elem.Size), "", i); err != nil {
			return err
		}
	}
	return nil
}

func (e *Encoder) pointer(t *Type, target Pointer) *Error {
	if target == nil {
		e.buf = append(e.buf, 0)
		return nil
	}
	e.buf = append(e.buf, 1)
	e.Footprint.add(target, 0)
	if !e.claim(target, t.Elem.Size, true) {
		return &Error{}
	}
	return e.value(t.Elem, target)
}

func (e *Encoder) entriesOf(t *Type, p Pointer) *Error {
	m := t.reflected(p)
	e.buf = binary.AppendUvarint(e.buf, uint64(m.Len()))
	e.Footprint.add(m.UnsafePointer(), 0)
	if !m.IsNil() && !e.claim(m.UnsafePointer(), 1, true) {
		return &Error{}
	}
	if m.Len() == 0 {
		return nil
	}
	key, value := reflect.New(t.Key.Go), reflect.New(t.Elem.Go)
	first := len(e.entries)
	var it reflect.MapIter
	for it.Reset(m); it.Next(); {
		key.Elem().SetIterKey(&it)
		value.Elem().SetIterValue(&it)
		start, regions := len(e.buf), len(e.regions)
		if err := e.value(t.Key, key.UnsafePointer()); err != nil {
			return err
		}
		if len(e.regions) > regions {
			return &Error{e.where(), "has a pointer in its keys, and an address cannot be state; use a name or a number"}
		}
		if err := e.inside(t.Elem, value.UnsafePointer(), "", len(e.entries)-first); err != nil {
			return err
		}
		e.entries = append(e.entries, entry{start, len(e.buf)})
	}
	if m.Len() > 1 {
		e.Maps++
		e.scratch = sortEntries(e.buf, e.entries[first:], e.scratch)
	}
	e.entries = e.entries[:first]
	return nil
}

// sortEntries puts adjacent stretches of buf in order, and returns scratch for reuse.
func sortEntries(buf []byte, entries []entry, scratch []byte) []byte {
	start := entries[0].start
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(view(buf[a.start:a.end]), view(buf[b.start:b.end])) })
	scratch = scratch[:0]
	for _, en := range entries {
		scratch = append(scratch, buf[en.start:en.end]...)
	}
	copy(buf[start:], scratch)
	return scratch
}

func (e *Encoder) dynamic(v reflect.Value) *Error {
	if !v.IsValid() {
		e.buf = append(e.buf, 0)
		return nil
	}
	t, err := Of(v.Type())
	if err != nil {
		return &Error{e.where(), fmt.Sprintf("holds a %s: %v", v.Type(), err)}
	}
	e.buf = appendString(e.buf, t.dynamicName())
	addressable := reflect.New(t.Go)
	addressable.Elem().Set(v)
	return e.inside(t, addressable.UnsafePointer(), t.Name(), 0)
}

func (t *Type) appendScalar(buf []byte, v uint64) []byte {
	if t.Signed() {
		return binary.AppendVarint(buf, int64(v))
	}
	return binary.AppendUvarint(buf, v)
}

func appendString(buf []byte, s string) []byte {
	return append(binary.AppendUvarint(buf, uint64(len(s))), s...)
}

// Zero returns the bytes of the type's zero value.
func (t *Type) Zero() string {
	var e Encoder
	return string(e.Encode(t, reflect.New(t.Go).UnsafePointer()))
}
