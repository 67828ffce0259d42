package checker_test

// Each test here is a tiny model on which some model checker has given, or
// easily could give, a wrong answer.

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
	"mcheck/traces"
)

func TestEventuallySeesACycleThatDodgesTheGoal(t *testing.T) {
	want(t, story(judge(t, drawn("go 0>1", "back 1>0", "exit 1>2"), "F s2")), "violated by (0 1)")
	want(t, story(judge(t, drawn("go 0>1", "back 1>0", "exit! 1>2"), "F s2")), "holds")
}

func TestEventuallySeesBothWaysIntoAJoin(t *testing.T) {
	want(t, story(judge(t, drawn("a 0>1", "b 0>2", "c 1>3", "d 2>3"), "F s1")), "violated by 0 2 (3)")
	want(t, story(judge(t, drawn("b 0>2", "a 0>1", "d 2>3", "c 1>3"), "F s1")), "violated by 0 2 (3)")
}

func TestAFairCycleMayLieInsideAnUnfairComponent(t *testing.T) {
	want(t, story(judge(t, drawn("a 0>1", "b 1>0", "c 1>2", "d 2>1", "exit! 2>3"), "F s3")), "violated by (0 1)")
	want(t, story(judge(t, drawn("a 0>1", "b 1>0", "c! 1>2", "d 2>1", "exit! 2>3"), "F s3")), "holds")
}

func TestTheCycleThatIsShownIsItselfFair(t *testing.T) {
	j := judge(t, drawn("rev? 0>3>2>1>0", "fwd 0>1>2>3>0"), "G F s3")
	want(t, story(j), "violated by (0 1)")
	want(t, slices.ContainsFunc(j.Trace.Steps, func(s traces.Step) bool { return s.Action == "fwd" }), true)
	want(t, fmt.Sprint(j.Trace.Fairness), fmt.Sprint([]traces.Obligation{{Name: "fwd", Taken: 1}}))
}

func TestOneCycleMeetsTwoAcceptanceConditions(t *testing.T) {
	_, cycle, _ := strings.Cut(story(judge(t, drawn("move 0>1>0>2>0"), "F G !s1 || F G !s2")), "(")
	want(t, strings.Contains(cycle, "1") && strings.Contains(cycle, "2"), true)
}

func TestARunMayStopWhereNothingIsObligatory(t *testing.T) {
	want(t, story(judge(t, drawn("a 0>1", "b? 1>2"), "F s2")), "violated by 0 (1)")
}

func TestAnUnrelatedActionChangesNoVerdict(t *testing.T) {
	for _, noisy := range []bool{false, true} {
		type bits struct{ X, Other bool }
		sys := checker.New(bits{})
		sys.Action("set", checker.Obligatory, func(b *bits) bool { return !b.X }, func(b *bits) { b.X = true })
		if noisy {
			sys.Action("flip", checker.Optional, nil, func(b *bits) { b.Other = !b.Other })
		}
		sys.Predicate("x", func(b *bits) bool { return b.X })
		want(t, judge(t, sys, "F G !x").Verdict, checker.Violated)
		want(t, judge(t, sys, "F G x").Verdict, checker.Holds)
	}
}

func TestConstantFormulas(t *testing.T) {
	want(t, story(judge(t, drawn(), "F true")), "holds")
	want(t, story(judge(t, drawn(), "false ~> s1")), "holds")
	want(t, story(judge(t, drawn(), "F false")), "violated by (0)")
}

// limited yields a system with each kind of limit that keeps a search from state 2.
func limited(actions ...string) func(func(*checker.System[int], checker.Options) bool) {
	return func(yield func(*checker.System[int], checker.Options) bool) {
		for _, search := range []checker.Search{checker.BreadthFirst, checker.DepthFirst} {
			bounded := drawn(actions...)
			bounded.Bound("start", is(0))
			_ = yield(drawn(actions...), checker.Options{Search: search, MaxDepth: 1}) &&
				yield(drawn(actions...), checker.Options{Search: search, MaxStates: 2}) &&
				yield(bounded, checker.Options{Search: search})
		}
	}
}

func TestALimitLeavesLivenessUnknown(t *testing.T) {
	for sys, o := range limited("a 0>1", "b 1>2", "c 2>3") {
		for _, o.LTL = range []string{"F s3", "F false", "G F s0"} {
			want(t, check(t, just(sys), o).Verdict(), checker.Unknown)
		}
	}
}

func TestALimitIsNoDeadlock(t *testing.T) {
	for sys, o := range limited("a 0>1", "b 1>2", "c 2>0") {
		sys.Require(properties.NoDeadlock[int]("moves", nil))
		want(t, check(t, just(sys), o).Verdict(), checker.Unknown)
	}
}

func TestAStepPastALimitStillMakesACycleUnfair(t *testing.T) {
	for fairness, wanted := range map[string]string{"": "violated by (0 1)", "!": "unknown"} {
		for sys, o := range limited("go 0>1", "back 1>0", "exit"+fairness+" 1>2") {
			o.LTL = "F s2"
			if o.MaxDepth+o.MaxStates > 0 {
				want(t, story(check(t, just(sys), o).Property("ltl")), wanted)
			}
		}
	}
}

