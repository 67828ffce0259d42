package history

import (
	"maps"
	"slices"

	"mcheck/checker/sets"
)

// order is what is left of one way to linearize the history so far. A monitor has
// every such way, with any of the operations under way taken or not.
type order[ID ~int, S, Op, R any] struct {
	State S
	// Results has those of the waiting clients whose operations have taken effect.
	Results map[ID]R
	// Abandoned has the operations that nobody waits for, and that may yet take effect.
	Abandoned map[ID][]Op
}

// extendOrders adds the orders in which more operations have taken effect.
func (j *Judge[ID, S, Op, R]) extendOrders(m *Monitor[ID, S, Op, R]) {
	queue := slices.Collect(m.Orders.All())
	add := func(o order[ID, S, Op, R]) {
		known := m.Orders.Len()
		m.Orders.Add(o)
		if m.Orders.Len() > known {
			queue = append(queue, o)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		o := queue[0]
		for client, w := range m.Waiting {
			if _, taken := o.Results[client]; taken {
				continue
			}
			if state, result, done := j.apply(o.State, w.Op); done {
				add(order[ID, S, Op, R]{state, with(o.Results, client, result), o.Abandoned})
			}
		}
		for client, ops := range o.Abandoned {
			for i, op := range ops {
				if state, _, done := j.apply(o.State, op); done {
					rest := with(o.Abandoned, client, slices.Concat(ops[:i], ops[i+1:]))
					maps.DeleteFunc(rest, func(_ ID, ops []Op) bool { return len(ops) == 0 })
					add(order[ID, S, Op, R]{state, o.Results, rest})
				}
			}
		}
	}
}

// narrowOrders keeps the orders that agree with how an operation ended. If there
// are none, it returns the results that would have left some.
func (j *Judge[ID, S, Op, R]) narrowOrders(m *Monitor[ID, S, Op, R], e Event[ID, Op, R]) (allowed sets.Set[R], explained bool) {
	var kept sets.Set[order[ID, S, Op, R]]
	returned := bytesOf(j.result, e.Result)
	for o := range m.Orders.All() {
		result, taken := o.Results[e.Client]
		delete(o.Results, e.Client)
		switch {
		case e.Kind == Abandon && !taken:
			o.Abandoned = with(o.Abandoned, e.Client, slices.Concat(o.Abandoned[e.Client], []Op{e.Op}))
			kept.Add(o)
		case e.Kind == Abandon, taken && bytesOf(j.result, result) == returned:
			kept.Add(o)
		case taken:
			allowed.Add(result)
		}
	}
	m.Orders = kept
	return allowed, kept.Len() > 0
}
