package codec

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"sort"

	"mcheck/checker/internal/fatal"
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
	// Errors counts the pointers to errors that it has met and that are not known to be sentinels.
	Errors int
	// Unsettled is set when one of those would not yet be decoded as what it is.
	Unsettled bool
	// Copies, if set, is told of what it meets.
	Copies *Copies

	buf     []byte
	quiet   bool // the value is not one that the model made, so there is nothing to learn from it
	foreign bool // inside a pointer that is kept rather than copied
	sending bool // see EncodeSent
	regions []region
	seen    map[Pointer]bool // pointers and maps, once there are too many to wait for the end
	depth   int
	entries []entry
	scratch []byte
	path    []string // kept only while naming a fault
}

// region is memory that the value reaches. A pointer's or a map's must be its own.
type region struct {
	start, end uintptr
	exclusive  bool
	place      *place // of a slice
	path       string
}

// entry locates one map entry in the buffer.
type entry struct{ start, end int }

// Encode returns the bytes of the value at p, which are good until the next
// call. It panics with an *Error if the value cannot be state.
func (e *Encoder) Encode(t *Type, p Pointer) []byte {
	return e.encode(t, p, false)
}

func (e *Encoder) encode(t *Type, p Pointer, quiet bool) []byte {
	if problem := e.walk(t, p, nil, quiet); problem != nil {
		fatal.Panic(e.walk(t, p, []string{t.Name()}, quiet))
	}
	return e.buf
}

// Equal reports whether the value at p has these bytes.
func (e *Encoder) Equal(t *Type, p Pointer, bytes string) bool {
	return string(e.encode(t, p, true)) == bytes
}

// Bytes returns the bytes of a value that was decoded, as opposed to one that the model has made.
func (e *Encoder) Bytes(t *Type, p Pointer) string { return string(e.encode(t, p, true)) }

// Begin starts on the pieces of one value, for a caller that encodes only some of them.
func (e *Encoder) Begin() {
	e.buf, e.regions, e.entries = e.buf[:0], e.regions[:0], e.entries[:0]
	e.seen, e.path, e.foreign, e.depth = nil, nil, false, 0
	e.quiet = e.Copies != nil && e.Copies.Varied()
}

// Piece returns the bytes of one piece, which are good until the next Begin. If
// it reports false, Encode on the whole value says why.
func (e *Encoder) Piece(t *Type, p Pointer) (string, bool) {
	start := len(e.buf)
	err := e.value(t, p)
	return View(e.buf[start:]), err == nil
}

// End reports whether the pieces are free of sharing.
func (e *Encoder) End() bool {
	for range e.overlaps {
		return false
	}
	return true
}

// Meets reports whether the pieces reach any of some other memory. It follows an End that was true.
func (e *Encoder) Meets(others ...Region) bool {
	const few = 8 // more than these have been sorted
	for _, other := range others {
		start, end, near := uintptr(other.At), uintptr(other.At)+uintptr(other.Size), e.regions
		if len(near) > few {
			i := sort.Search(len(near), func(i int) bool { return near[i].end > start })
			near = near[i:min(i+1, len(near))]
		}
		for i := range near {
			if near[i].start < end && start < near[i].end && start < end {
				return true
			}
		}
	}
	return false
}

// walk encodes the value. Paths cost time, so they are kept only on a second
// walk, after the first has found a fault.
func (e *Encoder) walk(t *Type, p Pointer, path []string, quiet bool) *Error {
	e.Begin()
	e.path, e.quiet = path, e.quiet || quiet
	e.claim(p, t.Size, nil, false)
	if err := e.value(t, p); err != nil {
		return cmp.Or(e.sharing(), err)
	}
	return e.sharing()
}

// AppendFlat appends the bytes of the value at p, whose type is flat.
func (t *Type) AppendFlat(buf []byte, p Pointer) []byte {
	if t.leaves == nil {
		e := Encoder{buf: buf}
		_ = e.value(t, p) // a flat value has nothing to refuse
		return e.buf
	}
	for i := range t.leaves {
		if leaf := &t.leaves[i]; leaf.Type.Kind == reflect.String {
			buf = appendString(buf, *At[string](p, leaf.Offset))
		} else {
			buf = leaf.Type.appendScalar(buf, leaf.Type.Load(Add(p, leaf.Offset)))
		}
	}
	return buf
}

// AppendFlats is AppendFlat for so many values that lie side by side.
func (t *Type) AppendFlats(buf []byte, p Pointer, n int) []byte {
	switch {
	case t.oneByte() && (&Reader{Rest: View(BytesAt(p, n))}).short(n):
		return append(buf, BytesAt(p, n)...)
	case n == 1 && t.Scalar():
		return t.appendScalar(buf, t.Load(p))
	}
	for i := range uintptr(n) {
		buf = t.AppendFlat(buf, Add(p, i*t.Size))
	}
	return buf
}

