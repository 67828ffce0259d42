package clocks

import (
	"fmt"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/models/internal/modeltest"
)

// expect checks that each of some properties holds, or that each is violated.
func expect(t *testing.T, m checker.Model, settings, names string, holds bool) {
	t.Helper()
	r := modeltest.Check(t, modeltest.Configure(t, m, settings), checker.Options{Properties: strings.Fields(names)})
	for _, j := range r.Properties {
		if j.Verdict == checker.Unknown || (j.Verdict == checker.Holds) != holds {
			t.Errorf("%s %s: %s is %s", m.Name, settings, j.Name, j.Verdict)
		}
	}
}

func TestDriftReachesItsBoundExactly(t *testing.T) {
	for drift := range 3 {
		for _, c := range [][2]int{{0, 1}, {1, 1}, {2, 0}, {3, 2}} {
			worst := c[1] + drift*c[0]
			settings := fmt.Sprintf("drift=%d period=%d error=%d", drift, c[0], c[1])
			expect(t, ClockDrift, fmt.Sprintf("%s delta=%d bound=%d", settings, 2*worst, worst), "", true)
			if worst > 0 {
				expect(t, ClockDrift, fmt.Sprintf("%s delta=%d bound=%d", settings, 2*worst-1, worst-1), "", false)
			}
		}
	}
}

func TestMakeNeedsAGapAboveTheSkew(t *testing.T) {
	for skew := range 4 {
		for gap := range 5 {
			settings := fmt.Sprintf("skew=%d gap=%d", skew, gap)
			expect(t, MakeSkew, settings, "no-missed-rebuild", gap > skew)
			expect(t, MakeSkew, settings, "needless-rebuild", skew > 0)
		}
	}
}

func TestCristianKeepsItsBoundWithHandlingAndSamples(t *testing.T) {
	for _, extra := range []string{"", "handling=2", "samples=3", "handling=1 samples=2"} {
		for _, delays := range [][2]int{{0, 0}, {0, 2}, {2, 2}, {2, 3}} {
			settings := fmt.Sprintf("offset=1 min-delay=%d max-delay=%d %s", delays[0], delays[1], extra)
			expect(t, Cristian, settings, "error-bounded monotonic settles", true)
			expect(t, Cristian, settings, "exact", delays[0] == delays[1])
			expect(t, Cristian, settings+" estimate=none", "error-bounded", delays[1] == 0)
		}
	}
}

func TestBerkeleyAgreesToWithinTheDelay(t *testing.T) {
	for delay := range 3 {
		for late := range 4 {
			settings := fmt.Sprintf("n=2 delay=%d correction-delay=%d", delay, late)
			expect(t, Berkeley, settings, "agree finishes", true)
			expect(t, Berkeley, settings, "exact", delay == 0)
			expect(t, Berkeley, settings+" correction=absolute", "agree", late <= delay)
		}
	}
	expect(t, Berkeley, "spread=0 delay=0", "on-utc", true)
}

func TestAveragingNeedsEnoughCorrectClocks(t *testing.T) {
	for n := 3; n <= 5; n++ {
		for faulty := 1; 2*faulty < n; faulty++ {
			settings := fmt.Sprintf("n=%d faulty=%d spread=1 lie=1 discard=", n, faulty)
			expect(t, ClockAveraging, fmt.Sprint(settings, faulty), "in-range", true)
			expect(t, ClockAveraging, fmt.Sprint(settings, faulty-1), "in-range", false)
			expect(t, ClockAveraging, fmt.Sprint(settings, faulty), "skew-shrinks", n > 3*faulty)
		}
	}
	if _, err := ClockAveraging.Configure(modeltest.Settings("discard=2")); err == nil {
		t.Error("discarding every reading is accepted")
	}
}

func TestChosenLiesGiveEveryMean(t *testing.T) {
	// Correct clocks are all 0, so each set of lies is one initial state.
	for discard, want := range []int{13, 7, 1} { // the sums -6..6; then -3..3; then only 0
		settings := fmt.Sprintf("n=5 faulty=2 spread=0 lie=3 fault=consistent discard=%d", discard)
		r := modeltest.Check(t, modeltest.Configure(t, ClockAveraging, settings), checker.Options{Properties: []string{"skew-shrinks"}})
		want *= 8
		if r.States != want { // any of the three correct processes may have averaged
			t.Errorf("%s: %d states, want %d", settings, r.States, want)
		}
	}
}

func TestVerdicts(t *testing.T) {
	const lone = "messages=1 duplicates=1 crashes=1 "
	for _, c := range []struct {
		model           checker.Model
		settings, names string
		holds           bool
	}{
		{AtMostOnce, "", "accepts-after-crash", false},
		{AtMostOnce, "horizon=3 losses=1 duplicates=1", "at-most-once fresh-accepted", true},
		{AtMostOnce, lone + "crashes=2 skew=2 period=1 network=unordered", "at-most-once", true},
		{AtMostOnce, lone + "recovery=as-written", "at-most-once", false},
		{AtMostOnce, lone + "recovery=one-skew skew=0", "at-most-once", true},
		{AtMostOnce, lone + "period=0", "at-most-once", true},
		{LamportClocks, "n=1 actions=3", "", true},
		{LamportClocks, "n=2", "converse", true},
		{VectorClocks, "n=1 actions=2", "incomparable-pair", false},
		{VectorClocks, "n=2 actions=2", "", true},
		{TotalOrderMulticast, "n=1", "", true},
		{TotalOrderMulticast, "rule=data-only", "same-order", true},
		{TotalOrderMulticast, "rule=data-only", "all-delivered delivers", false},
		{TotalOrderMulticast, "rule=as-written senders=1", "delivers", false},
		{TotalOrderMulticast, "n=2 losses=1", "all-delivered", false},
		{TotalOrderMulticast, "network=unordered senders=1", "", true},
		{ReplicatedAccount, "n=3", "", true},
		{ReplicatedAccount, "n=3 order=arrival", "ends-1111 ends-1110 all-applied", true},
	} {
		expect(t, c.model, c.settings, c.names, c.holds)
	}
}
