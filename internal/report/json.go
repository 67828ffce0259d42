package report

import (
	"encoding/json"
	"errors"
	"io"
	"math/big"
	"strconv"

	"mcheck/checker"
	"mcheck/internal/ranks"
	"mcheck/internal/runner"
	"mcheck/traces/saved"
)

// WriteJSON writes one JSON object.
func WriteJSON[T any](w io.Writer, object T) error {
	e := json.NewEncoder(w)
	e.SetEscapeHTML(false)
	e.SetIndent("", "  ")
	return e.Encode(object)
}

// CheckJSON is the JSON form of a check's result.
type CheckJSON struct {
	Model      string            `json:"model"`
	Settings   map[string]string `json:"settings"`
	Method     checker.Search    `json:"method"`
	Complete   bool              `json:"complete"`
	Cause      checker.Cause     `json:"cause,omitempty"`
	States     *big.Int          `json:"states"`
	Unreduced  int               `json:"unreduced-states,omitempty"`
	Resumed    int               `json:"resumed-states,omitempty"`
	Seconds    float64           `json:"seconds"`
	Seed       *uint64           `json:"seed,omitempty"`
	Properties []judgementJSON   `json:"properties"`
	Measures   []measurementJSON `json:"measures"`
	NeverFired []string          `json:"never-fired,omitempty"`
	Growing    []string          `json:"growing,omitempty"`
	Stats      *checker.Stats    `json:"stats,omitempty"`
	Ranks      *ranks.Traffic    `json:"ranks,omitempty"`
	Hint       string            `json:"hint,omitempty"`
}

type judgementJSON struct {
	Name     string          `json:"name"`
	Kind     string          `json:"kind"`
	Verdict  checker.Verdict `json:"verdict"`
	Method   checker.Search  `json:"method,omitempty"`
	Shortest *bool           `json:"shortest,omitempty"`
	Cause    checker.Cause   `json:"cause,omitempty"`
	Reason   string          `json:"reason,omitempty"`
	Vacuous  bool            `json:"vacuous,omitempty"`
	Assumes  []string        `json:"assumes,omitempty"`
	Command  string          `json:"command,omitempty"`
	Trace    json.Marshaler  `json:"trace,omitempty"`
}

// measurementJSON has a reason in place of its numbers if there are none, since null means unbounded.
type measurementJSON struct {
	Name     string          `json:"name"`
	Least    *int            `json:"least,omitempty"`
	Greatest json.RawMessage `json:"greatest,omitempty"`
	Reason   string          `json:"reason,omitempty"`
}

// JSON returns the JSON form of a check's result, or nil if it has none.
func JSON(r *runner.Report) *CheckJSON {
	result := r.Result
	if result == nil {
		return nil
	}
	out := &CheckJSON{
		Model: r.Model.Name, Settings: settingsJSON(r.Model.Settings), Hint: r.Model.Hint,
		Complete: result.Complete, Cause: result.Cause, Method: result.Method, States: result.Count(), Unreduced: result.Unreduced,
		Resumed: result.Resumed, Ranks: r.Ranks,
		Seconds:  float64(result.Elapsed.Microseconds()) / 1e6,
		Measures: each(result.Measures, measurement), NeverFired: result.NeverFired, Growing: result.Growing,
	}
	if r.Request.Options.Stats {
		out.Stats = result.Stats
	}
	if r.Request.Options.Search == checker.Random {
		out.Seed = &r.Request.Options.Seed
	}
	out.Properties = each(result.Properties, func(j checker.Judgement) judgementJSON {
		out := judgementJSON{Name: j.Name, Kind: string(j.Kind), Verdict: j.Verdict, Method: j.Method, Cause: j.Cause, Reason: j.Reason}
		out.Vacuous, out.Assumes = j.Vacuous, j.Assumes
		if j.Verdict == checker.Violated {
			out.Command = r.Request.CommandFor(j.Name)
		}
		if j.Trace != nil {
			out.Trace, out.Shortest = saved.Report(j.Trace), &j.Shortest
		}
		return out
	})
	return out
}

func settingsJSON(settings []checker.Setting) map[string]string {
	values := map[string]string{}
	for _, s := range settings {
		values[s.Name] = s.Value
	}
	return values
}

