package eager

import "slices"

// An event is not eager if its closure is larger than this, or its size times the number of events is.
const largestClosure, largestProduct = 5000, 500_000

// size counts a long local state as several, or else a queue that grows without end would take quadratic time.
func (s *state) size() int { return 1 + len(s.local)/32 }

// decide works out whether event t is eager at a node: whether it passes the test at
// each node of its closure, which is all that the process can reach by other events.
//
// Neither the answer nor the handlers that have been run by then depend on which
// questions came before. So a failure is remembered only for the root.
func (p *process) decide(root *node, t int) {
	limit := min(largestClosure, largestProduct/len(p.events))
	size, passed := p.explore(root, t, limit, true)
	if passed && size > limit {
		size, passed = p.explore(root, t, limit, false)
	}
	if passed && size <= limit {
		for _, n := range p.pending {
			*p.verdict(n, t) = verdict{passes: yes, eager: yes, size: uint16(size)}
		}
		return
	}
	if passed {
		p.work.Add(int64(limit*len(p.events)) * edgeWork)
	}
	p.work.Add(failureWork)
	p.verdict(root, t).eager = no
}

// explore visits a closure until the test fails or its size is past a limit. With
// trusting set it goes no further where t is known to be eager, and the size may be too high.
func (p *process) explore(root *node, t, limit int, trusting bool) (size int, passed bool) {
	p.stamp++
	p.pending = p.pending[:0]
	visit := func(n *node) {
		if n.stamp == p.stamp {
			return
		}
		n.stamp = p.stamp
		if v := p.verdict(n, t); trusting && v.eager == yes {
			size += int(v.size)
		} else {
			p.pending, size = append(p.pending, n), size+n.size()
		}
	}
	visit(root)
	for i := 0; i < len(p.pending) && size <= limit; i++ {
		n := p.pending[i]
		if v := p.verdict(n, t); v.passes == unknown {
			v.passes = answerOf(p.test(n, t))
		}
		if p.verdict(n, t).passes == no {
			return 0, false
		}
		for e := range p.events {
			spent := p.before(n, e, t)
			if spent == nil {
				continue
			}
			for _, o := range p.outcomesOf(n.reactions[p.events[e].number]) {
				visit(p.states[o.to].node(spent))
			}
		}
	}
	return size, true
}

// before returns the budgets after event e, or nil if e cannot happen at a node while t is pending.
func (p *process) before(n *node, e, t int) *budget {
	switch other := &p.events[e]; {
	case e == t, !p.unordered && other.action == p.events[t].action: // it would be behind t in its channel
		return nil
	case other.costly:
		return p.spend(n.spent, other.action)
	}
	return n.spent
}

// test reports whether, at one node, t is enabled, can be taken unseen, and commutes with each other event.
func (p *process) test(n *node, t int) bool {
	first, ok := p.outcomesAt(n.state, n.spent, t)
	if !ok || slices.ContainsFunc(first, func(o outcome) bool { return p.effects[o.effect].recorded != "" }) ||
		!slices.ContainsFunc(first, func(o outcome) bool { return !p.visible(n.state, p.states[o.to]) }) {
		return false
	}
	for e := range p.events {
		if p.before(n, e, t) != nil && !p.commutes(n, first, e, t) {
			return false
		}
	}
	return true
}

// commutes reports whether each outcome of e and then t is one of t and then e. first has those of t.
func (p *process) commutes(n *node, first []outcome, e, t int) bool {
	others, ok := p.outcomesAt(n.state, n.spent, e)
	for _, other := range others {
		late, fine := p.outcomesAt(p.states[other.to], n.spent, t)
		if !fine {
			return false
		}
		for _, end := range late {
			if !p.reaches(first, n.spent, e, outcome{end.to, p.join(other.effect, end.effect)}) {
				return false
			}
		}
	}
	return ok
}

// reaches reports whether one of some outcomes, followed by event e, comes to the wanted one.
func (p *process) reaches(first []outcome, spent *budget, e int, wanted outcome) bool {
	for _, early := range first {
		ends, _ := p.outcomesAt(p.states[early.to], spent, e)
		for _, end := range ends {
			if end.to == wanted.to && p.join(early.effect, end.effect) == wanted.effect {
				return true
			}
		}
	}
	return false
}

// outcomesAt returns what an event can do in a state. It reports false if the
// handler fails there, or asks who is up while others can still crash or recover.
func (p *process) outcomesAt(s *state, spent *budget, e int) (outcomes []outcome, ok bool) {
	r := p.react(s, p.events[e].number)
	if r.traits&broken != 0 || r.traits&asksUp != 0 && spent.toProcesses {
		return nil, false
	}
	return p.outcomesOf(r), true
}
