package causality

import (
	"context"
	"errors"
	"math/big"
	"slices"
	"testing"
)

func mustNew(tb testing.TB, events []int, messages []Message) *Execution {
	tb.Helper()
	x, err := New(events, messages)
	if err != nil {
		tb.Fatal(err)
	}
	return x
}

func TestIndependentProcessesGiveTheMultinomial(t *testing.T) {
	counts, err := mustNew(t, []int{40, 30, 20}, nil).Count(t.Context(), Limits{})
	want := new(big.Int).Mul(new(big.Int).Binomial(90, 40), new(big.Int).Binomial(50, 30))
	if err != nil || counts.Cuts.Int64() != 41*31*21 || counts.Linearizations.Cmp(want) != 0 {
		t.Errorf("got %v, %v; want %d cuts and %v linearizations", counts, err, 41*31*21, want)
	}
}

// In each round both processes send, then both receive. Either may finish a
// round and send again before the other does.
func exchanges(tb testing.TB, rounds int) *Execution {
	var messages []Message
	for k := range rounds {
		for p := range 2 {
			messages = append(messages, Message{Event{p, 2*k + 1}, Event{1 - p, 2*k + 2}})
		}
	}
	return mustNew(tb, []int{2 * rounds, 2 * rounds}, messages)
}

func TestLongExecutionIsCountedExactly(t *testing.T) {
	// The two sends go in 2 orders, each later round's "receive, send" pairs
	// interleave in 6, and the last two receipts go in 2.
	const rounds = 5000
	counts, err := exchanges(t, rounds).Count(t.Context(), Limits{})
	want := new(big.Int).Exp(big.NewInt(6), big.NewInt(rounds-1), nil)
	if err != nil || counts.Linearizations.Cmp(want.Lsh(want, 2)) != 0 || counts.Cuts.Int64() != 8*(rounds-1)+7 {
		t.Errorf("got %v cuts, error %v, or the wrong number of linearizations", counts.Cuts, err)
	}
}

func TestLimitsLeaveQuestionsOpen(t *testing.T) {
	x := mustNew(t, slices.Repeat([]int{50}, 40), nil)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	never := func(Cut) bool { return false }
	for _, c := range []struct {
		ctx    context.Context
		limits Limits
		want   error
	}{
		{t.Context(), Limits{Cuts: 1000}, ErrCutLimit},
		{t.Context(), Limits{Memory: 1 << 20}, ErrMemoryLimit},
		{cancelled, Limits{}, context.Canceled},
	} {
		if _, err := x.Count(c.ctx, c.limits); !errors.Is(err, c.want) {
			t.Errorf("Count: got %v, want %v", err, c.want)
		}
		if holds, _, err := x.Possibly(c.ctx, c.limits, never); holds || !errors.Is(err, c.want) {
			t.Errorf("Possibly: got %v, %v; want %v", holds, err, c.want)
		}
		if holds, _, err := x.Definitely(c.ctx, c.limits, never); holds || !errors.Is(err, c.want) {
			t.Errorf("Definitely: got %v, %v; want %v", holds, err, c.want)
		}
	}
}

func TestNewRefusesWhatIsNotThere(t *testing.T) {
	for _, e := range []Event{{0, 0}, {0, 3}, {-1, 1}, {2, 1}} {
		if _, err := New([]int{2, 2}, []Message{{e, Event{1, 1}}}); err == nil {
			t.Errorf("accepted a message from %v", e)
		}
	}
	if _, err := New([]int{-1}, nil); err == nil {
		t.Error("accepted -1 events")
	}
}

func BenchmarkCount(b *testing.B) {
	x := mustNew(b, []int{30, 30, 30, 30}, nil)
	for b.Loop() {
		if _, err := x.Count(b.Context(), Limits{}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(31*31*31*31*float64(b.N)/b.Elapsed().Seconds(), "cuts/s")
}
