package conformance

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"mcheck/internal/base/files"
	"mcheck/internal/base/words"
	"mcheck/traces"
)

// MaxBytes is the size of the largest log.
const MaxBytes = 512 << 20

// Log is what one part of a program wrote: JSON Lines, with its events in order.
type Log struct {
	Name string // for messages
	Text io.Reader
}

// Place is a line of a log, counted from 1. It is zero for none.
type Place struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// LogError is a mistake in a log, as opposed to a step that the model cannot take.
type LogError struct {
	Place
	Message string
}

func (e *LogError) Error() string { return fmt.Sprintf("%s: %s", e.Place, e.Message) }

// event is a line that names a step.
type event struct {
	Place
	text            string
	process, action string
	from            string        // or ""
	message, state  *traces.Value // patterns, or nil
}

// reader reads the logs of one model.
type reader struct {
	*vocabulary
	patterns map[string]*traces.Value // by their text, since most recur
	skipped  int
	check    func() // breaks the reading off at a limit
}

func (r *reader) read(log Log) (events []event, err error) {
	text, err := files.Text(log.Text, MaxBytes)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", log.Name, err)
	}
	at, skipped := Place{File: log.Name}, 0
	for line := range strings.Lines(text) {
		r.check()
		at.Line++
		e := event{Place: at, text: strings.TrimSpace(line)}
		if e.text == "" {
			continue
		}
		switch isEvent, err := r.parse(&e); {
		case err != nil:
			return nil, &LogError{at, err.Error()}
		case isEvent:
			events = append(events, e)
		default:
			skipped++
		}
	}
	r.skipped += skipped
	if len(events) == 0 && skipped > 0 {
		return nil, &LogError{at, fmt.Sprintf(`the log ends with no event: it has %s, and none with an "action"`, words.Count(skipped, "line"))}
	}
	return events, nil
}

// parse fills in an event from its text, unless that has no action.
func (r *reader) parse(e *event) (isEvent bool, err error) {
	const shape = `each line must be one JSON object, such as {"process": "p0", "action": "request"}`
	var keys struct{ Action, Process, From, Message, State json.RawMessage }
	if e.text[0] != '{' {
		return false, errors.New("this is not a JSON object; " + shape)
	}
	if err := json.Unmarshal([]byte(e.text), &keys); err != nil {
		return false, fmt.Errorf("this is not JSON (%w); %s", err, shape)
	}
	if absent(keys.Action) {
		return false, nil
	}
	e.message, e.state = r.pattern(keys.Message), r.pattern(keys.State)
	err = errors.Join(r.name("action", keys.Action, &e.action), r.name("process", keys.Process, &e.process), r.name("from", keys.From, &e.from))
	if err != nil {
		return false, err
	}
	return true, r.resolve(e)
}

func absent(value json.RawMessage) bool { return value == nil || string(value) == "null" }

func (r *reader) name(key string, value json.RawMessage, into *string) error {
	switch name := r.pattern(value); {
	case name == nil:
	case name.Kind == traces.String:
		*into = name.Text
	default:
		return fmt.Errorf("%q must be a name in quotes, not %s", key, brief(*name))
	}
	return nil
}

// pattern reads valid JSON.
func (r *reader) pattern(text json.RawMessage) *traces.Value {
	if absent(text) {
		return nil
	}
	known := r.patterns[string(text)]
	if known == nil {
		var data any
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		_ = decoder.Decode(&data)
		known = new(patternOf(data))
		r.patterns[string(text)] = known
	}
	return known
}
