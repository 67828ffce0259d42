package codec

import (
	"encoding/binary"
	"reflect"
	"strings"
)

// Reader takes canonical bytes apart.
type Reader struct {
	Rest string
	// Shuffle varies the order in which map entries are inserted, and with it
	// the order in which a step is likely to range over them.
	Shuffle int
	// Maps counts the maps of two or more entries that it has decoded.
	Maps int
	// Footprint is what an Encoder would find for the values decoded so far.
	Footprint Footprint
	// Empties counts the empty maps and slices that it has decoded, and NilMaps the nil maps among those.
	Empties, NilMaps int
	// Copies, if set, varies what it decodes and is told of it.
	Copies *Copies
	// Regions, if set, gets all the memory that the decoded values reach.
	Regions *[]Region
}

// Uint reads an unsigned number or a length.
func (r *Reader) Uint() uint64 {
	var v uint64
	for i := 0; ; i++ {
		b := r.Rest[i]
		v |= uint64(b&0x7f) << (7 * i)
		if b < 0x80 {
			r.Rest = r.Rest[i+1:]
			return v
		}
	}
}

// short reports whether the next n numbers take one byte each.
func (r *Reader) short(n int) bool {
	var all uint64
	rest := BytesAt(TextAddress(r.Rest[:n]), n)
	for ; len(rest) >= 8; rest = rest[8:] {
		all |= binary.LittleEndian.Uint64(rest)
	}
	for _, b := range rest {
		all |= uint64(b)
	}
	return all&0x8080808080808080 == 0
}

// Text reads a string that is preceded by its length.
func (r *Reader) Text() string {
	n := r.Uint()
	s := r.Rest[:n]
	r.Rest = r.Rest[n:]
	return s
}

// AppendText is the inverse of Reader.Text.
func AppendText(buf []byte, s string) []byte { return appendString(buf, s) }

// Scalar reads a scalar of type t, as Type.Load gives it.
func (r *Reader) Scalar(t *Type) uint64 {
	v := r.Uint()
	if t.Signed() {
		return v>>1 ^ -(v & 1)
	}
	return v
}

// dynamic reads the type of the value of an interface of type t, or nil.
func (r *Reader) dynamic(t *Type) *Type {
	if name := r.Text(); name != "" {
		return t.scope.named(name)
	}
	return nil
}

// Take returns the bytes of the next value, which has type t.
func (r *Reader) Take(t *Type) string {
	all := r.Rest
	r.skip(t, 1)
	return all[:len(all)-len(r.Rest)]
}

func (r *Reader) skip(t *Type, count int) {
	for range count {
		switch t.Kind {
		case reflect.String, Marshalled:
			r.Text()
		case reflect.Complex128:
			r.Uint()
			r.Uint()
		case reflect.Struct:
			for i := range t.Fields {
				r.skip(t.Fields[i].Type, 1)
			}
		case reflect.Array:
			r.skip(t.Elem, t.Len)
		case reflect.Slice, reflect.Pointer:
			r.skip(t.Elem, int(r.Uint()))
		case reflect.Map:
			for range r.Uint() {
				r.skip(t.Key, 1)
				r.skip(t.Elem, 1)
			}
		case reflect.Interface:
			if dynamic := r.dynamic(t); dynamic != nil {
				r.skip(dynamic, 1)
			}
		default:
			r.Uint()
		}
	}
}

// New returns a pointer to a fresh value with these bytes.
func (t *Type) New(bytes string) any { return (&Reader{Rest: bytes}).New(t) }

// New reads a value of type t, and returns a pointer to it.
func (r *Reader) New(t *Type) any { return r.fresh(t).Addr().Interface() }

// Decode overwrites the value at p with one that shares no writable memory with any other.
func (r *Reader) Decode(t *Type, p Pointer) {
	if t.Scalar() {
		t.Store(p, r.Scalar(t))
		return
	}
	if t.leaves != nil {
		r.flat(t, p)
		return
	}
	switch t.Kind {
	case reflect.Complex128:
		*At[uint64](p, 0), *At[uint64](p, 8) = r.Uint(), r.Uint()
	case Marshalled:
		t.unmarshalTo(p, r.Text())
		r.reach(Unreadable)
	case reflect.Struct:
		for i := range t.Fields {
			r.Decode(t.Fields[i].Type, Add(p, t.Fields[i].Offset))
		}
	case reflect.Array:
		r.Elements(t.Elem, p, t.Len)
	case reflect.Slice:
		r.slice(t, p)
		r.Footprint.add(At[Slice](p, 0).Data, At[Slice](p, 0).Cap)
	case reflect.Pointer:
		*At[Pointer](p, 0) = r.pointer(t)
		r.Footprint.add(*At[Pointer](p, 0), 0)
	case reflect.Map:
		if t.HasMembers() {
			readMembers(r, t, At[Members](p, 0))
		} else {
			*At[Pointer](p, 0) = r.entries(t)
			r.Footprint.add(*At[Pointer](p, 0), 0)
		}
	case reflect.Interface:
		t.reflected(p).SetZero()
		if dynamic := r.dynamic(t); dynamic != nil {
			t.reflected(p).Set(r.fresh(dynamic))
			r.reach(Region{At: At[[2]Pointer](p, 0)[1]})
		}
	}
}

