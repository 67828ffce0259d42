package causality

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// brute answers every question straight from the definitions.
type brute struct {
	length   []int
	messages []Message
	events   []Event
	before   map[[2]Event]bool
}

// randomBrute links random events, so that some executions have cycles,
// messages to oneself, or events that send and receive several messages.
func randomBrute(r *rand.Rand) *brute {
	b := &brute{length: make([]int, 1+r.IntN(4)), before: map[[2]Event]bool{}}
	for range r.IntN(9) {
		p := r.IntN(len(b.length))
		b.length[p]++
		b.events = append(b.events, Event{p, b.length[p]})
		if b.length[p] > 1 {
			b.before[[2]Event{{p, b.length[p] - 1}, {p, b.length[p]}}] = true
		}
	}
	for range r.IntN(len(b.events) + 1) {
		i, j := r.IntN(len(b.events)), r.IntN(len(b.events))
		if i < j || r.IntN(5) == 0 {
			b.messages = append(b.messages, Message{b.events[i], b.events[j]})
			b.before[[2]Event{b.events[i], b.events[j]}] = true
		}
	}
	for _, via := range b.events {
		for _, from := range b.events {
			for _, to := range b.events {
				if b.before[[2]Event{from, via}] && b.before[[2]Event{via, to}] {
					b.before[[2]Event{from, to}] = true
				}
			}
		}
	}
	return b
}

func (b *brute) cyclic() bool {
	return slices.ContainsFunc(b.events, func(e Event) bool { return b.before[[2]Event{e, e}] })
}

func (b *brute) longestChain(e Event) int {
	longest := 0
	for _, a := range b.events {
		if b.before[[2]Event{a, e}] {
			longest = max(longest, b.longestChain(a))
		}
	}
	return longest + 1
}

func (b *brute) allCuts() []Cut {
	cuts := []Cut{{}}
	for _, n := range b.length {
		var longer []Cut
		for _, c := range cuts {
			for k := range n + 1 {
				longer = append(longer, append(slices.Clone(c), k))
			}
		}
		cuts = longer
	}
	return cuts
}

func (b *brute) closed(c Cut) bool {
	for pair := range b.before {
		if pair[1].Number <= c[pair[1].Process] && pair[0].Number > c[pair[0].Process] {
			return false
		}
	}
	return true
}

func (b *brute) linearizations(prefix []Event) [][]Event {
	if len(prefix) == len(b.events) {
		return [][]Event{prefix}
	}
	var all [][]Event
	for _, e := range b.events {
		missing := func(a Event) bool { return b.before[[2]Event{a, e}] && !slices.Contains(prefix, a) }
		if !slices.Contains(prefix, e) && !slices.ContainsFunc(b.events, missing) {
			all = append(all, b.linearizations(append(slices.Clone(prefix), e))...)
		}
	}
	return all
}

func (b *brute) meets(order []Event, predicate func(Cut) bool) bool {
	c := make(Cut, len(b.length))
	met := predicate(c)
	for _, e := range order {
		c[e.Process]++
		met = met || predicate(c)
	}
	return met
}

func TestAgreesWithBruteForce(t *testing.T) {
	cycles := 0
	for seed := range uint64(1500) {
		r := rand.New(rand.NewPCG(seed, 1))
		b := randomBrute(r)
		x, err := New(b.length, b.messages)
		switch {
		case b.cyclic():
			cycles++
			checkCycle(t, b, err)
		case err != nil:
			t.Error(err)
		default:
			checkStamps(t, b, x)
			checkCuts(t, b, x)
			checkPredicate(t, b, x, r)
		}
		if t.Failed() {
			t.Fatalf("seed %d: events %v, messages %v", seed, b.length, b.messages)
		}
	}
	if cycles < 100 || cycles > 750 {
		t.Errorf("%d of the executions have cycles; want a fair share of both kinds", cycles)
	}
}

func checkCycle(t *testing.T, b *brute, err error) {
	cycle, ok := errors.AsType[*CycleError](err)
	if !ok {
		t.Errorf("got %v, want a cycle", err)
		return
	}
	for i, m := range cycle.Messages {
		next := cycle.Messages[(i+1)%len(cycle.Messages)].Send
		if !slices.Contains(b.messages, m) || next.Process != m.Receive.Process || next.Number < m.Receive.Number {
			t.Errorf("not a cycle: %v", err)
		}
	}
}

