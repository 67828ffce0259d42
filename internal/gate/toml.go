package gate

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"mcheck/internal/base/words"
)

// node is a value in a TOML file that knows where it stands.
type node struct {
	key   string
	value any
	*place
}

// place is where a key is first written, and where those inside it are. The
// elements of an array are under their indices.
type place struct {
	line, offset int
	inside       map[string]*place
	elements     int
}

// lineError is a mistake on one line.
type lineError struct {
	error
	line int
}

func (e *lineError) Unwrap() error { return e.error }

// lineOf returns the line of the gate file that an error is about, or else the first.
func lineOf(err error) int {
	if at, ok := errors.AsType[*lineError](err); ok {
		return at.line
	}
	return 1
}

func (n node) blame(err error) error { return &lineError{err, n.line} }

func decode(text string) (node, error) {
	var root map[string]any
	err := toml.Unmarshal([]byte(text), &root)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := bad.Position()
		source := strings.Split(text, "\n")[line-1]
		problem := strings.TrimPrefix(bad.Error(), "toml: ")
		return node{}, &lineError{fmt.Errorf("this is not TOML: %s\n%s%s", problem, words.Caret(source, column-1), advice(source)), line}
	}
	if err != nil {
		return node{}, err
	}
	return node{value: root, place: locate(text)}, nil
}

// advice names the likely cause of a line that is not TOML.
func advice(line string) string {
	_, value, assigns := strings.Cut(line, "=")
	switch {
	case strings.ContainsAny(line, "“”‘’"):
		return "\nUse straight quotes."
	case strings.ContainsFunc(line, func(r rune) bool { return r > unicode.MaxASCII && unicode.In(r, unicode.Zs, unicode.Cf) }):
		return "\nThe line has a no-break space or another invisible character; type it again."
	case strings.HasPrefix(strings.TrimSpace(line), "```"):
		return "\nRemove Markdown's ``` lines."
	case strings.Contains(value, `\`):
		return "\nWrite a path with forward slashes, or in 'single quotes'."
	case assigns && strings.TrimSpace(value) != "" && !strings.ContainsAny(value, `"'`):
		return "\nText needs quotes, as in timeout = \"2m\"."
	}
	return ""
}

// locate finds the keys of a valid file.
func locate(text string) *place {
	l := locator{text: text, line: 1}
	l.Reset([]byte(text))
	root := &place{line: 1}
	table := root
	for l.NextExpression() {
		switch e := l.Expression(); e.Kind {
		case unstable.KeyValue:
			l.assignment(table, e)
		case unstable.Table, unstable.ArrayTable:
			table = l.descend(root, e.Key())
			if e.Kind == unstable.ArrayTable {
				table = l.element(table)
			}
		}
	}
	return root
}

type locator struct {
	unstable.Parser
	text         string
	line, offset int // of the last key
}

func (l *locator) descend(p *place, keys unstable.Iterator) *place {
	for keys.Next() {
		if p.elements > 0 {
			p = p.inside[strconv.Itoa(p.elements-1)]
		}
		key := keys.Node()
		l.line += strings.Count(l.text[l.offset:key.Raw.Offset], "\n")
		l.offset = int(key.Raw.Offset)
		p = l.child(p, string(key.Data))
	}
	return p
}

func (l *locator) child(p *place, key string) *place {
	if p.inside == nil {
		p.inside = map[string]*place{}
	}
	if p.inside[key] == nil {
		p.inside[key] = &place{line: l.line, offset: l.offset}
	}
	return p.inside[key]
}

func (l *locator) element(array *place) *place {
	array.elements++
	return l.child(array, strconv.Itoa(array.elements-1))
}

func (l *locator) assignment(table *place, e *unstable.Node) {
	l.value(l.descend(table, e.Key()), e.Value())
}

func (l *locator) value(p *place, v *unstable.Node) {
	for children := v.Children(); children.Next(); {
		if v.Kind == unstable.Array {
			l.value(l.element(p), children.Node())
		} else {
			l.assignment(p, children.Node())
		}
	}
}

func (n node) at(key string) *place { return cmp.Or(n.inside[key], n.place) }

// fields returns a table's entries in the order of the file. No two keys may have one usual spelling.
func (n node) fields(usual func(string) string) (fields []node, err error) {
	table, ok := n.value.(map[string]any)
	if !ok {
		return nil, n.blame(fmt.Errorf("%s must be a table, such as { name = \"value\" }", n.key))
	}
	for key, value := range table {
		fields = append(fields, node{key, value, n.at(key)})
	}
	slices.SortFunc(fields, func(a, b node) int { return cmp.Compare(a.offset, b.offset) })
	seen := map[string]bool{}
	for _, f := range fields {
		if seen[usual(f.key)] {
			return nil, f.blame(fmt.Errorf("%s is given twice", usual(f.key)))
		}
		seen[usual(f.key)] = true
	}
	return fields, nil
}

// items returns an array's elements. Any other value stands for a list of itself.
func (n node) items() (items []node) {
	array, ok := n.value.([]any)
	if !ok {
		return []node{n}
	}
	for i, value := range array {
		items = append(items, node{n.key, value, n.at(strconv.Itoa(i))})
	}
	return items
}

// text returns a string, number or boolean as it would be typed on the command line.
func (n node) text() (string, bool) {
	switch v := n.value.(type) {
	case string:
		return strings.TrimSpace(v), true
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), true
	case int64, bool:
		return fmt.Sprint(v), true
	}
	return "", false
}

func scalar[T any](n node, into *T, read func(string) (T, error)) (err error) {
	text, single := n.text()
	switch {
	case !single:
		return n.blame(fmt.Errorf("%s must be one string, number or boolean", n.key))
	case text == "":
		return n.blame(fmt.Errorf("%s is empty", n.key))
	}
	*into, err = read(text)
	if err != nil {
		return n.blame(fmt.Errorf("%s = %q: %w", n.key, text, err))
	}
	return nil
}

func list(n node, into *[]string) error {
	items := n.items()
	if len(items) == 0 {
		return n.blame(fmt.Errorf("%s is an empty list, so nothing would be checked", n.key))
	}
	*into = make([]string, len(items))
	for i, item := range items {
		if err := scalar(item, &(*into)[i], asText); err != nil {
			return err
		}
	}
	return nil
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
