package formula

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/model"
	"mcheck/internal/base/words"
	"mcheck/traces"
)

// field is a path into a state, such as p0.Log[0].Term. It goes through structs by
// their offsets, and from the first value of another kind through what a trace would show.
type field struct {
	names  codec.Names
	root   model.Field
	offset uintptr
	shown  *codec.Type // of the value at the offset
	within []func(traces.Value) (traces.Value, bool)
	texts  []string // the keys and values, as written, that no type vouches for
	*codec.Type
}

// in returns the field's value, or false if the state lacks it.
func (f *field) in(view any) (traces.Value, bool) {
	bytes := new(codec.Encoder).Encode(f.shown, codec.Add(codec.Address(f.root.In(view)), f.offset))
	v, ok := f.names.Show(f.shown, string(bytes)), true
	for i := 0; i < len(f.within) && ok; i++ {
		v, ok = f.within[i](v)
	}
	return v, ok
}

var segment = regexp.MustCompile(`\[[^\]]*\]|[^.\[]+`)

func resolveField(prog *model.Program, text string) (*field, error) {
	if inner, ok := strings.CutPrefix(text, "len("); ok {
		f, err := resolveField(prog, strings.TrimSpace(strings.TrimSuffix(inner, ")")))
		if err != nil {
			return nil, err
		}
		return f, f.length(text)
	}
	segments, roots := segment.FindAllString(text, -1), prog.Fields
	f := &field{names: prog.Symmetry.Names, root: roots[0]}
	if f.root.Name != "" || f.root.Type.Kind != reflect.Struct {
		var known []string
		for _, root := range roots {
			known = append(known, root.Name)
		}
		if f.root.Name == "" {
			known = []string{"state"}
		}
		i := slices.Index(known, segments[0])
		if i < 0 {
			return nil, words.Unknown("field", segments[0], known)
		}
		f.root, segments = roots[i], segments[1:]
	}
	f.shown, f.Type = f.root.Type, f.root.Type
	for i, s := range segments {
		if err := f.enter(s, i == 0); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// opaque reports whether traces show a type by its String method.
func opaque(t *codec.Type) bool {
	return t.Protobuf || t.Role == codec.Plain && reflect.PointerTo(t.Go).Implements(reflect.TypeFor[fmt.Stringer]())
}

// target returns the type that traces show in place of a pointer.
func target(t *codec.Type) *codec.Type {
	for t.Kind == reflect.Pointer {
		t = t.Elem
	}
	return t
}

// enter goes one segment deeper. A whole state is shown by its fields even if it has a String method.
func (f *field) enter(segment string, atRoot bool) error {
	direct, t := f.within == nil && f.Kind == reflect.Struct, target(f.Type)
	key, indexed := strings.CutPrefix(segment, "[")
	key = strings.TrimSpace(strings.TrimSuffix(key, "]"))
	switch {
	case opaque(t) && (!atRoot || !direct):
		return fmt.Errorf("traces show a %s as one word, which has no part %s", t.Name(), key)
	case t.Kind == reflect.Struct && !indexed:
		var known []string
		for _, member := range t.Fields {
			known = append(known, member.Name)
		}
		i := slices.Index(known, key)
		if i < 0 {
			return words.Unknown("field", key, known)
		}
		f.Type = t.Fields[i].Type
		if direct {
			f.offset, f.shown = f.offset+t.Fields[i].Offset, f.Type
		} else {
			f.within = append(f.within, func(v traces.Value) (traces.Value, bool) { return item(v, i) })
		}
		return nil
	case (t.Kind == reflect.Slice || t.Kind == reflect.Array) && indexed:
		return f.element(t, key)
	case t.Kind == reflect.Map && t.Elem.Size > 0 && indexed:
		return f.entry(t, key)
	}
	return fmt.Errorf("a value of type %v has no part %s that a formula can read; name a predicate instead", t.Go, segment)
}

func item(v traces.Value, i int) (traces.Value, bool) {
	if i >= len(v.Items) {
		return traces.Value{}, false
	}
	return v.Items[i], true
}

func (f *field) element(t *codec.Type, key string) error {
	i, err := strconv.Atoi(key)
	if id := slices.Index(f.names, key); id >= 0 {
		i, err = id, nil
	}
	if err != nil && t.Role == codec.PerID {
		return words.Unknown("ID", key, f.names)
	}
	if err != nil || i < 0 || t.Kind == reflect.Array && i >= t.Len {
		return fmt.Errorf("%s is no index of a %v", key, t.Go)
	}
	f.Type, f.within = t.Elem, append(f.within, func(v traces.Value) (traces.Value, bool) {
		if v.Kind == traces.Map && i < len(v.Items) { // a PerID
			return item(v, 2*i+1)
		}
		return item(v, i)
	})
	return nil
}

func (f *field) entry(t *codec.Type, key string) error {
	is, err := f.literal(t.Key, key)
	f.Type, f.within = t.Elem, append(f.within, func(v traces.Value) (traces.Value, bool) {
		for pair := range slices.Chunk(v.Items, 2) {
			if is(pair[0]) {
				return pair[1], true
			}
		}
		return traces.Value{}, false
	})
	return err
}

func (f *field) length(text string) (err error) {
	t := target(f.Type)
	if opaque(t) || t.Role != codec.Set && t.Kind != reflect.Slice && t.Kind != reflect.Array && t.Kind != reflect.Map {
		return fmt.Errorf("%s needs a list, a set or a map", text)
	}
	f.within = append(f.within, func(v traces.Value) (traces.Value, bool) {
		n := len(v.Items)
		if v.Kind == traces.Map {
			n /= 2
		}
		return traces.Value{Kind: traces.Int, Text: strconv.Itoa(n)}, v.Kind != traces.None
	})
	f.Type, err = codec.Of(reflect.TypeFor[int]())
	return err
}
