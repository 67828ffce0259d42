package serial

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"
)

type shape struct {
	txns, items, ops int
	writes           float64 // the share of accesses that are writes
	endings          bool    // transactions may end early, abort or stay unfinished
	versions         bool
}

func (s shape) draw(r *rand.Rand) (h History) {
	running := r.Perm(s.txns)
	for len(h) < s.ops && len(running) > 0 {
		i := r.IntN(len(running))
		txn, item := running[i], string(rune('a'+r.IntN(s.items)))
		switch {
		case s.endings && r.IntN(6) == 0:
			h = append(h, Op{Kind: []Kind{Commit, Commit, Abort}[r.IntN(3)], Txn: txn})
			running = slices.Delete(running, i, i+1)
		case r.Float64() < s.writes:
			h.Write(txn, item)
		case s.versions:
			writers := []int{Initial}
			for _, o := range h {
				if o.Kind == Write && o.Item == item {
					writers = append(writers, o.Txn)
				}
			}
			h.ReadVersion(txn, item, writers[r.IntN(len(writers))])
		default:
			h.Read(txn, item)
		}
	}
	for _, txn := range running {
		if !s.endings || r.IntN(5) > 0 {
			h.Commit(txn)
		}
	}
	return h
}

func TestAgreesWithBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	viewOnly := 0
	for _, s := range []shape{
		{txns: 3, items: 2, ops: 9, writes: 0.5, endings: true},
		{txns: 4, items: 3, ops: 12, writes: 0.6, endings: true},
		{txns: 5, items: 2, ops: 10, writes: 0.8},
		{txns: 5, items: 4, ops: 11, writes: 0.6},
		{txns: 3, items: 2, ops: 7, writes: 0.5, versions: true},
		{txns: 4, items: 2, ops: 9, writes: 0.7, versions: true},
	} {
		for range 700 {
			h := s.draw(r)
			conflict := checkSerializable(t, ConflictSerializable, h, conflictEquivalence(h))
			if checkSerializable(t, ViewSerializable, h, viewEquivalence(h)) && !conflict {
				viewOnly++
			}
			checkRecovery(t, h)
		}
	}
	if viewOnly < 100 {
		t.Errorf("only %d histories were view- but not conflict-serializable", viewOnly)
	}
}

func TestVersionsOfAbortedWritersAgreeWithBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		checkRecovery(t, shape{txns: 3, items: 2, ops: 9, writes: 0.5, endings: true, versions: true}.draw(r))
	}
}

func checkSerializable(t *testing.T, c Criterion, h History, equivalent func([]int) bool) bool {
	t.Helper()
	got, want := c.Judge(h), someOrder(committed(h), 0, equivalent)
	if got.Verdict != verdictOf(want) || got.Reason() == "" {
		t.Fatalf("%v: %v is %v, want %v", h, c, got, want)
	}
	if want && (!slices.Equal(slices.Sorted(slices.Values(got.Order)), committed(h)) || !equivalent(got.Order)) {
		t.Fatalf("%v: %v by the order %v, which is not equivalent", h, c, got.Order)
	}
	checkRing(t, h, got.Cycle)
	return want
}

func checkRing(t *testing.T, h History, cycle []Edge) {
	t.Helper()
	for i, e := range cycle {
		if !conflicting(h[e.From], h[e.To]) || h[e.To].Txn != h[cycle[(i+1)%len(cycle)].From].Txn {
			t.Fatalf("edge %d, from %v to %v, is no part of a cycle", i, h[e.From], h[e.To])
		}
	}
}

func checkRecovery(t *testing.T, h History) {
	t.Helper()
	for _, c := range []Criterion{Recoverable, Cascadeless, Strict} {
		got, want := c.Judge(h), offences(c, h)
		if got.Verdict != verdictOf(len(want) == 0) || got.Verdict == No && !slices.Contains(want, *got.Offence) {
			t.Fatalf("%v: %v is %v, want the offences %v", h, c, got, want)
		}
	}
}

func verdictOf(yes bool) Verdict {
	if yes {
		return Yes
	}
	return No
}

// The shortcuts decide most small histories, so the search is also tried without them.
func TestSearchAloneAgreesWithBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for tried := 0; tried < 400; {
		h := shape{txns: 5, items: 3, ops: 14, writes: 0.7}.draw(r)
		x, _ := newIndex(h)
		p, steps := x.project(), MaxViewSteps
		if _, found := h.impossibleRead(p.views(), len(p.numbers)); found {
			continue
		}
		tried++
		order, got := p.search(&steps)
		if same := viewEquivalence(h); got != verdictOf(someOrder(committed(h), 0, same)) || got == Yes && !same(order) {
			t.Fatalf("%v: got %v with the order %v", h, got, order)
		}
	}
}

func TestGraphAndShortestCycleAgreeWithGonum(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	long := 0
	for i := range 2000 {
		h := shape{txns: 12, items: 10 + i%40, ops: 25 + i%30, writes: 0.5, versions: i%4 == 0}.draw(r)
		edges := conflicts(h)
		checkPrecedence(t, h, edges)
		got := ConflictSerializable.Judge(h)
		if got.Offence != nil {
			continue
		}
		if want := girth(h, edges); len(got.Cycle) != want {
			t.Fatalf("%v: %v, want a cycle of %d", h, got, want)
		}
		checkRing(t, h, got.Cycle)
		if slices.ContainsFunc(got.Cycle, func(e Edge) bool { return !slices.Contains(edges, e) }) {
			t.Fatalf("%v: an edge points the wrong way in %v", h, got)
		}
		if len(got.Cycle) > 3 {
			long++
		}
	}
	if long < 10 {
		t.Errorf("only %d histories had a long shortest cycle", long)
	}
}

func checkPrecedence(t *testing.T, h History, edges []Edge) {
	t.Helper()
	type label struct {
		from, to int
		item     string
	}
	want, got := map[label]int{}, map[label]int{}
	for _, e := range edges {
		want[label{h[e.From].Txn, h[e.To].Txn, h[e.To].Item}] = 1
	}
	for e := range h.Precedence() {
		if slices.Contains(edges, e) {
			got[label{h[e.From].Txn, h[e.To].Txn, h[e.To].Item}]++
		}
	}
	if !maps.Equal(got, want) {
		t.Fatalf("%v: the edges are %v, want %v", h, got, want)
	}
}

func girth(h History, edges []Edge) int {
	g := simple.NewDirectedGraph()
	for _, e := range edges {
		g.SetEdge(simple.Edge{F: simple.Node(h[e.From].Txn), T: simple.Node(h[e.To].Txn)})
	}
	paths, _ := path.FloydWarshall(g)
	least := math.Inf(1)
	for _, e := range edges {
		least = min(least, 1+paths.Weight(int64(h[e.To].Txn), int64(h[e.From].Txn)))
	}
	if math.IsInf(least, 1) {
		return 0
	}
	return int(least)
}
