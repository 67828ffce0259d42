package traces

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"mcheck/internal/base/words"
)

// Equal reports whether two values are the same. The names of the fields that
// v and w themselves sit in do not count.
func (v Value) Equal(w Value) bool { return equal(&v, &w) }

func equal(v, w *Value) bool {
	if v.Kind != w.Kind || v.Text != w.Text || len(v.Items) != len(w.Items) {
		return false
	}
	for i := range v.Items {
		if v.Items[i].Field != w.Items[i].Field || !equal(&v.Items[i], &w.Items[i]) {
			return false
		}
	}
	return true
}

// String writes the value on one line, with control characters escaped: a list
// as [1, 2], a set as {p0, p1}, a map as {x: 1}, a record as (phase=idle).
func (v Value) String() string {
	var b strings.Builder
	v.print(&b)
	return b.String()
}

func (v Value) print(b *strings.Builder) {
	switch v.Kind {
	case None:
		b.WriteString("none")
	case String:
		b.WriteString(strconv.Quote(v.Text))
	case List:
		v.printItems(b, "[", "]")
	case Set, Map:
		v.printItems(b, "{", "}")
	case Record:
		b.WriteString(words.Safe(v.Text))
		if v.Text == "" || len(v.Items) > 0 {
			v.printItems(b, "(", ")")
		}
	default:
		b.WriteString(words.Safe(v.Text))
	}
}

func (v Value) printItems(b *strings.Builder, open, shut string) {
	b.WriteString(open)
	for i, item := range v.Items {
		if v.Kind == Map && i%2 == 1 {
			b.WriteString(": ")
		} else if i > 0 {
			b.WriteString(", ")
		}
		if v.Kind == Record {
			b.WriteString(words.Safe(item.Field))
			b.WriteByte('=')
		}
		item.print(b)
	}
	b.WriteString(shut)
}

// Label writes a message as a textbook would, so that the record
// (Kind=REQ, Stamp=3) reads REQ(stamp=3). Fields at the end that are zero, false
// or empty are left out. [Trace.Labeler] does better where the run is known.
func (v Value) Label() string {
	tag, fields := v.tagged()
	if tag == "" {
		return v.String()
	}
	for len(fields) > 0 && fields[len(fields)-1].isZero() {
		fields = fields[:len(fields)-1]
	}
	return label(tag, slices.Clone(fields))
}

// Labeler returns a function like [Value.Label] that leaves out a field only if
// it is zero, false or empty in every message of that kind in the run. So
// messages of one kind all show the same fields.
func (t *Trace) Labeler() func(Value) string {
	used := map[[2]string]bool{}
	for _, m := range t.Messages {
		tag, fields := m.Value.tagged()
		for _, f := range fields {
			if !f.isZero() {
				used[[2]string{tag, f.Field}] = true
			}
		}
	}
	return func(v Value) string {
		tag, fields := v.tagged()
		if tag == "" {
			return v.String()
		}
		return label(tag, slices.DeleteFunc(slices.Clone(fields), func(f Value) bool {
			return f.isZero() && !used[[2]string{tag, f.Field}]
		}))
	}
}

// tagged splits a message into the name of its kind, if it has one, and the rest.
func (v Value) tagged() (tag string, fields []Value) {
	if v.Kind != Record {
		return "", nil
	}
	if v.Text != "" || len(v.Items) == 0 {
		return v.Text, v.Items
	}
	first := v.Items[0]
	switch strings.ToLower(first.Field) {
	case "kind", "type", "tag", "op":
		if first.Kind == Name || first.Kind == String {
			return first.Text, v.Items[1:]
		}
	}
	return "", nil
}

func label(tag string, fields []Value) string {
	for i := range fields {
		fields[i].Field = lowerFirst(fields[i].Field)
	}
	return Value{Kind: Record, Text: tag, Items: fields}.String()
}

// lowerFirst turns Stamp into stamp, and leaves ID alone.
func lowerFirst(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	if second, _ := utf8.DecodeRuneInString(name[size:]); !unicode.IsUpper(first) || unicode.IsUpper(second) {
		return name
	}
	return string(unicode.ToLower(first)) + name[size:]
}

func (v Value) isZero() bool {
	switch v.Kind {
	case None:
		return true
	case Bool:
		return v.Text == "false"
	case Int, Float:
		return v.Text == "0"
	case String:
		return v.Text == ""
	case Name:
		return false
	case Record:
		return v.Text == "" && !slices.ContainsFunc(v.Items, func(f Value) bool { return !f.isZero() })
	default:
		return len(v.Items) == 0
	}
}
