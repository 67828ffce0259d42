package cycle

import (
	"math"
	"slices"

	"mcheck/checker/internal/graph"
)

// exactCycleBudget is how many edges shortestCycle may look at. The shortest
// fair cycle is NP-hard to find, so a larger case gets a greedy one.
const exactCycleBudget = 1 << 15

// errand is a pair and what a walk that has come to it still owes.
type errand struct {
	at      pair
	pending uint64 // eventualities
	owed    uint64 // classes
	taken   uint64 // strong classes, which are never owed again
}

// classBits gives each obligatory class a bit when it is first met.
type classBits struct {
	*product
	bits   map[uint32]uint64
	strong uint64
	work   int // edges left to look at
}

func (b *classBits) of(edge uint32) uint64 {
	b.work--
	class, fairness := b.class(edge)
	bit, ok := b.bits[class]
	if !ok && fairness != graph.Optional {
		if len(b.bits) == 64 {
			b.work = -1
		}
		bit = 1 << len(b.bits)
		b.bits[class] = bit
		if fairness == graph.Strong {
			b.strong |= bit
		}
	}
	return bit
}

// shortestCycle returns the shortest fair, accepting cycle through entry, or nil
// if that takes too long to find.
func (c *components) shortestCycle(entry pair, budget int) []visit {
	classes := classBits{product: c.product, bits: map[uint32]uint64{}, work: budget}
	enabledAt := map[uint32]uint64{}
	enabled := func(node uint32) uint64 {
		set, ok := enabledAt[node]
		for e := c.g.First[node]; !ok && e < c.g.First[node+1] && classes.work >= 0; e++ {
			set |= classes.of(e)
		}
		enabledAt[node] = set
		return set
	}
	queue := []errand{{at: entry, pending: math.MaxUint64, owed: enabled(entry.node)}}
	visits, seen := []visit{{}}, map[errand]bool{}
	for i := 0; i < len(queue) && !c.stopped(); i++ {
		from := queue[i]
		for h := range c.hops(from.at) {
			class, there := classes.of(h.edge), enabled(h.to.node)
			if classes.work < 0 {
				return nil
			}
			next := errand{at: h.to, pending: from.pending & h.pending, taken: from.taken | class&classes.strong}
			next.owed = (from.owed&there | (from.owed|there)&classes.strong) &^ class &^ next.taken
			if seen[next] {
				continue
			}
			seen[next] = true
			queue, visits = append(queue, next), append(visits, visit{h.to, h.edge, uint32(i)})
			if next.at == entry && next.pending == 0 && next.owed == 0 {
				return unwind(visits)
			}
		}
	}
	return nil
}

// unwind returns the way from the first visit to the last, without the first.
func unwind(visits []visit) (route []visit) {
	for i := uint32(len(visits) - 1); i != 0; i = visits[i].parent {
		route = append(route, visits[i])
	}
	slices.Reverse(route)
	return route
}
