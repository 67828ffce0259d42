package serial

import "slices"

// forced collects orderings that follow from the views without any choice, in
// linear space. Its nodes are the transactions, and then hubs, each of which
// stands between an item's readers of the initial value and its writers.
type forced struct {
	nodes   int32
	demands []demand
	writeOf []access // scratch: each transaction's last write of the item
}

// demand puts one access's transaction before another's.
type demand struct {
	from, to access
	seen     access // what from sees, if it is a read
}

func (f *forced) add(from, to, seen access) {
	if from.txn != to.txn {
		f.demands = append(f.demands, demand{from, to, seen})
	}
}

func (f *forced) addItem(v view) {
	if len(v.writers) == 0 {
		return
	}
	final := v.writers[len(v.writers)-1]
	for _, w := range v.writers {
		f.writeOf[w.txn] = w
	}
	for rest := v.sights; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].write == rest[0].write {
			n++
		}
		f.addVersion(rest[:n], v.writers)
		rest = rest[n:]
	}
	for _, w := range v.writers {
		f.add(w, final, access{})
		f.writeOf[w.txn].txn = none
	}
}

// addVersion puts the readers of one version after its writer, and before the
// writers that must come later: the last one, one that read this version
// itself, and for the initial value all of them.
func (f *forced) addVersion(sights []sight, writers []access) {
	seen, final := sights[0].write, writers[len(writers)-1]
	var next, nextRead access
	i := slices.IndexFunc(sights, func(s sight) bool { return f.writeOf[s.read.txn].txn != none })
	switch {
	case i >= 0:
		nextRead = sights[i].read
		next = f.writeOf[nextRead.txn]
	case seen.txn == none:
		next = access{txn: f.nodes}
		nextRead = next
		f.nodes++
	default:
		next = final
	}
	for _, s := range sights {
		if seen.txn != none {
			f.add(seen, s.read, access{})
		}
		if next != seen {
			f.add(s.read, next, seen)
		}
		if own := f.writeOf[s.read.txn]; own.txn != none {
			f.add(nextRead, own, seen)
		}
	}
	if seen.txn == none {
		for _, w := range writers {
			f.add(nextRead, w, seen)
		}
	}
}

// cycle returns the demands along a cycle, with the hubs taken out, or nil.
func (f *forced) cycle(txns int32) []demand {
	g := digraph(bucket(int(f.nodes), len(f.demands), func(i int) (int32, int32) {
		return f.demands[i].from.txn, f.demands[i].to.txn
	}))
	nodes := g.cycle()
	successor := slices.Repeat([]int32{none}, len(g))
	for i, node := range nodes {
		successor[node] = nodes[(i+1)%len(nodes)]
	}
	leaving := make([]int, len(g))
	for i, d := range slices.Backward(f.demands) {
		if successor[d.from.txn] == d.to.txn {
			leaving[d.from.txn] = i
		}
	}
	var cycle []demand
	for _, node := range nodes {
		if d := f.demands[leaving[node]]; node < txns {
			cycle = append(cycle, d)
		} else {
			cycle[len(cycle)-1].to = d.to
		}
	}
	return cycle
}
