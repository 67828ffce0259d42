package dotmodel

import (
	"slices"
	"strings"
	"unicode"

	"mcheck/internal/base/words"
)

// owner is the kind of thing that an attribute belongs to.
type owner int

const (
	ofGraph owner = iota
	ofNode
	ofEdge
	owners
)

var ownerNames = [owners]string{"graph", "node", "edge"}

// The attributes that mean something to a model. From keyLabel on they are Graphviz's own.
const (
	keyInitial = iota
	keyFinal
	keyHolds
	keyFair
	keyPredicates
	keyLabel
	keyExternalLabel
	keyKey
	keyShape
	keyStyle
	keyFillColor
	keyPeripheries
	keyDirection
	keys
)

var (
	keyNames  = [keys]string{"initial", "final", "holds", "fair", "predicates", "label", "xlabel", "key", "shape", "style", "fillcolor", "peripheries", "dir"}
	keyOwners = [keyLabel + 1]owner{ofNode, ofNode, ofNode, ofEdge, ofGraph, ofEdge}
)

// value is an attribute as it was written.
type value struct {
	text string
	line int
	html bool
}

// attributes has nil for what is not set.
type attributes [keys]*value

func (a attributes) over(defaults attributes) attributes {
	for key, v := range a {
		if v != nil {
			defaults[key] = v
		}
	}
	return defaults
}

// attributes reads any number of lists in brackets.
func (r *reader) attributes(of owner) (a attributes) {
	for r.accept("[") {
		for r.err == nil && !r.accept("]") {
			r.attribute(of, r.expect(identifier), &a)
			if r.kind == "," || r.kind == ";" {
				r.advance()
			}
		}
	}
	return a
}

// attribute reads the "= value" after a name.
func (r *reader) attribute(of owner, t token, into *attributes) {
	r.expect("=")
	given, name := r.expect(identifier), strings.ToLower(t.text)
	key := slices.Index(keyNames[:], name)
	switch {
	case key >= keyLabel, key >= 0 && keyOwners[key] == of:
		into[key] = &value{strings.TrimSpace(given.text), t.line, given.html}
	case key >= 0:
		r.fail(t.line, "%s is an attribute of %ss, not of %ss", name, ownerNames[keyOwners[key]], ownerNames[of])
		return
	case !r.harmless[of][name]:
		if meant := misspelt(of, name); meant != "" {
			r.fail(t.line, "unknown attribute %q; did you mean %q?", name, meant)
		}
		r.harmless[of][name] = true
	}
	if key == keyHolds || key == keyPredicates {
		r.checkNames(into[key], name)
	}
	if key == keyPredicates {
		r.drawing.predicates = append(r.drawing.predicates, into[key].names()...)
	}
}

// misspelt returns the attribute that name is a slip for. Passing over such a
// name as a drawing attribute would quietly check a different model.
func misspelt(of owner, name string) string {
	for key, meant := range keyNames[:len(keyOwners)] {
		similar := strings.HasPrefix(name, meant[:1]) && words.Nearest(name, keyNames[key:key+1]) != ""
		if keyOwners[key] == of && (similar && name != "fill" && name != "layer" || name == meant+"ness") {
			return meant
		}
	}
	return ""
}

// has reports whether a list of styles has one.
func (v *value) has(style string) bool { return strings.Contains(strings.ToLower(v.String()), style) }

func (v *value) String() string {
	if v == nil {
		return ""
	}
	return v.text
}

// names reads a list of predicates, which may be written as a set: {p, q}, [p, q] or ∅.
func (v *value) names() []string {
	list := lineBreaks.Replace(v.String())
	for _, pair := range []string{"{}", "[]", "()"} {
		if strings.HasPrefix(list, pair[:1]) && strings.HasSuffix(list, pair[1:]) {
			list = list[1 : len(list)-1]
		}
	}
	return strings.FieldsFunc(list, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;∅", r) })
}

// lineBreaks are how a Graphviz label, from which a list is often copied, starts a new line.
var lineBreaks = strings.NewReplacer(`\n`, " ", `\l`, " ", `\r`, " ")

// checkNames refuses a formula in place of a list. Read as one odd name, p&&q
// would quietly leave p and q false.
func (r *reader) checkNames(v *value, attribute string) {
	for _, name := range v.names() {
		if strings.ContainsAny(name, `&|∧∨{}"`) || strings.IndexAny(name, "!¬~'") == 0 || slices.Contains([]string{"not", "and", "or"}, name) {
			r.fail(v.line, "%s is a list of names, such as \"p q\", so it cannot have %.60q; leave out a predicate that is false", attribute, name)
		}
	}
}

func (a attributes) flag(key int) (bool, error) {
	switch strings.ToLower(a[key].String()) {
	case "true", "yes", "1":
		return true, nil
	case "false", "no", "0", "":
		return false, nil
	}
	return false, errorAt(a[key].line, "%s must be true or false, not %q", keyNames[key], a[key].text)
}
