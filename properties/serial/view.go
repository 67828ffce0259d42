package serial

import (
	"fmt"
	"slices"
)

// The view test settles most histories of any size without a search: those
// that are conflict-serializable, and those whose reads and last writes
// contradict each other directly. These limits bound the search for the rest.
const (
	// MaxViewTransactions is the most transactions that one search orders.
	// Those that share no cycle, or no conflict, are searched apart.
	MaxViewTransactions = 1000
	// MaxViewSteps bounds the work on one history, to about a second.
	MaxViewSteps = 300_000_000
)

func (x *index) viewSerializable(steps int) Answer {
	const same = "gives every read the same write to see, and every item the same last write"
	p := x.project()
	if answer, found := x.staleOwnRead(p); found {
		return answer
	}
	g := p.precedence()
	if order, ok := g.sorted(); ok {
		return serialOrder(p.numbered(order), same)
	}
	views := p.views()
	if answer, found := x.h.impossibleRead(views, len(p.numbers)); found {
		return answer
	}
	if answer, found := x.h.forcedCycle(views, len(p.numbers)); found {
		return answer
	}
	var order []int
	var gaveUp *Answer
	for _, island := range p.split(g.islands()) {
		switch part, verdict := island.viewOrder(&steps); {
		case verdict == Yes:
			order = append(order, part...)
		case verdict == No:
			names := join(len(island.numbers), ", ", func(i int) string { return txnName(island.numbers[i]) })
			return because(No, "no serial order of "+names+" "+same)
		case steps < 0:
			return because(Unknown, fmt.Sprintf("the search for a serial order reached its limit of %d million steps", MaxViewSteps/1_000_000))
		default:
			gaveUp = new(because(Unknown, fmt.Sprintf("%d transactions would have to be ordered together, and the limit is %d", len(island.numbers), MaxViewTransactions)))
		}
	}
	if gaveUp != nil {
		return *gaveUp
	}
	return serialOrder(order, same)
}

// viewOrder first tries to order each strong component of the precedence graph
// by itself. If that works, the components in a row are an answer. If not, one
// may still exist that interleaves them.
func (p *projection) viewOrder(steps *int) ([]int, Verdict) {
	if len(p.numbers) == 1 {
		return p.numbers, Yes
	}
	components := p.split(p.precedence().strongComponents())
	var order []int
	for i := range components {
		part, verdict := components[i].search(steps)
		switch {
		case verdict == Yes:
			order = append(order, part...)
		case len(components) == 1:
			return nil, verdict
		default:
			return p.search(steps)
		}
	}
	return order, Yes
}

// view is what a serial order has to reproduce of one item.
type view struct {
	writers []access // each transaction's last write, in order
	sights  []sight  // the reads that do not see their own transaction's write
}

// sight is a read and the write that it sees, whose txn is none for the initial value.
type sight struct {
	read, write access
	own         int32 // the reader's latest earlier write, or none
	last        int32 // the writer's last write
}

func (p *projection) views() []view {
	views := make([]view, len(p.items))
	own, last := make([]int32, len(p.numbers)), make([]int32, len(p.numbers))
	for item, accesses := range p.items {
		for _, a := range accesses {
			own[a.txn] = none
			if a.write {
				last[a.txn] = a.op
			}
		}
		v, seen := &views[item], access{txn: none, op: none}
		for _, a := range accesses {
			switch {
			case a.write:
				seen, own[a.txn] = a, a.op
				if a.op == last[a.txn] {
					v.writers = append(v.writers, a)
				}
			case seen.txn == none:
				v.sights = append(v.sights, sight{a, seen, none, none})
			case seen.txn != a.txn:
				v.sights = append(v.sights, sight{a, seen, own[a.txn], last[seen.txn]})
			}
		}
	}
	return views
}

// impossibleRead finds a read that sees what it would see in no serial order.
func (h History) impossibleRead(views []view, txns int) (Answer, bool) {
	earlier := make([]*sight, txns)
	for _, v := range views {
		for _, s := range v.sights {
			earlier[s.read.txn] = nil
		}
		for i, s := range v.sights {
			e, before := Edge{int(s.write.op), int(s.read.op)}, earlier[s.read.txn]
			var instead string
			switch {
			case s.own != none:
				instead = "it would see its own transaction's write, " + h.name(int(s.own))
			case s.last != s.write.op:
				instead = fmt.Sprintf("others see only %s's last write of %s, %s", h.txn(e.From), h[e.From].Item, h.name(int(s.last)))
			case before != nil && before.write != s.write:
				instead = fmt.Sprintf("it would see the same as %s, which %s", h.name(int(before.read.op)), h.sees(*before))
			default:
				earlier[s.read.txn] = &v.sights[i]
				continue
			}
			return offence(e, func() string {
				return fmt.Sprintf("%s %s, but in a serial order %s", h.name(e.To), h.sees(s), instead)
			}), true
		}
	}
	return Answer{}, false
}

func (h History) sees(s sight) string {
	if s.write.txn == none {
		return "sees the initial value"
	}
	return "sees " + h.name(int(s.write.op))
}

// forcedCycle finds a cycle among orderings that every view-equivalent serial
// order has to keep.
func (h History) forcedCycle(views []view, txns int) (Answer, bool) {
	f := forced{nodes: int32(txns), writeOf: slices.Repeat([]access{{txn: none}}, txns)}
	for _, v := range views {
		f.addItem(v)
	}
	demands := f.cycle(int32(txns))
	if demands == nil {
		return Answer{}, false
	}
	cycle := make([]Edge, len(demands))
	for i, d := range demands {
		cycle[i] = Edge{int(d.from.op), int(d.to.op)}
	}
	return Answer{Verdict: No, Cycle: cycle, reason: func() string {
		return "no serial order meets all of these: " + join(len(cycle), "; ", func(i int) string { return h.demand(demands[i]) })
	}}, true
}

func (h History) demand(d demand) string {
	from, to := int(d.from.op), int(d.to.op)
	var why string
	switch {
	case !d.to.write:
		why = h.name(to) + " sees " + h.name(from)
	case d.from.write:
		why = h.name(to) + " is the last write of " + h[to].Item
	default:
		why = fmt.Sprintf("%s %s, which %s replaces", h.name(from), h.sees(sight{write: d.seen}), h.name(to))
	}
	return fmt.Sprintf("%s before %s, as %s", h.txn(from), h.txn(to), why)
}
