package codec

import (
	"bytes"
	"encoding"
	"encoding/hex"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"

	"mcheck/checker/internal/fatal"
	"mcheck/traces"
)

// A type that cannot be stored by its fields is stored as the bytes that it marshals itself to, if it can.
// Any other keeps its fields, which leave nothing out and which a renaming can reach.

// Marshalled is the Kind of such a type. Its bytes are those of a string.
const Marshalled reflect.Kind = reflect.UnsafePointer + 1

// marshaler is a pair of methods, which take a pointer to the value.
type marshaler struct {
	method    string
	has       func(pointer reflect.Type) bool
	marshal   func(pointer any) ([]byte, error)
	unmarshal func(pointer any, data []byte) error
}

func methods[T any](name string, marshal func(T) ([]byte, error), unmarshal func(T, []byte) error) *marshaler {
	return &marshaler{
		method:    name,
		has:       func(pointer reflect.Type) bool { return pointer.Implements(reflect.TypeFor[T]()) },
		marshal:   func(pointer any) ([]byte, error) { return marshal(pointer.(T)) },
		unmarshal: func(pointer any, data []byte) error { return unmarshal(pointer.(T), data) },
	}
}

type (
	asBinary interface {
		encoding.BinaryMarshaler
		encoding.BinaryUnmarshaler
	}
	asWire interface {
		Marshal() ([]byte, error)
		Unmarshal([]byte) error
	}
	asText interface {
		encoding.TextMarshaler
		encoding.TextUnmarshaler
	}
	asJSON interface {
		MarshalJSON() ([]byte, error)
		UnmarshalJSON([]byte) error
	}
)

var marshalers = []*marshaler{
	methods("MarshalBinary", asBinary.MarshalBinary, asBinary.UnmarshalBinary),
	methods("Marshal", asWire.Marshal, asWire.Unmarshal),
	methods("MarshalText", asText.MarshalText, asText.UnmarshalText),
	methods("MarshalJSON", asJSON.MarshalJSON, asJSON.UnmarshalJSON),
}

// marshalerOf returns how a type is to be marshalled, or nil.
func marshalerOf(t reflect.Type) *marshaler {
	m := methodsOf(t)
	stored := func(part reflect.Type) bool { return IsProtobuf(part) || part != t && methodsOf(part) != nil }
	if m == nil || !reaches(t, isUnstorable, stored) {
		return nil
	}
	return m
}

func methodsOf(t reflect.Type) *marshaler {
	for _, m := range marshalers {
		if t.Name() != "" && m.has(reflect.PointerTo(t)) && !m.promoted(t) {
			return m
		}
	}
	return nil
}

// promoted reports whether the methods may be those of an embedded field, which would leave the other fields out.
func (m *marshaler) promoted(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool {
		return f.Anonymous && (m.has(f.Type) || m.has(reflect.PointerTo(f.Type)))
	})
}

func isUnstorable(t reflect.Type) bool {
	return t.Kind() == reflect.Func || t.Kind() == reflect.Chan || t.Kind() == reflect.UnsafePointer ||
		t.PkgPath() == "container/list" || t.PkgPath() == "container/ring"
}

// reaches reports whether a type, or one that it is made of, meets a condition. It keeps out of those that skip picks, unless that is nil.
func reaches(t reflect.Type, meets, skip func(reflect.Type) bool) bool {
	all := []reflect.Type{t}
	for i := 0; i < len(all); i++ {
		if skip != nil && skip(all[i]) {
			continue
		}
		if meets(all[i]) {
			return true
		}
		for _, part := range partsOf(all[i]) {
			if !slices.Contains(all, part) {
				all = append(all, part)
			}
		}
	}
	return false
}

func partsOf(t reflect.Type) (parts []reflect.Type) {
	switch t.Kind() {
	case reflect.Struct:
		if roleOf(t) >= ValueSet {
			return []reflect.Type{t.Field(0).Type}
		}
		for f := range t.Fields() {
			parts = append(parts, f.Type)
		}
	case reflect.Map:
		parts = []reflect.Type{t.Key(), t.Elem()}
	case reflect.Array, reflect.Slice, reflect.Pointer:
		parts = []reflect.Type{t.Elem()}
	}
	return parts
}

