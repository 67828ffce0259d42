package cycle

import "math/bits"

// trim takes out of p.live the nodes from which every path leaves it, which are
// on no cycle. In breadth-first order most edges lead forwards, so a backward
// sweep removes whole chains at a fraction of the cost of a depth-first search.
// It gives up once a sweep achieves little, which keeps its time linear.
func (p *product) trim() {
	left := p.undecided.count()
	for removed := left; left > 0 && removed > left/16; left -= removed {
		removed = p.sweep()
	}
}

func (p *product) sweep() (removed int) {
	first, targets, nodes := p.g.First, p.g.Target, p.undecided
	for i := len(nodes) - 1; i >= 0 && !p.stopped(); i-- {
		for word := nodes[i]; word != 0; {
			bit := bits.Len64(word) - 1
			word &^= 1 << bit
			node := uint32(64*i + bit)
			if out := targets[first[node]:first[node+1]]; nodes.firstOf(out) == len(out) {
				nodes.remove(uint64(node))
				p.live.clearBlock(p.id(pair{node, 0}), p.shift)
				removed++
			}
		}
	}
	return removed
}
