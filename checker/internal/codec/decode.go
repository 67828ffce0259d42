package codec

import "reflect"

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
	var all byte
	for _, b := range []byte(r.Rest[:n]) {
		all |= b
	}
	return all < 0x80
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

// Dynamic reads the type of an interface's value, or nil.
func (r *Reader) Dynamic() *Type {
	if name := r.Text(); name != "" {
		return named(name)
	}
	return nil
}

// New returns a pointer to a fresh value with these bytes.
func (t *Type) New(bytes string) any { return (&Reader{Rest: bytes}).New(t) }

// New reads a value of type t, and returns a pointer to it.
func (r *Reader) New(t *Type) any { return r.fresh(t).Addr().Interface() }

// Decode overwrites the value at p with one that shares no writable memory
// with any other. Its maps are never nil.
func (r *Reader) Decode(t *Type, p Pointer) {
	switch t.Kind {
	case reflect.String:
		*At[string](p, 0) = r.Text()
	case reflect.Complex128:
		*At[uint64](p, 0), *At[uint64](p, 8) = r.Uint(), r.Uint()
	case reflect.Struct:
		for i := range t.Fields {
			r.Decode(t.Fields[i].Type, Add(p, t.Fields[i].Offset))
		}
	case reflect.Array:
		r.elements(t.Elem, p, t.Len)
	case reflect.Slice:
		s := At[Slice](p, 0)
		*s = Slice{}
		if n := int(r.Uint()); n > 0 {
			t.reflected(p).Grow(n)
			s.Len, s.Cap = n, n
			r.Footprint.add(s.Data, n)
			r.elements(t.Elem, s.Data, n)
		}
	case reflect.Pointer:
		var target Pointer
		if r.Uint() != 0 {
			target = reflect.New(t.Elem.Go).UnsafePointer()
			r.Footprint.add(target, 0)
			r.Decode(t.Elem, target)
		}
		*At[Pointer](p, 0) = target
	case reflect.Map:
		t.reflected(p).Set(r.entries(t))
	case reflect.Interface:
		t.reflected(p).SetZero()
		if dynamic := r.Dynamic(); dynamic != nil {
			t.reflected(p).Set(r.fresh(dynamic))
		}
	default:
		t.Store(p, r.Scalar(t))
	}
}

func (r *Reader) elements(elem *Type, p Pointer, n int) {
	if elem.oneByte() && r.short(n) {
		r.Rest = r.Rest[copy(bytesAt(p, n), r.Rest):]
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

func (r *Reader) entries(t *Type) reflect.Value {
	n := int(r.Uint())
	m := reflect.MakeMapWithSize(t.Go, n)
	if n > 1 {
		r.Maps++
	}
	r.Footprint.add(m.UnsafePointer(), 0)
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
	return m
}
