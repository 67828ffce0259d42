package saved

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"mcheck/internal/base/files"
	"mcheck/internal/base/words"
	"mcheck/traces"
)

// Read reads what Write wrote, in this release or an earlier one. The trace that
// it returns is valid.
func Read(r io.Reader) (*traces.Trace, error) {
	text, err := files.Text(r, MaxBytes)
	if err != nil {
		return nil, err
	}
	return parse(text)
}

// ReadFile is Read for a named file, whose name its errors give.
func ReadFile(path string) (*traces.Trace, error) {
	text, err := files.ReadText(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	t, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", words.Safe(path), err)
	}
	return t, nil
}

const notATrace = "not a saved trace (mcheck check --trace FILE.json writes one)"

func parse(text string) (*traces.Trace, error) {
	if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return nil, errors.New(notATrace)
	}
	var d document[any]
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&d)
	mistyped, isMistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case err != nil && !isMistyped:
		return nil, unparsable(text, err)
	case d.Format != formatName:
		return nil, errors.New(notATrace)
	case d.Version > Version:
		return nil, fmt.Errorf("the trace has version %d, but this mcheck reads up to version %d; use a newer mcheck", d.Version, Version)
	case isMistyped:
		return nil, damagedAt(text, mistyped.Offset, fmt.Sprintf("%q cannot be a JSON %s", mistyped.Field, mistyped.Value))
	case d.Version < 1:
		return nil, errors.New("damaged trace: it has no version")
	}
	if rest := strings.TrimSpace(text[decoder.InputOffset():]); rest != "" {
		return nil, damagedAt(text, int64(strings.LastIndex(text, rest)), "there is more text after the trace")
	}
	t, err := restore(&d)
	if err == nil {
		err = t.Validate()
	}
	if err != nil {
		return nil, fmt.Errorf("damaged trace: %w", err)
	}
	return t, nil
}

func unparsable(text string, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return damagedAt(text, syntax.Offset, syntax.Error())
	}
	return damagedAt(text, int64(len(text)), "the file ends too soon")
}

func damagedAt(text string, offset int64, cause string) error {
	line := 1 + strings.Count(text[:min(int(offset), len(text))], "\n")
	return fmt.Errorf("damaged trace: line %d: %s", line, words.Safe(cause))
}

type reader struct {
	types     []*valueType
	processes []string
}

func restore(d *document[any]) (*traces.Trace, error) {
	types, err := link(d.Types)
	if err != nil {
		return nil, err
	}
	r := reader{types, d.Processes}
	t := &traces.Trace{
		Model: d.Model, Outcome: d.Outcome, Property: d.Property, Kind: d.Kind, Formula: d.Formula, Reason: d.Reason,
		Processes: d.Processes, Decided: d.Decided, Loop: d.Loop, Renaming: d.Renaming, Cut: d.Cut, Marked: d.Marked,
		Visible: d.Visible, Causes: d.Causes,
		Settings: convert(d.Settings, func(s setting) traces.Setting { return traces.Setting(s) }),
		Fairness: convert(d.Fairness, func(o obligation) traces.Obligation { return traces.Obligation(o) }),
	}
	t.Abstract = convert(d.Abstract, func(a abstractStep) traces.AbstractStep { return traces.AbstractStep(a) })
	t.Operations = convert(d.Operations, func(o operation) traces.Operation { return traces.Operation(o) })
	t.Initial, err = r.state(d.Initial, d.InitialType, d.InitialPhases)
	if err != nil {
		return nil, fmt.Errorf("initial state: %w", err)
	}
	if d.Steps == nil {
		return nil, errors.New(`"steps" is missing`)
	}
	t.Steps = slices.Grow(t.Steps, len(d.Steps))[:len(d.Steps)]
	for i, s := range d.Steps {
		t.Steps[i] = traces.Step{Kind: s.Kind, Action: s.Action, Process: s.Process, Message: -1, Sent: s.Sent, Choices: s.Choices, Note: s.Note}
		if s.Message != nil && s.Kind.HasMessage() {
			t.Steps[i].Message = *s.Message
		}
		t.Steps[i].State, err = r.state(s.State, s.Type, s.Phases)
		if err != nil {
			return nil, fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	for i, m := range d.Messages {
		restored := traces.Message{Sent: m.Sent, Ended: m.Ended, Copy: m.Copy}
		restored.Value, err = r.value(m.Value, m.Type)
		if err == nil {
			restored.From, restored.To, err = r.ends(m.From, m.To)
		}
		if err != nil {
			return nil, fmt.Errorf("message %d: %w", i, err)
		}
		t.Messages = append(t.Messages, restored)
	}
	return t, nil
}

func (r reader) value(data any, number *int) (traces.Value, error) {
	if number == nil || *number < 0 || *number >= len(r.types) {
		return traces.Value{}, errors.New("its type is missing")
	}
	return r.types[*number].decode(data)
}

func (r reader) process(name string) (int, error) {
	if p := slices.Index(r.processes, name); p >= 0 {
		return p, nil
	}
	return 0, fmt.Errorf("process %q does not exist", name)
}

func (r reader) ends(sender, receiver string) (from, to int, err error) {
	from, err = r.process(sender)
	if err == nil {
		to, err = r.process(receiver)
	}
	return from, to, err
}

// state undoes [traces.Trace.Whole].
func (r reader) state(data any, number *int, phases []phase) (s traces.State, err error) {
	s.Phases = convert(phases, func(p phase) traces.Phase { return traces.Phase(p) })
	s.Value, err = r.value(data, number)
	if err != nil || len(r.processes) == 0 {
		return s, err
	}
	items := s.Value.Items
	own := len(items) - 2
	if own < 0 || items[own].Field != "channels" || items[own+1].Field != "crashed" {
		return s, errors.New(`"channels" or "crashed" is missing`)
	}
	s.Value.Items = append([]traces.Value(nil), items[:own]...)
	if own == 1 && items[0].Field == "#value" {
		s.Value = items[0]
		s.Value.Field = ""
	}
	for _, c := range items[own].Items {
		if len(c.Items) != 3 {
			return s, errors.New(`a channel needs "from", "to" and "messages"`)
		}
		from, to, err := r.ends(c.Items[0].Text, c.Items[1].Text)
		if err != nil {
			return s, err
		}
		s.Channels = append(s.Channels, traces.Channel{From: from, To: to, Messages: c.Items[2].Items})
	}
	for _, name := range items[own+1].Items {
		p, err := r.process(name.Text)
		if err != nil {
			return s, err
		}
		s.Down = append(s.Down, p)
	}
	return s, nil
}
