package models_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/traces"
	"mcheck/traces/saved"
)

// tracesConform requires that each trace of a result, as a log, conforms to its
// model, and that it stops conforming at a step that is put in where it is not enabled.
func tracesConform(t *testing.T, in *checker.Instance, r *checker.Result) {
	t.Helper()
	for _, j := range r.Properties {
		if j.Trace == nil || len(j.Trace.Steps) == 0 {
			continue
		}
		log := logOf(t, j.Trace)
		c := conform(t, in, log)
		if !c.Conforms || c.Explained != len(log) {
			t.Errorf("%s: the trace of %s does not conform: %+v", in.Model.Name, j.Name, c.Mismatch)
			continue
		}
		for _, i := range c.Invariants {
			if i.Name == j.Name && (!i.Violated || i.Line != len(log)) {
				t.Errorf("%s: %s should be violated at line %d, but: %+v", in.Model.Name, j.Name, len(log), i)
			}
		}
		position, event := disabledStep(t, in, j.Trace)
		c = conform(t, in, slices.Insert(log, position, event))
		if c.Conforms || c.Limit != "" || c.Explained != position || c.Mismatch.Stuck[0].Line != position+1 {
			t.Errorf("%s: the trace of %s should fail at line %d, which is %s, but: %+v", in.Model.Name, j.Name, position+1, event, c)
		}
	}
}

func conform(t *testing.T, in *checker.Instance, lines []string) *checker.Conformance {
	t.Helper()
	c, err := in.Conform(t.Context(), checker.ConformOptions{}, checker.Log{Name: "log", Text: strings.NewReader(strings.Join(lines, "\n"))})
	if err != nil {
		t.Fatalf("%s: %v", in.Model.Name, err)
	}
	return c
}

// logOf turns a trace's JSON into a log that says all it can.
func logOf(t *testing.T, trace *traces.Trace) (lines []string) {
	type object = map[string]json.RawMessage
	var run struct{ Steps, Messages []object }
	text, _ := json.Marshal(saved.Report(trace))
	if err := json.Unmarshal(text, &run); err != nil {
		t.Fatal(err)
	}
	for i, step := range run.Steps {
		if m := trace.Steps[i].Message; m >= 0 {
			step["from"], step["message"] = run.Messages[m]["from"], run.Messages[m]["value"]
		}
		line, _ := json.Marshal(step)
		lines = append(lines, string(line))
	}
	return lines
}

// disabledStep finds a position of a trace, from its middle on, and a step that the explorer does not offer there.
func disabledStep(t *testing.T, in *checker.Instance, trace *traces.Trace) (position int, event string) {
	rerun, err := in.Replay(t.Context(), trace)
	if err != nil {
		t.Fatal(err)
	}
	actions := in.Actions()
	if len(trace.Processes) > 0 {
		actions = append(actions, checker.ActionInfo{Name: "receive", Actors: trace.Processes})
	}
	positions := min(len(rerun.Path), len(trace.Steps)+1)
	for i := range positions {
		position = (positions/2 + i) % positions
		here, err := in.At(t.Context(), rerun.Path[:position+1])
		if err != nil {
			t.Fatal(err)
		}
		for _, a := range actions {
			for _, actor := range append(a.Actors, "")[:max(1, len(a.Actors))] {
				if !slices.ContainsFunc(here.Moves, func(m checker.Move) bool { return m.Process == actor && strings.HasPrefix(m.Label, a.Name) }) {
					line, _ := json.Marshal(map[string]string{"process": actor, "action": a.Name})
					return position, string(line)
				}
			}
		}
	}
	t.Fatalf("%s: every step is always enabled", in.Model.Name)
	return 0, ""
}
