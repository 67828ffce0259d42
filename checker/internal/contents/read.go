package contents

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/fatal"
)

// Identity is the SHA-256 of an object's contents. It is the same in every run of one program.
type Identity [sha256.Size]byte

// Reader reads objects, for one goroutine. The zero value is ready.
type Reader struct {
	shape *Shape
	buf   []byte
	rest  []byte // what is not part of the identity
	// numbers has the pointers and maps so far, so that a second way to one is told from a copy of it.
	numbers map[target]int
	methods []method
	regions []region
	field   string // the innermost
	depth   int
	// inLeftOut is set inside a field that is left out. What that points to may be shared with other goroutines.
	inLeftOut bool
	leaves    leaves // nil unless two objects are being compared
}

type target struct {
	at codec.Pointer
	of *plan
}

// maxDepth ends the reading of a slice that holds itself.
const maxDepth = 100_000

var restSeed = maphash.MakeSeed()

// Identify returns the identity of the object at p. It panics with a *codec.Error if a part cannot be read.
func (r *Reader) Identify(s *Shape, p codec.Pointer) Identity {
	r.shape, r.buf, r.rest, r.methods, r.inLeftOut, r.field = s, r.buf[:0], r.rest[:0], r.methods[:0], false, s.root.goType.Name()
	r.depth, r.regions = 0, r.regions[:0]
	if r.numbers == nil {
		r.numbers = map[target]int{}
	}
	clear(r.numbers)
	r.numbers[target{p, s.root}] = 0
	r.reach(p, s.root.size, false)
	r.value(s.root, p)
	r.receivers()
	r.overlaps()
	return sha256.Sum256(r.buf)
}

// Rest hashes some of what the last identity lacks: the fields that are left out, short of their pointers,
// whether empty maps and slices are nil, and which slices overlap.
func (r *Reader) Rest() uint64 { return maphash.Bytes(restSeed, r.rest) }

// Size is roughly how much memory the last object takes.
func (r *Reader) Size() int { return len(r.buf) + len(r.rest) + 32*len(r.numbers) }

func (r *Reader) number(n int) { r.buf = binary.AppendUvarint(r.buf, uint64(n)) }

func (r *Reader) refuse(problem string) {
	fatal.Panic(&codec.Error{Path: "the field " + r.field, Problem: fmt.Sprintf("%s; if that is no part of the object's state, leave out %q", problem, r.field)})
}

func (r *Reader) value(t *plan, p codec.Pointer) {
	start := len(r.buf)
	switch {
	case t.scalar():
		r.buf = append(r.buf, codec.BytesAt(p, int(t.size))...)
	case t.read != nil:
		r.buf = t.read(r.buf, p)
	case t.kind == reflect.String:
		r.buf = codec.AppendText(r.buf, *codec.At[string](p, 0))
	default:
		r.composite(t, p)
		return
	}
	if r.leaves != nil {
		r.noteValue(t, p, r.buf[start:])
	}
}

func (r *Reader) composite(t *plan, p codec.Pointer) {
	r.depth++
	if r.depth > maxDepth {
		r.refuse("contains itself, or is nested more than 100,000 deep")
	}
	switch t.kind {
	case reflect.Struct:
		r.fields(t, p)
	case reflect.Array:
		r.elements(t.elem, p, t.goType.Len())
	case reflect.Slice:
		s := codec.At[codec.Slice](p, 0)
		r.length(s.Len, s.Data == nil)
		r.reach(s.Data, uintptr(s.Len)*t.elem.size, true)
		r.elements(t.elem, s.Data, s.Len)
	case reflect.Map:
		r.entries(t, reflect.NewAt(t.goType, p).Elem())
	case reflect.Func:
		r.function(reflect.NewAt(t.goType, p).Elem(), *codec.At[codec.Pointer](p, 0))
	case reflect.Interface:
		r.dynamic(reflect.NewAt(t.goType, p).Elem().Elem())
	default:
		r.pointer(t, *codec.At[codec.Pointer](p, 0))
	}
	r.depth--
}

func (r *Reader) fields(t *plan, p codec.Pointer) {
	outer := r.field
	for i := range t.fields {
		f := &t.fields[i]
		if f.plan.scalar() && !f.leftOut && r.leaves == nil {
			r.buf = append(r.buf, codec.BytesAt(codec.Add(p, f.offset), int(f.plan.size))...)
			continue
		}
		r.field = cmp.Or(f.name, outer)
		if !f.leftOut || r.inLeftOut {
			r.value(f.plan, codec.Add(p, f.offset))
			continue
		}
		r.buf, r.rest, r.inLeftOut = r.rest, r.buf, true
		r.value(f.plan, codec.Add(p, f.offset))
		r.buf, r.rest, r.inLeftOut = r.rest, r.buf, false
	}
	r.field = outer
}

