package dotmodel

import (
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"mcheck/internal/base/words"
)

// The attributes that mean something to a model.
const (
	keyInitial = iota
	keyFinal
	keyHolds
	keyLabel
	keyFair
	keyPredicates
	keys
)

var (
	keyNames  = [keys]string{"initial", "final", "holds", "label", "fair", "predicates"}
	keyOwners = [keys]ast.Kind{ast.NodeKind, ast.NodeKind, ast.NodeKind, ast.EdgeKind, ast.EdgeKind, ast.GraphKind}
)

// value is an attribute as it was written.
type value struct {
	text string
	line int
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

// attributes reads a list that belongs to a node, an edge or a graph.
func (r *reader) attributes(owner ast.Kind, list ...*ast.Attr) (a attributes, err error) {
	for _, attr := range list {
		line, name := take(&r.source.attributes), strings.ToLower(unquote(attr.Key))
		switch key := slices.Index(keyNames[:], name); {
		case key >= 0 && keyOwners[key] == owner:
			a[key] = &value{strings.TrimSpace(unquote(attr.Val)), line}
		case key >= 0 && key != keyLabel:
			return a, errorAt(line, "%s is an attribute of %ss, not of %ss", name, keyOwners[key], owner)
		case key < 0 && !r.harmless[owner][name]:
			if meant := misspelt(owner, name); meant != "" {
				return a, errorAt(line, "unknown attribute %q; did you mean %q?", name, meant)
			}
			r.harmless[owner][name] = true
		}
	}
	for _, key := range []int{keyHolds, keyPredicates} {
		if err := a[key].checkNames(keyNames[key]); err != nil {
			return a, err
		}
	}
	if v := a[keyPredicates]; v != nil {
		r.predicates = append(r.predicates, v.names()...)
	}
	return a, nil
}

// misspelt returns the attribute that name is a slip for. Passing over such a
// name as a drawing attribute would quietly check a different model.
func misspelt(owner ast.Kind, name string) string {
	for key, meant := range keyNames {
		similar := strings.HasPrefix(name, meant[:1]) && words.Nearest(name, keyNames[key:key+1]) != ""
		if keyOwners[key] == owner && (similar && name != "fill" && name != "layer" || name == meant+"ness") {
			return meant
		}
	}
	return ""
}

func take(lines *[]int) int {
	line := (*lines)[0]
	*lines = (*lines)[1:]
	return line
}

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
func (v *value) checkNames(attribute string) error {
	for _, name := range v.names() {
		if strings.ContainsAny(name, `&|∧∨{}"`) || strings.IndexAny(name, "!¬~'") == 0 || slices.Contains([]string{"not", "and", "or"}, name) {
			return errorAt(v.line, "%s is a list of names, such as \"p q\", so it cannot have %.60q; leave out a predicate that is false", attribute, name)
		}
	}
	return nil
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
