package reference

import (
	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/traces"
)

// orderly gives a protocol handlers of which many commute, and properties that see
// little, so that a reduction has something to do. A phase is a set of bits: three
// of data, and one for each action that has sent. A message causes only later kinds.
type orderly struct {
	*protocol
	wildOdds int     // one rule in so many depends on the data, or undoes it
	sights   []sight // by process
	// late has the properties look at other processes only once the first is marked.
	late bool
	// symmetric makes the processes of the second role interchangeable.
	symmetric bool
}

// sight is how much of a process the properties see.
type sight uint8

const (
	unseen sight = iota
	markOnly
	inFull
)

const dataBits, orderlyKinds = 3, 3

func isMarked(l local) bool { return l.Phase&1 != 0 }

// makeOrderly is a change for randomProcesses. It takes out what a reduction refuses.
func makeOrderly(p *protocol, d *dice) {
	o := &orderly{protocol: p, wildOdds: oneOf(d, 2, 4, 12), late: d.oneIn(3), symmetric: p.roles[1].count > 1}
	p.orderly, p.ticks, p.stops, p.timed, p.observed = o, false, false, false, false
	p.logged = d.oneIn(4)
	p.monitored = p.logged && d.oneIn(2)
	p.chooseOdds, p.assertOdds, p.detects = oneOf(d, 6, 1000), oneOf(d, 6, 40), d.oneIn(4) && !o.symmetric
	p.truthOf = randomTruth(d, 5)
	if o.symmetric && p.startsDown >= p.roles[0].count {
		p.startsDown = 0
	}
	for id := range p.n() {
		o.sights = append(o.sights, oneOf(d, unseen, markOnly, markOnly, inFull))
		o.sights[id] = o.sights[o.model(id)]
	}
	for i := range p.roles {
		r := &p.roles[i]
		r.initial = local{}
		for k := range r.actions {
			if a := &r.actions[k]; a.kind != traces.Timeout || p.premature && !a.accurate {
				a.needs = none
			}
		}
	}
}

// model returns the process whose rules another has.
func (o *orderly) model(id int) int {
	if o.symmetric {
		return min(id, o.roles[0].count)
	}
	return id
}

// rule returns the dice of one process's way with one event. A wild rule has others for each value of one bit.
func (o *orderly) rule(me self, l local, e event) (d dice, wild bool) {
	d = given(o.seed, o.model(me.ID()), e.what, o.model(e.from), int(e.Kind))
	wild = d.oneIn(o.wildOdds)
	if wild {
		d = given(d, int(l.Phase>>d.below(dataBits)&1))
	}
	if o.detects && d.oneIn(4) {
		d = given(d, count(me.IsUp(d.below(o.n()))))
	}
	return d, wild
}

func sentBit(action int) uint8 { return 1 << (dataBits + action) }

func (o *orderly) enabled(me self, l local, e event) bool {
	d, wild := o.rule(me, l, e)
	return (!wild || !rarely(3, d+1)) && (e.what == receive || l.Phase&sentBit(e.what) == 0)
}

func (o *orderly) handle(me self, l *local, e event) {
	d, wild := o.rule(me, *l, e)
	if d.oneIn(o.chooseOdds) {
		d = given(d, me.Choose(2))
	}
	me.Assert(!d.oneIn(o.assertOdds) || l.Phase&7 != uint8(d.below(8)))
	switch bit := uint8(1) << d.below(dataBits); d.below(3 + 2*count(wild)) {
	case 0, 1:
		l.Phase |= bit
	case 3:
		l.Phase &^= bit
	case 4:
		l.Phase ^= bit
	}
	kind := 0
	switch {
	case e.what == receive:
		kind = int(e.Kind) + 1
	case e.what >= 0 && d.oneIn(6):
		return // and may happen again
	case e.what >= 0:
		l.Phase |= sentBit(e.what)
	}
	if o.logged && d.oneIn(4) {
		me.Log(uint8(d.below(2)))
	}
	for sends := d.between(count(e.what >= 0), 2-count(e.what == receive)); sends > 0 && kind < orderlyKinds; sends-- {
		o.send(me, &d, message{Kind: uint8(d.between(kind, orderlyKinds-1))})
	}
}

func (o *orderly) send(me self, d *dice, m message) {
	to := d.below(o.n())
	if !o.symmetric || to < o.roles[0].count {
		me.Send(to, m)
		return
	}
	for to := o.roles[0].count; to < o.n(); to++ {
		me.Send(to, m)
	}
}

// truth asks for no more than it needs.
func (o *orderly) truth(marked func(id int) bool, state func(id int) local, log []uint8) truth {
	sum := givenText(1, string(log))
	for id, sight := range o.sights {
		switch {
		case o.late && id > 0 && !marked(0):
		case sight == markOnly:
			sum += given(2, o.model(id), count(marked(id)))
		case sight == inFull:
			sum += given(3, o.model(id), int(state(id).Phase))
		}
	}
	return o.truthOf(sum)
}

func (o *orderly) truthOfWorld(w world) truth {
	return o.truth(func(id int) bool { return !w.down[id] && isMarked(w.locals[id]) }, func(id int) local { return w.locals[id] }, w.log)
}

func (b *built) orderlyTruth(w *process.World) truth {
	var log []uint8
	if b.logged {
		log = b.log.Entries(w)
	}
	return b.orderly.truth(func(id int) bool { return b.marked[id].At(w, checker.ID(id)) }, func(id int) local { return b.get[id](w) }, log)
}
