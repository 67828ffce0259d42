package cycle

import (
	"iter"
	"slices"

	"mcheck/checker/internal/graph"
)

// hop is an edge of the product.
type hop struct {
	to      pair
	edge    uint32
	pending uint64
}

// visit is an entry in the queue of a breadth-first search.
type visit struct {
	at           pair
	edge, parent uint32 // with no parent, edge is an index in Graph.Initial
}

const noParent = ^uint32(0)

// walker makes breadth-first searches of the product.
type walker struct {
	*components
	seen  bitset
	queue list[visit]
}

// lasso returns a run that meets the goal. There must be one.
func (c *components) lasso(exactBudget int) *graph.Path {
	w := &walker{components: c, seen: c.newSet()}
	if c.err != nil {
		return nil
	}
	route := w.route(w.nearestGoal())
	if c.err != nil {
		return nil
	}
	entry := route[len(route)-1].at
	var cycle []visit
	if !c.stays(entry) {
		cycle = c.shortestCycle(entry, exactBudget)
		if cycle == nil {
			cycle = w.greedyCycle(entry)
		}
	}
	if !c.charge(sizeOf[int](len(route)+len(cycle)) + sizeOf[visit](len(cycle))) {
		return nil
	}
	return fold(c.g, route, cycle)
}

func (w *walker) enqueue(at pair, edge, parent uint32) {
	if id := w.id(at); !w.seen.has(id) {
		w.seen.add(id)
		w.queue.push(w.budget, visit{at, edge, parent})
	}
}

func (w *walker) start() {
	for i, node := range w.g.Initial {
		if node != graph.Outside {
			for _, move := range w.react(0, node).moves {
				w.enqueue(pair{node, move.Target}, uint32(i), noParent)
			}
		}
	}
}

// nearestGoal returns the place in the queue of the nearest pair where the run
// can stay or that is in a fair component. At one distance, staying is shorter.
func (w *walker) nearestGoal() uint32 {
	w.start()
	for start, end := uint32(0), w.queue.length; start < end; start, end = end, w.queue.length {
		found := noParent
		for i := start; i < end && !w.stopped(); i++ {
			s := w.queue.at(i).at
			if w.stays(s) {
				return i
			}
			if status := w.statusOf(s); status != nil && *status != rejected {
				found = min(found, i)
			}
		}
		if found != noParent {
			return found
		}
		for i := start; i < end && !w.stopped(); i++ {
			w.expand(i)
		}
	}
	if w.err == nil {
		panic("cycle: a reachable goal has no stem")
	}
	return noParent
}

func (w *walker) expand(i uint32) {
	s := w.queue.at(i).at
	for e := w.g.First[s.node]; e < w.g.First[s.node+1]; e++ {
		if target := w.g.Target[e]; target != graph.Outside {
			for _, move := range w.react(s.state, target).moves {
				w.enqueue(pair{target, move.Target}, e, i)
			}
		}
	}
}

// route returns the visits that lead to a place in the queue, and ends the search.
func (w *walker) route(place uint32) []visit {
	length := 0
	for i := place; i != noParent; i = w.queue.at(i).parent {
		length++
	}
	route := allocate[visit](w.budget, length)
	for i := len(route) - 1; i >= 0; i-- {
		route[i] = *w.queue.at(place)
		place = route[i].parent
	}
	for ; w.queue.length > 0 && !w.stopped(); w.queue.length-- {
		w.seen.remove(w.id(w.queue.at(w.queue.length - 1).at))
	}
	return route
}

// hops yields the edges from s that stay in its fair component.
func (c *components) hops(s pair) iter.Seq[hop] {
	return func(yield func(hop) bool) {
		component := *c.statusOf(s)
		for e := c.g.First[s.node]; e < c.g.First[s.node+1]; e++ {
			for _, move := range c.follow(s, e) {
				next := pair{c.g.Target[e], move.Target}
				if status := c.statusOf(next); status != nil && *status == component && !yield(hop{next, e, move.Pending}) {
					return
				}
			}
		}
	}
}

// fold projects a lasso of the product on the graph. The automaton may have
// needed several turns of the graph's cycle, before or in its own; they are
// dropped, which leaves the sequence of nodes and the cycle's edges as they were.
func fold(g *graph.Graph, route, cycle []visit) *graph.Path {
	cycle = cycle[:period(cycle)]
	n, back := len(cycle), 0
	for ; len(route) > 1; route, back = route[:len(route)-1], back+1 {
		previous := route[len(route)-1].at.node
		if n > 0 {
			previous = cycle[n-1-(back+1)%n].at.node
		}
		if route[len(route)-2].at.node != previous || n == 0 && g.Rest(previous) != previous {
			break
		}
	}
	path := &graph.Path{Initial: int(route[0].edge), Edges: make([]int, 0, len(route)-1+n), Loop: len(route) - 1}
	node, turn := route[0].at.node, n-back%max(n, 1)
	for _, visits := range [][]visit{route[1:], cycle[turn:], cycle[:turn]} {
		for _, v := range visits {
			path.Edges, node = append(path.Edges, int(v.edge-g.First[node])), v.at.node
		}
	}
	return path
}

// period returns the length of the shortest prefix whose edges, repeated, make up the cycle.
func period(cycle []visit) int {
	sameEdge := func(a, b visit) bool { return a.edge == b.edge }
	for n := 1; n <= len(cycle)/2; n++ {
		if cycle[n].edge == cycle[0].edge && len(cycle)%n == 0 && slices.EqualFunc(cycle[n:], cycle[:len(cycle)-n], sameEdge) {
			return n
		}
	}
	return len(cycle)
}
