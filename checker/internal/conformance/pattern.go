package conformance

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"mcheck/checker/internal/codec"
	"mcheck/internal/base/words"
	"mcheck/traces"
)

// patternOf turns decoded JSON into a pattern: an object is a Record, an array a List and a number a Float.
func patternOf(data any) (p traces.Value) {
	switch data := data.(type) {
	case bool:
		p.Kind, p.Text = traces.Bool, strconv.FormatBool(data)
	case json.Number:
		p.Kind, p.Text = traces.Float, string(data)
	case string:
		p.Kind, p.Text = traces.String, data
	case []any:
		p.Kind = traces.List
		for _, item := range data {
			p.Items = append(p.Items, patternOf(item))
		}
	case map[string]any:
		p.Kind = traces.Record
		for _, key := range slices.Sorted(maps.Keys(data)) {
			item := patternOf(data[key])
			if key == "#type" && item.Kind == traces.String {
				p.Text = item.Text
				continue
			}
			item.Field = key
			p.Items = append(p.Items, item)
		}
	}
	return p
}

// Difference is a field in which a step of the model is not as logged. Its values are JSON.
type Difference struct {
	Field  string          `json:"field"` // such as "from" or "state.p1.Got"
	Logged json.RawMessage `json:"logged"`
	Model  json.RawMessage `json:"model"`
}

// matcher compares patterns with the model's values. A pattern may leave out the
// fields of a record and the entries of a PerID. Any other collection is whole.
type matcher struct {
	path []string
	// explains has it go on past a difference, and list them all.
	explains    bool
	differences []Difference
	// timesDiffer says that some difference may have been one of logical times.
	timesDiffer bool
	// err is the first field that a pattern names and its value's type does not have.
	err error
	// anyType is set inside an interface's value, unless the pattern names its type.
	anyType bool
	// lacked is told of a field that an interface's value lacks, and that another type may have.
	lacked func(path []string, field string)
	ids    []string // the keys that a PerID may have
}

// at matches a part of a value, whose type is nil if it is not known.
func (m *matcher) at(name string, p, v *traces.Value, t *codec.Type) bool {
	for t != nil && t.Kind == reflect.Pointer {
		t = t.Elem
	}
	m.path = append(m.path, name)
	same := m.match(p, v, t)
	m.path = m.path[:len(m.path)-1]
	return same
}

func (m *matcher) differ(p, v *traces.Value, t *codec.Type) bool {
	if !m.timesDiffer && (p.Kind != traces.String || v.Kind != traces.Record) {
		m.timesDiffer = t == nil || t.MayHoldTimes()
	}
	if m.explains {
		logged, _ := p.MarshalJSON()
		shown, _ := v.MarshalJSON()
		m.differences = append(m.differences, Difference{strings.Join(m.path, "."), logged, shown})
	}
	return false
}

func (m *matcher) match(p, v *traces.Value, t *codec.Type) bool {
	switch {
	case p.Kind == traces.Record && v.Kind == traces.Record:
		return m.record(p, v, t)
	case p.Kind == traces.Record && v.Kind == traces.Map:
		return m.entries(p, v, t)
	case p.Kind == traces.List && v.Kind == traces.List && len(p.Items) == len(v.Items):
		same := true
		for i := 0; i < len(p.Items) && (same || m.explains); i++ {
			same = m.at(strconv.Itoa(i), &p.Items[i], &v.Items[i], elem(t)) && same
		}
		return same
	case p.Kind == traces.List && (v.Kind == traces.Set || v.Kind == traces.Map):
		return m.members(p, v) || m.differ(p, v, t)
	}
	return sameScalar(p, v) || m.differ(p, v, t)
}

func elem(t *codec.Type) *codec.Type {
	if t == nil {
		return nil
	}
	return t.Elem
}

func sameScalar(p, v *traces.Value) bool {
	switch p.Kind {
	case traces.None: // which is how Go logs an empty slice or map
		return v.Kind == traces.None || len(v.Items) == 0 && (v.Kind == traces.List || v.Kind == traces.Set || v.Kind == traces.Map)
	case traces.Bool:
		return v.Kind == traces.Bool && p.Text == v.Text
	case traces.Float:
		return (v.Kind == traces.Int || v.Kind == traces.Float) && sameNumber(p.Text, v)
	case traces.String:
		if v.Kind == traces.Record { // a message may go by its kind alone
			kind, _, _ := strings.Cut(v.Label(), "(")
			return kind != "" && p.Text == kind
		}
		// Some loggers put a number in quotes, so that no digit is lost.
		return p.Text == v.Text && v.Kind >= traces.Int && v.Kind <= traces.Name
	}
	return false
}