func measurement(m checker.Measurement) measurementJSON {
	switch {
	case m.Reason != "":
		return measurementJSON{Name: m.Name, Reason: m.Reason}
	case !m.Found:
		return measurementJSON{Name: m.Name, Reason: nothingMeasured}
	case m.Unbounded:
		return measurementJSON{Name: m.Name, Least: &m.Least, Greatest: json.RawMessage("null")}
	}
	return measurementJSON{Name: m.Name, Least: &m.Least, Greatest: json.RawMessage(strconv.Itoa(m.Greatest))}
}

// FailureJSON is the JSON form of an error.
type FailureJSON struct {
	Error string         `json:"error"`
	File  string         `json:"file,omitempty"`
	Line  int            `json:"line,omitempty"`
	Trace json.Marshaler `json:"trace,omitempty"`
}

// Failure returns the JSON form of an error, or nil for none.
func Failure(err error) *FailureJSON {
	if err == nil {
		return nil
	}
	out := &FailureJSON{Error: err.Error()}
	if fault, ok := errors.AsType[*checker.ModelError](err); ok {
		out.File, out.Line = fault.File, fault.Line
		if fault.Trace != nil {
			out.Trace = saved.Report(fault.Trace)
		}
	}
	if mistake, ok := errors.AsType[*checker.LogError](err); ok {
		out.File, out.Line = mistake.File, mistake.Line
	}
	return out
}

// DescriptionJSON is the JSON form of a model's description.
type DescriptionJSON struct {
	Model      string        `json:"model"`
	Summary    string        `json:"summary"`
	Doc        string        `json:"doc"`
	Hint       string        `json:"hint,omitempty"`
	Settings   []settingJSON `json:"settings"`
	Processes  []string      `json:"processes"`
	Symmetric  [][]string    `json:"interchangeable,omitempty"`
	Actions    []actionJSON  `json:"actions"`
	Properties []partJSON    `json:"properties"`
	Predicates []string      `json:"predicates"`
	Measures   []partJSON    `json:"measures"`
}

type settingJSON struct {
	Name    string   `json:"name"`
	Value   string   `json:"value"`
	Default string   `json:"default"`
	Choices []string `json:"choices,omitempty"`
	Min     *int     `json:"min,omitempty"`
	Max     *int     `json:"max,omitempty"`
	Help    string   `json:"help"`
}

type actionJSON struct {
	Name      string   `json:"name"`
	Fairness  string   `json:"fairness"`
	Timeout   bool     `json:"timeout,omitempty"`
	Processes []string `json:"processes,omitempty"`
}

type partJSON struct {
	Name string `json:"name"`
	Kind string `json:"kind,omitempty"`
	Doc  string `json:"doc"`
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// Description returns the JSON form of a model's description.
func Description(d *runner.Description) DescriptionJSON {
	return DescriptionJSON{
		Model: d.Name, Summary: d.Summary, Doc: d.Doc, Hint: d.Hint, Symmetric: d.Interchangeable,
		Processes: append([]string{}, d.Processes...), Predicates: append([]string{}, d.Predicates...),
		Settings: each(d.Settings, func(s checker.Setting) settingJSON {
			out := settingJSON{Name: s.Name, Value: s.Value, Default: s.Default, Choices: s.Choices, Help: s.Help}
			if s.Numeric {
				out.Min, out.Max = &s.Min, &s.Max
			}
			return out
		}),
		Actions: each(d.Actions, func(a checker.ActionInfo) actionJSON {
			return actionJSON{Name: a.Name, Fairness: a.Fairness.String(), Timeout: a.Timeout, Processes: a.Actors}
		}),
		Properties: each(d.Properties, func(p checker.PropertyInfo) partJSON {
			return partJSON{Name: p.Name, Kind: string(p.Kind), Doc: p.Doc, File: p.File, Line: p.Line}
		}),
		Measures: each(d.Measures, func(m checker.MeasureInfo) partJSON { return partJSON{Name: m.Name, Doc: m.Doc} }),
	}
}

// each converts a list. The result is never nil, so an empty one is [] in JSON.
func each[T, U any](items []T, convert func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}
