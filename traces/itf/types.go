package itf

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mcheck/traces"
)

// valueType is what is known of a type from the values seen so far. It is a
// variant if they have several shapes, or if one is nil or a named struct.
type valueType struct{ shapes []*shape }

// shape is one alternative of a type.
type shape struct {
	kind traces.Kind
	// name is a named struct's, or "None"; tag is what tells the shape from the others of its type.
	name, tag string
	fields    []string
	parts     []valueType
	filled    bool // some value had items
}

func shapeOf(v traces.Value) *shape {
	s := &shape{kind: v.Kind}
	switch v.Kind {
	case traces.None:
		s.kind, s.name = traces.Record, "None"
	case traces.Name:
		s.kind = traces.String
	case traces.List, traces.Set:
		s.parts = make([]valueType, 1)
	case traces.Map:
		s.parts = make([]valueType, 2)
	case traces.Record:
		s.name, s.fields, s.parts = v.Text, fieldNames(v), make([]valueType, len(v.Items))
	default:
	}
	return s
}

// find returns the shape that a value has, or nil. An empty list passes for a
// map, since that is how a list by process shows until it has entries.
func (t *valueType) find(v traces.Value) *shape {
	like := shapeOf(v)
	for _, s := range t.shapes {
		if s.kind == like.kind && s.name == like.name && slices.Equal(s.fields, like.fields) ||
			s.kind == traces.Map && v.Kind == traces.List && len(v.Items) == 0 {
			return s
		}
	}
	return nil
}

// admit widens the type to take in a value.
func (t *valueType) admit(v traces.Value) {
	s := t.find(v)
	if s == nil {
		s = shapeOf(v)
		t.shapes = slices.DeleteFunc(t.shapes, func(old *shape) bool { return s.kind == traces.Map && old.kind == traces.List && !old.filled })
		name := s.name
		if name == "" {
			name = "Some"
		}
		s.tag = name
		for n := 2; slices.ContainsFunc(t.shapes, func(old *shape) bool { return old.tag == s.tag }); n++ {
			s.tag = name + strconv.Itoa(n)
		}
		t.shapes = append(t.shapes, s)
	}
	for i, item := range v.Items {
		s.filled = true
		s.part(i).admit(item)
	}
}

// part returns the type of a value's i-th item.
func (s *shape) part(i int) *valueType { return &s.parts[i%len(s.parts)] }

func (t *valueType) isVariant() bool {
	return len(t.shapes) > 1 || len(t.shapes) == 1 && t.shapes[0].name != ""
}

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// expressible reports whether Apalache has a notation for the type. It has no floats, and its names are ASCII.
func (t *valueType) expressible() bool {
	for _, s := range t.shapes {
		if s.kind == traces.Float || !identifier.MatchString(s.tag) ||
			slices.ContainsFunc(s.fields, func(name string) bool { return !identifier.MatchString(name) }) ||
			slices.ContainsFunc(s.parts, func(part valueType) bool { return !part.expressible() }) {
			return false
		}
	}
	return true
}

// varTypes gives each variable's type in Apalache's notation, or nil if some variable has none.
func varTypes(state *shape) map[string]string {
	types := map[string]string{}
	for i, name := range state.fields {
		if !state.parts[i].expressible() {
			return nil
		}
		types[name] = state.parts[i].String()
	}
	return types
}

// String writes the type. What is in a collection that is always empty is Str.
func (t *valueType) String() string {
	if len(t.shapes) == 0 {
		return "Str"
	}
	if !t.isVariant() {
		return t.shapes[0].String()
	}
	options := make([]string, len(t.shapes))
	for i, s := range t.shapes {
		options[i] = s.tag + "(" + s.String() + ")"
	}
	return strings.Join(options, " | ")
}

// operand writes the type as one side of a function's arrow.
func (t *valueType) operand() string {
	if t.isVariant() {
		return "(" + t.String() + ")"
	}
	return t.String()
}

func (s *shape) String() string {
	switch s.kind {
	case traces.Bool:
		return "Bool"
	case traces.Int:
		return "Int"
	case traces.List:
		return "Seq(" + s.parts[0].String() + ")"
	case traces.Set:
		return "Set(" + s.parts[0].String() + ")"
	case traces.Map:
		return "(" + s.parts[0].operand() + " -> " + s.parts[1].operand() + ")"
	case traces.Record:
		fields := make([]string, len(s.fields))
		for i, name := range s.fields {
			fields[i] = " " + name + ": " + s.parts[i].String()
		}
		return "{" + strings.Join(fields, ",") + " }"
	default:
		return "Str"
	}
}
