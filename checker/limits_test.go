package checker_test

import (
	"context"
	"errors"
	"runtime/debug"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"mcheck/checker"
	"mcheck/checker/internal/mem"
	"mcheck/models/exclusion"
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

func TestABuildThatNeverReturnsIsNamed(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err := checker.Model{Build: func(*checker.Settings) checker.Checkable {
		<-t.Context().Done()
		return nil
	}}.ConfigureWithin(ctx, nil, 0)
	wantText(t, err, "limits_test.go", "Build function had not returned", "--timeout")
}

// Each step doubles the state, so walks past the edge of the search must not go far.
func TestTheHintOfGrowthLosesNoViolation(t *testing.T) {
	type state struct{ A, B string }
	var longest atomic.Int64
	sys := checker.New(state{"a", "b"})
	sys.Action("gossip", checker.Obligatory, nil, func(s *state) {
		s.A, s.B = s.A+s.B, s.B+s.A
		longest.Store(max(longest.Load(), int64(len(s.A))))
	})
	sys.Require(properties.Invariant("short", func(s *state) bool { return len(s.A) < 4 }), properties.Invariant("true", always[state]))
	r := check(t, just(sys), checker.Options{MaxStates: 12})
	want(t, r.Property("short").Verdict, checker.Violated)
	want(t, strings.Join(r.Growing, " "), "A B")
	want(t, longest.Load() < 1<<20, true)
}

func TestAViolationIsKeptWhenALaterStepHangs(t *testing.T) {
	for _, search := range []checker.Search{checker.BreadthFirst, checker.DepthFirst, checker.Random} {
		ctx, cancel := context.WithCancel(t.Context())
		sys := checker.New(0)
		sys.Action("add", checker.Obligatory, nil, func(n *int) {
			if *n == 9 {
				cancel()
				<-t.Context().Done()
			}
			*n++
		})
		sys.Require(properties.Invariant("small", func(n *int) bool { return *n < 2 }), properties.Invariant("true", always[int]))
		in, _ := checker.Model{Build: just(sys)}.Configure(nil)
		r, err := in.Check(ctx, checker.Options{Search: search})
		if err != nil {
			t.Fatal(err)
		}
		want(t, story(r.Property("small")), "violated by 0 1 2")
		want(t, strings.Contains(r.Property("true").Reason, `action "add"`), true)
	}
}

func TestInitialStatesKeepToTheLimitOfMemory(t *testing.T) {
	var made atomic.Int64
	sys := checker.New[string]()
	sys.Initial(func(c *checker.Step) string {
		made.Add(1)
		return strings.Repeat("x", 64<<10) + strconv.Itoa(c.Choose(100_000))
	})
	sys.Require(properties.Invariant("true", always[string]))
	debug.FreeOSMemory()
	want(t, check(t, just(sys), checker.Options{MaxMemory: mem.Program() + 32<<20}).Cause, checker.MemoryLimit)
	want(t, made.Load() < 2_000, true) // which take 128 MiB
}

func TestAGraphKeepsToTheLimitOfMemory(t *testing.T) {
	in, _ := exclusion.RicartAgrawala.Configure(map[string]string{"n": "64"})
	debug.FreeOSMemory()
	_, err := in.Graph(t.Context(), checker.GraphLimits{States: 10_000, Memory: mem.Program() + 48<<20})
	want(t, errors.Is(err, checker.ErrMemory), true)
}

// BenchmarkManyProperties should take the same time for each property at every size.
func BenchmarkManyProperties(b *testing.B) {
	for _, n := range []int{2_000, 16_000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			for b.Loop() {
				sys := drawn("a 0>1>2")
				for i := range n / 4 {
					name := strconv.Itoa(i)
					sys.Predicate("p"+name, is(i))
					sys.Require(properties.Invariant("true"+name, always[int]), properties.Invariant("zero"+name, is(0)),
						properties.Assertion[int]("calm"+name), properties.Eventually("ends"+name, is(2)))
				}
				check(b, just(sys), checker.Options{})
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/property")
		})
	}
}
