package mcheck

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"mcheck/checker"
)

// dial counts up and down between 0 and 5.
var dial = checker.Model{Name: "dial", Build: func(*checker.Settings) checker.Checkable {
	sys := checker.New(0)
	sys.Action("up", checker.Optional, func(n *int) bool { return *n < 5 }, func(n *int) { *n++ })
	sys.Action("down", checker.Optional, func(n *int) bool { return *n > 0 }, func(n *int) { *n-- })
	return sys
}}

// recorder is an implementation that judges the actions that it has been given.
type recorder struct {
	actions string
	wrong   func(actions string) bool
	open    *int
}

func (r *recorder) Step(c checker.Cursor[int]) error {
	r.actions += c.Event().Action[:1]
	return nil
}

func (r *recorder) Compare(checker.Cursor[int]) error {
	if r.wrong(r.actions) {
		return errors.New("wrong after " + r.actions + ".")
	}
	return nil
}

func (r *recorder) Close() { *r.open-- }

func driven(t *testing.T, m checker.Model, o checker.RunsOptions, wrong func(string) bool) string {
	s, open := &spy{T: t}, 0
	Drive(s, m, RunCase{Options: o}, func(checker.Cursor[int]) Implementation[int] {
		open++
		return &recorder{wrong: wrong, open: &open}
	})
	if open != 0 {
		t.Errorf("%d implementations were not closed", open)
	}
	return s.failure
}

func wantSaid(t *testing.T, failure string, texts ...string) {
	t.Helper()
	if len(texts) == 0 && failure != "" {
		t.Errorf("it fails: %s", failure)
	}
	for _, text := range texts {
		if !strings.Contains(failure, text) {
			t.Errorf("the failure does not say %q:\n%s", text, failure)
		}
	}
}

func TestDrive(t *testing.T) {
	all, random := checker.RunsOptions{}, checker.RunsOptions{Cover: checker.CoverRandom}
	never := func(string) bool { return false }
	wantSaid(t, driven(t, dial, all, never))
	wantSaid(t, driven(t, endless, checker.RunsOptions{MaxStates: 10}, never))
	wantSaid(t, driven(t, dial, all, func(string) bool { return true }), "fails at the start")
	wantSaid(t, driven(t, dial, all, func(a string) bool { return strings.Contains(a, "d") && a[9] == 0 }), "at step 2", "panic: ")
	// The model's state does not show how often the dial has gone down.
	wantSaid(t, driven(t, dial, random, func(a string) bool { return strings.Count(a, "d") == 4 }), "at step 8", "No shorter run")
	wantSaid(t, driven(t, dial, random, func(a string) bool { return len(a) == 40 }), "at step 40", "The shortest run found")
	calls := 0
	wantSaid(t, driven(t, dial, all, func(string) bool { calls++; return calls == 5 }), "failed once and then passed")
}

func TestDriveRepeatsOneRun(t *testing.T) {
	failure := driven(t, dial, checker.RunsOptions{}, func(a string) bool { return a == "uuud" })
	t.Setenv(runVariable, regexp.MustCompile(`Repeat with: MCHECK_RUN=(\S+) go test .*TestDriveRepeatsOneRun`).FindStringSubmatch(failure)[1])
	var seen []string
	wantSaid(t, driven(t, dial, checker.RunsOptions{}, func(a string) bool { seen = append(seen, a); return a == "uuud" }), "wrong after uuud.")
	if got := strings.Join(seen, " "); got != " u uu uuu uuud" {
		t.Errorf("it compared after %q", got)
	}
	wantSaid(t, driven(t, endless, checker.RunsOptions{MaxStates: 10}, func(a string) bool { return len(a) == 7 }), "at step 7")
}

func TestConform(t *testing.T) {
	conform := func(m checker.Model, c LogCase, text string) string {
		s := &spy{T: t}
		Conform(s, m, c, checker.Log{Name: "run.log", Text: strings.NewReader(text)})
		return s.failure
	}
	negative := checker.Model{Name: "negative", Build: func(s *checker.Settings) checker.Checkable {
		sys := endless.Build(s).(*checker.System[int])
		sys.Action("sub", checker.Optional, nil, func(n *int) { *n-- })
		return sys
	}}
	const add, sub = `{"action": "add"}`, `{"action": "sub"}`
	wantSaid(t, conform(negative, LogCase{}, add))
	wantSaid(t, conform(negative, LogCase{}, sub), "natural is violated", "by run.log:1")
	wantSaid(t, conform(negative, LogCase{Violated: []string{"natural"}}, sub))
	wantSaid(t, conform(negative, LogCase{Violated: []string{"natural"}}, add), "natural should be violated")
	wantSaid(t, conform(dial, LogCase{}, `{"action": "down"}`), "does not conform", "run.log:1")
	wantSaid(t, conform(dial, LogCase{}, ""), "run.log:1: the log is empty")
	hidden := LogCase{Options: checker.ConformOptions{Hidden: []string{"add"}}}
	wantSaid(t, conform(endless, hidden, `{"action": "add", "state": -1}`), "unknown whether the log conforms")
}
