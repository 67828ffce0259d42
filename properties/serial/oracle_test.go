package serial

import (
	"maps"
	"slices"
)

// The oracle follows the definitions word for word, and tries every serial order.

// entry is an operation that remembers its place in the original history.
type entry struct {
	Op
	id int
}

func entries(h History, keep func(Op) bool) (list []entry) {
	for i, o := range h {
		if keep(o) {
			list = append(list, entry{o, i})
		}
	}
	return list
}

func committed(h History) (txns []int) {
	for _, o := range h {
		if o.Kind == Commit {
			txns = append(txns, o.Txn)
		}
	}
	slices.Sort(txns)
	return txns
}

func isRead(o Op) bool { return o.Kind == Read || o.Kind == ReadVersion }

func conflicting(a, b Op) bool {
	return a.Txn != b.Txn && a.Item == b.Item && (a.Kind == Write || b.Kind == Write)
}

// seen is the id of the write that list[i] sees, or -1.
func seen(list []entry, i int, useVersions bool) int {
	for j := i - 1; j >= 0; j-- {
		w := list[j]
		if w.Kind != Write || w.Item != list[i].Item {
			continue
		}
		if useVersions && list[i].Kind == ReadVersion {
			if w.Txn == list[i].Version {
				return w.id
			}
		} else if !slices.ContainsFunc(list[:i], func(e entry) bool { return e.Kind == Abort && e.Txn == w.Txn }) {
			return w.id
		}
	}
	return -1
}

type outcome struct {
	reads map[int]int
	last  map[string]int
}

func run(list []entry, useVersions bool) outcome {
	o := outcome{map[int]int{}, map[string]int{}}
	for i, e := range list {
		if isRead(e.Op) {
			o.reads[e.id] = seen(list, i, useVersions)
		} else if e.Kind == Write {
			o.last[e.Item] = e.id
		}
	}
	return o
}

func viewEquivalence(h History) func(order []int) bool {
	want := run(entries(h, func(o Op) bool { return h.Committed(o.Txn) }), true)
	return func(order []int) bool {
		var serial []entry
		for _, txn := range order {
			serial = append(serial, entries(h, func(o Op) bool { return o.Txn == txn })...)
		}
		got := run(serial, false)
		return maps.Equal(got.reads, want.reads) && maps.Equal(got.last, want.last)
	}
}

// conflicts lists the conflicting pairs of committed transactions, the one
// that must come first as From.
func conflicts(h History) (edges []Edge) {
	all := entries(h, func(Op) bool { return true })
	for j, b := range h {
		for i, a := range h[:j] {
			switch {
			case !conflicting(a, b) || !h.Committed(a.Txn) || !h.Committed(b.Txn):
			case b.Kind == ReadVersion && seen(all, j, true) < i:
				edges = append(edges, Edge{j, i})
			default:
				edges = append(edges, Edge{i, j})
			}
		}
	}
	return edges
}

func conflictEquivalence(h History) func(order []int) bool {
	edges, sameView := conflicts(h), viewEquivalence(h)
	versions := slices.ContainsFunc(h, func(o Op) bool { return o.Kind == ReadVersion })
	return func(order []int) bool {
		return !slices.ContainsFunc(edges, func(e Edge) bool {
			return slices.Index(order, h[e.From].Txn) > slices.Index(order, h[e.To].Txn)
		}) && (!versions || sameView(order))
	}
}

func someOrder(txns []int, fixed int, ok func([]int) bool) bool {
	if fixed == len(txns) {
		return ok(txns)
	}
	for i := fixed; i < len(txns); i++ {
		order := slices.Clone(txns)
		order[fixed], order[i] = order[i], order[fixed]
		if someOrder(order, fixed+1, ok) {
			return true
		}
	}
	return false
}

// offences lists the pairs of operations that break one of the last three criteria.
func offences(c Criterion, h History) (pairs []Edge) {
	all := entries(h, func(Op) bool { return true })
	for i, o := range h {
		for j, w := range h[:i] {
			if w.Kind != Write || !conflicting(w, o) {
				continue
			}
			readsFrom := isRead(o) && seen(all, i, true) == j
			commit := slices.Index(h, Op{Kind: Commit, Txn: o.Txn})
			var bad bool
			switch {
			case c == Recoverable:
				bad = readsFrom && commit >= 0 && !h[:commit].Committed(w.Txn)
			case c == Cascadeless || o.Kind == ReadVersion:
				bad = readsFrom && !h[:i].Committed(w.Txn)
			default:
				bad = !h[:i].Committed(w.Txn) && !h[:i].Aborted(w.Txn)
			}
			if bad {
				pairs = append(pairs, Edge{j, i})
			}
		}
	}
	return pairs
}
