package checker_test

import (
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"mcheck/checker"
	"mcheck/checker/internal/mem"
	"mcheck/properties"
)

func TestAViolationStandsIfItsTraceDoesNotFit(t *testing.T) {
	type state struct {
		Count   int
		Ballast [2000]bool // a few bits to the search, and 128 KB a step in a trace
	}
	sys := checker.New(state{})
	sys.Action("count", checker.Obligatory, nil, func(s *state) { s.Count++ })
	sys.Require(properties.Invariant("small", func(s *state) bool { return s.Count < 10_000 }))
	debug.FreeOSMemory() // or the garbage of earlier tests would raise the limit
	j := check(t, just(sys), checker.Options{MaxMemory: mem.Program() + 64<<20}).Property("small")
	want(t, j.Verdict, checker.Violated)
	want(t, j.Trace, nil)
	want(t, strings.Contains(j.Reason, "a run of 10,000 steps that has no trace, since memory ran out"), true)
}

func TestAnExplanationThatNeverReturnsIsNamed(t *testing.T) {
	sys := checker.New(0)
	sys.Require(properties.Invariant("positive", func(n *int) bool { return *n > 0 }).Explain(func(*int) string {
		<-t.Context().Done()
		return ""
	}))
	j := check(t, just(sys), checker.Options{Timeout: 200 * time.Millisecond}).Property("positive")
	want(t, j.Verdict, checker.Violated)
	want(t, strings.Contains(j.Reason, `property "positive"`), true)
}
