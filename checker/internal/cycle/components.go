package cycle

import (
	"math"
	"math/bits"

	"mcheck/checker/internal/graph"
)

// The status of a live pair is unseen, then 1 + its position in components.open,
// and in the end rejected or the number of a fair component.
const (
	unseen    = 0
	firstFair = 1 << 31
	rejected  = math.MaxUint32
)

// components finds the largest sets of pairs that a fair, accepted run can
// visit for ever, with Tarjan's algorithm.
type components struct {
	*product
	fair       uint32 // how many there are
	onePerNode bool   // whether no node has two live pairs

	before []uint32 // for each word of live, the members of the earlier words
	status []uint32 // for each live pair
	open   list[pair]
	path   list[frame]
	again  list[pair] // what is left of components that broke strong fairness

	tallies []tally  // by class
	enabled []uint32 // the classes whose tally is in use
}

type frame struct {
	position uint32 // in open
	low      uint32 // the least status that the pair is known to reach
	edge     uint32
	move     uint32
}

// tally is what one component does for one class.
type tally struct {
	enabledAt uint32 // how many pairs
	last      uint32 // 1 + the position of the last of those
	taken     bool
}

func findComponents(p *product) *components {
	p.trim()
	c := &components{product: p, before: allocate[uint32](p.budget, len(p.live))}
	count := 0
	for i := range c.before {
		c.before[i] = uint32(count)
		count += bits.OnesCount64(p.live[i])
		if uint(count) >= firstFair {
			p.err = ErrMemory
			return c
		}
	}
	c.onePerNode = count == p.undecided.count()
	c.status, c.tallies = allocate[uint32](p.budget, count), allocate[tally](p.budget, len(p.g.Classes))
	for id, ok := p.live.next(0); ok && !p.stopped(); id, ok = p.live.next(id + 1) {
		c.searchFrom(p.pair(id))
	}
	for round := (list[pair]{}); c.again.length > 0 && !p.stopped(); round.length = 0 {
		round, c.again = c.again, round
		for i := uint32(0); i < round.length && !p.stopped(); i++ {
			*c.statusOf(*round.at(i)) = unseen
			c.undecided.add(uint64(round.at(i).node))
		}
		for i := uint32(0); i < round.length && !p.stopped(); i++ {
			c.searchFrom(*round.at(i))
		}
	}
	return c
}

// statusOf returns nil for a pair that is not live.
func (c *components) statusOf(s pair) *uint32 {
	id := c.id(s)
	word, bit := c.live[id/64], uint64(1)<<(id%64)
	if word&bit == 0 {
		return nil
	}
	return &c.status[c.before[id/64]+uint32(bits.OnesCount64(word&(bit-1)))]
}

func (c *components) enter(s pair, status *uint32) {
	c.path.push(c.budget, frame{position: c.open.length, low: rejected, edge: c.g.First[s.node]})
	c.open.push(c.budget, s)
	*status = c.open.length
}

func (c *components) searchFrom(root pair) {
	if status := c.statusOf(root); *status == unseen {
		c.enter(root, status)
	}
	for c.path.length > 0 && !c.stopped() {
		f := c.path.at(c.path.length - 1)
		if c.advance(f) {
			continue
		}
		c.path.length--
		switch {
		case f.low <= f.position:
			parent := c.path.at(c.path.length - 1)
			parent.low = min(parent.low, f.low)
		case f.low == f.position+1:
			c.close(f.position, c.judge(f.position))
		default: // on no cycle
			c.close(f.position, rejected)
		}
	}
}

// advance enters the next unseen successor of a frame, if there is one.
func (c *components) advance(f *frame) bool {
	s := *c.open.at(f.position)
	for end := c.g.First[s.node+1]; ; f.edge, f.move = f.edge+1, 0 {
		if skipped := c.undecided.firstOf(c.g.Target[f.edge:end]); skipped > 0 {
			f.edge, f.move = f.edge+uint32(skipped), 0
		}
		if f.edge == end {
			return false
		}
		for moves := c.follow(s, f.edge); int(f.move) < len(moves); {
			move := moves[f.move]
			f.move++
			next := pair{c.g.Target[f.edge], move.Target}
			status := c.statusOf(next)
			if !move.Cyclic || status == nil {
				continue
			}
			if *status == unseen {
				c.enter(next, status)
				return true
			}
			f.low = min(f.low, *status)
		}
	}
}

// close gives a final status to the open pairs from a position on.
func (c *components) close(position, status uint32) {
	for i := position; i < c.open.length && !c.stopped(); i++ {
		s := *c.open.at(i)
		*c.statusOf(s) = status
		if c.onePerNode {
			c.undecided.remove(uint64(s.node))
		}
	}
	c.open.length = position
}

// judge returns the status of the component that starts at a position in open.
// A run round all of its edges is the fairest that it has, except to a strong
// class that it never takes: then a part that avoids that class may be fair.
func (c *components) judge(position uint32) uint32 {
	defer c.clearTallies()
	if pending := c.count(position); pending != 0 {
		return rejected
	}
	starves := false
	for _, class := range c.enabled {
		switch t := c.tallies[class]; {
		case t.taken:
		case c.g.Classes[class] == graph.Strong:
			starves = true
		case t.enabledAt == c.open.length-position:
			return rejected
		}
	}
	if starves {
		c.refine(position)
		return rejected
	}
	c.fair++
	return firstFair + c.fair - 1
}

// count fills in the tallies, and returns the eventualities that no edge of the
// component fulfils.
func (c *components) count(position uint32) (pending uint64) {
	pending = math.MaxUint64
	for i := position; i < c.open.length && !c.stopped(); i++ {
		s := *c.open.at(i)
		for e := c.g.First[s.node]; e < c.g.First[s.node+1]; e++ {
			class, fairness := c.class(e)
			t := &c.tallies[class]
			if t.last == 0 {
				c.enabled = append(c.enabled, class)
				t.taken = fairness == graph.Optional
			}
			if t.last != i+1 {
				t.enabledAt, t.last = t.enabledAt+1, i+1
			}
			if t.taken && pending == 0 {
				continue
			}
			for _, move := range c.follow(s, e) {
				status := c.statusOf(pair{c.g.Target[e], move.Target})
				if move.Cyclic && status != nil && position < *status && *status < firstFair {
					t.taken, pending = true, pending&move.Pending
				}
			}
		}
	}
	return pending
}

// refine keeps for the next round the pairs where no starved class is enabled.
func (c *components) refine(position uint32) {
	for i := position; i < c.open.length && !c.stopped(); i++ {
		s, keep := *c.open.at(i), true
		for e := c.g.First[s.node]; keep && e < c.g.First[s.node+1]; e++ {
			class, fairness := c.class(e)
			keep = fairness != graph.Strong || c.tallies[class].taken
		}
		if keep {
			c.again.push(c.budget, s)
		}
	}
}

func (c *components) clearTallies() {
	for _, class := range c.enabled {
		c.tallies[class] = tally{}
	}
	c.enabled = c.enabled[:0]
}
