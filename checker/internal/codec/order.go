package codec

import (
	"encoding/binary"
	"reflect"
)

// appendOrder reads one value and appends a key that sorts as people expect:
// numbers by size, strings by their bytes, and the rest by their parts in turn.
func appendOrder(key []byte, t *Type, r *Reader) []byte {
	const more, end = 1, 0
	switch t.Kind {
	case reflect.String, Marshalled:
		for _, b := range []byte(r.Text()) {
			key = append(key, more, b)
		}
		return append(key, end)
	case reflect.Complex128:
		return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(key, r.Uint()), r.Uint())
	case reflect.Struct:
		for i := range t.Fields {
			key = appendOrder(key, t.Fields[i].Type, r)
		}
		return key
	case reflect.Array:
		for range t.Len {
			key = appendOrder(key, t.Elem, r)
		}
		return key
	case reflect.Slice, reflect.Pointer, reflect.Map:
		for range r.Uint() {
			key = append(key, more)
			if t.Key != nil {
				key = appendOrder(key, t.Key, r)
			}
			key = appendOrder(key, t.Elem, r)
		}
		return append(key, end)
	case reflect.Interface:
		if dynamic := r.dynamic(t); dynamic != nil {
			return appendOrder(append(append(key, dynamic.dynamicName()...), end), dynamic, r)
		}
		return append(key, end)
	}
	v, sign := r.Scalar(t), uint64(1)<<(8*t.Size-1)
	switch isFloat := t.Kind == reflect.Float32 || t.Kind == reflect.Float64; {
	case t.Signed():
		v ^= 1 << 63
	case isFloat && v&sign != 0:
		v = ^v & (sign - 1)
	case isFloat:
		v |= sign
	}
	return binary.BigEndian.AppendUint64(key, v)
}
