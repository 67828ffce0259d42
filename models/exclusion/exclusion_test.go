package exclusion_test

import (
	"slices"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/models/exclusion"
	"mcheck/models/internal/modeltest"
)

// TestAdvice checks what the models' descriptions promise, beyond the table of expected results.
func TestAdvice(t *testing.T) {
	const stuck = "no-deadlock no-starvation"
	for _, c := range []struct {
		model              checker.Model
		settings, violated string
	}{
		{exclusion.Attempt1, "requesters=1", stuck},
		{exclusion.Attempt1, "duplicates=1", "mutual-exclusion " + stuck},
		{exclusion.Attempt3, "requesters=1", ""},
		{exclusion.Attempt3a, "rounds=2", "mutual-exclusion"},
		{exclusion.Attempt3Retry, "requesters=1", ""},
		{exclusion.Attempt3Retry, "losses=1", "no-deadlock no-livelock no-starvation"},
		{exclusion.TimestampRetry, "rule=repaired chats=1", ""},
		{exclusion.Lamport, "crashes=1", stuck},
		{exclusion.Lamport, "chats=2", ""},
		{exclusion.RicartAgrawala, "n=3 rounds=0 network=unordered", ""},
		{exclusion.RicartAgrawala, "rounds=0 chats=2", ""},
		{exclusion.RicartAgrawala, "rounds=0 crashes=1", stuck},
		{exclusion.RicartAgrawala, "rounds=0 tiebreak=no", stuck},
		{exclusion.RicartAgrawala, "rounds=2 duplicates=1", "mutual-exclusion"},
		{exclusion.Majority, "n=3 requesters=2", ""},
		{exclusion.Majority, "n=3 requesters=1 crashes=1", ""},
		{exclusion.TokenRing, "n=1 chats=1", ""},
		{exclusion.TokenRing, "n=66 requesters=1", ""},

		{exclusion.Central, "busy=deny", "no-starvation"},
		{exclusion.Central, "busy=deny crashes=1", "no-livelock no-starvation"},
		{exclusion.Central, "busy=deny losses=1", "no-livelock no-starvation"},
		{exclusion.Central, "busy=silent requesters=1 crashes=1", stuck},
		{exclusion.Central, "busy=deny requesters=1 crashes=1", ""},
		{exclusion.TokenRing, "n=3 acks=yes", ""},
		{exclusion.TokenRing, "n=3 acks=yes losses=1", "mutual-exclusion"},
		{exclusion.TokenRing, "n=3 acks=yes crashes=1", stuck},
	} {
		modeltest.Violates(t, c.model, c.settings, strings.Fields(c.violated)...)
	}
}

func TestCounterexamples(t *testing.T) {
	for _, c := range []struct {
		model              checker.Model
		settings, property string
		steps              []string
	}{
		// p1 gives way although it has p0's OK.
		{exclusion.Attempt3, "", "mutual-exclusion", []string{"p1 receive OK from p0", "p1 receive REQ from p0", "p0 receive OK from p1", "p0 enter"}},
		// p0's request overtakes the OK that it sent before.
		{exclusion.Attempt4, "network=unordered", "mutual-exclusion", []string{"p0 receive REQ from p1", "p0 request", "p1 receive REQ from p0", "p1 receive OK from p0"}},
		{exclusion.Central, "crashes=1", "no-deadlock", []string{"coordinator crash", "coordinator drop REQUEST from p0"}},
		{exclusion.Central, "chats=1", "request-order", []string{"p0 request", "p0 chat", "p1 receive CHAT from p0", "p1 request", "p1 enter"}},
		{exclusion.TokenRing, "n=3 losses=1", "no-deadlock", []string{"p0 pass", "lose TOKEN from p0"}},
		{exclusion.TokenRing, "n=3 acks=yes losses=1", "mutual-exclusion", []string{"lose ACK from p1", "p0 skip", "p2 receive TOKEN from p0"}},
		// The holder takes the token with it.
		{exclusion.TokenRing, "n=3 acks=yes crashes=1", "no-deadlock", []string{"p0 crash"}},
	} {
		t.Run(c.model.Name+" "+c.settings, func(t *testing.T) {
			modeltest.InOrder(t, modeltest.Events(modeltest.Counterexample(t, c.model, c.settings, c.property)), c.steps...)
		})
	}
}

func TestLivelockIsMutualRejection(t *testing.T) {
	for _, m := range []checker.Model{exclusion.Attempt3Retry, exclusion.TimestampRetry} {
		trace := modeltest.Counterexample(t, m, "", "no-livelock")
		got := slices.Sorted(slices.Values(modeltest.Events(trace)[*trace.Loop:]))
		want := []string{
			"p0 abort", "p0 receive REJECT from p1", "p0 receive REQ from p1", "p0 retry",
			"p1 abort", "p1 receive REJECT from p0", "p1 receive REQ from p0", "p1 retry",
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: the cycle has %q, want %q", m.Name, got, want)
		}
	}
}

func TestAcknowledgedRingSkipsADeadNeighbour(t *testing.T) {
	for acks, want := range map[string]checker.Verdict{"no": checker.Violated, "yes": checker.Holds} {
		in := modeltest.Configure(t, exclusion.TokenRing, "n=3 crashes=1 acks="+acks)
		if got := modeltest.Check(t, in, checker.Options{LTL: "X down1 -> (wants0 ~> !wants0)"}).Verdict(); got != want {
			t.Errorf("acks=%s: got %s, want %s", acks, got, want)
		}
	}
}

func TestEndlessRicartAgrawala(t *testing.T) {
	o := checker.Options{Properties: []string{"mutual-exclusion"}, MaxStates: 5000}
	r := modeltest.Check(t, modeltest.Configure(t, exclusion.RicartAgrawala, "n=3 rounds=0"), o)
	if !r.Complete || r.States < 1900 || r.States > 2100 {
		t.Errorf("%d states (complete: %t), want about 2,000", r.States, r.Complete)
	}
	// A chat that is never delivered pins the least time.
	r = modeltest.Check(t, modeltest.Configure(t, exclusion.RicartAgrawala, "rounds=0 chats=1 network=unordered"), o)
	if r.Verdict() != checker.Unknown {
		t.Errorf("an infinite space gives %s, want unknown", r.Verdict())
	}
}

func TestBadSettings(t *testing.T) {
	modeltest.Refuses(t, exclusion.TokenRing, "losses=-1", "losses=-1")
	modeltest.Refuses(t, exclusion.Central, "chats=-1", "chats=-1")
	modeltest.Refuses(t, exclusion.Attempt3, "n=3 requesters=4", "requesters=4")
	modeltest.Refuses(t, exclusion.Attempt3, "rounds=2", `unknown setting "rounds"`)
	modeltest.Refuses(t, exclusion.Lamport, "rounds=0", "rounds=0")
	modeltest.Refuses(t, exclusion.Lamport, "timeouts=premature", "timeouts=premature")
	modeltest.Refuses(t, exclusion.Majority, "recoveries=1", "recoveries=1")
	modeltest.Refuses(t, exclusion.RicartAgrawala, "rounds=0 crashes=1 recoveries=1", "recoveries=1")
	modeltest.Refuses(t, exclusion.TokenRing, "n=65 chats=1", "chats=1")
}