func (r *Reader) flat(t *Type, p Pointer) {
	for i := range t.leaves {
		if leaf := &t.leaves[i]; leaf.Type.Kind == reflect.String {
			*At[string](p, leaf.Offset) = r.Text()
		} else {
			leaf.Type.Store(Add(p, leaf.Offset), r.Scalar(leaf.Type))
		}
	}
}

func (r *Reader) reach(region Region) {
	if r.Regions != nil {
		*r.Regions = append(*r.Regions, region)
	}
}

// noElements is the array of every slice that is empty and not nil.
var noElements [1]uint64

func (r *Reader) slice(t *Type, p Pointer) {
	if t.Optional && strings.HasPrefix(r.Rest, setButEmpty) {
		*At[Slice](p, 0), r.Rest = Slice{Data: Pointer(&noElements)}, r.Rest[len(setButEmpty):]
		return
	}
	s, n := At[Slice](p, 0), int(r.Uint())
	*s = Slice{}
	if n == 0 && (t.Optional || r.givesNil(t)) {
		return
	}
	capacity := n + r.Copies.spare(t)
	if capacity == 0 {
		s.Data = Pointer(&noElements)
		return
	}
	t.reflected(p).Grow(capacity)
	s.Len, s.Cap = n, capacity
	r.Elements(t.Elem, s.Data, n)
	r.reach(Region{At: s.Data, Size: n * int(t.Elem.Size), Flat: t.Elem.Flat})
	r.Copies.noteArray(t, *s)
}

func (r *Reader) pointer(t *Type) Pointer {
	if r.Uint() == 0 {
		return nil
	}
	var target Pointer
	if t.identity != copied {
		target = r.identified(t)
	}
	if target == nil {
		target = reflect.New(t.Elem.Go).UnsafePointer()
		r.Decode(t.Elem, target)
	} else if t.identity == constant {
		return target
	}
	r.reach(Region{At: target, Size: int(t.Elem.Size), Flat: t.Elem.Flat})
	return target
}

func readMembers(r *Reader, t *Type, members *Members) {
	*members = Members{}
	u := UniverseOf(t)
	for range r.Uint() {
		m := u.Member(r.Take(t.Key), 0)
		members.Insert(m)
		if t.Role == ValueBag {
			for range r.Scalar(t.Elem) - 1 {
				m = m.nextCopy()
				members.Insert(m)
			}
		}
	}
	r.reach(Region{At: TextAddress(members.high)})
}

// Elements is Decode for so many values that lie side by side.
func (r *Reader) Elements(elem *Type, p Pointer, n int) {
	if elem.oneByte() && r.short(n) {
		r.Rest = r.Rest[copy(BytesAt(p, n), r.Rest):]
		return
	}
	for i := range n {
		r.Decode(elem, Add(p, uintptr(i)*elem.Size))
	}
}

func (r *Reader) fresh(t *Type) reflect.Value {
	v := reflect.New(t.Go)
	r.Decode(t, v.UnsafePointer())
	return v.Elem()
}

func (r *Reader) entries(t *Type) Pointer {
	n := int(r.Uint())
	if n == 0 && r.givesNil(t) {
		r.NilMaps++
		return nil
	}
	m := reflect.MakeMapWithSize(t.Go, n)
	if n > 1 {
		r.Maps++
	}
	var few [4][2]reflect.Value
	pairs := few[:0]
	for range n {
		pairs = append(pairs, [2]reflect.Value{r.fresh(t.Key), r.fresh(t.Elem)})
	}
	for i := range n {
		// Odd shuffles reverse the order, and each two more rotate it by one.
		at := (i + r.Shuffle/2) % n
		if r.Shuffle%2 == 1 {
			at = n - 1 - at
		}
		m.SetMapIndex(pairs[at][0], pairs[at][1])
	}
	if r.Regions != nil {
		*r.Regions = t.MapRegions(*r.Regions, m.UnsafePointer())
	}
	return m.UnsafePointer()
}
