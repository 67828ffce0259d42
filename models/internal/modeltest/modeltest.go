// Package modeltest has what the tests of the catalogue's packages share.
package modeltest

import (
	"slices"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/traces"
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

// Judge returns a model's judgement of one property.
func Judge(t testing.TB, m checker.Model, settings, property string) *checker.Judgement {
	t.Helper()
	return Check(t, Configure(t, m, settings), checker.Options{Properties: []string{property}}).Property(property)
}

// Counterexample returns the trace of a property that must be violated.
func Counterexample(t testing.TB, m checker.Model, settings, property string) *traces.Trace {
	t.Helper()
	j := Judge(t, m, settings, property)
	if j.Verdict != checker.Violated || j.Trace == nil {
		t.Fatalf("%s %s: %s is %s, want a counterexample", m.Name, settings, property, j.Verdict)
	}
	return j.Trace
}

// Violates requires that exactly these properties are violated, and that the rest hold.
func Violates(t testing.TB, m checker.Model, settings string, properties ...string) {
	t.Helper()
	r := Check(t, Configure(t, m, settings), checker.Options{})
	var violated []string
	for _, j := range r.Properties {
		if j.Verdict != checker.Holds {
			violated = append(violated, strings.TrimSuffix(j.Name+" "+string(j.Verdict), " violated"))
		}
	}
	if !slices.Equal(violated, properties) {
		t.Errorf("%s %s: violates %q, want %q", m.Name, settings, violated, properties)
	}
}

// Refuses requires that the settings are refused, with an error that contains some text.
func Refuses(t testing.TB, m checker.Model, settings, text string) {
	t.Helper()
	if _, err := m.Configure(Settings(settings)); err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("%s %s: got the error %v, want one with %q", m.Name, settings, err, text)
	}
}

// Events names each step, as in "p0 enter", "p1 receive OK from p0" or "lose TOKEN from p2".
func Events(t *traces.Trace) (events []string) {
	for _, step := range t.Steps {
		event := strings.TrimSpace(step.Process + " " + step.Action)
		if step.Message >= 0 {
			m := t.Messages[step.Message]
			kind, _, _ := strings.Cut(m.Value.Label(), "(")
			event += " " + kind + " from " + t.Processes[m.From]
		}
		events = append(events, event)
	}
	return events
}

// InOrder requires that these are among the events, in this order.
func InOrder(t testing.TB, events []string, want ...string) {
	t.Helper()
	rest := events
	for _, event := range want {
		i := slices.Index(rest, event)
		if i < 0 {
			t.Errorf("the steps are %q, want among them, in order, %q", events, want)
			return
		}
		rest = rest[i+1:]
	}
}
