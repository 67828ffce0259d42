package plain

import (
	"encoding/binary"
	"reflect"
	"strings"

	"mcheck/checker/internal/codec"
)

// sliceEditor keeps a flat slice in an array with room to append. It decodes
// and encodes only the elements after those that two values have in common.
type sliceEditor struct {
	t   *codec.Type
	buf []byte
}

// roomToAppend is the spare capacity of a slice that the model has been seen to give some.
const roomToAppend = 2

func (e *sliceEditor) load(in *instance, bytes string) {
	r := codec.Reader{Rest: bytes}
	s, n, size := codec.At[codec.Slice](in.cell, 0), int(r.Uint()), int(e.t.Elem.Size)
	kept, capacity := 0, n
	if e.t.HasSpare() {
		capacity += roomToAppend
	}
	if in.capacity < capacity {
		in.capacity = capacity + min(in.capacity, capacity)
		s.Data = reflect.MakeSlice(e.t.Go, in.capacity, in.capacity).UnsafePointer()
		s.Len = 0
	}
	shift := int32(len(bytes) - len(r.Rest))
	if s.Len > 0 && shift == in.ends[0] {
		for kept < min(n, s.Len) && strings.HasPrefix(r.Rest, in.element(kept)) {
			kept++
			r.Rest = bytes[in.ends[kept]:]
		}
	}
	in.ends = append(in.ends[:kept], int32(len(bytes)-len(r.Rest)))
	for i := kept; i < n; i++ {
		r.Decode(e.t.Elem, codec.Add(s.Data, uintptr(i*size)))
		in.ends = append(in.ends, int32(len(bytes)-len(r.Rest)))
	}
	clear(codec.BytesAt(s.Data, max(s.Len, n)*size)[n*size:])
	s.Len, s.Cap = n, capacity
	in.regions = append(in.regions[:0], codec.Region{At: s.Data, Size: capacity * size, Flat: true})
}

func (e *sliceEditor) edited(in *instance, p codec.Pointer) (string, bool) {
	was, now, size := codec.At[codec.Slice](in.cell, 0), codec.At[codec.Slice](p, 0), int(e.t.Elem.Size)
	offset := uintptr(now.Data) - uintptr(was.Data)
	if now.Len == 0 || offset >= uintptr(was.Cap*size) || offset%uintptr(size) != 0 {
		return "", false
	}
	first := min(int(offset)/size, was.Len)
	kept := min(now.Len, was.Len-first)
	memory, shadow := codec.BytesAt(now.Data, kept*size), in.shadow[offset:]
	if string(memory) != string(shadow[:len(memory)]) {
		for kept = 0; string(memory[kept*size:][:size]) == string(shadow[kept*size:][:size]); {
			kept++
		}
	}
	e.buf = append(binary.AppendUvarint(e.buf[:0], uint64(now.Len)), in.bytes[in.ends[first]:in.ends[first+kept]]...)
	for i := kept; i < now.Len; i++ {
		e.buf = e.t.Elem.AppendFlat(e.buf, codec.Add(now.Data, uintptr(i*size)))
	}
	return codec.View(e.buf), true
}
