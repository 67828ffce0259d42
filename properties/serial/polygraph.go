package serial

import "slices"

// polygraph is the search for a view-equivalent order. It keeps the transitive
// closure of the orderings so far, takes every choice that has only one side
// left, and backtracks over the others.
type polygraph struct {
	n, words int
	after    []uint64 // a row of bits per transaction: those that come after it
	trail    []change
	steps    *int
}

type change struct {
	word int
	was  uint64
}

// choice keeps a writer from between a write and a read that sees it: it goes
// before the one or after the other. The history's own side is first.
type choice [2]arc

// search orders the transactions. It relies on impossibleRead having found nothing.
func (p *projection) search(steps *int) ([]int, Verdict) {
	n := len(p.numbers)
	if n == 1 {
		return p.numbers, Yes
	}
	if n > MaxViewTransactions {
		return nil, Unknown
	}
	g := &polygraph{n: n, words: (n + 63) / 64, steps: steps}
	g.after = make([]uint64, n*g.words)
	choices, possible := g.require(p.views())
	if possible && g.solve(choices) {
		return p.numbered(g.order()), Yes
	}
	if *steps < 0 {
		return nil, Unknown
	}
	return nil, No
}

// require adds the orderings that the views force, and returns their choices.
// Like solve, it also fails when the steps run out.
func (g *polygraph) require(views []view) (choices []choice, possible bool) {
	listed := map[choice]bool{}
	for _, v := range views {
		for _, w := range v.writers {
			if final := v.writers[len(v.writers)-1]; w != final && !g.put(arc{w.txn, final.txn}) {
				return nil, false
			}
		}
		for _, s := range v.sights {
			*g.steps -= 8 * len(v.writers)
			if *g.steps < 0 || s.write.txn != none && !g.put(arc{s.write.txn, s.read.txn}) {
				return nil, false
			}
			for _, w := range v.writers {
				c := choice{{s.read.txn, w.txn}, {w.txn, s.write.txn}}
				switch {
				case w.txn == s.read.txn || w.txn == s.write.txn:
				case s.write.txn == none:
					if !g.put(c[0]) {
						return nil, false
					}
				case !listed[c]:
					*g.steps -= 200 // which bounds the memory for choices
					listed[c] = true
					if w.op < s.write.op {
						c[0], c[1] = c[1], c[0]
					}
					choices = append(choices, c)
				}
			}
		}
	}
	return choices, true
}

func (g *polygraph) has(from, to int32) bool {
	return g.after[int(from)*g.words+int(to/64)]&(1<<(to%64)) != 0
}

// put adds an ordering, unless it would close a cycle or the steps have run out.
func (g *polygraph) put(a arc) bool {
	if g.has(a.from, a.to) {
		return true
	}
	if g.has(a.to, a.from) || *g.steps < 0 {
		return false
	}
	*g.steps -= g.n
	for txn := range int32(g.n) {
		if txn != a.from && !g.has(txn, a.from) || g.has(txn, a.to) {
			continue
		}
		*g.steps -= g.words
		row := int(txn) * g.words
		for i, bits := range g.after[int(a.to)*g.words:][:g.words] {
			if i == int(a.to/64) {
				bits |= 1 << (a.to % 64)
			}
			if was := g.after[row+i]; was|bits != was {
				g.trail = append(g.trail, change{row + i, was})
				g.after[row+i] |= bits
			}
		}
	}
	return true
}

func (g *polygraph) solve(open []choice) bool {
	open, possible := g.propagate(open)
	if !possible || len(open) == 0 {
		return possible
	}
	mark := len(g.trail)
	for _, side := range open[0] {
		if g.put(side) && g.solve(open) {
			return true
		}
		for _, c := range slices.Backward(g.trail[mark:]) {
			g.after[c.word] = c.was
		}
		g.trail = g.trail[:mark]
	}
	return false
}

// propagate moves the settled choices to the end, and returns the rest.
func (g *polygraph) propagate(open []choice) (rest []choice, possible bool) {
	for mark := none; mark != len(g.trail); {
		mark = len(g.trail)
		*g.steps -= 3 * len(open)
		if *g.steps < 0 {
			return nil, false
		}
		for i := len(open) - 1; i >= 0; i-- {
			switch a, b := open[i][0], open[i][1]; {
			case g.has(a.from, a.to) || g.has(b.from, b.to):
			case g.has(a.to, a.from):
				if !g.put(b) {
					return nil, false
				}
			case g.has(b.to, b.from):
				if !g.put(a) {
					return nil, false
				}
			default:
				continue
			}
			last := len(open) - 1
			open[i], open[last] = open[last], open[i]
			open = open[:last]
		}
	}
	return open, true
}

func (g *polygraph) order() []int32 {
	*g.steps -= g.n * g.n
	closure := make(digraph, g.n)
	for from := range int32(g.n) {
		for to := range int32(g.n) {
			if g.has(from, to) {
				closure[from] = append(closure[from], to)
			}
		}
	}
	order, _ := closure.sorted()
	return order
}
