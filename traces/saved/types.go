package saved

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"mcheck/traces"
)

// shape is what a value's plain JSON leaves unsaid.
type shape struct {
	Kind string `json:"kind"`
	// Name is a record's type name.
	Name string `json:"name,omitempty"`
	// Bytes is the text of a string or a name that is not UTF-8.
	Bytes []byte `json:"bytes,omitempty"`
	// Fields names, in order, a record's fields, or the keys of a map that is
	// written as an object.
	Fields []string `json:"fields,omitempty"`
	// Items gives each item's type, an earlier one in the table. In a list or a
	// set the last serves for all the items that remain.
	Items []int `json:"items,omitempty"`
}

var kindNames = [...]string{"none", "bool", "int", "float", "string", "name", "list", "set", "map", "record"}

// typeTable numbers the distinct shapes of the values that it is shown.
type typeTable struct {
	shapes  []shape
	numbers map[string]int
	key     []byte
}

func newTypeTable() *typeTable { return &typeTable{numbers: map[string]int{}} }

func (t *typeTable) number(v traces.Value) int {
	s := shape{Kind: kindNames[v.Kind], Items: convert(v.Items, t.number)}
	switch v.Kind {
	case traces.Record:
		s.Name, s.Fields = v.Text, convert(v.Items, func(f traces.Value) string { return f.Field })
	case traces.Map:
		s.Fields, _ = v.Keys()
	case traces.List, traces.Set:
		for n := len(s.Items); n > 1 && s.Items[n-1] == s.Items[n-2]; n-- {
			s.Items = s.Items[:n-1]
		}
	default:
		if !utf8.ValidString(v.Text) {
			s.Bytes = []byte(v.Text)
		}
	}
	t.key = binary.AppendUvarint(append(t.key[:0], byte(v.Kind)), uint64(len(s.Items)))
	for _, item := range s.Items {
		t.key = binary.AppendUvarint(t.key, uint64(item))
	}
	t.addToKey(s.Name, string(s.Bytes))
	t.addToKey(s.Fields...)
	n, ok := t.numbers[string(t.key)]
	if !ok {
		n = len(t.shapes)
		t.shapes, t.numbers[string(t.key)] = append(t.shapes, s), n
	}
	return n
}

func (t *typeTable) addToKey(texts ...string) {
	for _, text := range texts {
		t.key = append(binary.AppendUvarint(t.key, uint64(len(text))), text...)
	}
}

// valueType is a shape that has been checked, ready to decode values.
type valueType struct {
	shape
	kind  traces.Kind
	items []*valueType
	keys  []string // of a record's object
	depth int
}

func link(shapes []shape) ([]*valueType, error) {
	types := make([]*valueType, len(shapes))
	for i, s := range shapes {
		var err error
		types[i], err = newValueType(s, types[:i])
		if err != nil {
			return nil, fmt.Errorf("type %d: %w", i, err)
		}
	}
	return types, nil
}

func newValueType(s shape, earlier []*valueType) (*valueType, error) {
	kind := slices.Index(kindNames[:], s.Kind)
	if kind < 0 {
		return nil, fmt.Errorf("unknown kind %q", s.Kind)
	}
	t := &valueType{shape: s, kind: traces.Kind(kind)}
	for _, n := range s.Items {
		if n < 0 || n >= len(earlier) {
			return nil, fmt.Errorf("type %d does not come before it", n)
		}
		t.items, t.depth = append(t.items, earlier[n]), max(t.depth, earlier[n].depth+1)
	}
	switch {
	case t.depth > MaxNesting:
		return nil, fmt.Errorf("nested deeper than the limit of %d levels", MaxNesting)
	case t.kind == traces.Record && len(s.Fields) != len(s.Items),
		t.kind == traces.Map && (len(s.Items)%2 == 1 || len(s.Fields) > 0 && 2*len(s.Fields) != len(s.Items)):
		return nil, errors.New("its fields and items do not match")
	case t.kind == traces.Record:
		fields := convert(s.Fields, func(name string) traces.Value { return traces.Value{Field: name} })
		t.keys, _ = traces.Value{Kind: traces.Record, Items: fields}.Keys()
	}
	return t, nil
}

