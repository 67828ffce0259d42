package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"mcheck/checker"
	"mcheck/properties"
)

var counter = checker.Model{Name: "counter", Build: func(s *checker.Settings) checker.Checkable {
	limit := s.Int("limit", 3, 0, 2e9, "where it stops")
	panics := s.Bool("panics", false, "")
	sys := checker.New(0)
	sys.Action("add", checker.Obligatory, func(n *int) bool { return *n < limit }, func(n *int) {
		*n++
		if panics && *n == 2 {
			panic("two")
		}
	})
	sys.Require(
		properties.Invariant("small", func(n *int) bool { return *n < 2 }),
		properties.Invariant("natural", func(n *int) bool { return *n >= 0 }),
		properties.InfinitelyOften("returns", func(n *int) bool { return *n == 0 }),
	)
	return sys
}}

// program stands in for a model's program.
type program func(context.Context, Streams) error

func (p program) Run(ctx context.Context, _ []string, s Streams) (int, error) { return 0, p(ctx, s) }

var serving = Remote{Program: program(func(ctx context.Context, s Streams) error {
	return Serve(ctx, Local{Model: counter}, s.Stdin, s.Stdout)
})}

func TestRemoteReportsAsLocalDoes(t *testing.T) {
	for _, request := range []Request{
		{Target: "as typed"},
		{Stage: Describe},
		{Stage: Validate, Options: checker.Options{Properties: []string{"smal"}}},
		{Settings: map[string]string{"limit": "-1"}},
		{Settings: map[string]string{"panics": "yes"}},
		{Settings: map[string]string{"limit": "100"}, Options: checker.Options{MaxDepth: 5, Timeout: time.Minute}},
	} {
		want, got := Local{Model: counter}.Run(t.Context(), request), serving.Run(t.Context(), request)
		if fmt.Sprint(want.Err) != fmt.Sprint(got.Err) {
			t.Errorf("%+v: error %v, want %v", request, got.Err, want.Err)
		}
		alike := cmp.Options{cmpopts.EquateEmpty(), cmpopts.IgnoreFields(Report{}, "Err"), cmpopts.IgnoreFields(checker.Result{}, "Elapsed")}
		if diff := cmp.Diff(want, got, alike) + cmp.Diff(want.Fault(), got.Fault(), alike); diff != "" {
			t.Errorf("%+v:\n%s", request, diff)
		}
	}
}

func TestRemoteStopsWithWhatItKnows(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r := serving.Run(ctx, Request{
		Settings: map[string]string{"limit": "2000000000"},
		Options:  checker.Options{Properties: []string{"small", "natural"}, Progress: func(checker.Progress) { cancel() }},
	})
	if r.Err != nil || r.Result.Property("small").Verdict != checker.Violated || r.Result.Property("natural").Cause != checker.Interrupted {
		t.Errorf("got %+v, %v", r.Result, r.Err)
	}
}

func TestRemoteWithoutAReportIsAnError(t *testing.T) {
	for want, p := range map[string]program{
		"crashed":        func(context.Context, Streams) error { return errors.New("it crashed") },
		"no report: EOF": func(context.Context, Streams) error { return nil },
		"no report: invalid": func(_ context.Context, s Streams) error {
			_, err := io.WriteString(s.Stdout, strings.Repeat("noise", 1<<16))
			return err
		},
	} {
		if r := (Remote{Program: p}).Run(t.Context(), Request{}); r.Result != nil || !strings.Contains(fmt.Sprint(r.Err), want) {
			t.Errorf("got %v, want %q", r.Err, want)
		}
	}
}

func TestCommand(t *testing.T) {
	q := Request{Target: "my lock.go", Settings: map[string]string{"n": "3", "loss": "1"}, Options: checker.Options{
		Properties: []string{"a"}, LTL: "G !p", Search: checker.Random, Seed: 9, Symmetry: true, MaxMemory: 1 << 30, Timeout: 90 * time.Second,
	}}
	const start, end = "mcheck check 'my lock.go' --set loss=1 --set n=3 ", " --search random --seed 9 --symmetry --max-memory 1GiB --timeout 1m30s"
	for got, middle := range map[string]string{q.Command(): "--property a --ltl 'G !p'", q.CommandFor("a"): "--property a", q.CommandFor("ltl"): "--ltl 'G !p'"} {
		if got != start+middle+end {
			t.Errorf("got  %s\nwant %s", got, start+middle+end)
		}
	}
}
