package checker_test

import (
	"context"
	"errors"
	"reflect"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"time"

	"mcheck/checker"
	"mcheck/models/exclusion"
	"mcheck/properties"
)

func walks(states int) checker.Options {
	return checker.Options{Search: checker.Random, Seed: 1, MaxStates: states}
}

func walkFor(t *testing.T, sys checker.Checkable, formula string, depth int) *checker.Judgement {
	t.Helper()
	o := walks(3_000)
	o.LTL, o.MaxDepth = formula, depth
	return check(t, just(sys), o).Property("ltl")
}

func TestACutOffWalkIsNotAWholeRun(t *testing.T) {
	j := walkFor(t, drawn("a 0>1>2>3"), "F s3", 2)
	want(t, j.Verdict, checker.Unknown)
	want(t, j.Cause, checker.Sampled)
}

func TestACutOffWalkIsNoDeadlock(t *testing.T) {
	sys, o := drawn("a 0>1>2>0"), walks(100)
	sys.Require(properties.NoDeadlock("moves", is(9)))
	o.MaxDepth = 1
	r := check(t, just(sys), o)
	want(t, r.Verdict(), checker.Unknown)
	want(t, r.States, 100)
	want(t, r.Depth, 1)
}

func TestWalksReportOnlyFairCyclesAndRealEnds(t *testing.T) {
	want(t, story(walkFor(t, drawn("go 0>1", "back 1>0", "exit 1>2"), "F s2", 0)), "violated by (0 1)")
	want(t, story(walkFor(t, drawn("go 0>1", "back 1>0", "exit! 1>2"), "F s2", 0)), "unknown")
	want(t, story(walkFor(t, drawn("spin 0>0", "exit 0>1"), "F s1", 0)), "unknown")
	want(t, story(walkFor(t, drawn("a 0>1", "b? 1>2"), "F s2", 0)), "violated by 0 (1)")
}

func TestWalksNeverSayThatAnInvariantHolds(t *testing.T) {
	sys := drawn("a 0>1")
	sys.Require(properties.Invariant("true", always[int]), properties.Reachable("one", is(1)), properties.Reachable("two", is(2)))
	r := check(t, just(sys), walks(1_000))
	want(t, r.Complete, false)
	want(t, story(r.Property("true")), "unknown")
	want(t, story(r.Property("one")), "holds by 0 1")
	want(t, story(r.Property("two")), "unknown")
}

func TestWalksStopAtABound(t *testing.T) {
	sys := drawn("a 0>1>2>3")
	sys.Bound("low", func(s *int) bool { return *s < 2 })
	sys.Require(properties.Reachable("two", is(2)), properties.Reachable("three", is(3)))
	r := check(t, just(sys), walks(100))
	want(t, story(r.Property("two")), "holds by 0 1 2")
	want(t, story(r.Property("three")), "unknown")
}

func TestWalksFailFast(t *testing.T) {
	sys, o := drawn("a 0>1"), checker.Options{Search: checker.Random, FailFast: true}
	sys.Require(properties.Invariant("true", always[int]), properties.Invariant("zero", is(0)))
	want(t, check(t, just(sys), o).Property("true").Cause, checker.FailedFast)
}

func TestWalksLeaveLivenessUnknownUnderARenaming(t *testing.T) {
	sys := drawn("a 0>1>0")
	sys.Represent(func(*int) {})
	want(t, walkFor(t, sys, "F s2", 0).Cause, checker.Renamed)
}

func TestWalksShowTheWayToAFault(t *testing.T) {
	sys := drawn("a? 0>1>2>0", "b? 2>3")
	sys.Action("boom", checker.Optional, is(3), func(*int) { panic("bang") })
	sys.Require(properties.Invariant("true", always[int]))
	_, err := attempt(just(sys), walks(10_000))
	wantText(t, err, `action "boom" panicked: bang`)
	if fault, ok := errors.AsType[*checker.ModelError](err); ok {
		want(t, positions(fault.Trace), "0 1 2 3")
	}
}

