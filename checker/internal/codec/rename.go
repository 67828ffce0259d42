package codec

import (
	"encoding/binary"
	"math/bits"
	"reflect"
	"slices"
)

// Renaming rewrites the identities and logical times in canonical bytes,
// without decoding them. A nil function leaves its kind alone.
type Renaming struct {
	// ID must be a permutation, and is called through Name. It is applied to IDs that are not negative, to
	// the members of sets, and to the positions in a PerID.
	ID func(int) int
	// names, if set, stands in for ID on the IDs below its length, and is quicker.
	names []int
	// Time is applied to times other than zero.
	Time func(int) int
}

// Permutation returns the renaming that gives the first IDs some new names, and leaves the others.
func Permutation(names []int) Renaming { return Renaming{ID: unchanged, names: names} }

func unchanged(id int) int { return id }

// Apply returns the renamed bytes of a value of type t.
func (n Renaming) Apply(t *Type, bytes string) string {
	if renamed := n.Append(make([]byte, 0, len(bytes)+8), t, &Reader{Rest: bytes}); string(renamed) != bytes {
		return string(renamed)
	}
	return bytes
}

// Append reads one value of type t and appends it renamed.
func (n Renaming) Append(buf []byte, t *Type, r *Reader) []byte { return n.value(buf, t, r) }

func (n *Renaming) value(buf []byte, t *Type, r *Reader) []byte {
	switch t.Kind {
	case reflect.String, Marshalled:
		n.refuseHidden(t)
		return appendString(buf, r.Text())
	case reflect.Complex128:
		return binary.AppendUvarint(binary.AppendUvarint(buf, r.Uint()), r.Uint())
	case reflect.Struct:
		for i := range t.Fields {
			switch field := t.Fields[i].Type; {
			case !field.Scalar():
				buf = n.value(buf, field, r)
			case field.Role == Plain && r.Rest[0] < 0x80:
				buf, r.Rest = append(buf, r.Rest[0]), r.Rest[1:]
			default:
				buf = field.appendScalar(buf, n.scalar(field.Role, r.Scalar(field)))
			}
		}
		return buf
	case reflect.Array:
		return n.elements(buf, t.Elem, r, t.Len)
	case reflect.Slice, reflect.Pointer:
		count := r.Uint()
		buf = binary.AppendUvarint(buf, count)
		if t.Role == PerID && n.ID != nil {
			return n.permuted(buf, t.Elem, r, int(count))
		}
		return n.elements(buf, t.Elem, r, int(count))
	case reflect.Map:
		return n.entries(buf, t, r)
	case reflect.Interface:
		if dynamic := r.dynamic(t); dynamic != nil {
			return n.value(appendString(buf, dynamic.dynamicName()), dynamic, r)
		}
		return append(buf, 0)
	}
	return t.appendScalar(buf, n.scalar(t.Role, r.Scalar(t)))
}

// Name returns the new name of an ID.
func (n *Renaming) Name(id int) int {
	if id < len(n.names) {
		return n.names[id]
	}
	return n.ID(id)
}

func (n *Renaming) scalar(role Role, v uint64) uint64 {
	switch {
	case role == ID && n.ID != nil && int(v) >= 0:
		return uint64(n.Name(int(v)))
	case role == Time && n.Time != nil && v != 0:
		return uint64(n.Time(int(v)))
	case role == Set && n.ID != nil:
		var renamed uint64
		rest := v
		for _, name := range n.names[:min(len(n.names), bits.Len64(v))] {
			renamed, rest = renamed|rest&1<<(name&63), rest>>1
		}
		for v = rest << len(n.names); v != 0; v &= v - 1 {
			renamed |= 1 << n.ID(bits.TrailingZeros64(v))
		}
		return renamed
	}
	return v
}

func (n *Renaming) elements(buf []byte, elem *Type, r *Reader, count int) []byte {
	for range count {
		buf = n.value(buf, elem, r)
	}
	return buf
}

var errShortPerID = &Error{"a PerID", "has no place for one of the interchangeable IDs"}

// within renames a position in a PerID.
func (n *Renaming) within(i, count int) int {
	to := n.Name(i)
	if to >= count {
		panic(errShortPerID)
	}
	return to
}

func (n *Renaming) permuted(buf []byte, elem *Type, r *Reader, count int) []byte {
	start := len(buf)
	if elem.Scalar() && elem.Role == Plain && r.short(count) {
		from := r.Rest[:count]
		buf, r.Rest = append(buf, from...), r.Rest[count:]
		to := buf[start:]
		if len(n.names) == count {
			for i, name := range n.names {
				to[name] = from[i]
			}
			return buf
		}
		for i := range count {
			to[n.within(i, count)] = from[i]
		}
		return buf
	}
	var few [32]entry
	places := slices.Grow(few[:0], count)[:count]
	for i := range count {
		to := n.within(i, count)
		places[to].start = len(buf)
		buf = n.value(buf, elem, r)
		places[to].end = len(buf)
	}
	end := len(buf)
	for _, place := range places {
		buf = append(buf, buf[place.start:place.end]...)
	}
	return append(buf[:start], buf[end:]...)
}

func (n *Renaming) entries(buf []byte, t *Type, r *Reader) []byte {
	entries := make([]entry, r.Uint())
	buf = binary.AppendUvarint(buf, uint64(len(entries)))
	for i := range entries {
		entries[i].start = len(buf)
		buf = n.value(n.value(buf, t.Key, r), t.Elem, r)
		entries[i].end = len(buf)
	}
	if len(entries) > 1 {
		sortEntries(buf, entries, nil)
	}
	return buf
}
