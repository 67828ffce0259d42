// Package contents identifies an object by the memory that it reaches, less the fields that are left out.
//
// It never makes a copy, so unlike package codec it takes cycles, sharing and functions as they come.
package contents

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/syncmap"
	"mcheck/internal/base/words"
)

// Shape says how to read the objects of one type. Goroutines may share it.
type Shape struct {
	root    *plan
	leftOut []string

	mu    sync.Mutex
	plans map[reflect.Type]*plan
	ready syncmap.Map // reflect.Type to *plan, for those that interfaces hold
}

// plan says how to read one type.
type plan struct {
	goType       reflect.Type
	name         string // with its package
	kind         reflect.Kind
	size         uintptr
	elem, key    *plan
	fields       []field
	keys, values reflect.Type // slices for those of a map
	// read, if set, stands for all of the above.
	read func(buf []byte, p codec.Pointer) []byte
}

type field struct {
	name    string // as in Type.field, or "" if messages should name the field around it
	offset  uintptr
	plan    *plan
	leftOut bool
}

// NewShape returns the shape of a type. Each name in leftOut is that of a struct type and its field, as in "node.hits".
func NewShape(t reflect.Type, leftOut []string) *Shape {
	s := &Shape{leftOut: slices.Clone(leftOut), plans: map[reflect.Type]*plan{}}
	s.root = s.planOf(t)
	return s
}

// CheckNames refuses a name of no field, once an object has been read. A type that has not been met may yet be met in an interface.
func (s *Shape) CheckNames() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var known []string
	open := false
	for _, p := range s.plans {
		open = open || p.kind == reflect.Interface
		for _, f := range p.fields {
			if f.name != "" {
				known = append(known, f.name)
			}
		}
	}
	slices.Sort(known)
	for _, name := range s.leftOut {
		owner, _, qualified := strings.Cut(name, ".")
		ofOwner := slices.DeleteFunc(slices.Clone(known), func(k string) bool { return !strings.HasPrefix(k, owner+".") })
		switch {
		case !qualified:
			return fmt.Errorf("%q does not name a field with its type, as \"node.hits\" does", name)
		case slices.Contains(known, name):
		case len(ofOwner) > 0:
			return words.Unknown("field", name, ofOwner)
		case !open:
			return words.Unknown("field", name, known)
		}
	}
	return nil
}

func (s *Shape) planOf(t reflect.Type) *plan {
	if known, ok := s.ready.Load(t); ok {
		return known.(*plan)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.compile(t)
	s.ready.Store(t, p)
	return p
}

func (s *Shape) compile(t reflect.Type) *plan {
	if known := s.plans[t]; known != nil {
		return known
	}
	p := &plan{goType: t, name: fullName(t), kind: t.Kind(), size: t.Size(), read: readerOf(t)}
	s.plans[t] = p
	switch {
	case p.read != nil:
	case p.kind == reflect.Map:
		p.key, p.elem = s.compile(t.Key()), s.compile(t.Elem())
		p.keys, p.values = reflect.SliceOf(t.Key()), reflect.SliceOf(t.Elem())
	case p.kind == reflect.Array || p.kind == reflect.Slice || p.kind == reflect.Pointer:
		p.elem = s.compile(t.Elem())
	case p.kind == reflect.Struct:
		s.compileFields(p)
	}
	return p
}

func (s *Shape) compileFields(p *plan) {
	t := p.goType
	owner, _, _ := strings.Cut(t.Name(), "[")
	for f := range t.Fields() {
		if f.Name == "_" || codec.IsProtobuf(t) && codec.IsProtobufCache(f.Name) {
			continue
		}
		if t.PkgPath() == "sync/atomic" && owner == "Pointer" {
			f.Type = t.Field(0).Type.Elem() // what its unsafe.Pointer really is
		}
		name := owner + "." + f.Name
		if owner == "" || t.PkgPath() == "sync" || t.PkgPath() == "sync/atomic" {
			name = ""
		}
		p.fields = append(p.fields, field{name, f.Offset, s.compile(f.Type), slices.Contains(s.leftOut, name)})
	}
}

func fullName(t reflect.Type) string {
	switch {
	case t.Kind() == reflect.Pointer:
		return "*" + fullName(t.Elem())
	case t.PkgPath() != "":
		return t.PkgPath() + "." + t.Name()
	}
	return t.String()
}

// readerOf returns how to read a type whose memory says too much, or nil for any other.
func readerOf(t reflect.Type) func([]byte, codec.Pointer) []byte {
	switch {
	case slices.Contains([]string{"log.Logger", "log/slog.Logger", "sync.Mutex", "sync.RWMutex", "sync.Pool"}, fullName(t)):
		return func(buf []byte, _ codec.Pointer) []byte { return buf }
	case t == reflect.TypeFor[time.Location]():
		return func(buf []byte, p codec.Pointer) []byte { return codec.AppendText(buf, (*time.Location)(p).String()) }
	case t.Kind() == reflect.Struct && t.NumField() == 2 && t.Field(1).Type == reflect.TypeFor[codec.Members]():
		if set, err := codec.Of(t); err == nil { // the numbers of its members depend on timing
			return func(buf []byte, p codec.Pointer) []byte { return append(buf, new(codec.Encoder).Encode(set, p)...) }
		}
	}
	return nil
}

// scalar reports whether a value's memory is the value.
func (p *plan) scalar() bool { return p.kind >= reflect.Bool && p.kind <= reflect.Complex128 }
