package saved

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"

	"mcheck/traces"
)

// Write writes a valid trace so that Read gives it back, with a line for each
// step, message and type.
func Write(w io.Writer, t *traces.Trace) error {
	var compact bytes.Buffer
	if err := WriteLine(&compact, t); err != nil {
		return err
	}
	return writeLines(w, compact.Bytes())
}

// WriteLine is Write on a single line, as in a file of JSON Lines.
func WriteLine(w io.Writer, t *traces.Trace) error {
	types := newTypeTable()
	d := build(t, func(v traces.Value) *int { return new(types.number(v)) })
	d.Format, d.Version, d.Types = formatName, Version, types.shapes
	d.Model, d.Outcome, d.Property, d.Kind, d.Formula = t.Model, t.Outcome, t.Property, t.Kind, t.Formula
	d.Visible, d.Causes = t.Visible, t.Causes
	d.Settings = convert(t.Settings, func(s traces.Setting) setting { return setting(s) })
	phases := func(s *traces.State) []phase {
		return convert(s.Phases, func(p traces.Phase) phase { return phase(p) })
	}
	d.InitialPhases = phases(&t.Initial)
	for i := range d.Steps {
		d.Steps[i].Phases = phases(&t.Steps[i].State)
	}
	return json.NewEncoder(w).Encode(d)
}

// Report returns the trace as it appears in a JSON report: its initial state,
// steps, loop and explanation, without what only Read needs.
func Report(t *traces.Trace) json.Marshaler { return report{t} }

type report struct{ trace *traces.Trace }

func (r report) MarshalJSON() ([]byte, error) {
	if r.trace == nil {
		return []byte("null"), nil
	}
	return json.Marshal(build(r.trace, func(traces.Value) *int { return nil }))
}

func build(t *traces.Trace, typeOf func(traces.Value) *int) *document[traces.Value] {
	d := &document[traces.Value]{
		Reason: t.Reason, Processes: t.Processes, Initial: t.Whole(0),
		Steps: make([]step[traces.Value], len(t.Steps)), Decided: t.Decided, Loop: t.Loop, Renaming: t.Renaming, Cut: t.Cut, Marked: t.Marked,
		Fairness: convert(t.Fairness, func(o traces.Obligation) obligation { return obligation(o) }),
	}
	d.Operations = convert(t.Operations, func(o traces.Operation) operation { return operation(o) })
	d.Abstract = convert(t.Abstract, func(a traces.AbstractStep) abstractStep { return abstractStep(a) })
	d.InitialType = typeOf(d.Initial)
	for i := range t.Steps {
		s := &t.Steps[i]
		state := t.Whole(i + 1)
		d.Steps[i] = step[traces.Value]{
			Action: s.Action, Process: s.Process, Kind: s.Kind, Sent: s.Sent, Choices: s.Choices, Note: s.Note,
			State: state, Type: typeOf(state),
		}
		if s.Kind.HasMessage() {
			d.Steps[i].Message = &s.Message
		}
	}
	d.Messages = convert(t.Messages, func(m traces.Message) message[traces.Value] {
		return message[traces.Value]{t.Processes[m.From], t.Processes[m.To], m.Value, typeOf(m.Value), m.Sent, m.Ended, m.Copy}
	})
	return d
}

// writeLines breaks a compact document into a line for each of its members, and
// for each object in an array that is a member. Indenting it fully would
// multiply its size.
func writeLines(w io.Writer, compact []byte) error {
	out := bufio.NewWriter(w)
	start, depth, quoted := 0, 0, false
	breakBefore := func(i int, indent string) {
		_, _ = out.Write(compact[start:i]) // Flush reports the error
		_, _ = out.WriteString(indent)
		start = i
	}
	for i := 0; i < len(compact); i++ {
		switch c := compact[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
			if quoted && depth == 1 && compact[i-1] != ':' {
				breakBefore(i, "\n  ")
			}
		case quoted:
		case c == '{' || c == '[':
			depth++
			if c == '{' && depth == 3 && compact[i-1] != ':' {
				breakBefore(i, "\n    ")
			}
		case c == '}' || c == ']':
			depth--
			if depth == 0 {
				breakBefore(i, "\n")
			}
		}
	}
	breakBefore(len(compact), "")
	return out.Flush()
}
