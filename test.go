package mcheck

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"mcheck/checker"
	"mcheck/internal/base/words"
	"mcheck/internal/report"
	"mcheck/internal/runner"
	"mcheck/internal/testsource"
)

// T is the part of *testing.T and *testing.B that Test needs.
type T interface {
	Helper()
	Name() string
	Context() context.Context
	Fatalf(format string, args ...any)
}

// Case is one check of a model. The zero value expects every property to hold
// at the default settings.
type Case struct {
	// Set gives values to settings, as --set does.
	Set map[string]string
	// Violated names the properties that must be violated. The others must hold.
	Violated []string
	// NoViolation names properties that may also be unknown, if the search ends where
	// it was meant to: at a bound, MaxDepth or MaxStates, or after its random walks.
	NoViolation []string
	// AllowVacuous accepts a leads-to whose premise is never true.
	AllowVacuous bool
	Options      checker.Options
}

// Test checks a model, and fails the test unless every verdict is as expected.
// By default unknown is not as expected, nor is a leads-to that holds vacuously.
// The failure shows the report, with its traces and a command that repeats the check.
//
// The model's source is analysed as "mcheck check" does it, by way of the go
// command. If the model has a loop over a map whose order may matter, the
// calling test is run once more, in another process, to vary that order.
//
// The search stops shortly before the test's deadline, so that running out of
// time gives a report and not the panic of "go test -timeout".
func Test(t T, model checker.Model, c Case) *checker.Result {
	t.Helper()
	ctx, cancel := beforeDeadline(t)
	defer cancel()
	request := runner.Request{Target: targetOf(model), Settings: c.Set, Options: c.Options}
	r := testsource.Check{Test: t.Name(), Model: model, Request: request}.Run(ctx)

	var text strings.Builder
	p := report.Printer{W: &text}
	if r.Err != nil {
		p.Text(report.Plain, r.Err.Error())
		p.Fault(r.Fault())
	} else if surprises := c.surprises(r.Result); len(surprises) > 0 {
		p.Text(report.Plain, strings.Join(surprises, "\n")+"\n")
		p.Check(r)
	} else {
		return r.Result
	}
	if request.Target != "" {
		p.Repeat(request.Command())
	} else {
		p.Repeat(testCommand(t.Name()))
	}
	t.Fatalf("%s: %s", model.Name, text.String())
	return r.Result
}

// surprises says how the verdicts differ from what is expected.
func (c Case) surprises(r *checker.Result) (lines []string) {
	var judged []string
	for _, j := range r.Properties {
		judged = append(judged, j.Name)
		switch wanted := slices.Contains(c.Violated, j.Name); {
		case wanted && slices.Contains(c.NoViolation, j.Name):
			lines = append(lines, j.Name+" is in both Violated and NoViolation")
		case j.Verdict == checker.Unknown && j.Cause.Deliberate() && slices.Contains(c.NoViolation, j.Name):
		case j.Verdict == checker.Unknown && j.Cause == checker.TimeLimit && c.Options.Timeout == 0:
			lines = append(lines, j.Name+" is unknown: the test's deadline came first (go test -timeout)")
		case j.Verdict == checker.Unknown:
			lines = append(lines, j.Name+" is unknown: "+j.Reason)
		case j.Verdict == checker.Holds && wanted:
			lines = append(lines, j.Name+" holds, but should be violated")
		case j.Vacuous && !c.AllowVacuous:
			lines = append(lines, j.Name+" holds only because its premise is never true; AllowVacuous accepts that")
		case j.Verdict == checker.Violated && !wanted:
			lines = append(lines, j.Name+" is violated")
		}
	}
	for _, name := range slices.Concat(c.Violated, c.NoViolation) {
		if !slices.Contains(judged, name) {
			lines = append(lines, fmt.Sprintf("the case names an %v", words.Unknown("property", name, judged)))
		}
	}
	for _, m := range r.Measures {
		if m.Reason != "" {
			lines = append(lines, m.Name+" is unknown: "+m.Reason)
		}
	}
	return lines
}

// beforeDeadline returns a context that ends while there is still time to report.
func beforeDeadline(t T) (context.Context, context.CancelFunc) {
	if timed, ok := t.(interface{ Deadline() (time.Time, bool) }); ok {
		if deadline, ok := timed.Deadline(); ok {
			left := time.Until(deadline)
			return context.WithTimeout(t.Context(), left-min(left/2, max(2*time.Second, left/20)))
		}
	}
	return context.WithCancel(t.Context())
}

// targetOf returns the TARGET by which "mcheck check" finds a model, or "" if there is none.
func targetOf(model checker.Model) string {
	origin := runner.OriginOf(model)
	path := origin.File
	if origin.InCatalogue() {
		return model.Name
	}
	if !filepath.IsAbs(path) { // built with -trimpath; a test runs in its package's directory
		path, _ = filepath.Abs(filepath.Base(path))
	}
	text, _ := os.ReadFile(path)
	if !regexp.MustCompile(`(?m)^package main\b`).Match(text) || strings.HasSuffix(path, "_test.go") {
		return ""
	}
	return filepath.Dir(path)
}

func testCommand(name string) string {
	dir, _ := os.Getwd()
	return words.Command("go", "test", "-C", dir, "-run", testsource.Pattern(name))
}
