// Package itf writes a trace in Apalache's Informal Trace Format.
//
// The variables are the fields of the state, or the one variable "state" if the
// state is not the same record throughout. Every position is written, so in a
// trace with a loop the last state repeats states[loop].
package itf

import (
	"bufio"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"mcheck/traces"
	"mcheck/traces/story"
)

type fileMeta struct {
	Format      string            `json:"format"`
	Source      string            `json:"source"`
	Description string            `json:"description"`
	Settings    map[string]string `json:"settings,omitempty"`
	VarTypes    map[string]string `json:"varTypes,omitempty"`
}

type stateMeta struct {
	Index   int    `json:"index"`
	Action  string `json:"action,omitempty"`
	Process string `json:"process,omitempty"`
	Event   string `json:"event,omitempty"`
}

// Write writes a valid trace.
func Write(w io.Writer, t *traces.Trace) error {
	s, states := story.Of(t), records(t)
	var whole valueType
	for _, state := range states {
		whole.admit(state)
	}
	record := whole.shapes[0]
	meta := fileMeta{
		Format: "ITF", Source: t.Model, Description: strings.Join(append([]string{s.Title() + "."}, s.Caption()...), " "),
		Settings: map[string]string{}, VarTypes: varTypes(record),
	}
	for _, setting := range t.Settings {
		meta.Settings[setting.Name] = setting.Value
	}
	e := encoder{bufio.NewWriter(w)}
	e.put(`{"#meta":`)
	e.json(meta)
	e.put(",\n\"vars\":")
	e.json(record.fields)
	if t.Loop != nil {
		e.put(",\n\"loop\":")
		e.json(*t.Loop)
	}
	e.put(",\n\"states\":[")
	for k, state := range states {
		about := stateMeta{Index: k}
		if k > 0 {
			about.Action, about.Process, about.Event = t.Steps[k-1].Action, t.Steps[k-1].Process, s.Sentence(k)
		}
		e.comma(k)
		e.put("\n{\"#meta\":")
		e.json(about)
		e.fields(record, state.Items, 1)
		e.put("}")
	}
	e.put("\n]}\n")
	return e.out.Flush()
}

// records returns every state as a record of the same variables.
func records(t *traces.Trace) []traces.Value {
	states, alike := make([]traces.Value, len(t.Steps)+1), true
	for k := range states {
		states[k] = t.Whole(k)
		alike = alike && states[k].Kind == traces.Record && states[k].Text == "" && len(states[k].Items) > 0 &&
			slices.EqualFunc(states[k].Items, states[0].Items, func(a, b traces.Value) bool { return a.Field == b.Field })
	}
	if !alike {
		for k, state := range states {
			state.Field = "state"
			states[k] = traces.Value{Kind: traces.Record, Items: []traces.Value{state}}
		}
	}
	return states
}

// fieldNames returns distinct names, none starting with #, for a record's fields.
func fieldNames(record traces.Value) []string {
	names := make([]string, 0, len(record.Items))
	for _, field := range record.Items {
		name := field.Field
		for strings.HasPrefix(name, "#") || slices.Contains(names, name) {
			name = "_" + name
		}
		names = append(names, name)
	}
	return names
}

type encoder struct {
	out *bufio.Writer // whose Flush reports any error
}

func (e encoder) put(text string) { _, _ = e.out.WriteString(text) }

func (e encoder) comma(index int) {
	if index > 0 {
		e.put(",")
	}
}

func (e encoder) json(v any) {
	data, _ := json.Marshal(v) // strings, integers and collections of them always encode
	_, _ = e.out.Write(data)
}

// fields writes the members of an object that already has some number of them.
func (e encoder) fields(s *shape, values []traces.Value, earlier int) {
	for i, name := range s.fields {
		e.comma(earlier + i)
		e.json(name)
		e.put(":")
		e.value(s.part(i), values[i])
	}
}

func (e encoder) list(open string, s *shape, items []traces.Value, shut string) {
	e.put(open)
	for i, item := range items {
		e.comma(i)
		e.value(s.part(i), item)
	}
	e.put(shut)
}

// value writes a value that its type has admitted.
func (e encoder) value(t *valueType, v traces.Value) {
	s := t.find(v)
	if t.isVariant() {
		e.put(`{"tag":`)
		e.json(s.tag)
		e.put(`,"value":`)
		defer e.put("}")
	}
	switch s.kind {
	case traces.Bool:
		e.put(v.Text)
	case traces.Int:
		e.put(`{"#bigint":"` + v.Text + `"}`)
	case traces.Float:
		e.json(map[string]string{"#unserializable": v.Text})
	case traces.List:
		e.list("[", s, v.Items, "]")
	case traces.Set:
		e.list(`{"#set":[`, s, v.Items, "]}")
	case traces.Map:
		e.put(`{"#map":[`)
		for i := 0; i+1 < len(v.Items); i += 2 {
			e.comma(i)
			e.list("[", s, v.Items[i:i+2], "]")
		}
		e.put("]}")
	case traces.Record:
		e.put("{")
		e.fields(s, v.Items, 0)
		e.put("}")
	default:
		e.json(v.Text)
	}
}
