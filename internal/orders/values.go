package orders

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// compareKeys orders two keys of a map.
func compareKeys(a, b reflect.Value) (order int) {
	switch {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case a.Kind() == reflect.Struct:
		for i := 0; i < a.NumField() && order == 0; i++ {
			order = compareKeys(a.Field(i), b.Field(i))
		}
		return order
	case a.Kind() == reflect.Array:
		for i := 0; i < a.Len() && order == 0; i++ {
			order = compareKeys(a.Index(i), b.Index(i))
		}
		return order
	}
	return cmp.Compare(spell(a, nil), spell(b, nil))
}

// capture is the variables that a function refers to.
type capture struct {
	site      string
	variables []any // pointers to them
}

// NoteCapture tells the goroutine's Control, if there is one, of a function that has been made.
func NoteCapture(site string, variables []any) {
	if c := governing(); c != nil {
		c.captured = append(c.captured, capture{site, variables})
	}
}

// shared has the packages' variables that Build sets. It is complete before main runs.
var shared []capture

// NoteShared adds one of those.
func NoteShared(site string, variable any) { shared = append(shared, capture{site, []any{variable}}) }

// Captures spells out, in no order of Build's, what the functions that were made in this run refer to.
func (c *Control) Captures() (all []string) {
	for _, made := range slices.Concat(c.captured, shared) {
		all = append(all, made.String())
	}
	slices.Sort(all)
	return all
}

// String spells out what the variables hold now, without addresses.
func (c capture) String() string { return c.site + spell(reflect.ValueOf(c.variables), nil) }

// spell writes a value whole, but for functions and the library's own handles.
// above has the addresses on the way to it, so that a cycle ends.
func spell(v reflect.Value, above []uintptr) string {
	var parts []string
	switch kind := v.Kind(); {
	case kind == reflect.Invalid || kind == reflect.Func || kind == reflect.Chan || kind == reflect.UnsafePointer:
		return "-"
	case kind == reflect.Interface && !v.IsNil():
		return v.Elem().Type().String() + spell(v.Elem(), above)
	case kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Slice:
		if v.IsNil() || slices.Contains(above, v.Pointer()) && kind != reflect.Slice || isHandle(v.Type().Elem()) {
			return "-"
		}
		above = append(above, v.Pointer())
	}
	switch v.Kind() {
	case reflect.Pointer:
		return spell(v.Elem(), above)
	case reflect.Struct:
		for i := range v.NumField() {
			parts = append(parts, spell(v.Field(i), above))
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			parts = append(parts, spell(v.Index(i), above))
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			parts = append(parts, spell(key, above)+":"+spell(value, above))
		}
		slices.Sort(parts)
	default:
		return fmt.Sprintf("%#v", v)
	}
	return "{" + strings.Join(parts, " ") + "}"
}

// isHandle reports whether a type is one of those by which a model declares itself, such as a role.
func isHandle(t reflect.Type) bool {
	name, _, _ := strings.Cut(t.Name(), "[")
	return t.Kind() == reflect.Struct && strings.HasPrefix(t.PkgPath(), "mcheck/") &&
		(t.PkgPath() != "mcheck/checker" || slices.Contains([]string{"System", "Action", "Settings"}, name))
}
