package serial

import (
	"fmt"
	"iter"
	"slices"
)

func (x *index) conflictSerializable() Answer {
	p := x.project()
	if answer, found := x.staleOwnRead(p); found {
		return answer
	}
	g := p.precedence()
	if order, ok := g.sorted(); ok {
		return serialOrder(p.numbered(order), "keeps every pair of conflicting operations in order")
	}
	cycle, shortest := shortestCycle(p.split(g.strongComponents()), maxCycleSteps)
	return Answer{Verdict: No, Cycle: cycle, reason: func() string {
		graph, caveat := "precedence", ""
		if x.multiversion() {
			graph = "multiversion"
		}
		if !shortest {
			caveat = " (the search for a shorter one reached its limit)"
		}
		return fmt.Sprintf("the %s graph has the cycle %s%s: %s", graph, x.h.ring(cycle), caveat,
			join(len(cycle), "; ", func(i int) string { return x.h.conflict(cycle[i]) }))
	}}
}

func (h History) conflict(e Edge) string {
	verb := "comes before"
	switch {
	case h[e.From].Kind == ReadVersion:
		verb = "reads a version older than"
	case h[e.To].Kind == ReadVersion && h[e.To].Version == h[e.From].Txn:
		verb = "is read by"
	}
	return h.name(e.From) + " " + verb + " " + h.name(e.To)
}

// staleOwnRead finds a read that names a version older than its own
// transaction's earlier write. No serial order has that, yet it makes no cycle.
func (x *index) staleOwnRead(p *projection) (Answer, bool) {
	if !x.multiversion() {
		return Answer{}, false
	}
	latest := make([]int32, len(p.numbers))
	for _, accesses := range p.items {
		for _, a := range accesses {
			latest[a.txn] = none
		}
		for _, a := range accesses {
			if read := latest[a.txn]; a.write && read > a.op {
				e := Edge{int(a.op), int(read)}
				return offence(e, func() string {
					return fmt.Sprintf("%s misses %s, but in a serial order %s would see its own write", x.h.name(e.To), x.h.name(e.From), x.h.txn(e.To))
				}), true
			}
			latest[a.txn] = max(latest[a.txn], a.op)
		}
	}
	return Answer{}, false
}

// Precedence yields the edges of the precedence graph of the committed
// transactions: one pair of conflicting operations for each item that puts one
// transaction before another. There can be quadratically many. An invalid
// history has none.
func (h History) Precedence() iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		x, err := newIndex(h)
		if err != nil {
			return
		}
		for _, accesses := range x.project().items {
			if !conflictsOn(accesses, yield) {
				return
			}
		}
	}
}

// conflictsOn compares each access only with the other transactions' first
// reads and first writes that its own transaction has not yet met.
func conflictsOn(accesses []access, yield func(Edge) bool) bool {
	type progress struct {
		read, wrote   bool
		reads, writes int
	}
	var reads, writes []access
	met, yielded := map[int32]progress{}, map[arc]bool{}
	for _, a := range accesses {
		m := met[a.txn]
		rivals := [2][]access{nil, writes[m.writes:]}
		m.writes = len(writes)
		if a.write {
			rivals[0], m.reads = reads[m.reads:], len(reads)
		}
		for _, b := range slices.Concat(rivals[:]...) {
			if pair := (arc{b.txn, a.txn}); b.txn != a.txn && !yielded[pair] {
				yielded[pair] = true
				if !yield(Edge{int(b.op), int(a.op)}) {
					return false
				}
			}
		}
		if a.write && !m.wrote {
			m.wrote, writes = true, append(writes, a)
		} else if !a.write && !m.read {
			m.read, reads = true, append(reads, a)
		}
		met[a.txn] = m
	}
	return true
}
