package checker_test

import (
	"errors"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

type twoClocks struct{ Clock, Other checker.Time }

// refusal returns the message with which a model is refused, or "".
func refusal(t *testing.T, build func(*checker.Settings) checker.Checkable) string {
	t.Helper()
	in, err := checker.Model{Name: "m", Build: build}.Configure(nil)
	if err == nil {
		_, err = in.Check(t.Context(), checker.Options{MaxStates: 20_000})
	}
	if mistake, ok := errors.AsType[*checker.ModelError](err); ok && strings.HasSuffix(mistake.File, "_test.go") {
		return mistake.Message
	} else if err != nil {
		t.Fatal(err)
	}
	return ""
}

func TestAModelThatNoticesItsRenamedTimesIsRefused(t *testing.T) {
	tick, always := func(s *twoClocks) { s.Clock++ }, func(*twoClocks) bool { return true }
	for name, c := range map[string]struct {
		ranked  bool
		initial twoClocks
		step    func(*twoClocks)
		holds   func(*twoClocks) bool
		blames  string
	}{
		"a constant":       {false, twoClocks{1, 0}, tick, func(s *twoClocks) bool { return s.Clock < 300 }, `property "good"`},
		"a clock from 0":   {false, twoClocks{1, 0}, func(s *twoClocks) { s.Other = 1 }, always, `action "step"`},
		"parity":           {false, twoClocks{1, 0}, func(s *twoClocks) { s.Other = s.Clock + s.Clock%2 }, always, `action "step"`},
		"a gap":            {true, twoClocks{1, 1}, tick, func(s *twoClocks) bool { return s.Clock < s.Other+3 }, `property "good"`},
		"a step into gaps": {true, twoClocks{1, 2}, tick, always, `action "step"`},
		"a shifted gap":    {false, twoClocks{1, 1}, func(s *twoClocks) { s.Clock = min(s.Clock+1, s.Other+3) }, always, ""},
		"a fresh maximum":  {true, twoClocks{1, 2}, func(s *twoClocks) { s.Clock = max(s.Clock, s.Other) + 1 }, always, ""},
	} {
		got := refusal(t, func(*checker.Settings) checker.Checkable {
			sys := checker.New(c.initial)
			sys.Action("step", checker.Optional, nil, c.step)
			sys.ShiftTimes()
			if c.ranked {
				sys.RankTimes()
			}
			sys.Require(properties.Invariant("good", c.holds))
			return sys
		})
		if (got == "") != (c.blames == "") || got != "" && !strings.HasPrefix(got, c.blames+" behaves differently once") {
			t.Errorf("%s: got %q, want it to blame %q", name, got, c.blames)
		}
	}
}

// The slip shows in one input, far beyond the first states.
func TestEveryInputOfAHandlerIsTestedWithOtherTimes(t *testing.T) {
	type node struct {
		Count int
		Clock checker.Time
		Late  bool
	}
	got := refusal(t, func(s *checker.Settings) checker.Checkable {
		sys := process.New[int](s)
		sys.ShiftTimes()
		nodes := process.NewRole(sys, "p", 1, node{Clock: 1})
		nodes.Action("tick", process.Obligatory, nil, func(p *process.Self[node, int]) {
			p.State.Count, p.State.Clock = (p.State.Count+1)%3000, p.State.Clock+1
			p.State.Late = p.State.Late || p.State.Count == 2345 && p.State.Clock > 100
		})
		sys.Require(properties.Invariant("in-time", func(w *process.World) bool { return !nodes.State(w, 0).Late }))
		return sys
	})
	if !strings.Contains(got, `"tick"`) || !strings.Contains(got, "Count=2344") {
		t.Errorf("got %q", got)
	}
}

func TestAnIDOfAnotherRoleIsRefused(t *testing.T) {
	for name, slip := range map[string]func(*process.Action, process.Local) func(*process.World) bool{
		"At": func(_ *process.Action, in process.Local) func(*process.World) bool {
			return func(w *process.World) bool { return !in.At(w, 0) }
		},
		"Only": func(enter *process.Action, in process.Local) func(*process.World) bool {
			enter.Only(checker.SetOf(0, 1))
			return func(w *process.World) bool { return in.Count(w) < 2 }
		},
	} {
		got := refusal(t, func(s *checker.Settings) checker.Checkable {
			sys := process.New[int](s)
			process.NewRole(sys, "server", 1, 0)
			clients := process.NewRole(sys, "client", 2, false)
			enter := clients.Action("enter", process.Optional, nil, func(p *process.Self[bool, int]) { *p.State = true })
			sys.Require(properties.Invariant("good", slip(enter, clients.Local(func(in *bool) bool { return *in }))))
			return sys
		})
		if !strings.Contains(got, `process 0, which does not have role "client"`) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
