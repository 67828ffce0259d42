package transactions

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"mcheck/checker"
	"mcheck/properties"
	"mcheck/properties/serial"
)

func values(settings string) map[string]string {
	given := map[string]string{}
	for setting := range strings.FieldsSeq(settings) {
		key, value, _ := strings.Cut(setting, "=")
		given[key] = value
	}
	return given
}

func check(t *testing.T, m checker.Model, settings string, only ...string) *checker.Result {
	t.Helper()
	in, err := m.Configure(values(settings))
	if err != nil {
		t.Fatal(err)
	}
	r, err := in.Check(t.Context(), checker.Options{Properties: only})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// combinations turns "a=1|2 b=3" into "a=1 b=3" and "a=2 b=3".
func combinations(matrix string) []string {
	all := []string{""}
	for setting := range strings.FieldsSeq(matrix) {
		key, choices, _ := strings.Cut(setting, "=")
		var longer []string
		for _, start := range all {
			for choice := range strings.SplitSeq(choices, "|") {
				longer = append(longer, start+" "+key+"="+choice)
			}
		}
		all = longer
	}
	return all
}

// Each row lists the properties that are violated; all the others must hold.
func TestVerdicts(t *testing.T) {
	for _, test := range []struct {
		model            checker.Model
		matrix, violated string
	}{
		{FlightBooking, "customers=1|2|3 seats=1|3 last-seats=1|2", ""},
		{FlightBooking, "customers=1|2 seats=0 undo=workspace|rollback|none", "can-commit"},
		{FlightBooking, "customers=1|3 last-seats=0 commit=checked|blind", "can-commit"},
		{FlightBooking, "customers=2|3 undo=rollback commit=checked|blind", "isolated"},
		{FlightBooking, "customers=2|3 undo=none", "atomic isolated"},
		{FlightBooking, "customers=3 last-seats=2 undo=none", "isolated"},
		{FlightBooking, "customers=2 last-seats=2 commit=blind", ""},
		{FlightBooking, "customers=3 last-seats=3 commit=blind", "no-overbooking"},

		{WriteAheadLog, "crashes=1|2|5", ""},
		{WriteAheadLog, "crashes=0 order=log-first|write-first undo=backward|forward", "can-roll-back"},
		{WriteAheadLog, "crashes=1|2 order=write-first undo=backward|forward", "atomic"},
		{WriteAheadLog, "crashes=1|2 undo=forward", "atomic"},

		{Schedules, "schedule=1", "view-only"},
		{Schedules, "schedule=2", "view-serializable conflict-serializable view-only"},
		{Schedules, "schedule=3|all", "serial-value view-serializable conflict-serializable view-only"},
		{Schedules, "transactions=2|3 split=yes", "serial-value view-serializable conflict-serializable"},

		{TwoPhaseLocking, "transactions=1 locking=none|early|basic|strict remedy=none|ordered|wait-die", ""},
		{TwoPhaseLocking, "transactions=2|3 remedy=ordered|wait-die aborts=0|2", ""},
		{TwoPhaseLocking, "transactions=2|3 remedy=none", "no-deadlock finishes"},
		{TwoPhaseLocking, "remedy=none aborts=0|100", "no-deadlock finishes"},
		{TwoPhaseLocking, "transactions=2|3 locking=basic remedy=ordered|wait-die", "recoverable no-cascading-abort"},
		{TwoPhaseLocking, "locking=basic aborts=0", "recoverable"},
		{TwoPhaseLocking, "locking=basic remedy=none", "recoverable no-cascading-abort no-deadlock finishes"},
		{TwoPhaseLocking, "locking=none|early remedy=none|ordered|wait-die", "serializable recoverable no-cascading-abort"},

		{TimestampOrdering, "transactions=1 restart=deferred|at-once", ""},
		{TimestampOrdering, "transactions=2|3", "recoverable"},
		{TimestampOrdering, "transactions=2|3 restart=at-once", "recoverable finishes"},
		{TimestampOrdering, "transactions=2|3 read-stamps=no restart=deferred|at-once", "serializable recoverable"},

		{SnapshotIsolation, "transactions=1 first-committer-wins=yes|no", ""},
		{SnapshotIsolation, "transactions=2|3", "serializable no-write-skew"},
		{SnapshotIsolation, "transactions=2|3 first-committer-wins=no", "serializable no-write-skew no-lost-update"},
	} {
		for _, settings := range combinations(test.matrix) {
			var violated []string
			for _, j := range check(t, test.model, settings).Properties {
				switch j.Verdict {
				case checker.Unknown:
					t.Errorf("%s%s: %s is unknown: %s", test.model.Name, settings, j.Name, j.Reason)
				case checker.Violated:
					violated = append(violated, j.Name)
				}
			}
			if got := strings.Join(violated, " "); got != test.violated {
				t.Errorf("%s%s violates %q, want %q", test.model.Name, settings, got, test.violated)
			}
		}
	}
}

func TestCounterexamples(t *testing.T) {
	for _, test := range []struct {
		model              checker.Model
		settings, property string
		steps              int
		reason             string
	}{
		{FlightBooking, "undo=none customers=1 last-seats=0", "atomic", 3, "T1 has aborted, yet everyone can see it in the table on 2 of the 3 legs"},
		{FlightBooking, "undo=rollback", "isolated", 1, "T1 has not committed"},
		{FlightBooking, "commit=blind", "no-overbooking", 8, "Leg 3 is sold to 2 customers, but has room for 1"},
		{WriteAheadLog, "order=write-first", "atomic", 4, "should end as (0,0), but it is (1,0)"},
		{WriteAheadLog, "undo=forward", "atomic", 11, "should end as (0,0), but it is (1,0)"},
		{Schedules, "schedule=3", "serial-value", 6, "x ends as 5"},
		{Schedules, "schedule=2", "view-serializable", 6, "The final x = 3 is a value that a serial order gives"},
		{Schedules, "schedule=2", "conflict-serializable", 6, "the cycle T1 → T2 → T1"},
		{TwoPhaseLocking, "locking=none", "serializable", 6, "r1(x) comes before w2(x); r2(y) comes before w1(y)"},
		{TwoPhaseLocking, "locking=none", "no-cascading-abort", 4, "r2(y) read from w1(y), and now T1 has aborted"},
		{TwoPhaseLocking, "remedy=none", "no-deadlock", 4, "T1 waits to X-lock y, on which T2 holds S; T2 waits to X-lock x, on which T1 holds S"},
		{TimestampOrdering, "", "recoverable", 7, "r2(y) reads from w1(y), but T2 commits before T1 has committed"},
		{TimestampOrdering, "read-stamps=no", "serializable", 8, "the cycle T1 → T2 → T1"},
		{SnapshotIsolation, "", "serializable", 8, "the multiversion graph has the cycle T1 → T2 → T1"},
		{SnapshotIsolation, "", "no-write-skew", 8, "T1 wrote x and T2 wrote y"},
		{SnapshotIsolation, "first-committer-wins=no", "no-lost-update", 8, "2 committed transactions added 1 to x, but it is 1"},
	} {
		trace := check(t, test.model, test.settings, test.property).Trace()
		if trace == nil {
			t.Errorf("%s %s: %s has no counterexample", test.model.Name, test.settings, test.property)
		} else if len(trace.Steps) != test.steps || !strings.Contains(trace.Reason, test.reason) {
			t.Errorf("%s %s: %s fails in %d steps: %s\nwant %d steps and %q",
				test.model.Name, test.settings, test.property, len(trace.Steps), trace.Reason, test.steps, test.reason)
		}
	}
}

func TestScheduleCounts(t *testing.T) {
	for settings, want := range map[string]string{
		"":                         "90 interleavings, 30 by value, 6 by view, 6 by conflict",
		"split=yes":                "1680 interleavings, 1182 by value, 90 by view, 6 by conflict",
		"transactions=2":           "6 interleavings, 2 by value, 2 by view, 2 by conflict",
		"transactions=2 split=yes": "20 interleavings, 14 by value, 6 by view, 2 by conflict",
	} {
		var finals sync.Map
		collecting := Schedules
		collecting.Build = func(settings *checker.Settings) checker.Checkable {
			sys := schedules(settings).(*checker.System[interleaving])
			sys.Require(properties.Invariant("collect", func(s *interleaving) bool {
				if s.finished() {
					finals.Store(s.History.String(), [...]bool{true, s.serialValue(),
						serial.ViewSerializable.Judge(s.History).Verdict == serial.Yes,
						serial.ConflictSerializable.Judge(s.History).Verdict == serial.Yes})
				}
				return true
			}))
			return sys
		}
		check(t, collecting, settings, "collect")
		var n [4]int
		for _, passes := range finals.Range {
			for i, ok := range passes.([4]bool) {
				if ok {
					n[i]++
				}
			}
		}
		if got := fmt.Sprintf("%d interleavings, %d by value, %d by view, %d by conflict", n[0], n[1], n[2], n[3]); got != want {
			t.Errorf("%q: %s, want %s", settings, got, want)
		}
	}
}

func TestNumberedSchedulesNeedTheDefaults(t *testing.T) {
	for _, settings := range []string{"schedule=1 split=yes", "schedule=3 transactions=2"} {
		if _, err := Schedules.Configure(values(settings)); err == nil || !strings.Contains(err.Error(), "need transactions=3 and split=no") {
			t.Errorf("%s gave %v", settings, err)
		}
	}
}

func TestNoDeadlockIsAnInvariant(t *testing.T) {
	for _, m := range []checker.Model{TwoPhaseLocking, TimestampOrdering} {
		if kind := check(t, m, "", "no-deadlock").Property("no-deadlock").Kind; kind != "invariant" {
			t.Errorf("%s: the kind is %v", m.Name, kind)
		}
	}
}
