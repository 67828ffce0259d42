package checker_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"mcheck/checker"
	"mcheck/models/elections"
	"mcheck/properties"
)

func assumed(j *checker.Judgement) string {
	return string(j.Verdict) + ": " + strings.Join(j.Assumes, "; ")
}

func TestLivenessNamesTheFairnessThatItNeeds(t *testing.T) {
	turnstile := drawn("push 0>0 1>0", "coin 0>1")
	want(t, assumed(judge(t, turnstile, "F s1")), "holds: weak fairness of coin")
	want(t, assumed(judge(t, turnstile, "G F s0")), "holds: weak fairness of push")
	want(t, assumed(judge(t, turnstile, "G (s0 || s1)")), "holds: ")
	want(t, assumed(judge(t, turnstile, "F s2")), "violated: ")
	want(t, assumed(judge(t, drawn("go 0>1", "back 1>0", "exit! 1>2", "never 7>8"), "F s2")), "holds: weak fairness of go; strong fairness of exit")
}

func TestALargeGraphNamesAllItsFairness(t *testing.T) {
	r := check(t, relay, checker.Options{Properties: []string{"finishes"}}, "n=5", "top=6")
	want(t, assumed(r.Property("finishes")), "holds: weak fairness of begin and delivery")
}

func TestDeclarationsAreNamedAsAssumptions(t *testing.T) {
	sys := drawn("a 0>1>2")
	sys.Represent(func(*int) {})
	sys.Require(properties.Invariant("true", always[int]), properties.Reachable("two", is(2)), properties.Invariant("zero", is(0)))
	r := check(t, just(sys), checker.Options{})
	want(t, assumed(r.Property("true")), "holds: that Represent keeps behaviour")
	want(t, assumed(r.Property("two")), "holds: that Represent keeps behaviour")
	want(t, assumed(r.Property("zero")), "violated: ")

	timed := checker.New(struct{ Now checker.Time }{1})
	timed.ShiftTimes()
	timed.Require(properties.Invariant("true", always[struct{ Now checker.Time }]))
	want(t, assumed(check(t, just(timed), checker.Options{}).Property("true")), "holds: that only differences of times matter")

	want(t, assumed(check(t, elections.Bully.Build, checker.Options{}).Property("agreement")), "holds: accurate timeouts")
}

func TestASymmetryThatIsNotProvedIsNamed(t *testing.T) {
	small := tallying(3, 2)
	small.Require(properties.Invariant("p", always[tallies]))
	want(t, assumed(check(t, just(small), symmetric).Property("p")), "holds: ")
	if testing.Short() {
		t.Skip("the rest searches 100,000 states")
	}
	large := tallying(6, 6)
	large.Require(properties.Invariant("p", always[tallies]))
	want(t, assumed(check(t, just(large), symmetric).Property("p")), "holds: the declared symmetry")
}

func TestATimeoutNeverHidesVacuity(t *testing.T) {
	sys := checker.New(0)
	sys.Action("add", checker.Obligatory, func(n *int) bool { return *n < 2000 }, func(n *int) { *n++ })
	sys.Require(properties.LeadsTo("answered", is(-1), is(0)))
	in, _ := checker.Model{Build: just(sys)}.Configure(nil)
	for span, holds := 100*time.Microsecond, 0; holds < 5; span += span / 16 {
		ctx, cancel := context.WithTimeout(t.Context(), span)
		r, err := in.Check(ctx, checker.Options{})
		cancel()
		if err != nil {
			t.Fatal(err)
		}
		if j := r.Property("answered"); j.Verdict == checker.Holds {
			want(t, j.Vacuous, true)
			holds++
		}
	}
}
