package shiviz_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mcheck/traces"
	"mcheck/traces/internal/sample"
	"mcheck/traces/shiviz"
)

type event struct {
	host, text string
	clock      map[string]int
}

// upload reads a log as ShiViz does, and checks what ShiViz checks.
func upload(t *testing.T, trace *traces.Trace) []event {
	t.Helper()
	parts := strings.SplitN(string(sample.Written(t, shiviz.Write, trace)), "\n", 3)
	matches := regexp.MustCompile("(?m)^"+parts[0]+"$").FindAllStringSubmatch(parts[2], -1)
	if parts[1] != "" || len(matches) == 0 || 2*len(matches) != strings.Count(parts[2], "\n") {
		t.Fatalf("%d events in %q", len(matches), parts)
	}
	var events []event
	seen := map[string]int{}
	for _, match := range matches {
		e := event{host: match[1], text: match[3]}
		if err := json.Unmarshal([]byte(match[2]), &e.clock); err != nil {
			t.Fatal(err)
		}
		seen[e.host]++
		if e.clock[e.host] != seen[e.host] {
			t.Errorf("%v is out of turn", e)
		}
		for host, time := range e.clock {
			if time > seen[host] {
				t.Errorf("%v knows of an event to come", e)
			}
		}
		events = append(events, e)
	}
	return events
}

func TestEveryLogIsAccepted(t *testing.T) {
	for _, trace := range sample.All() {
		upload(t, trace)
	}
}

func TestClocksFollowMessages(t *testing.T) {
	var got []map[string]int
	for _, e := range upload(t, sample.Livelock())[:6] {
		got = append(got, e.clock)
	}
	want := []map[string]int{{"p0": 1}, {"p1": 1}, {"p0": 2, "p1": 1}, {"p0": 1, "p1": 2}, {"p0": 3, "p1": 2}, {"p0": 2, "p1": 3}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestSaysWhyAnArrowIsMissing(t *testing.T) {
	var all string
	for _, e := range upload(t, sample.Faults()) {
		all += e.text + "\n"
	}
	for _, want := range []string{
		"5. receives REQ(stamp=1) from a; sends OK to a [no arrow: overtaken or duplicated, sent at step 1] [OK to a is lost at step 6]",
		"12. receives REQ(stamp=0) from b [no arrow: its own message", "before the start: sends HELLO to a",
	} {
		if !strings.Contains(all, want) {
			t.Errorf("%q is not in\n%s", want, all)
		}
	}
}
