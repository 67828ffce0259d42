package reference

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
)

// field returns a field that can be read and set, exported or not.
func field(v reflect.Value, i int) reflect.Value {
	f := v.Field(i)
	if f.CanSet() {
		return f
	}
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}

// settable returns a shallow copy that has an address.
func settable(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// hasMembers reports whether a value is a set or a bag.
func hasMembers(v reflect.Value) bool { return v.Type().PkgPath() == "mcheck/checker/sets" }

func members(v reflect.Value) []reflect.Value {
	return slices.Collect(v.MethodByName("All").Call(nil)[0].Seq())
}

// membersText writes a set as its members, and a bag as a map to their counts.
func membersText(v reflect.Value) string {
	counts := map[string]int{}
	for _, member := range members(v) {
		counts[text(member)]++
	}
	var items []string
	for item, count := range counts {
		if v.MethodByName("Count").IsValid() {
			item += fmt.Sprint(":", count)
		}
		items = append(items, item)
	}
	return sorted(items)
}

// clone returns a copy that shares nothing, has no spare capacity and no nil map.
func clone[S any](s S) S {
	detach(reflect.ValueOf(&s).Elem())
	return s
}

func detach(v reflect.Value) reflect.Value {
	switch v.Kind() {
	case reflect.Struct:
		for i := 0; i < v.NumField() && !hasMembers(v); i++ {
			detach(field(v, i))
		}
	case reflect.Slice:
		c := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		reflect.Copy(c, v)
		v.Set(c)
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			detach(v.Index(i))
		}
	case reflect.Map:
		c := reflect.MakeMap(v.Type())
		for key, value := range v.Seq2() {
			c.SetMapIndex(key, detach(settable(value)))
		}
		v.Set(c)
	case reflect.Pointer:
		if !v.IsNil() {
			v.Set(detach(settable(v.Elem())).Addr())
		}
	case reflect.Interface:
		if !v.IsNil() {
			v.Set(detach(settable(v.Elem())))
		}
	}
	return v
}

// text writes a value in full. An interface must hold a struct.
func text(v reflect.Value) string {
	var items []string
	switch v.Kind() {
	case reflect.Struct:
		if hasMembers(v) {
			return membersText(v)
		}
		for i := range v.NumField() {
			items = append(items, text(v.Field(i)))
		}
		return list(items...)
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			items = append(items, text(v.Index(i)))
		}
		return list(items...)
	case reflect.Map:
		for key, value := range v.Seq2() {
			items = append(items, text(key))
			if value.Type().Size() > 0 {
				items[len(items)-1] += ":" + text(value)
			}
		}
		return sorted(items)
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return "nil"
		} else if v.Kind() == reflect.Interface {
			return reflect.Indirect(v.Elem()).Type().Name() + text(v.Elem())
		}
		return text(v.Elem())
	case reflect.Float32, reflect.Float64:
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case reflect.Complex64, reflect.Complex128:
		return fmt.Sprint(v.Complex())
	case reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case reflect.String:
		return strconv.Quote(v.String())
	}
	if v.CanInt() {
		return strconv.FormatInt(v.Int(), 10)
	}
	return strconv.FormatUint(v.Uint(), 10)
}

// digest returns dice that depend on all of a value, sooner than its text would.
func digest(d dice, v reflect.Value) dice {
	switch v.Kind() {
	case reflect.Struct:
		if hasMembers(v) {
			return givenText(d, text(v))
		}
		for i := range v.NumField() {
			d = digest(d, v.Field(i))
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			d = digest(d, v.Index(i))
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			d += digest(digest(0, key), value)
		}
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			d = digest(d+1, v.Elem())
		}
	case reflect.Float32, reflect.Float64:
		d += dice(math.Float64bits(v.Float()))
	case reflect.String:
		d = givenText(d, v.String())
	case reflect.Bool, reflect.Complex64, reflect.Complex128:
		d = givenText(d, text(v))
	default:
		if v.CanInt() {
			d += dice(v.Int())
		} else {
			d += dice(v.Uint())
		}
	}
	return d.fork()
}
