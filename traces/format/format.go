// Package format picks a trace's output format by the ending of a file's name.
package format

import (
	"fmt"
	"io"
	"strings"

	"mcheck/internal/base/words"
	"mcheck/traces"
	"mcheck/traces/saved"
	"mcheck/traces/text"
)

// Format is one way to write a trace.
type Format struct {
	Name      string // such as "svg"
	Ending    string // such as ".svg"
	MediaType string
	// Write writes a trace, or refuses one that is not valid.
	Write func(io.Writer, *traces.Trace) error
	cost  cost
}

// All returns every format.
func All() []Format {
	return append([]Format{
		{"text", ".txt", "text/plain; charset=utf-8", validated(writeText), textCost},
		{"json", ".json", "application/json", validated(saved.Write), dataCost},
	}, exports()...)
}

// For returns the format that a file's ending asks for, in either case.
func For(path string) (Format, error) {
	var found Format
	var endings []string
	for _, f := range All() {
		if strings.HasSuffix(strings.ToLower(path), f.Ending) && len(f.Ending) > len(found.Ending) {
			found = f
		}
		endings = append(endings, f.Ending)
	}
	if found.Write == nil {
		return found, fmt.Errorf("cannot tell which format to write %s in; end its name with one of %s",
			words.Safe(path), strings.Join(endings, " "))
	}
	return found, nil
}

func writeText(w io.Writer, t *traces.Trace) error {
	return text.Write(w, t, text.Options{Heading: true})
}

func validated(write func(io.Writer, *traces.Trace) error) func(io.Writer, *traces.Trace) error {
	return func(w io.Writer, t *traces.Trace) error {
		if err := t.Validate(); err != nil {
			return fmt.Errorf("the trace is not valid: %w", err)
		}
		return write(w, t)
	}
}
