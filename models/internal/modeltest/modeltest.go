// Package modeltest has what the tests of the catalogue's packages share.
package modeltest

import (
	"strings"
	"testing"

	"mcheck/checker"
)

// Settings reads settings written as "n=3 network=unordered". "" and "-" are none.
func Settings(text string) map[string]string {
	values := map[string]string{}
	for setting := range strings.FieldsSeq(text) {
		if name, value, ok := strings.Cut(setting, "="); ok {
			values[name] = value
		}
	}
	return values
}

// Configure builds a model with settings written as for [Settings].
func Configure(t testing.TB, m checker.Model, settings string) *checker.Instance {
	t.Helper()
	in, err := m.Configure(Settings(settings))
	if err != nil {
		t.Fatalf("%s %s: %v", m.Name, settings, err)
	}
	return in
}

// Check checks a model, and validates every trace of the result.
func Check(t testing.TB, in *checker.Instance, o checker.Options) *checker.Result {
	t.Helper()
	r, err := in.Check(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	for _, j := range r.Properties {
		if j.Trace == nil {
			continue
		}
		if err := j.Trace.Validate(); err != nil {
			t.Errorf("the trace of %s: %v", j.Name, err)
		}
	}
	return r
}