// decode rebuilds a value from what encoding/json made of it.
func (t *valueType) decode(data any) (v traces.Value, err error) {
	v.Kind = t.kind
	var fits bool
	switch data := data.(type) {
	case nil:
		fits = t.kind == traces.None
	case bool:
		v.Text, fits = strconv.FormatBool(data), t.kind == traces.Bool
	case json.Number:
		return t.scalar(string(data), t.kind == traces.Int || t.kind == traces.Float)
	case string:
		return t.scalar(data, t.kind == traces.Float || t.kind == traces.String || t.kind == traces.Name)
	case []any:
		fits = t.kind == traces.List || t.kind == traces.Set || t.kind == traces.Map
		if t.kind == traces.Map {
			v.Items, err = t.pairs(data)
		} else if fits {
			v.Items, err = t.elements(data)
		}
	case map[string]any:
		fits = t.kind == traces.Record || t.kind == traces.Map
		if t.kind == traces.Record {
			v.Text = t.Name
			v.Items, err = t.fields(data)
		} else if fits {
			v.Items, err = t.entries(data)
		}
	}
	if !fits {
		return v, t.misfit()
	}
	return v, err
}

func (t *valueType) misfit() error { return fmt.Errorf("not the %s that its type describes", t.Kind) }

func (t *valueType) scalar(text string, fits bool) (traces.Value, error) {
	if t.kind == traces.Int || t.kind == traces.Float {
		if _, err := strconv.ParseFloat(text, 64); errors.Is(err, strconv.ErrSyntax) {
			fits = false
		}
	}
	if !fits || t.kind >= traces.List || (t.kind == traces.Int && !isInteger(text)) {
		return traces.Value{}, t.misfit()
	}
	if len(t.Bytes) > 0 {
		if string([]rune(string(t.Bytes))) != text {
			return traces.Value{}, t.misfit()
		}
		text = string(t.Bytes)
	}
	return traces.Value{Kind: t.kind, Text: text}, nil
}

func isInteger(text string) bool {
	_, err := strconv.ParseInt(text, 10, 64)
	return !errors.Is(err, strconv.ErrSyntax)
}

func (t *valueType) elements(data []any) (items []traces.Value, err error) {
	if len(data) > 0 && len(t.items) == 0 {
		return nil, t.misfit()
	}
	items = slices.Grow(items, len(data))[:len(data)]
	for i := range data {
		items[i], err = t.items[min(i, len(t.items)-1)].decode(data[i])
		if err != nil {
			return nil, err
		}
	}
	return items, nil
}

func (t *valueType) pairs(data []any) ([]traces.Value, error) {
	var flat []any
	for _, entry := range data {
		pair, _ := entry.([]any)
		if len(pair) != 2 {
			return nil, t.misfit()
		}
		flat = append(flat, pair...)
	}
	if len(flat) != len(t.items) {
		return nil, t.misfit()
	}
	return t.elements(flat)
}

func (t *valueType) entries(data map[string]any) ([]traces.Value, error) {
	if len(data) != len(t.Fields) || 2*len(data) != len(t.items) {
		return nil, t.misfit()
	}
	var items []traces.Value
	for i, text := range t.Fields {
		key, err := t.items[2*i].scalar(text, true)
		if err != nil {
			return nil, err
		}
		value, err := t.items[2*i+1].member(data, text)
		if err != nil {
			return nil, err
		}
		items = append(items, key, value)
	}
	return items, nil
}

func (t *valueType) fields(data map[string]any) (items []traces.Value, err error) {
	items = slices.Grow(items, len(t.keys))[:len(t.keys)]
	for i, key := range t.keys {
		items[i], err = t.items[i].member(data, key)
		if err != nil {
			return nil, err
		}
		items[i].Field = t.Fields[i]
	}
	if _, named := data["#type"]; len(data) > len(items) && (!named || len(data) > len(items)+1) {
		return nil, t.misfit()
	}
	return items, nil
}

func (t *valueType) member(object map[string]any, key string) (traces.Value, error) {
	data, ok := object[key]
	if !ok {
		return traces.Value{}, fmt.Errorf("%q is missing", key)
	}
	v, err := t.decode(data)
	if err != nil {
		return v, fmt.Errorf("%q: %w", key, err)
	}
	return v, nil
}
