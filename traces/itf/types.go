package itf

import (
	"slices"
	"strings"

	"mcheck/traces"
)

// varTypes gives each variable's type in Apalache's notation, or nil if some
// variable has none: if it holds a float, a nil, a variant or values of several types.
func varTypes(vars []string, states []traces.Value) map[string]string {
	types := map[string]string{}
	for i, name := range vars {
		var t valueType
		for _, state := range states {
			if !t.admit(state.Items[i]) {
				return nil
			}
		}
		types[name] = t.String()
	}
	return types
}

// valueType is what is known of a type from the values seen so far.
type valueType struct {
	kind   traces.Kind // None until a value is seen
	fields []string
	parts  []valueType
}

// admit widens the type to take in a value, and reports whether it could.
func (t *valueType) admit(v traces.Value) bool {
	if v.Kind == traces.Name {
		v.Kind = traces.String
	}
	if v.Kind == traces.None || v.Kind == traces.Float || (v.Kind == traces.Record && v.Text != "") {
		return false
	}
	if t.kind == traces.None && !t.start(v) {
		return false
	}
	if t.kind != v.Kind || (v.Kind == traces.Record &&
		!slices.EqualFunc(t.fields, v.Items, func(name string, f traces.Value) bool { return name == f.Field })) {
		return false
	}
	for i, item := range v.Items {
		if !t.parts[i%len(t.parts)].admit(item) {
			return false
		}
	}
	return true
}

func (t *valueType) start(v traces.Value) bool {
	t.kind, t.parts = v.Kind, make([]valueType, 2)
	switch v.Kind {
	case traces.List, traces.Set:
		t.parts = t.parts[:1]
	case traces.Record:
		t.fields, t.parts = fieldNames(v), make([]valueType, len(v.Items))
	default:
	}
	return !slices.ContainsFunc(t.fields, func(name string) bool {
		const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
		return name == "" || !strings.Contains(letters, name[:1]) || strings.Trim(name, letters+"0123456789") != ""
	})
}

// String writes the type. What is in a collection that is always empty is Str.
func (t *valueType) String() string {
	switch t.kind {
	case traces.Bool:
		return "Bool"
	case traces.Int:
		return "Int"
	case traces.List:
		return "Seq(" + t.parts[0].String() + ")"
	case traces.Set:
		return "Set(" + t.parts[0].String() + ")"
	case traces.Map:
		return "(" + t.parts[0].String() + " -> " + t.parts[1].String() + ")"
	case traces.Record:
		fields := make([]string, len(t.fields))
		for i, name := range t.fields {
			fields[i] = name + ": " + t.parts[i].String()
		}
		return "{ " + strings.Join(fields, ", ") + " }"
	default:
		return "Str"
	}
}
