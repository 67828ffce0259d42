package mcheck

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mcheck/checker"
	"mcheck/internal/report"
)

// LogCase says how to hold logs against a model. The zero value expects that
// every step is logged and that every invariant holds, at the default settings.
type LogCase struct {
	// Set gives values to settings, as --set does.
	Set map[string]string
	// Violated names the invariants that the run must violate. The others must hold on it.
	Violated []string
	// Options has the hidden steps, and the limits.
	Options checker.ConformOptions
}

// Conform fails the test unless some run of the model explains a program's logs,
// as "mcheck conform" decides it, and keeps the model's invariants. The failure
// shows how far the model gets, and what it could have done there.
func Conform(t T, model checker.Model, c LogCase, logs ...checker.Log) *checker.Conformance {
	t.Helper()
	ctx, cancel := beforeDeadline(t)
	defer cancel()
	in, err := model.ConfigureWithin(ctx, c.Set, c.Options.MaxMemory)
	var r *checker.Conformance
	if err == nil {
		r, err = in.Conform(ctx, c.Options, logs...)
	}
	if err != nil {
		fail(t, model, err)
		return nil
	}
	if surprises := c.surprises(r); len(surprises) > 0 {
		var text strings.Builder
		p := report.Printer{W: &text}
		p.Text(report.Plain, strings.Join(surprises, "\n")+"\n")
		p.Conformance(in, r)
		t.Fatalf("%s: %s", model.Name, text.String())
	}
	return r
}

func (c LogCase) surprises(r *checker.Conformance) (lines []string) {
	switch {
	case r.Limit != "":
		return []string{"it is unknown whether the log conforms"}
	case !r.Conforms:
		return []string{"the log does not conform"}
	}
	for _, i := range r.Invariants {
		if i.Violated && !slices.Contains(c.Violated, i.Name) {
			lines = append(lines, i.Name+" is violated")
		} else if i.Doubt != "" {
			lines = append(lines, i.Name+" is unknown: "+i.Doubt)
		}
	}
	for _, name := range c.Violated {
		if !slices.Contains(report.Violated(r), name) {
			lines = append(lines, fmt.Sprintf("%s should be violated, and is not", name))
		}
	}
	return lines
}

// fail fails a test with an error, and the run to it if the model is at fault.
func fail(t T, model checker.Model, err error) {
	t.Helper()
	var text strings.Builder
	p := report.Printer{W: &text}
	p.Text(report.Plain, err.Error())
	fault, _ := errors.AsType[*checker.ModelError](err)
	p.Fault(fault)
	t.Fatalf("%s: %s", model.Name, text.String())
}
