package reference

import (
	"slices"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/traces"
)

// This file has what a worldly protocol adds: functions that read only some of
// a world, and which part depends on what they find. The engine remembers those by their reads.

// worldliness is those features.
type worldliness struct {
	glancing    bool // properties, guards and observers glance at worlds
	sights      int  // how many kinds of read a glance may make
	farOdds     int  // one in so many of an observer's reads is of another process
	observers   int
	changeOdds  int // one step in so many changes a history
	represented bool
	ranked      bool
	anonymous   bool // nothing depends on a process's name
}

func (p *protocol) becomeWorldly(d *dice) {
	p.glancing, p.sights, p.farOdds, p.changeOdds = !d.oneIn(4), oneOf(d, 2, 3, sights, sights), oneOf(d, 1, 4, 1000), oneOf(d, 3, 12)
	p.observers *= d.between(1, 2)
	p.represented, p.ranked = d.oneIn(5), p.timed && d.oneIn(2)
}

// view is what either checker shows of a world.
type view interface {
	local(id int) local
	up(id int) bool
	// busy is a condition on the first role's processes that are up.
	busy(id int) bool
	allBusy() (count int, ids checker.Set)
	inFlight() int
	messages(yield func(from, to int, m message) bool)
}

func isBusy(l *local) bool { return l.Phase == 1 || l.Tokens > 1 }

const sights = 7

// glance makes a few reads, mostly of one process if own is not none.
func (p *protocol) glance(d dice, v view, own int) dice {
	for range d.between(count(own == none), 3) {
		id, sight := d.below(p.n()), d.below(p.sights)
		if own != none && !d.oneIn(p.farOdds) {
			id, sight = own, sight%2
		} else if p.anonymous {
			sight = oneOf(&d, 3, 5)
		}
		switch busy, ids := 0, checker.Set(0); sight {
		case 0:
			l := v.local(id)
			d = given(d, int(l.Phase), int(l.Tokens))
		case 1:
			d = given(d, count(v.busy(id)))
		case 2:
			d = given(d, count(v.up(id)))
		case 3, 4:
			busy, ids = v.allBusy()
			d = given(d, busy, int(ids)*count(sight == 4))
		case 5:
			d = given(d, v.inFlight())
		default:
			sum := dice(0)
			v.messages(func(from, to int, m message) bool {
				sum += given(1, from, to, int(m.Kind))
				return true
			})
			d = given(d + sum)
		}
	}
	return d
}

// verdict is what an observer does about a step, after it has tagged what was sent with its history.
type verdict struct {
	history uint8
	// It flips the tags of the messages to one process: in a loop, or by an order.
	loops, orders bool
	to            int
}

func (p *protocol) watch(observer int, history uint8, l label, id, tag int, before, after view) verdict {
	name := id
	if p.anonymous {
		name = count(id == none)
	}
	d := givenText(given(p.seed, observer, int(history), name, tag, l.sent), string(l.kind)+l.action)
	v := verdict{to: d.below(p.n())}
	if p.glancing {
		d = p.glance(p.glance(d, before, id), after, id)
		v.loops, v.orders = d.oneIn(4*p.changeOdds), d.oneIn(4*p.changeOdds)
	}
	if p.anonymous {
		v.to = id
	}
	v.history = history ^ uint8(count(d.oneIn(p.changeOdds)))
	return v
}

// observe is the reference's. Each observer has one bit of the history and of every tag.
func (t *turn) observe(before world) {
	sent, after := t.to.transit[len(t.to.transit)-len(t.outgoing):], t.to.copy()
	for i := range t.protocol.observers {
		tag := none
		if t.taken != nil {
			tag = int(t.taken.tag >> i & 1)
		}
		v := t.protocol.watch(i, before.history>>i&1, t.label, t.id, tag, ownView{t.protocol, before}, ownView{t.protocol, after})
		t.to.history = t.to.history&^(1<<i) | v.history<<i
		for j := range sent {
			sent[j].tag |= v.history << i
		}
		for j := range t.to.transit {
			if t.to.transit[j].to == v.to && v.loops != v.orders {
				t.to.transit[j].tag ^= 1 << i
			}
		}
	}
}

var flipTags = process.Retagging[message](func(tag, by uint8) uint8 { return tag ^ by })

