package reference

import (
	"math"
	"reflect"
	"strings"
)

// editor makes random changes to a value of any type. It keeps to a few values
// and short lengths, so that a model made of such changes is finite.
type editor struct {
	dice
	root reflect.Value
	// touched is set once the step may itself have made a nil map.
	touched bool
	depth   int
}

const longest = 3

func (e *editor) edit(v reflect.Value) {
	e.depth++
	defer func() { e.depth-- }()
	switch v.Kind() {
	case reflect.Struct:
		if hasMembers(v) {
			e.editMembers(v)
		} else if v.NumField() > 0 {
			e.edit(field(v, e.below(v.NumField())))
		}
	case reflect.Array:
		if v.Len() > 0 {
			e.edit(v.Index(e.below(v.Len())))
		}
	case reflect.Slice:
		e.editSlice(v)
	case reflect.Map:
		e.editMap(v)
	case reflect.Pointer:
		switch {
		case e.oneIn(5) || e.depth > 8:
			v.SetZero()
		case e.oneIn(4) || v.IsNil():
			v.Set(e.fresh(v.Type().Elem()).Addr())
		default:
			e.edit(v.Elem())
		}
	case reflect.Interface:
		switch {
		case e.oneIn(5) || e.depth > 8:
			v.SetZero()
		case e.oneIn(2) || v.IsNil():
			v.Set(e.fresh(oneOf(&e.dice, figures...)))
		default:
			held := settable(v.Elem())
			e.edit(reflect.Indirect(held))
			v.Set(held)
		}
	default:
		e.editScalar(v)
	}
}

func (e *editor) fresh(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	e.touched = true
	if t.Kind() == reflect.Pointer {
		v.Set(reflect.New(t.Elem()))
	}
	if !e.oneIn(3) {
		e.edit(reflect.Indirect(v))
	}
	return v
}

func (e *editor) editScalar(v reflect.Value) {
	cycle, bits := e.oneIn(2), oneOf(&e.dice, 0, 1, 2, math.MaxUint64, math.MaxUint64-127, 127, 1<<63, 1<<63-1, 1<<32, e.next())
	float := oneOf(&e.dice, 0, math.Copysign(0, -1), 1.5, -2, math.Inf(1), math.NaN())
	switch {
	case v.Kind() == reflect.Bool:
		v.SetBool(cycle && !v.Bool() || !cycle && bits%2 == 1)
	case v.Kind() == reflect.String && cycle && v.Len() < longest:
		v.SetString(v.String() + "a")
	case v.Kind() == reflect.String:
		v.SetString(oneOf(&e.dice, "", "a", "b", "\x00", "\xff", v.String()[:v.Len()/2], strings.Repeat("long", 40)))
	case v.CanFloat():
		v.SetFloat(float)
	case v.CanComplex():
		v.SetComplex(complex(float, float64(bits%2)))
	case v.CanInt() && cycle:
		v.SetInt((v.Int()+2)&3 - 1)
	case v.CanInt():
		v.SetInt(int64(bits))
	case cycle:
		v.SetUint((v.Uint() + 1) % 3)
	default:
		v.SetUint(bits)
	}
}

func (e *editor) editSlice(v reflect.Value) {
	n := v.Len()
	switch kind := e.below(14); {
	case kind < 3 && n < longest && e.depth < 8:
		v.Set(reflect.Append(v, e.fresh(v.Type().Elem())))
	case kind == 3 && n > 0:
		v.Set(v.Slice(0, n-1))
	case kind == 4 && n > 0:
		v.Set(v.Slice(1, n))
	case kind == 5 && n > 0: // removes the first in place
		v.Set(reflect.AppendSlice(v.Slice(0, 0), v.Slice(1, n)))
	case kind == 6:
		e.touched = true
		length := oneOf(&e.dice, 0, 1, n, n)
		v.Set(oneOf(&e.dice, reflect.Zero(v.Type()), reflect.MakeSlice(v.Type(), length, length+e.below(2))))
	case kind == 7 || kind == 8:
		e.alias(v, kind == 7)
	case n > 0:
		e.edit(v.Index(e.below(n)))
	}
}

