package reference

import (
	"slices"

	"mcheck/checker"
)

// endless takes away the budget of losses, of duplicates, or of both.
func endless(p *protocol, d *dice) {
	kinds := d.between(1, 3)
	p.anyLosses, p.sets = kinds&1 != 0, kinds&2 != 0
	if p.anyLosses {
		p.budgets[losses] = 0
	}
	if p.sets {
		p.budgets[duplicates], p.unordered = 0, true
	}
}

func endlessLosses(p *protocol, _ *dice) { p.anyLosses, p.budgets[losses] = true, 0 }

func (p *protocol) setEndless(settings map[string]string) {
	if p.anyLosses {
		settings["losses"] = "any"
	}
	if p.sets {
		settings["duplicates"] = "any"
	}
}

// behind reports whether a message has to wait for the one before it.
func (p *protocol) behind(w world, i int) bool {
	return !p.unordered && i > 0 && w.transit[i-1].from == w.transit[i].from && w.transit[i-1].to == w.transit[i].to
}

// arrivals returns the steps that take a message from its channel and, if that is a set, those that leave it there.
func (p *protocol) arrivals(w world, i int, l label, handle func(*turn)) []move[world] {
	m := w.transit[i]
	moves := p.turns(w, m.to, l, func(t *turn) {
		t.take(i)
		handle(t)
	})
	if !p.sets {
		return moves
	}
	l.fairness, l.class = checker.Optional, ""
	return append(moves, p.turns(w, m.to, l, func(t *turn) {
		t.take(i)
		t.to.transit = slices.Insert(t.to.transit, i, m)
		handle(t)
	})...)
}