// sameNumber takes 1.0 for 1, as long as a float64 can tell the integer from its neighbours.
func sameNumber(text string, v *traces.Value) bool {
	if text == v.Text {
		return true
	}
	logged, err := strconv.ParseFloat(text, 64)
	shown, _ := strconv.ParseFloat(v.Text, 64)
	return err == nil && logged == shown && (v.Kind == traces.Float || math.Abs(shown) < 1<<53)
}

func (m *matcher) record(p, v *traces.Value, t *codec.Type) bool {
	if p.Text != "" && p.Text != v.Text {
		return m.differ(p, v, t)
	}
	defer func(outer bool) { m.anyType = outer }(m.anyType)
	m.anyType = m.anyType || p.Text != v.Text
	same, lacks, before := true, false, len(m.differences)
	for i := range p.Items { // all of them, so that an unknown field is always met
		name := p.Items[i].Field
		k := slices.IndexFunc(v.Items, func(field traces.Value) bool { return field.Field == name })
		if k < 0 {
			keys, _ := v.Keys()
			k = index(keys, name)
			if k < 0 && !m.anyType {
				m.err = cmp.Or(m.err, unknown(m.path, "field", name, keys))
			} else if k < 0 {
				m.lacked(m.path, name)
			}
		}
		if k < 0 {
			lacks = true
			continue
		}
		same = m.at(v.Items[k].Field, &p.Items[i], &v.Items[k], fieldType(t, v.Items[k].Field)) && same
	}
	if lacks {
		m.differences = m.differences[:before] // it is of another type, so it differs as a whole
		return m.differ(p, v, t)
	}
	return same
}

func unknown(path []string, what, name string, known []string) error {
	return fmt.Errorf("in %s, %w", strings.Join(path, "."), words.Unknown(what, name, known))
}

func fieldType(t *codec.Type, name string) *codec.Type {
	for i := 0; t != nil && i < len(t.Fields); i++ {
		if t.Fields[i].Name == name {
			return t.Fields[i].Type
		}
	}
	return nil
}

// entries matches an object with a map.
func (m *matcher) entries(p, v *traces.Value, t *codec.Type) bool {
	keys, named := v.Keys()
	perID := t != nil && t.Role == codec.PerID
	if !named || p.Text != "" || len(p.Items) != len(keys) && !perID {
		return m.differ(p, v, t)
	}
	same := true
	for i := range p.Items {
		key := p.Items[i].Field
		if perID && spell("process", &key, m.ids) != nil {
			m.err = cmp.Or(m.err, unknown(m.path, "process", key, m.ids))
		}
		k := slices.Index(keys, key)
		if k < 0 {
			return m.differ(p, v, t)
		}
		same = m.at(keys[k], &p.Items[i], &v.Items[2*k+1], elem(t)) && same
	}
	return same
}

// members matches an array, in any order, with a set or with the pairs of a map.
// Patterns may be partial, so it takes a bipartite matching.
func (m *matcher) members(p, v *traces.Value) bool {
	members := v.Items
	if v.Kind == traces.Map {
		members = nil
		for pair := range slices.Chunk(v.Items, 2) {
			members = append(members, traces.Value{Kind: traces.List, Items: pair})
		}
	}
	n := len(members)
	if len(p.Items) != n {
		return false
	}
	defer func(explains bool) { m.explains = explains }(m.explains)
	m.explains = false
	owner, tried := make([]int, n), make([]int, n) // for each member: its pattern, and the last round that tried it, from 1
	var place func(pattern, round int) bool
	place = func(pattern, round int) bool {
		for offset := range n {
			k := (pattern + offset) % n
			if tried[k] == round || !m.match(&p.Items[pattern], &members[k], nil) {
				continue
			}
			tried[k] = round
			if owner[k] == 0 || place(owner[k]-1, round) {
				owner[k] = pattern + 1
				return true
			}
		}
		return false
	}
	for pattern := range n {
		if !place(pattern, pattern+1) {
			return false
		}
	}
	return true
}

// brief writes a pattern for a message.
func brief(p traces.Value) string {
	text, _ := p.MarshalJSON()
	return fmt.Sprintf("%.60s", text)
}
