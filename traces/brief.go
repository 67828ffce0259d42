package traces

import (
	"slices"
	"strings"
)

// BriefLabel is like [Value.Label], but leaves out every field that is zero,
// false or empty, at any depth.
func (v Value) BriefLabel() string {
	tag, fields := v.tagged()
	if tag == "" {
		return v.withoutZeros().String()
	}
	return label(tag, Value{Kind: Record, Items: fields}.withoutZeros().Items)
}

// PositionalLabel is like [Value.Label], but gives every field, in order, without its name: REQ(3, 0).
func (v Value) PositionalLabel() string {
	tag, fields := v.tagged()
	if tag == "" || len(fields) == 0 {
		return v.BriefLabel()
	}
	values := make([]string, len(fields))
	for i, field := range fields {
		values[i] = field.withoutZeros().String()
	}
	return label(tag, nil) + "(" + strings.Join(values, ", ") + ")"
}

// Tag returns the name of a message's kind, or else its [Value.BriefLabel].
func (v Value) Tag() string {
	if tag, _ := v.tagged(); tag != "" {
		return label(tag, nil)
	}
	return v.BriefLabel()
}

func (v Value) withoutZeros() Value {
	items := make([]Value, 0, len(v.Items))
	for _, item := range v.Items {
		if v.Kind != Record || !item.isZero() {
			items = append(items, item.withoutZeros())
		}
	}
	v.Items = items
	return v
}

// Brief writes a change without the old value and without fields that are zero:
// "phase=waiting", or "log appends [7]".
func (c Change) Brief() string {
	path, was, is := c.path(), c.Before, c.After
	switch {
	case path == "":
		return c.difference()
	case is == nil:
		return path + " removed"
	case was != nil && len(was.Items) > 0 && appends(was, is):
		return path + " appends " + Value{Kind: List, Items: is.Items[len(was.Items):]}.withoutZeros().String()
	}
	return path + "=" + is.withoutZeros().String()
}

// appends reports whether a list has only grown at its end.
func appends(was, is *Value) bool {
	return was.Kind == List && is.Kind == List && len(is.Items) > len(was.Items) &&
		slices.EqualFunc(was.Items, is.Items[:len(was.Items)], Value.Equal)
}