// observe is the engine's.
func (b *built) observe(observer int, history *uint8, e *process.Event[message, uint8]) {
	tag := none
	if e.Message != nil {
		tag = int(*e.Message.Tag)
	}
	l := label{kind: e.Kind, action: e.Action, sent: len(e.Sent)}
	v := b.watch(observer, *history, l, int(e.Process), tag, engineView{b, e.Before}, engineView{b, e.After})
	*history = v.history
	for i := 0; i < len(e.Sent) && e.Kind != traces.Duplication; i++ {
		*e.Sent[i].Tag = *history
	}
	if v.loops {
		for m := range e.InTransit() {
			*m.Tag ^= uint8(count(int(m.To) == v.to))
		}
	}
	if v.orders && v.to != none {
		flipTags(e, process.ID(v.to), 1)
	}
}

type ownView struct {
	p *protocol
	world
}

func (v ownView) local(id int) local { return v.locals[id] }
func (v ownView) up(id int) bool     { return !v.down[id] }
func (v ownView) inFlight() int      { return len(v.transit) }

func (v ownView) busy(id int) bool {
	return id < v.p.roles[0].count && !v.down[id] && isBusy(&v.locals[id])
}

func (v ownView) allBusy() (int, checker.Set) {
	var ids checker.Set
	for id := range v.locals {
		if v.busy(id) {
			ids.Add(checker.ID(id))
		}
	}
	return ids.Len(), ids
}

func (v ownView) messages(yield func(from, to int, m message) bool) {
	for _, m := range v.transit {
		yield(m.from, m.to, m.message)
	}
}

type engineView struct {
	*built
	w *process.World
}

func (v engineView) local(id int) local { return v.get[id](v.w) }
func (v engineView) up(id int) bool     { return v.w.IsUp(process.ID(id)) }
func (v engineView) inFlight() int      { return v.w.InFlight() }

func (v engineView) busy(id int) bool {
	return id < v.roles[0].count && v.isBusy.At(v.w, process.ID(id))
}

func (v engineView) allBusy() (int, checker.Set) { return v.isBusy.Count(v.w), v.isBusy.IDs(v.w) }

func (v engineView) messages(yield func(from, to int, m message) bool) {
	for m := range v.sys.InTransit(v.w) {
		yield(int(m.From), int(m.To), *m.Message)
	}
}

// represent clears what the engine's handlers leave in Junk. The reference's leave nothing.
func (b *built) represent(w *process.World) {
	for id := range b.roles[0].count {
		l := b.get[id](w)
		l.Junk = 0
		b.set[id](w, l)
	}
}

// renamedWorld gives the processes of a world new names.
func (p *protocol) renamedWorld(w world, names []checker.ID) world {
	r := w.copy()
	for id, name := range names {
		r.locals[name], r.down[name] = w.locals[id], w.down[id]
		if peer := w.locals[id].Peer; peer != checker.Nobody {
			r.locals[name].Peer = names[peer]
		}
	}
	for i := range r.transit {
		m := &r.transit[i]
		m.from, m.to = int(names[m.from]), int(names[m.to])
	}
	p.tidy(&r, false)
	return r
}

// processClasses notes the class of each world that the reference explores.
type processClasses struct {
	*protocol
	renamings [][]checker.ID
	least     map[string]string
}

func (c processClasses) Key(w world) string {
	key := c.protocol.Key(w)
	if c.least[key] == "" {
		var class []string
		for _, names := range c.renamings {
			class = append(class, c.protocol.Key(c.renamedWorld(w, names)))
		}
		least := slices.Min(class)
		for _, member := range class {
			c.least[member] = least
		}
	}
	return key
}

// randomCrowd returns a family of symmetric trials of least to most processes.
func randomCrowd(f features, least, most int, s size) func(*dice) (*trial, map[string]string) {
	return func(d *dice) (*trial, map[string]string) {
		p := randomProtocol(d, s, f, least, most)
		first := &p.roles[0]
		first.count, p.roles[1] = p.n(), role{name: "q"}
		first.starts, first.initial.Peer, first.initial.Tokens = false, checker.Nobody, first.initial.Tokens*uint8(count(first.count <= 4))
		p.anonymous, p.timed, p.ranked, p.startsDown = true, false, false, none
		p.budgets[recoveries] *= count(p.budgets[crashes] > 0)
		p.budgets[rations] *= count(slices.ContainsFunc(first.actions, func(a roleAction) bool { return a.rationed }))
		p.premature = p.premature && slices.ContainsFunc(first.actions, func(a roleAction) bool { return a.kind == traces.Timeout && !a.accurate })
		classes := processClasses{p, permutations(p.n()), map[string]string{}}
		c := p.trial(d, explore(classes, s.most))
		for i, q := range c.questions {
			c.questions[i].allows = func(s step) bool {
				s.actor = ""
				return q.allows(s)
			}
		}
		if c.graph == nil || len(c.nodes) < s.least {
			c.graph = nil
		}
		return c, classes.least
	}
}