func (e *Encoder) value(t *Type, p Pointer) *Error {
	if t.leaves != nil {
		e.buf = t.AppendFlat(e.buf, p)
		return nil
	}
	switch t.Kind {
	case reflect.Complex128:
		e.buf = binary.AppendUvarint(binary.AppendUvarint(e.buf, *At[uint64](p, 0)), *At[uint64](p, 8))
	case Marshalled:
		return e.marshal(t, p)
	case reflect.Struct:
		if t.Protobuf && e.sending && !e.foreign {
			e.foreign = true
			err := e.value(t, p)
			e.foreign = false
			return err
		}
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
		if t.Optional && s.Len == 0 && s.Data != nil {
			e.buf = append(e.buf, setButEmpty...)
			return nil
		}
		e.buf = binary.AppendUvarint(e.buf, uint64(s.Len))
		e.Footprint.add(s.Data, s.Cap)
		e.noteSlice(t, s)
		e.claim(s.Data, uintptr(s.Len)*t.Elem.Size, t.place, false)
		return e.elements(t.Elem, s.Data, s.Len)
	case reflect.Pointer:
		return e.pointer(t, *At[Pointer](p, 0))
	case reflect.Map:
		if t.HasMembers() {
			e.buf = AppendMembers(e.buf, t, At[Members](p, 0))
			return nil
		}
		return e.entriesOf(t, p)
	case reflect.Interface:
		return e.dynamic(t.scope, t.reflected(p).Elem())
	}
	return nil
}

// inside encodes a field, or else the element at an index.
func (e *Encoder) inside(t *Type, p Pointer, field string, index int) *Error {
	if t.leaves != nil {
		e.buf = t.AppendFlat(e.buf, p)
		return nil
	}
	e.depth++
	if e.depth > maxNesting {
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
	if elem.leaves != nil {
		e.buf = elem.AppendFlats(e.buf, p, n)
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
	if t.identity != copied {
		return e.identified(t, target)
	}
	return e.target(t, target)
}

func (e *Encoder) target(t *Type, target Pointer) *Error {
	if !e.claim(target, t.Elem.Size, nil, true) {
		return &Error{}
	}
	return e.value(t.Elem, target)
}

func (e *Encoder) entriesOf(t *Type, p Pointer) *Error {
	m := t.reflected(p)
	e.buf = binary.AppendUvarint(e.buf, uint64(m.Len()))
	e.Footprint.add(m.UnsafePointer(), 0)
	if !m.IsNil() && !e.claim(m.UnsafePointer(), 1, nil, true) {
		return &Error{}
	}
	if m.Len() == 0 {
		e.noteEmpty(t, m.IsNil())
		return nil
	}
	first := len(e.entries)
	var few [GroupSlots][2]Pointer
	for _, found := range appendEntries(few[:0], t, m) {
		start, regions := len(e.buf), len(e.regions)
		if err := e.value(t.Key, found[0]); err != nil {
			return err
		}
		if len(e.regions) > regions {
			return &Error{e.where(), "has a pointer in its keys, and an address cannot be state; use a name or a number"}
		}
		if err := e.inside(t.Elem, found[1], "", len(e.entries)-first); err != nil {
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

// AppendMembers appends the bytes of a set or a bag.
func AppendMembers(buf []byte, t *Type, members *Members) []byte {
	var few [FewMembers]*Member
	sorted := members.sorted(byBytes, few[:0])
	buf = binary.AppendUvarint(buf, uint64(len(sorted)))
	for _, m := range sorted {
		buf = append(buf, m.bytes...)
		if t.Role == ValueBag {
			buf = binary.AppendVarint(buf, int64(members.Copies(m)))
		}
	}
	return buf
}

// sortEntries puts adjacent stretches of buf in order, and returns scratch for reuse.
func sortEntries(buf []byte, entries []entry, scratch []byte) []byte {
	start := entries[0].start
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(View(buf[a.start:a.end]), View(buf[b.start:b.end])) })
	scratch = scratch[:0]
	for _, en := range entries {
		scratch = append(scratch, buf[en.start:en.end]...)
	}
	copy(buf[start:], scratch)
	return scratch
}

func (e *Encoder) dynamic(scope *Scope, v reflect.Value) *Error {
	if !v.IsValid() {
		e.buf = append(e.buf, 0)
		return nil
	}
	t, err := scope.Of(v.Type())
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
