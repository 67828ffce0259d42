package process_test

import (
	"context"
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
	"mcheck/properties/causality"
	"mcheck/traces"
)

// Processes that record whenever they like do not get a consistent cut.
func ExampleNewCut() {
	type node struct{ Recorded, Greeted bool }
	type self = process.Self[node, string]
	model := checker.Model{Name: "no-markers", Build: func(s *checker.Settings) checker.Checkable {
		sys := process.New[string](s)
		nodes := process.NewRole(sys, "p", 2, node{})
		nodes.Action("record", process.Optional, nil, func(p *self) { p.State.Recorded = true })
		nodes.Action("greet", process.Optional, func(p *self) bool { return !p.State.Greeted }, func(p *self) {
			p.State.Greeted = true
			p.Broadcast("hello")
		})
		nodes.Receive(func(*self, process.ID, string) {})

		cut := process.NewCut(sys, func(w *process.World, id process.ID) bool { return nodes.State(w, id).Recorded })
		sys.Require(cut.Consistent("consistent-cut"))
		return sys
	}}
	instance, err := model.Configure(nil)
	if err != nil {
		log.Fatal(err)
	}
	result, err := instance.Check(context.Background(), checker.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Trace().Reason)
	// Output:
	// p0 recorded its state in step 1 and sent "hello" in step 2, but p1 received that in step 3, before recording its own: the snapshot holds the receipt and not the sending.
}

type cutNode struct {
	Recorded bool
	Sent     int
}

type cutSelf = process.Self[cutNode, bool]

// checkPiggyback checks two processes whose messages say whether their sender
// has recorded, and make their receiver record if so. adapt changes the model.
func checkPiggyback(t *testing.T, settings map[string]string, adapt func(*process.Role[cutNode, bool], *process.Cut[bool])) *checker.Result {
	t.Helper()
	instance, err := checker.Model{Name: "piggyback", Build: func(s *checker.Settings) checker.Checkable {
		sys := process.New[bool](s)
		nodes := process.NewRole(sys, "p", 2, cutNode{})
		nodes.Action("record", process.Optional, func(p *cutSelf) bool { return !p.State.Recorded }, func(p *cutSelf) { p.State.Recorded = true })
		nodes.Action("send", process.Optional, func(p *cutSelf) bool { return p.State.Sent < 2 }, func(p *cutSelf) {
			p.State.Sent++
			p.Broadcast(p.State.Recorded)
		})
		nodes.Receive(func(p *cutSelf, _ process.ID, late bool) { p.State.Recorded = p.State.Recorded || late })
		nodes.Durable(func(fresh, old *cutNode) { fresh.Sent = old.Sent })
		cut := process.NewCut(sys, func(w *process.World, id process.ID) bool { return nodes.State(w, id).Recorded })
		adapt(nodes, cut)
		sys.Require(cut.Consistent("consistent-cut"))
		return sys
	}}.Configure(settings)
	if err != nil {
		t.Fatal(err)
	}
	result, err := instance.Check(t.Context(), checker.Options{MaxStates: 100_000})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestCutFollowsTheRealMessages(t *testing.T) {
	type role = process.Role[cutNode, bool]
	unchanged := func(*role, *process.Cut[bool]) {}
	for name, c := range map[string]struct {
		settings map[string]string
		adapt    func(*role, *process.Cut[bool])
		cut      []int // of the counterexample, if there is one
		reason   string
	}{
		"any network": {settings: map[string]string{"network": "unordered", "losses": "1", "duplicates": "1"}, adapt: unchanged},
		"a message dropped at a crashed process is not received": {settings: map[string]string{"crashes": "1"}, adapt: unchanged},
		"a crash does not undo a recording": {
			settings: map[string]string{"crashes": "1", "recoveries": "1"}, adapt: unchanged,
			cut: []int{0, -1}, reason: "sent false in step 4",
		},
		"recording after handling is too late": {
			adapt: func(_ *role, cut *process.Cut[bool]) { cut.AfterHandling() },
			cut:   []int{1, 3}, reason: "p1 received that in step 3",
		},
		"ignored messages": {adapt: func(_ *role, cut *process.Cut[bool]) {
			cut.AfterHandling().Ignore(func(late bool) bool { return late })
		}},
		"recorded from the start": {
			adapt: func(nodes *role, _ *process.Cut[bool]) {
				nodes.Start(func(p *cutSelf) {
					p.State.Recorded = p.ID == 0
					if p.ID == 0 {
						p.Broadcast(false)
					}
				})
			},
			cut: []int{0, -1}, reason: "p0 recorded its state at the start and sent false at the start",
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := checkPiggyback(t, c.settings, c.adapt)
			if c.cut == nil {
				if result.Verdict() != checker.Holds {
					t.Fatalf("got %s", result.Verdict())
				}
				return
			}
			trace := result.Trace()
			if trace == nil || !slices.Equal(trace.Cut, c.cut) || !strings.Contains(trace.Reason, c.reason) {
				t.Fatalf("got %+v", trace)
			}
			if orphans := orphansOf(t, trace); !slices.Equal(orphans, trace.Marked) {
				t.Errorf("marked %v, but %v cross the cut backwards", trace.Marked, orphans)
			}
		})
	}
}

