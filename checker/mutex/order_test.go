package mutex

import (
	"slices"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
	"mcheck/traces"
)

// client is 0 when idle, 1 when waiting and 2 inside.
type client struct{ Stage int }

type self = process.Self[client, string]

// freeForAll is a system in which a waiting process may enter at any time.
func freeForAll(s *checker.Settings, n, requests int) *Section[client, string] {
	role := process.NewRole(process.New[string](s), "p", n, client{})
	for stage, name := range []string{"request", "enter", "exit"} {
		a := role.Action(name, process.Optional,
			func(p *self) bool { return p.State.Stage == stage },
			func(p *self) { p.State.Stage = (stage + 1) % 3 })
		if name == "request" && requests > 0 {
			a.AtMost(requests)
		}
	}
	role.Receive(func(*self, process.ID, string) {})
	return Require(role, func(c *client) bool { return c.Stage == 1 }, func(c *client) bool { return c.Stage == 2 })
}

func tellNext(p *self) { p.Send((p.ID+1)%process.ID(p.N()), "news") }

func check(t *testing.T, settings map[string]string, o checker.Options, build func(*checker.Settings) *Section[client, string]) *checker.Result {
	t.Helper()
	in, err := checker.Model{Name: "test", Build: func(s *checker.Settings) checker.Checkable { return build(s).role.System() }}.Configure(settings)
	if err != nil {
		t.Fatal(err)
	}
	r, err := in.Check(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// vectors follows happened-before the usual way, with clocks that count requests and forget none.
type vectors struct {
	Clock, AtRequest [3][3]int
	Overtook         bool
}

func (v *vectors) watch(role *process.Role[client, string], e *process.Event[string, [3]int]) {
	p := e.Process
	v.Overtook = false
	if p == process.Nobody {
		return
	}
	switch {
	case e.Kind == traces.Delivery:
		for j, count := range e.Message.Tag {
			v.Clock[p][j] = max(v.Clock[p][j], count)
		}
	case e.Action == "request":
		v.Clock[p][p]++
		v.AtRequest[p] = v.Clock[p]
	case e.Action == "enter":
		for j, c := range role.All(e.After) {
			v.Overtook = v.Overtook || c.Stage == 1 && v.AtRequest[p][j] == v.Clock[j][j]
		}
	}
	for _, sent := range e.Sent {
		*sent.Tag = v.Clock[p]
	}
}

func TestOrderAgreesWithVectorClocks(t *testing.T) {
	for name, c := range map[string]struct {
		n, requests, messages int
		settings              map[string]string
	}{
		"relayed":        {3, 2, 2, nil},
		"asking again":   {2, 4, 2, map[string]string{"network": "unordered"}},
		"a faulty wire":  {2, 3, 1, map[string]string{"duplicates": "1", "losses": "1"}},
		"with a restart": {2, 3, 1, map[string]string{"crashes": "1", "recoveries": "1"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := check(t, c.settings, checker.Options{Properties: []string{"same", "overtakes"}}, func(s *checker.Settings) *Section[client, string] {
				section := freeForAll(s, c.n, c.requests)
				role, sys := section.role, section.role.System()
				role.Action("tell", process.Optional, nil, tellNext).AtMost(c.messages)
				got := process.Observe(sys, "got", history{}, section.watch)
				want := process.Observe(sys, "want", vectors{}, func(v *vectors, e *process.Event[string, [3]int]) { v.watch(role, e) })
				sys.Require(
					properties.Invariant("same", func(w *process.World) bool { return len(got.State(w).Overtook) > 0 == want.State(w).Overtook }),
					properties.Reachable("overtakes", func(w *process.World) bool { return want.State(w).Overtook }))
				return section
			})
			if j := r.Property("same"); j.Verdict != checker.Holds {
				t.Errorf("agreement with vector clocks: %s %s", j.Verdict, j.Reason)
			}
			if j := r.Property("overtakes"); j.Verdict != checker.Holds {
				t.Errorf("no run overtakes, so the comparison shows little: %s", j.Reason)
			}
		})
	}
}

func TestOrderNeedsAMessageBetweenTheRequests(t *testing.T) {
	r := check(t, nil, checker.Options{Properties: []string{"request-order"}}, func(s *checker.Settings) *Section[client, string] {
		return freeForAll(s, 3, 0).RequestOrder()
	})
	// Requests go on for ever, and the observer adds nothing to the 3^3 combinations of stages.
	if r.Verdict() != checker.Holds || r.States != 27 {
		t.Errorf("got %s with %d states, want holds with 27", r.Verdict(), r.States)
	}
}

func TestOrderIsFollowedThroughAnotherRole(t *testing.T) {
	r := check(t, nil, checker.Options{Properties: []string{"request-order"}}, func(s *checker.Settings) *Section[client, string] {
		section := freeForAll(s, 2, 0).RequestOrder()
		section.role.Action("tell", process.Optional, func(p *self) bool { return p.ID == 1 }, tellNext).AtMost(1)
		process.NewRole(section.role.System(), "relay", 1, client{}).Receive(func(p *self, _ process.ID, _ string) { tellNext(p) })
		return section
	})
	trace := r.Trace()
	if trace == nil {
		t.Fatalf("got %s, want a violation", r.Verdict())
	}
	var steps []string
	for _, step := range trace.Steps {
		steps = append(steps, step.Process+" "+step.Action)
	}
	if got, want := strings.Join(steps, ", "), "p1 request, p1 tell, relay receive, p0 receive, p0 request, p0 enter"; got != want {
		t.Errorf("got the run %s, want %s", got, want)
	}
	if want := "p0 enters while p1 is still waiting, although p1's request (step 1) happened before p0's (step 5)."; trace.Reason != want {
		t.Errorf("got the reason %q, want %q", trace.Reason, want)
	}
	if !slices.Equal(trace.Marked, []int{0, 1}) {
		t.Errorf("marked the messages %v, want both", trace.Marked)
	}
}

func TestChatsBringRequestOrderOnce(t *testing.T) {
	for chats, want := range map[string]int{"0": 4, "1": 5} {
		r := check(t, map[string]string{"chats": chats}, checker.Options{}, func(s *checker.Settings) *Section[client, string] {
			section := freeForAll(s, 2, 0).Chats(s, func(*client) string { return "hello" })
			if chats != "0" {
				section.RequestOrder()
			}
			return section
		})
		if len(r.Properties) != want {
			t.Errorf("chats=%s: %d properties, want %d", chats, len(r.Properties), want)
		}
	}
}
