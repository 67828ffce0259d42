package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mcheck/checker"
	"mcheck/internal/base/words"
	"mcheck/internal/report"
	"mcheck/internal/runner"
)

// Status is how a check or a whole gate ended. A greater one outweighs a lesser.
type Status int

// The statuses.
const (
	Passed  Status = iota
	Unknown        // a verdict is missing, or the check did not run
	Failed         // something is not as expected
	Broken         // the check or its model is at fault
)

func (s Status) String() string { return [...]string{"passed", "unknown", "failed", "error"}[s] }

// Surprise is one way in which a check was not as expected.
type Surprise struct {
	Status    Status
	Message   string
	Judgement *checker.Judgement // nil unless it is about a property
	Expected  Expectation
}

// Outcome is what came of one check.
type Outcome struct {
	Check
	Report    *runner.Report
	Surprises []Surprise
	Elapsed   time.Duration
}

// Status returns the weightiest status of the surprises.
func (o *Outcome) Status() (worst Status) {
	for _, s := range o.Surprises {
		worst = max(worst, s.Status)
	}
	return worst
}

// Run runs the check. target is its model as it would be typed in the current directory.
func (c Check) Run(ctx context.Context, r runner.Runner, target string, progress func(checker.Progress)) *Outcome {
	began := time.Now()
	request := runner.Request{Target: target, Settings: c.Settings, Options: c.Options, Stage: runner.Validate}
	if c.MinStates > 0 && cmp.Or(c.Options.Search, checker.Auto) == checker.Auto {
		request.Options.Search = checker.BreadthFirst // which counts every state
	}
	o := &Outcome{Check: c, Report: &runner.Report{Request: request}}
	if ctx.Err() == nil {
		o.Report = r.Run(ctx, request)
		if o.Report.Err == nil {
			o.Expect, o.Report.Err = c.expectations(o.Report.Model)
		}
	}
	if ctx.Err() == nil && o.Report.Err == nil {
		request.Stage, request.Options.Progress = runner.Search, progress
		o.Report = r.Run(ctx, request)
	}
	o.Report.Request.Options.Search = c.Options.Search // the command that repeats a verdict needs no count
	switch err := o.Report.Err; {
	case o.Report.Result != nil:
		o.judge()
	case err == nil || (ctx.Err() != nil && errors.Is(err, context.Canceled)):
		o.Report.Err, o.Surprises = nil, []Surprise{{Status: Unknown, Message: "not run, since the gate was interrupted"}}
	default:
		o.Surprises = []Surprise{{Status: Broken, Message: err.Error()}}
	}
	o.Elapsed = time.Since(began)
	return o
}

// Skipped reports whether an interruption kept the check from running.
func (o *Outcome) Skipped() bool { return o.Report.Result == nil && o.Report.Err == nil }

// expectations returns Expect with the model's own spelling of each name. It
// refuses an expectation that no verdict would be compared with.
func (c Check) expectations(model *runner.Description) (map[string]Expectation, error) {
	var known []string
	for _, p := range model.Properties {
		known = append(known, p.Name)
	}
	judged := known
	if c.Options.LTL != "" {
		known, judged = append(known, runner.Formula), append(slices.Clone(c.Options.Properties), runner.Formula)
	} else if len(c.Options.Properties) > 0 {
		judged = c.Options.Properties
	}
	expect := map[string]Expectation{}
	for _, typed := range sortedKeys(c.Expect) {
		name, exists := find(known, typed)
		if !exists {
			return nil, fmt.Errorf("expect: %w", words.Unknown("property", typed, known))
		}
		if !slices.ContainsFunc(judged, func(j string) bool { found, _ := find(known, j); return found == name }) {
			return nil, fmt.Errorf("expect: this check does not judge %s; add it to properties", name)
		}
		expect[name] = c.Expect[typed]
	}
	return expect, nil
}

// find looks for a name as it is typed, and then in any case.
func find(names []string, typed string) (string, bool) {
	if slices.Contains(names, typed) {
		return typed, true
	}
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, typed) }); i >= 0 {
		return names[i], true
	}
	return "", false
}

// Expected returns what the check expects of a property.
func (c Check) Expected(property string) Expectation {
	if e, named := c.Expect[property]; named {
		return e
	}
	return c.Otherwise
}

func (o *Outcome) judge() {
	result := o.Report.Result
	for i := range result.Properties {
		j := &result.Properties[i]
		if status, message := o.compare(j); status != Passed {
			o.Surprises = append(o.Surprises, Surprise{status, j.Name + " " + message, j, o.Expected(j.Name)})
		}
	}
	if result.States < o.MinStates {
		s := Surprise{Status: Failed, Message: fmt.Sprintf("the search found %s, and min-states is %s",
			words.Count(result.States, "state"), words.Number(o.MinStates))}
		switch {
		case result.Cause == checker.AllDecided:
			s.Message += "; it stopped once every property was decided"
		case !result.Complete && !result.Cause.Deliberate():
			s.Status, s.Message = Unknown, s.Message+"; it was cut short"
		}
		o.Surprises = append(o.Surprises, s)
	}
}

func (o *Outcome) compare(j *checker.Judgement) (Status, string) {
	switch expected := o.Expected(j.Name); {
	case j.Verdict == checker.Unknown && expected == NoViolation && j.Cause.Deliberate():
		return Passed, ""
	case j.Verdict == checker.Unknown:
		return Unknown, "is unknown: " + j.Reason
	case j.Verdict == checker.Violated && expected == Violated:
		return Passed, ""
	case j.Verdict == checker.Violated && j.Trace == nil:
		return Failed, "is violated: " + j.Reason
	case j.Verdict == checker.Violated:
		return Failed, "is violated " + report.Detail(j)
	case expected == Violated:
		return Failed, "holds, but is expected to be violated"
	case j.Vacuous && !o.AllowVacuous:
		return Failed, "holds only because its premise is never true; allow-vacuous = true accepts that"
	}
	return Passed, ""
}

// Run is one run of a gate file.
type Run struct {
	File     string
	Shard    Shard
	Total    int // checks in the file, of all shards
	Outcomes []*Outcome
	Elapsed  time.Duration
	// Err is why no check could run, or why the results could not all be saved.
	Err error
}

// Status returns the weightiest status of the checks.
func (r *Run) Status() (worst Status) {
	if r.Err != nil {
		return Broken
	}
	for _, o := range r.Outcomes {
		worst = max(worst, o.Status())
	}
	return worst
}

// tally counts the checks of each status.
func (r *Run) tally() (counts [Broken + 1]int) {
	for _, o := range r.Outcomes {
		counts[o.Status()]++
	}
	return counts
}
