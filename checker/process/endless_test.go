package process_test

import (
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
	"mcheck/traces/story"
)

// greeting has a sender send "a" and "b", once or whenever the network is quiet until both have arrived.
var greeting = checker.Model{Name: "greeting", Build: func(s *checker.Settings) checker.Checkable {
	again := s.Bool("again", true, "")
	sys := process.New[string](s)
	senders := process.NewRole(sys, "sender", 1, false)
	receivers := process.NewRole(sys, "receiver", 1, map[string]int{})
	got := func(w *process.World) map[string]int { return *receivers.State(w, receivers.ID(0)) }
	senders.Action("send", process.Obligatory, func(p *process.Self[bool, string]) bool { return again || !*p.State }, func(p *process.Self[bool, string]) {
		*p.State = true
		p.Broadcast("a")
		p.Broadcast("b")
	}).When(func(w *process.World) bool { return w.InFlight() == 0 && len(got(w)) < 2 })
	receivers.Receive(func(p *process.Self[map[string]int, string], _ process.ID, m string) {
		(*p.State)[m] = min((*p.State)[m]+1, 3)
	})
	sys.Require(
		properties.Eventually("both-arrive", func(w *process.World) bool { return len(got(w)) == 2 }),
		properties.EventuallyAlways("falls-quiet", func(w *process.World) bool { return w.InFlight() == 0 }),
		properties.Invariant("at-most-twice", func(w *process.World) bool { return got(w)["a"] < 3 }),
	)
	return sys
}}

func TestFaultsWithoutABudget(t *testing.T) {
	for settings, want := range map[string]string{
		"losses=any":                                  "holds holds violated",
		"losses=any network=unordered":                "holds holds violated",
		"losses=any again=no":                         "violated holds holds",
		"duplicates=any network=unordered again=no":   "holds holds violated",
		"duplicates=any losses=any network=unordered": "holds holds violated",
	} {
		values := map[string]string{}
		for setting := range strings.FieldsSeq(settings) {
			name, value, _ := strings.Cut(setting, "=")
			values[name] = value
		}
		var got []string
		for _, j := range mustCheck(greeting, values).Properties {
			got = append(got, string(j.Verdict))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", settings, got, want)
		}
	}
}

func TestAMessageThatStaysIsSentOnceAndReceivedOften(t *testing.T) {
	in, err := greeting.Configure(map[string]string{"duplicates": "any", "network": "unordered", "again": "no"})
	if err != nil {
		t.Fatal(err)
	}
	r, err := in.Check(t.Context(), checker.Options{})
	if err != nil {
		t.Fatal(err)
	}
	trace := r.Property("at-most-twice").Trace
	if again, err := in.Replay(t.Context(), trace); err != nil || !again.Stands || again.Diverges >= 0 {
		t.Fatalf("the replay gives %+v, %v", again, err)
	}
	if sends := story.Of(trace).Sends(1); len(trace.Steps) != 4 || sends != `sends "a" to receiver, "b" to receiver` || trace.Steps[1].Note != "a copy stays in transit" {
		t.Errorf("%s in %+v", sends, trace.Steps)
	}
}

func TestSettingsThatCannotBeAny(t *testing.T) {
	counting := checker.Model{Build: func(s *checker.Settings) checker.Checkable {
		sys := greeting.Build(s)
		s.Int("losses", 0, 0, 1_000_000, "")
		return sys
	}}
	if _, err := counting.Configure(map[string]string{"losses": "1"}); err != nil {
		t.Error(err)
	}
	for name, says := range map[string]string{"losses": "in this model it must be a whole number", "duplicates": "set network=unordered", "crashes": "whole number"} {
		if _, err := counting.Configure(map[string]string{name: "any"}); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s=any: %v", name, err)
		}
	}
}