func (r *Reader) length(n int, isNil bool) {
	r.number(n)
	if r.leaves != nil {
		r.note(fmt.Sprint("of length ", n))
	}
	if n == 0 && !r.inLeftOut {
		r.rest = strconv.AppendBool(r.rest, isNil)
	}
}

func (r *Reader) elements(elem *plan, p codec.Pointer, n int) {
	if elem.scalar() && r.leaves == nil {
		r.buf = append(r.buf, codec.BytesAt(p, n*int(elem.size))...)
		return
	}
	for i := range uintptr(n) {
		r.value(elem, codec.Add(p, i*elem.size))
	}
}

// first numbers a pointer or a map, and reports whether this is the first way to it.
func (r *Reader) first(to target) bool {
	n, again := r.numbers[to]
	if !again {
		r.numbers[to] = len(r.numbers)
		r.number(1)
		return true
	}
	r.number(n + 2)
	r.note("shared with another field")
	return false
}

func (r *Reader) pointer(t *plan, to codec.Pointer) {
	switch {
	case to == nil:
		r.number(0)
		r.note("nil")
	case r.inLeftOut:
		r.number(1)
	case t.kind == reflect.Chan:
		r.refuse("holds a channel, whose contents cannot be read")
	case t.kind == reflect.UnsafePointer:
		r.refuse("holds an unsafe.Pointer, whose target cannot be read")
	case t.elem.size == 0 || t.elem.read != nil:
		r.number(1)
		r.value(t.elem, to)
	case r.first(target{to, t.elem}):
		r.reach(to, t.elem.size, false)
		r.value(t.elem, to)
	}
}

func addressOf(v reflect.Value) codec.Pointer {
	copied := reflect.New(v.Type())
	copied.Elem().Set(v)
	return copied.UnsafePointer()
}

func (r *Reader) dynamic(v reflect.Value) {
	if !v.IsValid() {
		r.pointer(nil, nil)
		return
	}
	t := r.shape.planOf(v.Type())
	r.buf = codec.AppendText(r.buf, t.name)
	r.note(t.name)
	if !r.inLeftOut {
		r.value(t, addressOf(v))
	}
}

func (r *Reader) entries(t *plan, m reflect.Value) {
	r.length(m.Len(), m.IsNil())
	if m.Len() == 0 {
		r.reach(m.UnsafePointer(), 1, false)
		return
	}
	if !r.inLeftOut && !r.first(target{m.UnsafePointer(), t}) {
		return
	}
	type entry struct {
		order      []byte
		key, value codec.Pointer
	}
	entries := make([]entry, 0, m.Len())
	keys, values := reflect.MakeSlice(t.keys, m.Len(), m.Len()), reflect.MakeSlice(t.values, m.Len(), m.Len())
	var it reflect.MapIter
	for it.Reset(m); it.Next(); {
		key, value := keys.Index(len(entries)), values.Index(len(entries))
		key.SetIterKey(&it)
		value.SetIterValue(&it)
		at := key.Addr().UnsafePointer()
		entries = append(entries, entry{r.orderOf(t.key, at), at, value.Addr().UnsafePointer()})
	}
	slices.SortFunc(entries, func(a, b entry) int { return bytes.Compare(a.order, b.order) })
	for _, e := range entries {
		r.value(t.key, e.key)
		r.value(t.elem, e.value)
	}
}

// orderOf returns what a key is sorted by, which is its contents. What it has in common with the object so far counts by its number.
func (r *Reader) orderOf(t *plan, key codec.Pointer) []byte {
	switch {
	case t.scalar():
		return codec.BytesAt(key, int(t.size))
	case t.kind == reflect.String:
		return []byte(*codec.At[string](key, 0))
	}
	apart := Reader{shape: r.shape, numbers: r.numbers, field: r.field, depth: r.depth, inLeftOut: r.inLeftOut}
	before := len(r.numbers)
	apart.value(t, key)
	if len(r.numbers) > before {
		maps.DeleteFunc(r.numbers, func(_ target, n int) bool { return n >= before })
	}
	return apart.buf
}