// orphansOf judges a trace's cut with package causality, taking every position
// as an event of every process.
func orphansOf(t *testing.T, trace *traces.Trace) (orphans []int) {
	t.Helper()
	events := len(trace.Steps) + 1
	cut := make(causality.Cut, len(trace.Cut))
	for p, position := range trace.Cut {
		cut[p] = position + 1
		if position < 0 {
			cut[p] = events
		}
	}
	for i, m := range trace.Messages {
		if m.Ended == 0 {
			continue
		}
		// What a Start handler sends comes after a recording at the start.
		message := causality.Message{
			Send:    causality.Event{Process: m.From, Number: max(m.Sent, 1) + 1},
			Receive: causality.Event{Process: m.To, Number: m.Ended + 1},
		}
		x, err := causality.New(slices.Repeat([]int{events}, len(cut)), []causality.Message{message})
		if err != nil {
			t.Fatal(err)
		}
		if !x.Consistent(cut) {
			orphans = append(orphans, i)
		}
	}
	return orphans
}

// A token goes to and fro for ever, and makes each holder record anew.
func TestCutJudgesEverySnapshot(t *testing.T) {
	type node struct {
		Recorded, Token bool
		Rounds          int
	}
	type self = process.Self[node, string]
	for faultyRound, want := range map[int]checker.Verdict{-1: checker.Holds, 2: checker.Violated} {
		instance, err := checker.Model{Name: "rounds", Build: func(s *checker.Settings) checker.Checkable {
			sys := process.New[string](s)
			nodes := process.NewRole(sys, "p", 2, node{})
			nodes.Start(func(p *self) { p.State.Token = p.ID == 0 })
			nodes.Action("start", process.Obligatory, func(p *self) bool { return p.State.Token && !p.State.Recorded }, func(p *self) {
				*p.State = node{Recorded: true, Rounds: min(p.State.Rounds+1, 3)}
				if p.State.Rounds == faultyRound {
					p.Send(1, "work")
				}
				p.Send(1, "marker")
			})
			nodes.Action("finish", process.Obligatory, func(p *self) bool { return p.ID == 1 && p.State.Recorded }, func(p *self) {
				p.State.Recorded = false
				p.Send(0, "done")
			})
			nodes.Receive(func(p *self, _ process.ID, m string) { p.State.Recorded, p.State.Token = m == "marker", m == "done" })
			cut := process.NewCut(sys, func(w *process.World, id process.ID) bool { return nodes.State(w, id).Recorded })
			sys.Require(cut.Consistent("consistent-cut"))
			return sys
		}}.Configure(nil)
		if err != nil {
			t.Fatal(err)
		}
		result, err := instance.Check(t.Context(), checker.Options{MaxStates: 1000})
		if err != nil || result.Verdict() != want {
			t.Fatalf("faulty round %d: got %+v, %v; want %s", faultyRound, result, err, want)
		}
		if trace := result.Trace(); trace != nil && !slices.Equal(trace.Cut, []int{4, -1}) {
			t.Errorf("the cut is %v, want that of the second round", trace.Cut)
		}
	}
}

func TestStopWhenAllowsNoFurtherStep(t *testing.T) {
	type self = process.Self[int, int]
	instance, err := checker.Model{Name: "stops", Build: func(s *checker.Settings) checker.Checkable {
		sys := process.New[int](s)
		nodes := process.NewRole(sys, "p", 1, 0)
		nodes.Action("send", process.Obligatory, nil, func(p *self) { p.Send(0, 1) })
		nodes.Receive(func(p *self, _ process.ID, _ int) { *p.State = 1 })
		sys.StopWhen(func(w *process.World) bool { return w.InFlight() == 1 })
		sys.Require(properties.Eventually("delivered", func(w *process.World) bool { return *nodes.State(w, 0) == 1 }))
		return sys
	}}.Configure(map[string]string{"losses": "1"})
	if err != nil {
		t.Fatal(err)
	}
	if result, err := instance.Check(t.Context(), checker.Options{}); err != nil || result.States != 2 || result.Verdict() != checker.Violated {
		t.Errorf("got %+v, %v; want 2 states and a violation", result, err)
	}
}
