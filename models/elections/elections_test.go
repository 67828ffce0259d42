package elections_test

import (
	"slices"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/models/elections"
	"mcheck/models/internal/modeltest"
	"mcheck/traces"
)

func cycle(t *traces.Trace) []string { return modeltest.Events(t)[*t.Loop:] }

func wantReason(t *testing.T, trace *traces.Trace, text string) {
	t.Helper()
	if !strings.Contains(trace.Reason, text) {
		t.Errorf("the reason is %q, want it to say %q", trace.Reason, text)
	}
}

func TestBullyThatDiesSilencesTheRest(t *testing.T) {
	trace := modeltest.Counterexample(t, elections.Bully, "rule=as-written crashes=1", "elects-highest")
	if len(cycle(trace)) != 0 {
		t.Errorf("the run goes on with %q, want it to stop", cycle(trace))
	}
	modeltest.InOrder(t, modeltest.Events(trace), "p1 receive OK from p2", "p2 crash")
	wantReason(t, trace, "p0 has no leader")
	modeltest.Violates(t, elections.Bully, "crashes=1")
}

func TestImpatienceDrownsOutTheWinner(t *testing.T) {
	steps := cycle(modeltest.Counterexample(t, elections.Bully, "rule=impatient", "goes-quiet"))
	if !slices.ContainsFunc(steps, func(s string) bool { return strings.HasSuffix(s, " retry") }) || slices.Contains(steps, "p2 win") {
		t.Errorf("the cycle is %q, want a retry and no win", steps)
	}
}

func TestPrematureTimeoutsMakeTwoWinners(t *testing.T) {
	trace := modeltest.Counterexample(t, elections.Bully, "n=3 timeouts=premature", "agreement")
	wantReason(t, trace, "p0 follows itself and p1 follows itself")
	trace = modeltest.Counterexample(t, elections.Bully, "n=3 timeouts=premature", "elects-highest")
	modeltest.InOrder(t, modeltest.Events(trace), "p0 win", "p1 receive COORDINATOR from p0")
	wantReason(t, trace, "p1 follows p0")
}

func TestRecoveryUndoesABullyElection(t *testing.T) {
	trace := modeltest.Counterexample(t, elections.Bully, "n=3 recoveries=1", "agreement")
	modeltest.InOrder(t, modeltest.Events(trace), "p1 win", "p2 recover")
	trace = modeltest.Counterexample(t, elections.Bully, "n=3 recoveries=1", "elects-highest")
	wantReason(t, trace, "p2 is the highest live process")
	wantReason(t, trace, "follows p1")
}

func TestOrphanedElectionCirclesForEver(t *testing.T) {
	for _, property := range []string{"goes-quiet", "elects-highest"} {
		trace := modeltest.Counterexample(t, elections.Ring, "rule=as-written crashes=1", property)
		modeltest.InOrder(t, modeltest.Events(trace), "p0 crash")
		got, want := slices.Sorted(slices.Values(cycle(trace))), []string{"p1 receive ELECTION from p2", "p2 receive ELECTION from p1"}
		if !slices.Equal(got, want) {
			t.Errorf("%s: the cycle has %q, want %q", property, got, want)
		}
	}
	modeltest.Violates(t, elections.Ring, "crashes=1")
}

func TestRecoveryUndoesARingElection(t *testing.T) {
	trace := modeltest.Counterexample(t, elections.Ring, "recoveries=1", "agreement")
	wantReason(t, trace, "follows p2")
	wantReason(t, trace, "follows p3")
	trace = modeltest.Counterexample(t, elections.Ring, "recoveries=1", "elects-highest")
	wantReason(t, trace, "p3 is the highest live process")
	wantReason(t, trace, "follows p2")
}

func TestEdges(t *testing.T) {
	for _, m := range []checker.Model{elections.Bully, elections.Ring} {
		modeltest.Violates(t, m, "n=2")
		modeltest.Violates(t, m, "n=3 crashes=2") // nobody is left
		modeltest.Violates(t, m, "starter=2 second=1")

		modeltest.Refuses(t, m, "starter=3", "starter=3")
		modeltest.Refuses(t, m, "starter=-1", "starter=-1")
		modeltest.Refuses(t, m, "second=7", "second=7")
		modeltest.Refuses(t, m, "starter=1 second=1", "second=1")
		modeltest.Refuses(t, m, "crashes=-1", "crashes=-1")
	}
	modeltest.Refuses(t, elections.Ring, "timeouts=premature", "timeouts=premature")
}
