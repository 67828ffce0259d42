package codec

import (
	"reflect"
	"unsafe"
)

// Pointer is the address of a value whose Type is known. Going by address is
// what reaches unexported fields.
type Pointer = unsafe.Pointer

// Address returns the address that a pointer in an interface holds.
func Address(pointer any) Pointer { return reflect.ValueOf(pointer).UnsafePointer() }

// At returns the value of type T at an offset from p.
func At[T any](p Pointer, offset uintptr) *T { return (*T)(unsafe.Add(p, offset)) }

// Add returns the address at an offset from p.
func Add(p Pointer, offset uintptr) Pointer { return unsafe.Add(p, offset) }

// TestAt returns f as a function of an address. It is the same function, so a call costs no more.
func TestAt[T any](f func(*T) bool) func(Pointer) bool { return *(*func(Pointer) bool)(Pointer(&f)) }

// ChangeAt is TestAt for a function with no result.
func ChangeAt[T any](f func(*T)) func(Pointer) { return *(*func(Pointer))(Pointer(&f)) }

// ChangeWith is ChangeAt for a function of two pointers. B must have the layout of A.
func ChangeWith[B, T, A any](f func(*T, *A)) func(Pointer, *B) {
	return *(*func(Pointer, *B))(Pointer(&f))
}

// Slice is the layout of every slice.
type Slice struct {
	Data     Pointer
	Len, Cap int
}

// Load reads a scalar, extending its sign if it has one.
func (t *Type) Load(p Pointer) uint64 {
	var v uint64
	switch t.Size {
	case 1:
		v = uint64(*(*uint8)(p))
	case 2:
		v = uint64(*(*uint16)(p))
	case 4:
		v = uint64(*(*uint32)(p))
	default:
		return *(*uint64)(p)
	}
	if spare := 64 - 8*t.Size; t.Signed() {
		return uint64(int64(v<<spare) >> spare)
	}
	return v
}

// Store writes a scalar.
func (t *Type) Store(p Pointer, v uint64) {
	switch t.Size {
	case 1:
		*(*uint8)(p) = uint8(v)
	case 2:
		*(*uint16)(p) = uint16(v)
	case 4:
		*(*uint32)(p) = uint32(v)
	default:
		*(*uint64)(p) = v
	}
}

// reflected returns the settable value at p.
func (t *Type) reflected(p Pointer) reflect.Value { return reflect.NewAt(t.Go, p).Elem() }

// oneByte reports whether the type's values below 128 are their own encoding.
func (t *Type) oneByte() bool { return t.Kind == reflect.Uint8 || t.Kind == reflect.Bool }

// BytesAt returns the memory at p.
func BytesAt(p Pointer, n int) []byte { return unsafe.Slice((*byte)(p), n) }

// View reads bytes as a string that must not outlive them.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// TextAddress returns the address of a string's bytes.
func TextAddress(s string) Pointer { return Pointer(unsafe.StringData(s)) }

// sizeOf is a constant in the code that is compiled for each T.
func sizeOf[T any](p *T) uintptr { return unsafe.Sizeof(*p) }

// Region is memory that a decoded value reaches. One of size 0 only keeps its object alive.
type Region struct {
	At   Pointer
	Size int
	// Flat is set if it holds only scalars and strings, and Groups if it is those of a map.
	Flat, Groups bool
}

// Bytes returns the memory itself.
func (r *Region) Bytes() []byte { return BytesAt(r.At, r.Size) }
