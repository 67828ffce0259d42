package sample

import (
	"bytes"
	"io"
	"testing"

	"mcheck/traces"
)

// Written returns what a format makes of a trace, which must be valid.
func Written(t testing.TB, write func(io.Writer, *traces.Trace) error, trace *traces.Trace) []byte {
	t.Helper()
	if err := trace.Validate(); err != nil {
		t.Fatal(err)
	}
	var b bytes.Buffer
	if err := write(&b, trace); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}
