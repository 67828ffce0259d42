package traces

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/go-cmp/cmp"

	"mcheck/internal/base/words"
)

// Change is one difference between two values.
type Change struct {
	// Path leads to the part that changed, through field names and
	// "[index]" or "[key]". It is empty if the value changed as a whole.
	Path []string
	// Before is nil for a part that is new, and After for one that has gone.
	Before, After *Value
}

// Changes lists the smallest parts that differ between two values, in order. A
// set, a list whose length changes and a short list of which several plain
// items change are each one part.
func Changes(before, after Value) []Change {
	var r reporter
	r.compare(nil, &before, &after)
	return r.changes
}

// String writes "p0.phase: idle → waiting". Of a large set it gives only the
// members that came and went, and of a long list, or a name of many
// words, only what was appended.
func (c Change) String() string {
	if len(c.Path) == 0 {
		return c.difference()
	}
	return c.path() + ": " + c.difference()
}

func (c Change) path() string {
	var path strings.Builder
	for i, name := range c.Path {
		if i > 0 && !strings.HasPrefix(name, "[") {
			path.WriteByte('.')
		}
		path.WriteString(words.Safe(name))
	}
	return path.String()
}

// short is the most items of a collection that are shown whole.
const short = 4

func (c Change) difference() string {
	was, is := c.Before, c.After
	switch {
	case was == nil:
		return "(absent) → " + is.String()
	case is == nil:
		return was.String() + " → (absent)"
	case was.Kind == Name && is.Kind == Name && strings.Count(was.Text, " ") >= short-2 && strings.HasPrefix(is.Text, was.Text+" "):
		return "appends" + words.Safe(is.Text[len(was.Text):])
	case was.Kind != is.Kind || min(len(was.Items), len(is.Items)) < short-1:
	case was.Kind == Set:
		return strings.Join(append(only("gains ", is.Items, was.Items), only("loses ", was.Items, is.Items)...), ", ")
	case appends(was, is):
		return "appends " + Value{Kind: List, Items: is.Items[len(was.Items):]}.String()
	}
	return was.String() + " → " + is.String()
}

// only phrases the members of these that are not among those, if there are any.
func only(verb string, these, those []Value) []string {
	known := make(map[string]bool, len(those))
	for _, v := range those {
		known[v.String()] = true
	}
	rest := slices.DeleteFunc(slices.Clone(these), func(v Value) bool { return known[v.String()] })
	if len(rest) == 0 {
		return nil
	}
	return []string{verb + Value{Kind: Set, Items: rest}.String()}
}

// part names a piece of a value. go-cmp visits map keys in sorted order, whereas
// its alignment of slices varies from run to run, so values are compared as maps.
type part struct {
	Order int
	Name  string
}

func parts(v *Value) map[part]*Value {
	all := make(map[part]*Value, len(v.Items))
	for i := range v.Items {
		switch {
		case v.Kind == Record:
			all[part{i, v.Items[i].Field}] = &v.Items[i]
		case v.Kind == List:
			all[part{i, "[" + strconv.Itoa(i) + "]"}] = &v.Items[i]
		case i%2 == 1:
			order, _ := strconv.Atoi(v.Items[i-1].Text) // other keys sort by their text
			all[part{order, "[" + v.Items[i-1].String() + "]"}] = &v.Items[i]
		}
	}
	return all
}

// divisible reports whether two values are best compared part by part.
func divisible(v, w *Value) bool {
	if v == nil || w == nil || v.Kind != w.Kind || v.Text != w.Text {
		return false
	}
	switch v.Kind {
	case Record:
		return slices.EqualFunc(v.Items, w.Items, func(a, b Value) bool { return a.Field == b.Field })
	case Map:
		return true
	case List:
		if len(v.Items) != len(w.Items) || len(v.Items) == 0 {
			return false
		}
		differing := 0
		for i := range v.Items {
			if !equal(&v.Items[i], &w.Items[i]) {
				differing++
			}
		}
		return differing == 1 || len(v.Items) > 2*short || v.Items[0].Kind >= List
	default:
		return false
	}
}

var wholeParts = sync.OnceValue(func() cmp.Option { return cmp.Comparer(equal) })

// reporter collects the changes that go-cmp finds among the parts of a value.
// It is given one level at a time, so that equal parts cost no reflection.
type reporter struct {
	changes []Change
	path    []string
	steps   []cmp.PathStep
}

func (r *reporter) compare(path []string, before, after *Value) {
	if !divisible(before, after) {
		if before == nil || after == nil || !equal(before, after) {
			r.changes = append(r.changes, Change{path, before, after})
		}
		return
	}
	was, is := parts(before), parts(after)
	for key, v := range was {
		if w := is[key]; w != nil && equal(v, w) {
			delete(was, key)
			delete(is, key)
		}
	}
	level := reporter{path: path}
	cmp.Equal(was, is, wholeParts(), cmp.Reporter(&level))
	r.changes = append(r.changes, level.changes...)
}

func (r *reporter) PushStep(step cmp.PathStep) { r.steps = append(r.steps, step) }

func (r *reporter) PopStep() { r.steps = r.steps[:len(r.steps)-1] }

func (r *reporter) Report(result cmp.Result) {
	step, ok := r.steps[len(r.steps)-1].(cmp.MapIndex)
	if !ok || result.Equal() {
		return
	}
	var before, after *Value
	was, is := step.Values()
	if was.IsValid() {
		before, _ = was.Interface().(*Value)
	}
	if is.IsValid() {
		after, _ = is.Interface().(*Value)
	}
	key, _ := step.Key().Interface().(part)
	r.compare(append(slices.Clip(r.path), key.Name), before, after)
}
