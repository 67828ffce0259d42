package formula

import (
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/model"
	"mcheck/internal/base/atoms"
	"mcheck/internal/base/words"
	"mcheck/traces"
)

// addComparison gives a property the condition and the words of an atom.
func addComparison(prog *model.Program, p *model.Property, atom string) error {
	c, _ := atoms.ComparisonAt(atom)
	left, err := resolveField(prog, c.Left)
	if err != nil {
		return err
	}
	holds, right, err := compare(prog, left, c)
	if err != nil {
		return err
	}
	p.Atoms[atom] = prog.AddCondition(model.Condition{Site: p.Site, Name: atom, Holds: holds})
	p.Words = append(p.Words, left.spell(prog, p.Site, atom)...)
	if right != nil {
		p.Words = append(p.Words, right.spell(prog, p.Site, atom)...)
	}
	return nil
}

// compare returns the condition of a comparison, and its right side if that is a field.
// Where a state lacks a field, only != is true.
func compare(prog *model.Program, left *field, c atoms.Comparison) (func(view any) bool, *field, error) {
	t, ordered := target(left.Type), c.Op != "==" && c.Op != "!="
	if ordered && !isNumber(t) {
		return nil, nil, fmt.Errorf("%s is no number, so it can be compared only with == and !=", c.Left)
	}
	right, fieldErr := resolveField(prog, c.Right)
	if fieldErr == nil && (target(right.Type).Go == t.Go || isNumber(t) && isNumber(target(right.Type))) {
		return func(view any) bool {
			a, hasA := left.in(view)
			b, hasB := right.in(view)
			return (hasA && hasB && relates(c.Op, isNumber(t), a, b)) != (c.Op == "!=")
		}, right, nil
	}
	_, isConstant := number(traces.Value{Text: c.Right})
	is, err := left.literal(left.Type, c.Right)
	switch {
	case fieldErr != nil && !isConstant && !strings.ContainsAny(c.Right[:1], `"{`) && strings.ContainsAny(c.Right, ".[("):
		return nil, nil, fieldErr
	case fieldErr == nil && strings.ContainsAny(c.Right, ".[("):
		return nil, nil, fmt.Errorf("a %v cannot be compared with a %v", t.Go, right.Go)
	case err != nil:
		return nil, nil, err
	case t.Role == codec.Time && prog.Renaming != "" && c.Right != "0":
		return nil, nil, errors.New("the model renames its logical times, so a time can be compared only with another, or with 0")
	case ordered:
		is = func(v traces.Value) bool { return relates(c.Op, true, v, traces.Value{Text: c.Right}) }
	}
	return func(view any) bool {
		v, has := left.in(view)
		return (has && is(v)) != (c.Op == "!=")
	}, nil, nil
}

func isInteger(t *codec.Type) bool { return t.Kind >= reflect.Int && t.Kind <= reflect.Uintptr }

func isNumber(t *codec.Type) bool {
	return (isInteger(t) || t.Kind == reflect.Float32 || t.Kind == reflect.Float64) && !opaque(t) && t.Role != codec.ID && t.Role != codec.Set
}

func number(v traces.Value) (*big.Float, bool) { return new(big.Float).SetPrec(80).SetString(v.Text) }

// relates takes != for ==.
func relates(op string, numeric bool, a, b traces.Value) bool {
	x, isX := number(a)
	y, isY := number(b)
	if !numeric || !isX || !isY {
		return (op == "==" || op == "!=") && a.Equal(b)
	}
	return strings.Contains(op, [...]string{"<", "=", ">"}[1+x.Cmp(y)])
}

// literal returns a test for a value as traces show it. It is an error if the type has no such value.
func (f *field) literal(t *codec.Type, text string) (func(traces.Value) bool, error) {
	if text == "none" && (t.Kind == reflect.Pointer || t.Kind == reflect.Interface) {
		return func(v traces.Value) bool { return v.Kind == traces.None }, nil
	}
	t, word := target(t), atoms.Unquote(text)
	var known []string
	switch id, err := strconv.Atoi(word); {
	case t.Role == codec.ID && err == nil:
		if id >= 0 && id < len(f.names) {
			word = f.names[id]
		} else if id == -1 {
			word = "nobody"
		}
	case t.Role == codec.ID:
		known = append(slices.Clone(f.names), "nobody")
	case opaque(t) && isInteger(t):
		known = constants(t)
	case opaque(t), t.Kind == reflect.String:
		if word != "" {
			f.texts = append(f.texts, text)
		}
	case t.Kind == reflect.Bool:
		word, known = strings.ToLower(word), []string{"false", "true"}
	case isNumber(t):
		if _, ok := number(traces.Value{Text: text}); !ok {
			return nil, fmt.Errorf("%s is neither a number nor a field that holds one", words.Safe(text))
		}
		return func(v traces.Value) bool { return relates("==", true, v, traces.Value{Text: text}) }, nil
	case t.Role == codec.Set || t.Kind == reflect.Map && t.Elem.Size == 0:
		return f.setLiteral(t, text)
	default:
		return nil, fmt.Errorf("a formula cannot spell a value of type %v; compare its parts or its len, or name a predicate", t.Go)
	}
	if known != nil && !slices.Contains(known, word) {
		return nil, words.Unknown("value", word, known)
	}
	return func(v traces.Value) bool { return v.Kind != traces.None && v.Text == word }, nil
}

func (f *field) setLiteral(t *codec.Type, text string) (func(traces.Value) bool, error) {
	inner, braced := strings.CutPrefix(text, "{")
	if !braced {
		return nil, errors.New("a set is written as in {p0, p1}")
	}
	member := t.Key
	if t.Role == codec.Set {
		member = &codec.Type{Role: codec.ID}
	}
	var members []func(traces.Value) bool
	for word := range strings.SplitSeq(strings.TrimSuffix(inner, "}"), ",") {
		if strings.TrimSpace(word) == "" {
			continue
		}
		is, err := f.literal(member, strings.TrimSpace(word))
		if err != nil {
			return nil, err
		}
		members = append(members, is)
	}
	return func(v traces.Value) bool {
		absent := func(is func(traces.Value) bool) bool { return !slices.ContainsFunc(v.Items, is) }
		extra := func(item traces.Value) bool {
			return !slices.ContainsFunc(members, func(is func(traces.Value) bool) bool { return is(item) })
		}
		return v.Kind == traces.Set && !slices.ContainsFunc(members, absent) && !slices.ContainsFunc(v.Items, extra)
	}, nil
}

// constants lists the names that an enumeration gives to its first values.
func constants(t *codec.Type) (names []string) {
	const most = 1024
	for i := -1; i < most; i++ {
		value := reflect.New(t.Go)
		value.Elem().Set(reflect.ValueOf(i).Convert(t.Go))
		func() {
			defer func() { _ = recover() }() // it has no such value
			if name := value.Interface().(fmt.Stringer).String(); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}()
	}
	return names
}
