package cycle

import (
	"math"

	"mcheck/checker/internal/graph"
)

// debts is what a walk must still do before it can close into a fair, accepting cycle.
type debts struct {
	*product
	pending uint64   // eventualities
	weak    []uint32 // classes that were enabled all the way and never taken
	strong  int      // how many classes were enabled somewhere and never taken
	classes []debt
	clock   uint64
}

type debt struct {
	enabled     uint64 // the clock, when a node that enables the class was last looked at
	owed, taken bool
}

// greedyCycle returns a fair, accepting cycle through entry. It goes again and
// again to the nearest edge that pays a debt, and home when there is none.
func (w *walker) greedyCycle(entry pair) []visit {
	d := &debts{product: w.product, pending: math.MaxUint64, classes: allocate[debt](w.budget, len(w.g.Classes))}
	if w.err != nil {
		return nil
	}
	d.incur(entry.node, true)
	var cycle list[visit]
	home := func(h hop) bool { return h.to == entry }
	for at := entry; (at != entry || d.any()) && !w.stopped(); {
		wanted := home
		if d.any() {
			wanted = d.paidBy
		}
		for _, v := range w.walk(at, wanted) {
			if w.stopped() {
				return nil
			}
			d.take(at, v)
			cycle.push(w.budget, v)
			at = v.at
		}
	}
	visits := allocate[visit](w.budget, int(cycle.length))
	for i := range visits {
		visits[i] = *cycle.at(uint32(i))
	}
	return visits
}

// walk returns a shortest way inside the component that ends with a wanted edge.
func (w *walker) walk(from pair, wanted func(hop) bool) []visit {
	w.enqueue(from, 0, noParent)
	for i := uint32(0); i < w.queue.length; i++ { //nolint:intrange // the loop adds to the queue
		if w.stopped() {
			return nil
		}
		for h := range w.hops(w.queue.at(i).at) {
			if wanted(h) {
				w.queue.push(w.budget, visit{h.to, h.edge, i})
				route := w.route(w.queue.length - 1)
				return route[min(1, len(route)):]
			}
			w.enqueue(h.to, h.edge, i)
		}
	}
	panic("cycle: a fair component has no fair cycle")
}

func (d *debts) any() bool { return d.pending != 0 || len(d.weak) > 0 || d.strong > 0 }

func (d *debts) paidBy(h hop) bool {
	class, _ := d.class(h.edge)
	return d.pending&^h.pending != 0 || d.classes[class].owed || len(d.weak) > 0 && d.look(h.to.node) < len(d.weak)
}

// look stamps the classes that a node enables, and counts the owed weak ones.
func (d *debts) look(node uint32) (owed int) {
	d.clock++
	for e := d.g.First[node]; e < d.g.First[node+1]; e++ {
		class, fairness := d.class(e)
		c := &d.classes[class]
		if c.enabled != d.clock && c.owed && fairness == graph.Weak {
			owed++
		}
		c.enabled = d.clock
	}
	return owed
}

// incur adds the debts of a node. Weak ones arise only at the first.
func (d *debts) incur(node uint32, first bool) {
	for e := d.g.First[node]; e < d.g.First[node+1]; e++ {
		class, fairness := d.class(e)
		switch c := &d.classes[class]; {
		case c.owed || c.taken:
		case fairness == graph.Strong:
			c.owed, d.strong = true, d.strong+1
		case fairness == graph.Weak && first:
			c.owed, d.weak = true, append(d.weak, class)
		}
	}
}

func (d *debts) take(from pair, v visit) {
	for _, move := range d.follow(from, v.edge) {
		if move.Target == v.at.state {
			d.pending &= move.Pending
		}
	}
	class, fairness := d.class(v.edge)
	if d.classes[class].owed && fairness == graph.Strong {
		d.strong--
	}
	d.classes[class].owed, d.classes[class].taken = false, true
	d.look(v.at.node)
	weak := d.weak[:0]
	for _, class := range d.weak {
		c := &d.classes[class]
		c.owed = c.owed && c.enabled == d.clock
		if c.owed {
			weak = append(weak, class)
		}
	}
	d.weak = weak
	d.incur(v.at.node, false)
}