// alias moves the memory of another slice of scalars to this one, or swaps the two.
func (e *editor) alias(v reflect.Value, swap bool) {
	if v.Type().Elem().Kind() > reflect.Complex128 && v.Type().Elem().Kind() != reflect.String {
		return
	}
	others := runsOf(nil, e.root, v.Type().Elem())
	if len(others) == 0 {
		return
	}
	other := oneOf(&e.dice, others...)
	if swap && other.Type() == v.Type() {
		old := settable(v)
		v.Set(other)
		other.Set(old)
	} else if other.Kind() == reflect.Slice {
		moved := other.Slice(min(e.below(2), other.Len()), other.Len())
		other.SetZero()
		v.Set(moved)
	}
}

// runsOf appends the slices and arrays in v that have elements of a type.
func runsOf(found []reflect.Value, v reflect.Value, elem reflect.Type) []reflect.Value {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			return runsOf(found, v.Elem(), elem)
		}
	case reflect.Struct:
		for i := 0; i < v.NumField() && !hasMembers(v); i++ {
			found = runsOf(found, field(v, i), elem)
		}
	case reflect.Slice, reflect.Array:
		if v.Type().Elem() == elem {
			return append(found, v)
		}
		for i := range v.Len() {
			found = runsOf(found, v.Index(i), elem)
		}
	}
	return found
}

// keyOf returns one of a map's keys. Edits use only the first few.
func keyOf(v reflect.Value, i int) reflect.Value {
	key := reflect.New(v.Type().Key()).Elem()
	(&editor{dice: dice(i)}).edit(key)
	return key
}

// populate gives most slices, maps and pointers some contents, as a model with a process for each would.
func (e *editor) populate(v reflect.Value, depth int) {
	inside := func(t reflect.Type) reflect.Value {
		elem := reflect.New(t).Elem()
		e.populate(elem, depth+1)
		return elem
	}
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for i := 0; i < v.NumField() && !hasMembers(v); i++ {
			e.populate(field(v, i), depth)
		}
	case kind == reflect.Array:
		for i := range v.Len() {
			e.populate(v.Index(i), depth)
		}
	case depth > 2 || e.oneIn(5):
	case kind == reflect.Pointer:
		v.Set(inside(v.Type().Elem()).Addr())
	case kind == reflect.Slice:
		for range e.between(1, 2) {
			v.Set(reflect.Append(v, inside(v.Type().Elem())))
		}
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for i := range oneOf(&e.dice, 1, longest, longest, 24>>(2*depth)) {
			v.SetMapIndex(keyOf(v, i), inside(v.Type().Elem()))
		}
	}
}

func (e *editor) editMap(v reflect.Value) {
	key := keyOf(v, e.below(longest))
	switch kind := e.below(10); {
	case kind < 2:
		v.SetMapIndex(key, reflect.Value{})
	case kind == 2:
		v.Clear()
	case kind == 3:
		e.touched = true
		v.Set(oneOf(&e.dice, reflect.Zero(v.Type()), reflect.MakeMap(v.Type())))
	default:
		if v.IsNil() && e.touched {
			v.Set(reflect.MakeMap(v.Type()))
		}
		if old := v.MapIndex(key); old.IsValid() {
			value := settable(old)
			e.edit(value)
			v.SetMapIndex(key, value)
		} else {
			v.SetMapIndex(key, e.fresh(v.Type().Elem()))
		}
	}
}

func (e *editor) editMembers(v reflect.Value) {
	add := v.Addr().MethodByName("Add")
	member := reflect.New(add.Type().In(0)).Elem()
	(&editor{dice: e.fork(), root: member, touched: true}).edit(member)
	switch kind, held := e.below(8), members(v); {
	case kind == 0:
		v.SetZero()
	case kind < 3 && len(held) > 0:
		v.Addr().MethodByName("Remove").Call(held[e.below(len(held)):][:1])
	case len(held) < longest:
		add.Call([]reflect.Value{member})
	}
}