func TestNoSearchSkipsLiveness(t *testing.T) {
	for _, search := range []checker.Search{checker.BreadthFirst, checker.DepthFirst, checker.Random} {
		r := check(t, just(drawn("a 0>1", "b 1>0")), checker.Options{LTL: "F s2", Search: search})
		want(t, story(r.Property("ltl")), "violated by (0 1)")
	}
}

func TestWorkersLoseNoViolation(t *testing.T) {
	sys := drawn("a 0>1", "b 0>2", "c 1>2", "d 2>1")
	for range 20 {
		for _, workers := range []int{1, 2, 8} {
			r := check(t, just(sys), checker.Options{LTL: "F G s1", Workers: workers})
			want(t, story(r.Property("ltl")), "violated by 0 (1 2)")
		}
	}
}

func TestEachPropertyKeepsItsOwnTrace(t *testing.T) {
	sys := drawn("a 0>1", "b 0>2")
	sys.Require(properties.Eventually("two", is(2)), properties.Invariant("true", always[int]), properties.Reachable("witness", is(2)))
	r := check(t, just(sys), checker.Options{})
	want(t, story(r.Property("two")), "violated by 0 (1)")
	want(t, story(r.Property("true")), "holds")
	want(t, story(r.Property("witness")), "holds by 0 2")
	want(t, r.Trace(), r.Property("two").Trace)
}

func TestAViolationOutlastsTheRestOfTheSearch(t *testing.T) {
	sys := drawn("a 0>1>2>3")
	sys.Require(properties.Invariant("not-one", func(s *int) bool { return *s != 1 }), properties.Invariant("true", always[int]))
	r := check(t, just(sys), checker.Options{})
	want(t, r.Complete, true)
	want(t, r.Verdict(), checker.Violated)
}

func TestAPanicInTheInitialStateIsAnError(t *testing.T) {
	sys := drawn()
	sys.Require(properties.Invariant("ratio", func(s *int) bool { return 1 / *s > 0 }))
	_, err := attempt(just(sys), checker.Options{})
	wantText(t, err, `property "ratio"`, "divide by zero")
}

func countStates[S any](t *testing.T, sys *checker.System[S]) int {
	t.Helper()
	sys.Require(properties.Invariant("true", always[S]))
	return check(t, just(sys), checker.Options{}).States
}

func TestACrashFlagAloneMakesANewState(t *testing.T) {
	r := check(t, func(s *checker.Settings) checker.Checkable {
		sys := process.New[int](s)
		process.NewRole(sys, "p", 1, 0)
		sys.Require(properties.Invariant("true", always[process.World]))
		return sys
	}, checker.Options{}, "crashes=1")
	want(t, r.States, 2)
}

func TestAHiddenFieldAloneMakesANewState(t *testing.T) {
	type inner struct{ n int }
	type outer struct{ inner }
	sys := checker.New(outer{})
	sys.Action("add", checker.Optional, func(s *outer) bool { return s.n < 2 }, func(s *outer) { s.n++ })
	want(t, countStates(t, sys), 3)
}

func TestStepsDoNotWriteThroughSharedMemory(t *testing.T) {
	sys := checker.New([]int{0, 0})
	for cell := range 2 {
		sys.Action(fmt.Sprint("set", cell), checker.Optional, nil, func(s *[]int) { (*s)[cell] = 1 })
	}
	want(t, countStates(t, sys), 4)
}

func TestSkippingStepsHidesNoOrder(t *testing.T) {
	model := func(s *checker.Settings) checker.Checkable {
		sys := process.New[int](s)
		role := process.NewRole(sys, "p", 2, false)
		role.Action("set", process.Obligatory, nil, func(p *process.Self[bool, int]) { *p.State = true })
		for id := range process.ID(2) {
			ahead := func(w *process.World) bool { return *role.State(w, id) && !*role.State(w, 1-id) }
			sys.Require(
				properties.Invariant(fmt.Sprint("never-ahead", id), func(w *process.World) bool { return !ahead(w) }),
				properties.Stable(fmt.Sprint("stays-ahead", id), ahead),
			)
		}
		return sys
	}
	for name, steps := range map[string]int{"never-ahead0": 1, "never-ahead1": 1, "stays-ahead0": 2, "stays-ahead1": 2} {
		j := check(t, model, checker.Options{Properties: []string{name}}).Property(name)
		want(t, j.Verdict, checker.Violated)
		if j.Trace != nil {
			want(t, len(j.Trace.Steps), steps)
		}
	}
}

// The message is unsent, in transit or received, and the timeout has fired or
// not. It can have fired with the message in transit only by going first.
func TestATimeoutDoesNotCommuteWithASend(t *testing.T) {
	type me = *process.Self[bool, int]
	for sender := range process.ID(2) {
		r := check(t, func(s *checker.Settings) checker.Checkable {
			sys := process.New[int](s)
			role := process.NewRole(sys, "p", 2, false)
			role.Action("send", process.Optional, func(p me) bool { return p.ID == sender && !*p.State }, func(p me) {
				*p.State = true
				p.Send(1-sender, 0)
			})
			role.Timeout("give-up", func(p me) bool { return p.ID != sender }, func(p me) { *p.State = true })
			role.Receive(func(me, process.ID, int) {})
			sys.Require(properties.Invariant("true", always[process.World]))
			return sys
		}, checker.Options{})
		want(t, r.States, 6)
	}
}