func TestWalksLeaveAStuckStepBehind(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	sys := drawn("a 0>1")
	sys.Action("hang", checker.Optional, is(1), func(*int) {
		cancel()
		<-t.Context().Done()
	})
	sys.Require(properties.Invariant("true", always[int]))
	in, _ := checker.Model{Build: just(sys)}.Configure(nil)
	r, err := in.Check(ctx, checker.Options{Search: checker.Random})
	if err != nil || r.Cause != checker.Interrupted || !strings.Contains(r.Properties[0].Reason, `action "hang"`) {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestWalksEndAtTheirLimits(t *testing.T) {
	sys := drawn("a 0>1>0")
	sys.Require(properties.Invariant("true", always[int]))
	want(t, check(t, just(sys), checker.Options{Search: checker.Random, Timeout: 20 * time.Millisecond}).Cause, checker.Sampled)
	want(t, check(t, just(sys), checker.Options{Search: checker.Random, MaxMemory: 1 << 10}).Cause, checker.MemoryLimit)
}

func TestASeedGivesOneResultForAnyNumberOfWorkers(t *testing.T) {
	var first *checker.Result
	for _, workers := range []int{1, 2, 7} {
		o := walks(20_000)
		o.Workers = workers
		r := check(t, exclusion.Attempt4.Build, o, "n=3", "network=unordered")
		r.Elapsed = 0
		if first == nil {
			first = r
		} else if !reflect.DeepEqual(r, first) {
			t.Errorf("%d workers: got %+v, want %+v", workers, r, first)
		}
	}
	for _, name := range []string{"mutual-exclusion", "no-deadlock", "no-starvation"} {
		o := walks(20_000)
		o.Properties = []string{name}
		if alone := check(t, exclusion.Attempt4.Build, o, "n=3", "network=unordered").Trace(); alone == nil || !reflect.DeepEqual(alone, first.Property(name).Trace) {
			t.Errorf("%s has another trace when it is judged alone", name)
		}
	}
}

func TestTheStateLimitCutsEveryWorkerAlike(t *testing.T) {
	sys := checker.New(0)
	sys.Action("turn", checker.Obligatory, nil, func(s *int) { *s = (*s + 1) % 100 })
	sys.Require(properties.Invariant("true", always[int]))
	sys.Predicate("hundred", is(100))
	// The first walk that is long enough and looks for cycles is the fourth, of 257 states after 259.
	for states, verdict := range map[int]checker.Verdict{400: checker.Unknown, 515: checker.Unknown, 516: checker.Violated} {
		for _, workers := range []int{1, 8} {
			o := walks(states)
			o.LTL, o.Properties, o.Workers = "F hundred", []string{"true"}, workers
			want(t, check(t, just(sys), o).Property("ltl").Verdict, verdict)
		}
	}
}

func TestWalksForgetTheirTablesToSaveMemory(t *testing.T) {
	type scroll struct {
		Count int
		Text  string
	}
	sys, padding := checker.New(scroll{}), strings.Repeat("x", 8<<10)
	sys.ActionWith("write", checker.Obligatory, nil, func(s *scroll, step *checker.Step) {
		s.Count = (2*s.Count + step.Choose(2)) % (1 << 30)
		s.Text = strconv.Itoa(s.Count) + padding
	})
	sys.Require(properties.Invariant("true", always[scroll]))
	debug.FreeOSMemory()
	o := walks(25_000) // which make some 400 MB of texts
	o.MaxMemory, o.Workers = 300<<20, 1
	want(t, check(t, just(sys), o).Cause, checker.Sampled)
}

func TestWalksFindBugsAmongSixProcesses(t *testing.T) {
	o := walks(1_000_000)
	o.Properties = []string{"mutual-exclusion"}
	// Each of two processes asks, is heard and answered by five others, and enters.
	want(t, len(check(t, exclusion.Attempt3.Build, o, "n=6").Trace().Steps), 2*(1+5+5+1))
	o.Properties = []string{"no-deadlock"}
	want(t, check(t, exclusion.Attempt4.Build, o, "n=6").Verdict(), checker.Violated)
}

func BenchmarkRandomWalks(b *testing.B) {
	o := walks(5_000_000)
	o.Properties = []string{"mutual-exclusion"}
	for b.Loop() {
		check(b, exclusion.Attempt4.Build, o, "n=6")
	}
	b.ReportMetric(float64(b.N*o.MaxStates)/b.Elapsed().Seconds(), "states/s")
}

func TestWalksSayThatTheyComputeNoMeasure(t *testing.T) {
	sys := checker.New(0)
	sys.Action("flip", checker.Obligatory, nil, func(n *int) { *n = 1 - *n })
	sys.Require(properties.Invariant("small", func(n *int) bool { return *n < 2 }))
	always := func(properties.Step[int]) bool { return true }
	sys.Measure(properties.Measure[int]{Name: "flips", From: always, To: always, Count: func(properties.Step[int]) int { return 1 }})
	r := check(t, just(sys), checker.Options{Search: checker.Random, MaxStates: 100, Measures: []string{"flips"}})
	want(t, r.Measures[0].Reason, "random walks cannot compute a measure")
}
