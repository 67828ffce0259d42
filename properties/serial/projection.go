package serial

import (
	"cmp"
	"slices"
)

// projection is the reads and writes of some committed transactions. Here a
// transaction is an index into numbers.
type projection struct {
	numbers []int      // ascending
	items   [][]access // each item's accesses, in the order that decides conflicts
}

type access struct {
	txn, op int32
	write   bool
}

// project keeps the transactions that commit, and moves each read that names
// its version to just after the write that it saw.
func (x *index) project() *projection {
	if x.projected != nil {
		return x.projected
	}
	p := &projection{numbers: make([]int, 0, len(x.end))}
	x.projected = p
	renamed := slices.Repeat([]int32{none}, len(x.end))
	for txn, end := range x.end {
		if end != never && x.h[end].Kind == Commit {
			renamed[txn] = int32(len(p.numbers))
			p.numbers = append(p.numbers, x.numbers[txn])
		}
	}
	p.items = bucket(x.items, len(x.ops), func(i int) (int32, access) {
		o := x.ops[i]
		if renamed[o.txn] == none {
			return none, access{}
		}
		return o.item, access{renamed[o.txn], int32(i), x.h[i].Kind == Write}
	})
	if x.multiversion() {
		place := func(a access) int32 {
			if x.h[a.op].Kind == ReadVersion {
				return x.ops[a.op].sees
			}
			return a.op
		}
		for _, accesses := range p.items {
			slices.SortFunc(accesses, func(a, b access) int {
				return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(a.op, b.op))
			})
		}
	}
	return p
}

// bucket sorts n values into lists that share one array, keeping their order.
// It leaves out those whose list is none.
func bucket[T any](lists, n int, at func(int) (int32, T)) [][]T {
	sizes, total := make([]int32, lists), 0
	for i := range n {
		if list, _ := at(i); list != none {
			sizes[list]++
			total++
		}
	}
	result, free := make([][]T, lists), make([]T, total)
	for list, size := range sizes {
		result[list], free = free[:0:size], free[size:]
	}
	for i := range n {
		if list, v := at(i); list != none {
			result[list] = append(result[list], v)
		}
	}
	return result
}

// split makes a projection of each group of transactions. One that is alone in
// its group conflicts with nothing there, so its accesses are left out.
func (p *projection) split(groups partition) []projection {
	parts := make([]projection, groups.count)
	renamed := make([]int32, len(p.numbers))
	for txn, g := range groups.of {
		renamed[txn] = int32(len(parts[g].numbers))
		parts[g].numbers = append(parts[g].numbers, p.numbers[txn])
	}
	latestItem := slices.Repeat([]int{none}, groups.count)
	for item, accesses := range p.items {
		for _, a := range accesses {
			g := groups.of[a.txn]
			part := &parts[g]
			if len(part.numbers) == 1 {
				continue
			}
			if latestItem[g] != item {
				latestItem[g], part.items = item, append(part.items, nil)
			}
			last := &part.items[len(part.items)-1]
			*last = append(*last, access{renamed[a.txn], a.op, a.write})
		}
	}
	return parts
}

// precedence has the same paths as the precedence graph, with at most two arcs
// per access: from the write before it, and from a read to the write after it.
func (p *projection) precedence() digraph {
	var arcs []arc
	for _, accesses := range p.items {
		from := 0 // the latest write, or the start
		for i, a := range accesses {
			rivals := accesses[from:i]
			if a.write {
				from = i
			} else {
				rivals = rivals[:min(1, len(rivals))]
			}
			for _, b := range rivals {
				if b.txn != a.txn && (a.write || b.write) {
					arcs = append(arcs, arc{b.txn, a.txn})
				}
			}
		}
	}
	return newDigraph(len(p.numbers), arcs)
}

func (p *projection) numbered(txns []int32) []int {
	numbers := make([]int, len(txns))
	for i, txn := range txns {
		numbers[i] = p.numbers[txn]
	}
	return numbers
}
