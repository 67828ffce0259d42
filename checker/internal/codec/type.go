// Package codec turns a model's Go values into canonical bytes and back. Two
// values are the same state exactly when their bytes are equal, so these bytes
// stand in for cloning, hashing, equality and printing.
package codec

import (
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
)

// Role marks the types of package checker that renamings and traces understand.
type Role uint8

// The roles.
const (
	Plain Role = iota
	ID
	Set
	PerID
	Time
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
	compiling sync.Mutex
	ambiguous atomic.Bool
	byGoType  sync.Map // reflect.Type to *Type
	byName    sync.Map // string to *Type
)

// Of returns the plan for t, or an *Error naming a field that cannot be state.
func Of(t reflect.Type) (*Type, error) {
	if known, ok := byGoType.Load(t); ok {
		return known.(*Type), nil
	}
	compiling.Lock()
	defer compiling.Unlock()
	fresh := map[reflect.Type]*Type{}
	plan, err := compile(t, shortName(t), fresh)
	if err != nil {
		return nil, err
	}
	for goType, plan := range fresh {
		byGoType.Store(goType, plan)
	}
	return plan, nil
}

// dynamicName returns the name by which bytes say that an interface holds this type.
func (t *Type) dynamicName() string {
	t.naming.Do(func() {
		// Types declared inside different functions can share a name.
		for t.name = t.Go.String(); ; t.name += "'" {
			if _, taken := byName.LoadOrStore(t.name, t); !taken {
				return
			}
			ambiguous.Store(true)
		}
	})
	return t.name
}

// Ambiguous reports whether the name of some dynamic type depends on when it was first met.
func Ambiguous() bool { return ambiguous.Load() }

// Unmet is the panic on bytes that name a dynamic type which this process has never encoded.
type Unmet string

// Known reports whether bytes that name this dynamic type can be decoded.
func Known(name string) bool {
	_, ok := byName.Load(name)
	return ok
}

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

func compile(t reflect.Type, path string, fresh map[reflect.Type]*Type) (plan *Type, err error) {
	if known, ok := byGoType.Load(t); ok {
		return known.(*Type), nil
	}
	if plan = fresh[t]; plan != nil {
		return plan, nil
	}
	plan = &Type{Go: t, Kind: t.Kind(), Size: t.Size(), Role: roleOf(t)}
	fresh[t] = plan
	switch t.Kind() {
	case reflect.Func:
		err = &Error{path, "is a func, which cannot be state; store a name or a number that selects the behaviour"}
	case reflect.Chan:
		err = &Error{path, "is a channel, which cannot be state; use a slice, or send messages with package process"}
	case reflect.UnsafePointer:
		err = &Error{path, "is an unsafe.Pointer, which cannot be state"}
	case reflect.Array:
		plan.Len = t.Len()
		plan.Elem, err = compile(t.Elem(), path+"[i]", fresh)
	case reflect.Slice:
		plan.Elem, err = compile(t.Elem(), path+"[i]", fresh)
	case reflect.Pointer:
		plan.Elem, err = compile(t.Elem(), path, fresh)
	case reflect.Map:
		if plan.Key, err = compile(t.Key(), path+"[key]", fresh); err == nil {
			plan.Elem, err = compile(t.Elem(), path+"[key]", fresh)
		}
	case reflect.Struct:
		err = plan.compileFields(path, fresh)
	}
	return plan, err
}

func (t *Type) compileFields(path string, fresh map[reflect.Type]*Type) error {
	for f := range t.Go.Fields() {
		plan, err := compile(f.Type, path+"."+f.Name, fresh)
		if err != nil {
			return err
		}
		if f.Name != "_" {
			t.Fields = append(t.Fields, Field{f.Name, f.Offset, plan})
		}
	}
	return nil
}

func roleOf(t reflect.Type) Role {
	if t.PkgPath() != "mcheck/checker" {
		return Plain
	}
	return map[string]Role{"ID": ID, "Set": Set, "PerID": PerID, "Time": Time}[shortName(t)]
}

// Signed reports whether the type is a signed integer.
func (t *Type) Signed() bool { return t.Kind >= reflect.Int && t.Kind <= reflect.Int64 }

// Scalar reports whether the type is a boolean or a number that fits in a word.
func (t *Type) Scalar() bool { return t.Kind >= reflect.Bool && t.Kind <= reflect.Complex64 }

func named(name string) *Type {
	plan, ok := byName.Load(name)
	if !ok {
		panic(Unmet(name))
	}
	return plan.(*Type)
}
