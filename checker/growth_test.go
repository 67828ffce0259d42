package checker_test

import (
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

func growth(t *testing.T, b build, settings ...string) string {
	t.Helper()
	return strings.Join(check(t, b, checker.Options{MaxDepth: 9}, settings...).Growing, ", ")
}

func TestOnlyWhatHasNoEndIsCalledGrowing(t *testing.T) {
	type state struct {
		Capped, Wraps, Endless int
		Stopped                bool
	}
	for _, c := range []struct {
		name           string
		endless, stops bool
		want           string
	}{
		{"finite", false, false, ""},
		{"infinite", true, false, "Endless"},
		{"infinite unless it stops", true, true, "Endless"},
	} {
		sys := checker.New(state{})
		running := func(s *state) bool { return !s.Stopped }
		sys.Action("cap", checker.Optional, func(s *state) bool { return running(s) && s.Capped < 12 }, func(s *state) { s.Capped++ })
		sys.Action("wrap", checker.Optional, running, func(s *state) { s.Wraps = (s.Wraps + 1) % 12 })
		if c.endless {
			sys.Action("count", checker.Optional, running, func(s *state) { s.Endless++ })
		}
		if c.stops {
			sys.Action("stop", checker.Optional, running, func(s *state) { s.Stopped = true })
		}
		sys.Require(properties.Invariant("true", func(*state) bool { return true }))
		if got := growth(t, just(sys)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAChannelGrowsOnlyIfItsSenderNeverStops(t *testing.T) {
	type self = process.Self[bool, string]
	flood := func(s *checker.Settings) checker.Checkable {
		sys := process.New[string](s)
		nodes := process.NewRole(sys, "p", 2, false)
		send := nodes.Action("send", process.Optional, func(p *self) bool { return p.ID == 0 }, func(p *self) { p.Send(1, "ping") })
		if s.Bool("finite", false, "whether it stops sending") {
			send.AtMost(12)
		}
		nodes.Receive(func(*self, process.ID, string) {})
		sys.Require(properties.Invariant("true", func(*process.World) bool { return true }))
		return sys
	}
	want(t, growth(t, flood), "channel p0→p1")
	want(t, growth(t, flood, "crashes=1"), "channel p0→p1")
	want(t, growth(t, flood, "finite=true"), "")
}
