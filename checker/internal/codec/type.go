// Package codec turns a model's Go values into canonical bytes and back. Two
// values are the same state exactly when their bytes are equal, so these bytes
// stand in for cloning, hashing, equality and printing.
package codec

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"mcheck/checker/internal/syncmap"
)

// Role marks the types of the public API that renamings and traces understand.
type Role uint8

// The roles.
const (
	Plain Role = iota
	ID
	Set
	PerID
	Time
	// ValueSet and ValueBag lie in memory as Members. Their Kind is Map, and their
	// bytes are those of a map from each member to nothing, or to its count.
	ValueSet
	ValueBag
)

// Type is the plan for encoding one Go type.
type Type struct {
	Go     reflect.Type
	Kind   reflect.Kind
	Role   Role
	Size   uintptr
	Elem   *Type // of an array, slice, map or pointer
	Key    *Type
	Len    int // of an array
	Fields []Field
	// Flat is set if the type is all scalars and strings.
	Flat bool
	// Protobuf is set for a generated message, and Optional for its bytes that are unset if nil, and set if empty.
	Protobuf, Optional bool

	marshalled
	scope    *Scope
	place    *place   // of a slice or map, in a scope that keeps facts
	identity identity // of a pointer
	group    Group    // of a map
	leaves   []Field  // the scalars and strings of a flat type, unless there are very many

	naming sync.Once
	name   string
}

// Field is one field of a struct.
type Field struct {
	Name   string
	Offset uintptr
	Type   *Type
}

// Error says which part of a value cannot be state.
type Error struct {
	Path, Problem string
}

func (e *Error) Error() string { return e.Path + " " + e.Problem }

var (
	ambiguous atomic.Bool
	met       atomic.Int64
	byName    syncmap.Map // string to the reflect.Type of a dynamic type
)

// dynamicName returns the name by which bytes say that an interface holds this type.
func (t *Type) dynamicName() string {
	t.naming.Do(func() {
		met.Add(1)
		// Types declared inside different functions can share a name.
		for t.name = t.Go.String(); ; t.name += "'" {
			if owner, _ := byName.LoadOrStore(t.name, t.Go); owner == t.Go {
				return
			}
			ambiguous.Store(true)
		}
	})
	return t.name
}

// Ambiguous reports whether the name of some dynamic type depends on when it was first met.
func Ambiguous() bool { return ambiguous.Load() }

// Unmet is the panic on bytes that name a dynamic type or a sentinel which this process has never encoded.
type Unmet string

// Known reports whether bytes that were Unmet can now be decoded.
func Known(name string) bool {
	_, isType := byName.Load(name)
	_, isPointer := metPointers.Load(name)
	return isType || isPointer
}

// Meet makes Known true of a name.
func Meet(name string) {
	metPointers.Store(name, nil)
	met.Add(1)
}

// Met returns a number that grows whenever bytes that were Unmet may have ceased to be.
func Met() int64 { return met.Load() }

// Name is the type's name without its package.
func (t *Type) Name() string { return shortName(t.Go) }

func shortName(t reflect.Type) string {
	switch {
	case t.Name() != "":
		name, _, _ := strings.Cut(t.Name(), "[")
		return name
	case t.Kind() == reflect.Pointer:
		return shortName(t.Elem())
	}
	return "state"
}

// Signed reports whether the type is a signed integer.
func (t *Type) Signed() bool { return t.Kind >= reflect.Int && t.Kind <= reflect.Int64 }

// Scalar reports whether the type is a boolean or a number that fits in a word.
func (t *Type) Scalar() bool { return t.Kind >= reflect.Bool && t.Kind <= reflect.Complex64 }

// HasMembers reports whether the type lies in memory as Members.
func (t *Type) HasMembers() bool { return t.Role >= ValueSet }

// IsCopiedPointer reports whether the type is a pointer whose target is plain state, with no identity of its own.
func (t *Type) IsCopiedPointer() bool { return t.Kind == reflect.Pointer && t.identity == copied }

// Texts returns the strings in the value at p, whose type is flat.
func (t *Type) Texts(p Pointer) (texts []*string) {
	if t.Kind == reflect.String {
		return []*string{At[string](p, 0)}
	}
	for _, f := range t.Fields {
		texts = append(texts, f.Type.Texts(Add(p, f.Offset))...)
	}
	for i := range uintptr(t.Len) {
		texts = append(texts, t.Elem.Texts(Add(p, i*t.Elem.Size))...)
	}
	return texts
}

// MayHoldIDs reports whether a renaming of IDs can change a value of the type.
func (t *Type) MayHoldIDs() bool { return t.mayHold(map[*Type]bool{}, ID, Set, PerID) }

// MayHoldTimes reports whether a renaming of times can change a value of the type.
func (t *Type) MayHoldTimes() bool { return t.mayHold(map[*Type]bool{}, Time) }

func (t *Type) mayHold(seen map[*Type]bool, roles ...Role) bool {
	if t == nil || seen[t] {
		return false
	}
	seen[t] = true
	if t.Kind == Marshalled {
		return slices.ContainsFunc(t.hidden, func(role Role) bool { return slices.Contains(roles, role) })
	}
	return slices.Contains(roles, t.Role) || t.Kind == reflect.Interface || t.Elem.mayHold(seen, roles...) || t.Key.mayHold(seen, roles...) ||
		slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.mayHold(seen, roles...) })
}