func checkStamps(t *testing.T, b *brute, x *Execution) {
	for _, e := range b.events {
		past := make(Vector, len(b.length))
		for _, a := range b.events {
			before := b.before[[2]Event{a, e}]
			concurrent := a != e && !before && !b.before[[2]Event{e, a}]
			if x.HappenedBefore(a, e) != before || x.Vector(a).Before(x.Vector(e)) != before {
				t.Errorf("%v before %v: want %v", a, e, before)
			}
			if x.Concurrent(a, e) != concurrent || x.Vector(a).Concurrent(x.Vector(e)) != concurrent {
				t.Errorf("%v concurrent with %v: want %v", a, e, concurrent)
			}
			if before || a == e {
				past[a.Process]++
			}
		}
		if !slices.Equal(x.Vector(e), past) || x.Lamport(e) != b.longestChain(e) {
			t.Errorf("%v: stamps %v and %d, want %v and %d", e, x.Vector(e), x.Lamport(e), past, b.longestChain(e))
		}
	}
}

func checkCuts(t *testing.T, b *brute, x *Execution) {
	var want []Cut
	for _, c := range b.allCuts() {
		if x.Consistent(c) != b.closed(c) {
			t.Errorf("%v consistent: want %v", c, b.closed(c))
		}
		for _, m := range b.messages {
			sent, received := m.Send.Number <= c[m.Send.Process], m.Receive.Number <= c[m.Receive.Process]
			if slices.Contains(x.Orphans(c), m) != (received && !sent) || slices.Contains(x.InTransit(c), m) != (sent && !received) {
				t.Errorf("%v is on the wrong side of %v", m, c)
			}
		}
		if b.closed(c) {
			want = append(want, c)
		}
	}
	got := slices.SortedFunc(x.Cuts(), slices.Compare)
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("cuts %v, want %v", got, want)
	}
	paths := len(b.linearizations(nil))
	if got := pathsByNext(x, make(Cut, len(b.length))); got != paths {
		t.Errorf("%d paths along Next, want %d", got, paths)
	}
	counts, err := x.Count(t.Context(), Limits{Cuts: int64(len(want))})
	if err != nil || counts.Cuts.Int64() != int64(len(want)) || counts.Linearizations.Int64() != int64(paths) {
		t.Errorf("counted %v, %v; want %d and %d", counts, err, len(want), paths)
	}
	if _, err := x.Count(t.Context(), Limits{Cuts: int64(len(want) - 1)}); len(want) > 1 && !errors.Is(err, ErrCutLimit) {
		t.Errorf("one cut over the limit: got %v", err)
	}
}

func pathsByNext(x *Execution, c Cut) int {
	paths := 0
	for _, next := range x.Next(c) {
		paths += pathsByNext(x, next)
	}
	return max(paths, 1)
}

func checkPredicate(t *testing.T, b *brute, x *Execution, r *rand.Rand) {
	chosen, rarity := map[string]bool{}, 2+r.IntN(10)
	for _, c := range b.allCuts() {
		chosen[fmt.Sprint(c)] = r.IntN(rarity) == 0
	}
	predicate := func(c Cut) bool { return chosen[fmt.Sprint(c)] }
	some, all, orders := false, true, b.linearizations(nil)
	for _, order := range orders {
		met := b.meets(order, predicate)
		some, all = some || met, all && met
	}
	holds, witness, err := x.Possibly(t.Context(), Limits{}, predicate)
	if err != nil || holds != some || holds && (!predicate(witness) || !b.closed(witness)) {
		t.Errorf("possibly: got %v, %v, %v; want %v", holds, witness, err, some)
	}
	holds, avoiding, err := x.Definitely(t.Context(), Limits{}, predicate)
	isOrder := slices.ContainsFunc(orders, func(order []Event) bool { return slices.Equal(order, avoiding) })
	if err != nil || holds != all || !holds && (!isOrder || b.meets(avoiding, predicate)) {
		t.Errorf("definitely: got %v, %v, %v; want %v", holds, avoiding, err, all)
	}
}