// marshalled is what a Type of that Kind has besides.
type marshalled struct {
	*marshaler
	hidden []Role // those of its parts, which no renaming can reach
	uses   atomic.Uint64
}

func (t *Type) setMarshaler(m *marshaler) {
	t.Kind, t.marshaler = Marshalled, m
	for _, role := range []Role{ID, Set, PerID, Time} {
		if reaches(t.Go, func(part reflect.Type) bool { return roleOf(part) == role }, nil) {
			t.hidden = append(t.hidden, role)
		}
	}
}

// So many values of a type go to and fro, and then one in so many.
const auditedValues, auditEvery = 10_000, 64

func (e *Encoder) marshal(t *Type, p Pointer) *Error {
	data, err := t.marshal(reflect.NewAt(t.Go, p).Interface())
	if err != nil {
		return &Error{e.where(), fmt.Sprintf("cannot be marshalled: %v", err)}
	}
	e.buf = appendString(e.buf, View(data))
	if uses := t.uses.Add(1); uses <= auditedValues || uses%auditEvery == 0 {
		t.auditRoundTrip(bytes.Clone(data))
	}
	return nil
}

func (t *Type) auditRoundTrip(data []byte) {
	copied := reflect.New(t.Go)
	t.unmarshalTo(copied.UnsafePointer(), string(data))
	if again, _ := t.marshal(copied.Interface()); !bytes.Equal(again, data) {
		fatal.Panic(&Error{"a " + t.Name(), fmt.Sprintf("gives %v by %s, and its copy gives %v; equal values must give equal bytes, so sort the keys of a map",
			showBytes(data), t.method, showBytes(again))})
	}
}

func (t *Type) unmarshalTo(p Pointer, data string) {
	t.reflected(p).SetZero()
	if err := t.unmarshal(reflect.NewAt(t.Go, p).Interface(), []byte(data)); err != nil {
		fatal.Panic(&Error{"a " + t.Name(), fmt.Sprintf("cannot read what its %s wrote: %v", t.method, err)})
	}
}

// refuseHidden panics if the renaming would miss a part of a type that is marshalled.
func (n Renaming) refuseHidden(t *Type) {
	for _, role := range t.hidden {
		if role == Time && n.Time != nil || role != Time && n.ID != nil {
			fatal.Panic(&Error{"a " + t.Name(), "is stored by " + t.method + ", so the IDs and Times in it cannot be renamed; keep them outside it"})
		}
	}
}

// marshalled shows a value by its bytes if they are a text, and else by the fields that could be stored.
func (names Names) marshalled(t *Type, p Pointer) traces.Value {
	data, _ := t.marshal(reflect.NewAt(t.Go, p).Interface()) // it was marshalled before
	whole := showBytes(data)
	if t.Go.Kind() != reflect.Struct || whole.Kind == traces.String && t.method != "MarshalBinary" && t.method != "Marshal" {
		return whole
	}
	record, partial := traces.Value{Kind: traces.Record}, false
	for f := range t.Go.Fields() {
		if kind := f.Type.Kind(); kind == reflect.Func || kind == reflect.Chan || f.Type.PkgPath() == "sync" || f.Name == "_" {
			continue
		}
		plan, err := Of(f.Type)
		if err != nil || reaches(f.Type, isUnstorable, nil) || new(Encoder).walk(plan, Add(p, f.Offset), nil, true) != nil {
			partial = true
			continue
		}
		shown := names.value(plan, Add(p, f.Offset))
		shown.Field = f.Name
		record.Items = append(record.Items, shown)
	}
	if len(record.Items) == 0 {
		return whole
	}
	if partial {
		whole.Field = "bytes"
		record.Items = append(record.Items, whole)
	}
	return record
}

func showBytes(data []byte) traces.Value {
	if strings.ContainsFunc(string(data), func(r rune) bool { return r == unicode.ReplacementChar || !unicode.IsPrint(r) }) {
		return traces.Value{Kind: traces.Name, Text: "0x" + hex.EncodeToString(data)}
	}
	return traces.Value{Kind: traces.String, Text: string(data)}
}
