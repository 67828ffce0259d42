package story

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"mcheck/internal/base/words"
	"mcheck/traces"
)

// Changes lists what step k changes. The acting process's own variables go
// without its name.
func (s *Story) Changes(k int) []string { return s.changes(k, traces.Change.String) }

// BriefChanges is like [Story.Changes], without the old values.
func (s *Story) BriefChanges(k int) []string { return s.changes(k, traces.Change.Brief) }

func (s *Story) changes(k int, write func(traces.Change) string) []string {
	var all []string
	state, own := s.At(k).Value, s.own(k)
	for _, c := range traces.Changes(s.At(k-1).Value, state) {
		if n := len(own); len(c.Path) > n && slices.Equal(c.Path[:n], own) && !strings.HasPrefix(c.Path[n], "[") &&
			!slices.ContainsFunc(state.Items, func(f traces.Value) bool { return f.Field == c.Path[n] }) {
			c.Path = c.Path[n:]
		}
		all = append(all, write(c))
	}
	return all
}

// own returns the path to the variables of whoever takes step k: a process's
// field or, in a model without processes, its entry in the only map of records.
func (s *Story) own(k int) []string {
	if actor := s.Actor(k); actor >= 0 {
		return []string{s.Processes[actor]}
	}
	var path []string
	for _, field := range s.At(k).Value.Items {
		if field.Kind == traces.Map && holdsRecords(field) {
			if path != nil {
				return nil
			}
			path = []string{field.Field, "[" + s.Who(k) + "]"}
		}
	}
	return path
}

func holdsRecords(v traces.Value) bool {
	return (v.Kind == traces.List || v.Kind == traces.Map) && len(v.Items) > 0 && v.Items[len(v.Items)-1].Kind == traces.Record
}

// Variables yields the name and the value of a record's field or, if that is a
// list or a map of records, of each entry in it.
func Variables(field traces.Value) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		name := words.Safe(field.Field)
		if !holdsRecords(field) {
			yield(name, fields(field))
			return
		}
		for i := 0; i < len(field.Items); i++ {
			key := strconv.Itoa(i)
			if field.Kind == traces.Map {
				key = field.Items[i].String()
				i++
			}
			if !yield(name+"["+key+"]", fields(field.Items[i])) {
				return
			}
		}
	}
}

// State writes the whole state at a position: a line for each of its fields,
// then for each channel that is not empty.
func (s *Story) State(position int) []string {
	state := s.At(position)
	var lines []string
	if v := state.Value; v.Kind == traces.Record && v.Text == "" {
		for p, field := range v.Items {
			if slices.Contains(state.Down, p) {
				field = traces.Value{Kind: traces.Name, Field: field.Field, Text: "down"}
			}
			for name, value := range Variables(field) {
				lines = append(lines, name+": "+value)
			}
		}
	} else if v.Kind != traces.None || len(s.Processes) == 0 {
		lines = append(lines, v.String())
	}
	for _, c := range state.Channels {
		lines = append(lines, fmt.Sprintf("%s → %s: %s", s.Name(c.From), s.Name(c.To), strings.Join(s.Contents(c), ", ")))
	}
	return lines
}

// Contents labels the messages in a channel.
func (s *Story) Contents(c traces.Channel) []string {
	labels := make([]string, len(c.Messages))
	for i, m := range c.Messages {
		labels[i] = s.Label(m)
	}
	return labels
}

// fields writes a value, without the brackets if it is a plain record.
func fields(v traces.Value) string {
	text := v.String()
	if v.Kind == traces.Record && v.Text == "" && len(v.Items) > 0 {
		return text[1 : len(text)-1]
	}
	return text
}
