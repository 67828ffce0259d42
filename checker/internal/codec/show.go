package codec

import (
	"cmp"
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"strconv"

	"mcheck/traces"
)

// Names gives the names of IDs; an ID past its end is shown as a number.
type Names []string

// State shows a whole state. A struct is shown field by field even if it has a
// String method, so that a trace can say what changed.
func (names Names) State(t *Type, bytes string) traces.Value {
	p := Address(t.New(bytes))
	if t.Kind == reflect.Struct {
		return names.structure(t, p)
	}
	return names.value(t, p)
}

// Show shows a value, by its String method if it has one.
func (names Names) Show(t *Type, bytes string) traces.Value {
	return names.value(t, Address(t.New(bytes)))
}

func (names Names) value(t *Type, p Pointer) traces.Value {
	if t.Role == Plain && !t.Protobuf {
		if s, ok := reflect.NewAt(t.Go, p).Interface().(fmt.Stringer); ok {
			return traces.Value{Kind: traces.Name, Text: s.String()}
		}
	}
	return names.structure(t, p)
}

func (names Names) structure(t *Type, p Pointer) traces.Value {
	switch t.Kind {
	case Marshalled:
		return names.marshalled(t, p)
	case reflect.Struct:
		if t.Protobuf {
			return names.protobuf(t, p)
		}
		record := traces.Value{Kind: traces.Record, Items: make([]traces.Value, len(t.Fields))}
		for i, f := range t.Fields {
			record.Items[i] = names.value(f.Type, Add(p, f.Offset))
			record.Items[i].Field = f.Name
		}
		return record
	case reflect.Array:
		return names.list(t, p, t.Len)
	case reflect.Slice:
		return names.list(t, At[Slice](p, 0).Data, At[Slice](p, 0).Len)
	case reflect.Pointer:
		if target := *At[Pointer](p, 0); target != nil {
			return names.value(t.Elem, target)
		}
		return traces.Value{}
	case reflect.Map:
		return names.entries(t, p)
	case reflect.Interface:
		return names.dynamic(t.scope, t.reflected(p).Elem())
	}
	return names.scalar(t, p)
}

func (names Names) scalar(t *Type, p Pointer) traces.Value {
	v := t.reflected(p)
	switch {
	case t.Role == ID:
		return names.id(int(v.Int()))
	case t.Role == Set:
		set := traces.Value{Kind: traces.Set}
		for members := v.Uint(); members != 0; members &= members - 1 {
			set.Items = append(set.Items, names.id(bits.TrailingZeros64(members)))
		}
		return set
	case t.Kind == reflect.Bool:
		return traces.Value{Kind: traces.Bool, Text: strconv.FormatBool(v.Bool())}
	case t.Kind == reflect.String && t.Go.PkgPath() != "" && v.Len() > 0:
		return traces.Value{Kind: traces.Name, Text: v.String()}
	case t.Kind == reflect.String:
		return traces.Value{Kind: traces.String, Text: v.String()}
	case v.CanInt():
		return traces.Value{Kind: traces.Int, Text: strconv.FormatInt(v.Int(), 10)}
	case v.CanUint():
		return traces.Value{Kind: traces.Int, Text: strconv.FormatUint(v.Uint(), 10)}
	case v.CanFloat():
		return traces.Value{Kind: traces.Float, Text: strconv.FormatFloat(v.Float(), 'g', -1, t.Go.Bits())}
	}
	return traces.Value{Kind: traces.Name, Text: fmt.Sprint(v.Complex())}
}

func (names Names) id(id int) traces.Value {
	switch {
	case id == -1:
		return traces.Value{Kind: traces.Name, Text: "nobody"}
	case id >= 0 && id < len(names):
		return traces.Value{Kind: traces.Name, Text: names[id]}
	}
	return traces.Value{Kind: traces.Int, Text: strconv.Itoa(id)}
}

func (names Names) list(t *Type, p Pointer, n int) traces.Value {
	list := traces.Value{Kind: traces.List}
	for i := range n {
		if t.Role == PerID && n <= len(names) {
			list.Kind, list.Items = traces.Map, append(list.Items, names.id(i))
		}
		list.Items = append(list.Items, names.value(t.Elem, Add(p, uintptr(i)*t.Elem.Size)))
	}
	return list
}

func (names Names) copied(t *Type, v reflect.Value) traces.Value {
	addressable := reflect.New(t.Go)
	addressable.Elem().Set(v)
	return names.value(t, addressable.UnsafePointer())
}

func (names Names) pairs(t *Type, p Pointer) (pairs [][2]traces.Value) {
	if t.HasMembers() {
		members := At[Members](p, 0)
		for m := range members.distinct() {
			count := traces.Value{Kind: traces.Int, Text: strconv.Itoa(members.Copies(m))}
			pairs = append(pairs, [2]traces.Value{names.Show(t.Key, m.bytes), count})
		}
		return pairs
	}
	for key, value := range t.reflected(p).Seq2() {
		pairs = append(pairs, [2]traces.Value{names.copied(t.Key, key), names.copied(t.Elem, value)})
	}
	return pairs
}

func (names Names) entries(t *Type, p Pointer) traces.Value {
	pairs := names.pairs(t, p)
	slices.SortFunc(pairs, func(a, b [2]traces.Value) int { return slices.CompareFunc(a[:], b[:], compareValues) })
	shown, each := traces.Value{Kind: traces.Map}, 2
	if t.Elem.Size == 0 {
		shown.Kind, each = traces.Set, 1
	}
	for _, pair := range pairs {
		shown.Items = append(shown.Items, pair[:each]...)
	}
	return shown
}

// compareValues puts shorter texts first, so that 2 comes before 10 and p2 before p10.
func compareValues(a, b traces.Value) int {
	byLength := cmp.Compare(len(a.Text), len(b.Text))
	if a.Kind == traces.String {
		byLength = 0
	}
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), byLength, cmp.Compare(a.Text, b.Text), slices.CompareFunc(a.Items, b.Items, compareValues))
}

// dynamic shows an interface's value with its type, which is part of the state.
func (names Names) dynamic(scope *Scope, v reflect.Value) traces.Value {
	if !v.IsValid() {
		return traces.Value{}
	}
	t, _ := scope.Of(v.Type()) // it was encoded, so it has a plan
	shown := names.copied(t, v)
	switch {
	case shown.Kind == traces.Record:
		shown.Text = t.Name()
	case shown.Kind != traces.Name && t.Go.PkgPath() != "":
		shown.Field = "value"
		shown = traces.Value{Kind: traces.Record, Text: t.Name(), Items: []traces.Value{shown}}
	}
	return shown
}
