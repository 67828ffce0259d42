package checker_test

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/traces"
)

// drawn returns a system whose states are numbers, from 0. An action is written
// as "name 0>1>2 4>5": it is obligatory, unless its name ends in ? for optional
// or ! for strongly fair. The predicates s0 to s9 are true in one state each.
func drawn(actions ...string) *checker.System[int] {
	sys := checker.New(0)
	for _, action := range actions {
		words, targets := strings.Fields(action), map[int][]int{}
		for _, path := range words[1:] {
			for i := 0; i+2 < len(path); i += 2 {
				from := int(path[i] - '0')
				targets[from] = append(targets[from], int(path[i+2]-'0'))
			}
		}
		name, fairness := strings.TrimRight(words[0], "?!"), checker.Obligatory
		if mark := words[0][len(name):]; mark != "" {
			fairness = map[string]checker.Fairness{"?": checker.Optional, "!": checker.StronglyFair}[mark]
		}
		sys.ActionWith(name, fairness, func(s *int) bool { return targets[*s] != nil }, func(s *int, step *checker.Step) {
			*s = targets[*s][step.Choose(len(targets[*s]))]
		})
	}
	for n := range 10 {
		sys.Predicate(fmt.Sprint("s", n), is(n))
	}
	return sys
}

func is(n int) func(*int) bool { return func(s *int) bool { return *s == n } }

func always[S any](*S) bool { return true }

type build = func(*checker.Settings) checker.Checkable

func just(sys checker.Checkable) build {
	return func(*checker.Settings) checker.Checkable { return sys }
}

// attempt checks a model with settings such as "n=3".
func attempt(b build, o checker.Options, settings ...string) (*checker.Result, error) {
	values := map[string]string{}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		values[name] = value
	}
	in, err := checker.Model{Name: "test", Build: b}.Configure(values)
	if err != nil {
		return nil, err
	}
	return in.Check(context.Background(), o)
}

func check(t testing.TB, b build, o checker.Options, settings ...string) *checker.Result {
	t.Helper()
	r, err := attempt(b, o, settings...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// judge checks a formula.
func judge(t *testing.T, sys checker.Checkable, formula string) *checker.Judgement {
	t.Helper()
	return check(t, just(sys), checker.Options{LTL: formula}).Property("ltl")
}

// story writes a verdict with its run: "violated by 0 (1 2)" goes round 1 and 2 for ever.
func story(j *checker.Judgement) string {
	if j.Trace == nil {
		return string(j.Verdict)
	}
	return string(j.Verdict) + " by " + positions(j.Trace)
}

func positions(t *traces.Trace) string {
	var states []string
	for position := range len(t.Steps) + 1 {
		states = append(states, t.At(position).Value.String())
	}
	if t.Loop == nil {
		return strings.Join(states, " ")
	}
	states = states[:max(len(t.Steps), *t.Loop+1)]
	states[*t.Loop] = "(" + states[*t.Loop]
	return strings.Join(states, " ") + ")"
}

func want[T comparable](t testing.TB, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("got %v, want %v", got, wanted)
	}
}

func wantText(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error is %v; it should say %s", err, strconv.Quote(part))
		}
	}
}
