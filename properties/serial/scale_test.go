package serial

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// Each family makes a history of about 3n operations.
var families = []struct {
	name  string
	make  func(n int) History
	cycle func(n int) int
	view  Verdict
}{
	{"hot item", hotItem, func(int) int { return 0 }, Yes},
	{"readers then writers", func(n int) History { return phases(n, Read, Write, Commit) }, func(int) int { return 2 }, No},
	{"blind writers twice", func(n int) History { return phases(n, Write, Write, Commit) }, func(int) int { return 2 }, Unknown},
	{"ring", ring, func(n int) int { return n }, No},
	{"hot item in one cycle", func(n int) History {
		h := History{{Kind: Write, Txn: n + 1, Item: "y"}, {Kind: Read, Txn: 0, Item: "y"}}
		return append(append(h, hotItem(n)...), Op{Kind: Read, Txn: n + 1, Item: "x"}, Op{Kind: Commit, Txn: n + 1})
	}, func(int) int { return 2 }, No},
	{"ring with a late short cycle", func(n int) History {
		return append(History{{Kind: Write, Txn: n - 1, Item: "y"}, {Kind: Write, Txn: n - 3, Item: "y"}}, ring(n)...)
	}, func(int) int { return 3 }, No},
	{"hot item then blind writes", func(n int) History {
		h := hotItem(n)
		for _, o := range parse("w1(x) w2(x) w1(x) c1 c2") {
			o.Txn += n
			h = append(h, o)
		}
		return h
	}, func(int) int { return 2 }, Yes},
}

func hotItem(n int) (h History) {
	for txn := range n {
		h.Read(txn, "x")
		h.Write(txn, "x")
		h.Commit(txn)
	}
	return h
}

func phases(n int, kinds ...Kind) (h History) {
	for _, kind := range kinds {
		for txn := range n {
			h = append(h, Op{Kind: kind, Txn: txn, Item: "x"})
		}
	}
	return h
}

func ring(n int) History {
	h := phases(n, Read, Write, Commit)
	for txn := range n {
		h[txn].Item, h[n+(txn+1)%n].Item = strconv.Itoa(txn), strconv.Itoa(txn)
	}
	return h
}

// Anything quadratic would take minutes at this size.
func TestLargeHistories(t *testing.T) {
	const n = 60_000
	for _, f := range families {
		h := f.make(n)
		got := ConflictSerializable.Judge(h)
		if len(got.Cycle) != f.cycle(n) || got.Verdict != verdictOf(f.cycle(n) == 0) || strings.Contains(got.Reason(), "limit") {
			t.Errorf("%s: %v, want a cycle of %d", f.name, got, f.cycle(n))
		}
		checkRing(t, h, got.Cycle)
		if got := ViewSerializable.Judge(h); got.Verdict != f.view {
			t.Errorf("%s: view-serializable is %v, want %v", f.name, got, f.view)
		}
	}
}

func TestCycleSearchAdmitsItsLimit(t *testing.T) {
	h := families[5].make(50)
	x, _ := newIndex(h)
	p := x.project()
	cycle, shortest := shortestCycle(p.split(p.precedence().strongComponents()), 0)
	checkRing(t, h, cycle)
	if len(cycle) != 50 || shortest {
		t.Errorf("got a cycle of %d, shortest %v; want the whole ring and no claim", len(cycle), shortest)
	}
}

func TestRunningOutOfStepsIsNeverAVerdict(t *testing.T) {
	x, _ := newIndex(parse("r1(x) w2(x) w1(x) w3(x) r4(x) w4(y) w3(y) w5(y) w5(x) c1 c2 c3 c4 c5"))
	counts := map[Verdict]int{}
	for steps := range 2000 {
		counts[x.viewSerializable(steps).Verdict]++
	}
	if counts[No] > 0 || counts[Yes] == 0 || counts[Unknown] == 0 {
		t.Errorf("a view-serializable history got the verdicts %v", counts)
	}
}

func TestDozensOfTransactionsAreDecidedQuickly(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	for i := range 3000 {
		txns := 12 * (1 + i%3)
		h := shape{txns: txns, items: 2 + i%7, ops: 3 * txns, writes: 0.85}.draw(r)
		x, _ := newIndex(h)
		got := x.viewSerializable(MaxViewSteps / 100)
		if got.Verdict == Unknown || got.Verdict == Yes && !viewEquivalence(h)(got.Order) {
			t.Fatalf("%v: %v", h, got)
		}
	}
}

func BenchmarkMillionOperations(b *testing.B) {
	histories := map[string]func(int) History{"random": func(n int) History {
		return shape{txns: n / 2, items: 50_000, ops: 5 * n / 2, writes: 0.3}.draw(rand.New(rand.NewPCG(1, 1)))
	}}
	for _, f := range families {
		histories[f.name] = f.make
	}
	for name, build := range histories {
		for _, c := range []Criterion{ConflictSerializable, ViewSerializable} {
			b.Run(name+"/"+c.String(), func(b *testing.B) {
				h := build(333_333)
				for b.Loop() {
					c.Judge(h)
				}
			})
		}
	}
}

func BenchmarkSmallHistory(b *testing.B) {
	h := parse("r1(x) r2(y) w1(z) c1 r3(z) w2(x) c2 w3(y) c3")
	for _, c := range Criteria() {
		b.Run(c.String(), func(b *testing.B) {
			for b.Loop() {
				c.Judge(h)
			}
		})
	}
}
