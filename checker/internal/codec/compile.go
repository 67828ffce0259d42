package codec

import (
	"reflect"
	"slices"
)

// compiler makes the plans of a type and of all that it contains.
type compiler struct {
	scope *Scope
	// fresh holds the new structs, and the other types while they are being
	// compiled. So a slice or a map has a plan of its own in each field.
	fresh map[reflect.Type]*Type
}

// maxLeaves keeps a huge array from having a list of its elements.
const maxLeaves = 64

// compile takes the path from the root, for messages, and that from the innermost struct, which names a place.
func (c *compiler) compile(t reflect.Type, path, local string) (plan *Type, err error) {
	if known, ok := c.scope.byGoType.Load(t); ok && t.Kind() == reflect.Struct {
		return known.(*Type), nil
	}
	plan = c.fresh[t]
	if plan != nil {
		return plan, nil
	}
	plan = &Type{Go: t, Kind: t.Kind(), Size: t.Size(), Role: roleOf(t), scope: c.scope}
	c.fresh[t] = plan
	if t.Kind() != reflect.Struct {
		defer delete(c.fresh, t)
	}
	if m := marshalerOf(t); m != nil {
		plan.setMarshaler(m)
	}
	switch plan.Kind {
	case reflect.Func:
		err = &Error{path, "is a func, which cannot be state; store a name or a number that selects the behaviour"}
	case reflect.Chan:
		err = &Error{path, "is a channel, which cannot be state; use a slice, or send messages with package process"}
	case reflect.UnsafePointer:
		err = &Error{path, "is an unsafe.Pointer, which cannot be state"}
	case reflect.Array:
		plan.Len = t.Len()
		plan.Elem, err = c.compile(t.Elem(), path+"[i]", local+"[i]")
	case reflect.Slice:
		plan.place = c.scope.placeOf(local, t)
		plan.Elem, err = c.compile(t.Elem(), path+"[i]", local+"[i]")
	case reflect.Pointer:
		plan.identity = c.scope.identityOf(t)
		plan.Elem, err = c.compile(t.Elem(), path, local)
	case reflect.Map:
		plan.place, plan.group = c.scope.placeOf(local, t), groupOf(t)
		err = c.entries(plan, t.Key(), t.Elem(), path+"[key]", local+"[key]")
	case reflect.Struct:
		err = c.fields(plan, path)
	}
	if err == nil {
		plan.flatten()
	}
	return plan, err
}

func (c *compiler) entries(plan *Type, key, elem reflect.Type, path, local string) (err error) {
	plan.Key, err = c.compile(key, path, local)
	if err == nil {
		plan.Elem, err = c.compile(elem, path, local)
	}
	return err
}

func (c *compiler) fields(t *Type, path string) error {
	if t.HasMembers() {
		t.Kind = reflect.Map
		elem := reflect.TypeFor[struct{}]()
		if t.Role == ValueBag {
			elem = reflect.TypeFor[int]()
		}
		return c.entries(t, t.Go.Field(0).Type.Elem().Elem(), elem, path+"[member]", t.Name())
	}
	t.Protobuf = IsProtobuf(t.Go)
	for f := range t.Go.Fields() {
		if t.Protobuf && IsProtobufCache(f.Name) {
			continue
		}
		plan, err := c.field(t, f, path+"."+f.Name, t.Name()+"."+f.Name)
		if err != nil {
			return err
		}
		if t.Go.PkgPath() == "unique" && plan.Kind == reflect.Pointer {
			plan.identity = constant
		}
		if f.Name != "_" {
			t.Fields = append(t.Fields, Field{f.Name, f.Offset, plan})
		}
	}
	return nil
}

// flatten sets Flat and leaves.
func (t *Type) flatten() {
	parts := t.Fields
	switch {
	case t.Scalar() || t.Kind == reflect.String:
		t.Flat, t.leaves = true, []Field{{Type: t}}
		return
	case t.Kind == reflect.Array:
		t.Flat = t.Elem.Flat
		for i := range uintptr(min(t.Len, maxLeaves+1)) {
			parts = append(parts, Field{Offset: i * t.Elem.Size, Type: t.Elem})
		}
	case t.Kind == reflect.Struct:
		t.Flat = !slices.ContainsFunc(parts, func(f Field) bool { return !f.Type.Flat })
	default:
		t.Flat = t.Kind == reflect.Complex128
		return
	}
	leaves := []Field{}
	for _, part := range parts {
		if part.Type.leaves == nil {
			return
		}
		for _, leaf := range part.Type.leaves {
			leaves = append(leaves, Field{Offset: part.Offset + leaf.Offset, Type: leaf.Type})
		}
	}
	if len(leaves) <= maxLeaves && t.Flat {
		t.leaves = leaves
	}
}

func roleOf(t reflect.Type) Role {
	// A set or a bag is told by its fields, which a type that is defined from it has too.
	if t.Kind() == reflect.Struct && t.NumField() == 2 && t.Field(1).Type == reflect.TypeFor[Members]() {
		return map[string]Role{"set": ValueSet, "bag": ValueBag}[t.Field(1).Name]
	}
	if t.PkgPath() != "mcheck/checker" {
		return Plain
	}
	return map[string]Role{"ID": ID, "Set": Set, "PerID": PerID, "Time": Time}[shortName(t)]
}
