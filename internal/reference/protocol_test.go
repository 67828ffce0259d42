package reference

import (
	"fmt"

	"mcheck/checker"
	"mcheck/traces"
)

// protocol is a random algorithm. It is finite because each message costs its
// sender a token, which the receiver may keep or spend again.
type protocol struct {
	seed    dice
	roles   [2]role
	truthOf func(dice) truth

	phases, kinds, fanOut  int
	chooseOdds, assertOdds int // one step in so many does
	unordered, premature   bool
	anyLosses, sets        bool // losses=any, and duplicates=any
	budgets                [rations + 1]int
	startsDown             int // or none
	detects, timed         bool
	observed, logged       bool
	monitored              bool // a monitor takes the log's place
	ticks, ticksAge        bool
	stops                  bool // a run ends where the predicate beyond is true
	tickFairness           checker.Fairness
	orderly                *orderly // or nil
	worldliness
}

type role struct {
	name                              string
	count                             int
	initial                           local
	actions                           []roleAction
	starts, choosy, durable, recovers bool
	text                              func(local) string
}

type roleAction struct {
	label
	group              string
	accurate, rationed bool
	needs              int // a predicate of the whole world, or none
}

type local struct {
	Phase, Tokens uint8
	Stamp         checker.Time
	Peer          checker.ID // in an anonymous protocol, whom it last heard from
	Junk          uint8      // what Represent clears
}

type message struct {
	Kind  uint8
	Stamp checker.Time
}

// event is one of a role's actions, by its number, or one of these.
type event struct {
	what, from int
	message
}

const (
	receive = -1 - iota
	start
	restart
)

// self is what either checker offers a process during its step.
type self interface {
	chooser
	ID() int
	IsUp(id int) bool
	Send(to int, m message)
	Assert(ok bool)
	Reject()
	Log(entry uint8)
}

func (p *protocol) n() int { return p.roles[0].count + p.roles[1].count }

func (p *protocol) roleOf(id int) *role { return &p.roles[count(id >= p.roles[0].count)] }

func (p *protocol) nameOf(id int) string { return p.roleOf(id).name + string(rune('0'+id)) }

func (p *protocol) textOf(l local) string {
	peer := "nobody"
	if l.Peer != checker.Nobody {
		peer = p.nameOf(int(l.Peer))
	}
	return list(textOf(l.Phase), textOf(l.Tokens), textOf(l.Stamp), peer, textOf(l.Junk))
}

func (p *protocol) roll(me self, l local, e event) dice {
	id, from := me.ID(), e.from
	if p.anonymous {
		id, from = count(l.Peer == checker.Nobody), count(e.what == receive && e.from == int(l.Peer))
	}
	d := given(p.seed, id, int(l.Phase), int(l.Tokens), e.what, from, int(e.Kind), count(l.Stamp < e.Stamp))
	switch {
	case !p.detects:
	case !p.anonymous:
		d = given(d, count(me.IsUp(d.below(p.n()))))
	case l.Peer != checker.Nobody:
		d = given(d, count(me.IsUp(int(l.Peer))))
	}
	return d
}

// enabled is the guard of an action, or of a delivery to a choosy role.
func (p *protocol) enabled(me self, l local, e event) bool {
	if p.orderly != nil {
		return p.orderly.enabled(me, l, e)
	}
	if e.what == receive {
		return !rarely(4, p.roll(me, l, e)+1)
	}
	return rarely(oneOf(new(given(p.seed, e.what)), 2, 2, 3), p.roll(me, l, e)+1) || l.Tokens > 0 && e.what == 0
}

func (p *protocol) handle(me self, l *local, e event) {
	if p.orderly != nil {
		p.orderly.handle(me, l, e)
		return
	}
	d := p.roll(me, *l, e)
	if d.oneIn(p.chooseOdds) {
		choice := me.Choose(d.between(2, 3))
		d = given(d, choice)
		if choice > 0 && rarely(3, d+1) {
			defer me.Reject() // once it has sent and asserted
		}
	}
	me.Assert(!d.oneIn(p.assertOdds))
	l.Tokens += uint8(count(e.what == receive))
	if !d.oneIn(3) {
		l.Phase = uint8(d.below(p.phases))
	}
	// No time gets far ahead of another: one that is copied is given up.
	stamp := max(l.Stamp, e.Stamp)
	l.Stamp = 0
	if p.timed && e.what == start && me.ID() == 0 {
		stamp = 3
	}
	anyone := func() int {
		switch {
		case !p.anonymous:
			return d.below(p.n())
		case l.Peer != checker.Nobody && !d.oneIn(4):
			return int(l.Peer)
		}
		return none
	}
	if p.anonymous && e.what == receive && d.oneIn(2) {
		l.Peer = checker.ID(e.from)
	}
	to := anyone()
	for sends := d.between(0, p.fanOut); sends > 0 && l.Tokens > 0; sends-- {
		if d.oneIn(2) {
			to = anyone()
		}
		if to == none {
			to = me.Choose(p.n())
		}
		me.Send(to, message{uint8(d.below(p.kinds)), stamp})
		l.Tokens--
		if stamp != 0 && e.what == start {
			stamp++
		} else {
			stamp = 0
		}
	}
	l.Stamp = stamp
	if l.Tokens > 0 && (d.oneIn(8) || l.Tokens > 3) {
		l.Tokens--
		if p.logged {
			me.Log(uint8(me.ID() % 2 * count(!p.anonymous)))
		}
	}
	for i := 0; p.monitored && i < 2 && d.oneIn(3); i++ {
		me.Log(uint8(d.below(3)))
	}
}

// record adds an entry to the log. A monitor keeps one number, which depends on their order.
func (p *protocol) record(log *[]uint8, entry uint8) {
	*log = append(*log, entry)
	if p.monitored {
		*log = []uint8{uint8(givenText(p.seed, string(*log)) % 3)}
	}
}

func (p *protocol) mayTick(t truth) bool { return t.has(0) }

func (p *protocol) tick(ticked, id int, l *local) {
	if id%2 == ticked && !p.anonymous || p.anonymous && ticked == 0 {
		l.Phase = (l.Phase + 1) % uint8(p.phases)
	}
}

func (p *protocol) age(m *message) {
	if p.ticksAge && m.Kind > 0 {
		m.Kind--
	}
}

// survey sums up a world, in any order, and leaves out what a shift of times would change.
type survey struct {
	anonymous  bool
	first, all dice
}

func (s *survey) process(id int, l local, up bool) {
	id *= count(!s.anonymous)
	d := given(1, id, int(l.Phase), int(l.Tokens), count(l.Stamp != 0), count(up))
	s.all += d
	if id == 0 {
		s.first += d
	}
}

func (s *survey) message(from, to int, m message) {
	if s.anonymous {
		from, to = 0, count(from == to)
	}
	s.all += given(2, from, to, int(m.Kind))
}

func (s *survey) records(history uint8, log []uint8) {
	s.all += givenText(given(3, int(history)), string(log))
}

// judge makes one predicate depend on a single process, so that fairness to that process matters.
func (p *protocol) judge(s survey) truth { return p.truthOf(s.all)&^2 | p.truthOf(s.first)&2 }

// features says which steps that commute with nothing a protocol may have.
type features uint8

const (
	bare    features = iota // none
	faulty                  // faults, timeouts and guards on the whole world
	all                     // also observers, logs and shifted times
	worldly                 // also those of worldliness
)

func randomProtocol(d *dice, s size, f features, least, most int) *protocol {
	n := d.between(least, most)
	sometimes := func(needs features, odds int) bool { return f >= needs && d.oneIn(odds) }
	p := &protocol{
		seed: d.fork(), truthOf: randomTruth(d, s.least+30), phases: d.between(1, 3), kinds: d.between(1, 3), fanOut: d.between(1, 3),
		chooseOdds: oneOf(d, 3, 10, 1000), assertOdds: oneOf(d, 20, 200), unordered: d.oneIn(2), startsDown: none,
		observed: sometimes(all, 2), logged: sometimes(all, 3), timed: sometimes(all, 2),
		ticks: sometimes(faulty, 6), ticksAge: d.oneIn(2), tickFairness: randomFairness(d), detects: d.oneIn(2),
		stops: s == small && sometimes(faulty, 10),
	}
	p.observers, p.changeOdds = count(p.observed), 3
	if f == worldly {
		p.becomeWorldly(d)
	}
	for fault := range recoveries {
		p.budgets[fault] = count(sometimes(faulty, 3)) * oneOf(d, 1, 1, 1, 2)
	}
	if sometimes(faulty, 10) {
		p.startsDown = d.below(n)
	}
	if p.budgets[crashes] > 0 || p.startsDown != none {
		p.budgets[recoveries] = d.below(3)
	}
	p.roles[0] = role{name: "p", count: d.between(1, n), text: p.textOf}
	p.roles[1] = role{name: "q", count: n - p.roles[0].count, text: func(l local) string { return textOf(pack(l)) }}
	if n > 4 { // few tokens to begin with
		p.roles[0].count, p.roles[1].count, p.phases = 2, n-2, d.between(1, 2)
	}
	for i := range p.roles {
		r := &p.roles[i]
		r.initial = local{Phase: uint8(d.below(p.phases)), Tokens: uint8(d.between(1-i, 3-i-count(n > 2)) * count(n <= 4 || i == 0))}
		r.starts, r.choosy, r.durable, r.recovers = d.oneIn(3) || p.timed && i == 0, d.oneIn(4), d.oneIn(2), d.oneIn(2)
		for range d.between(1-i, 3-count(n > 4)) * count(r.count > 0) {
			p.addAction(d, r, f)
		}
	}
	return p
}

// waiting gives the last processes that act a timeout that waits for a quiet network.
func waiting(p *protocol, _ *dice) {
	a := &p.roles[count(len(p.roles[1].actions) > 0)].actions[0]
	a.kind, a.fairness, a.accurate, a.needs, a.group = traces.Timeout, checker.Obligatory, true, none, ""
	p.premature = false
}

func (p *protocol) addAction(d *dice, r *role, f features) {
	a := roleAction{label: label{kind: traces.Action, action: fmt.Sprint("a", len(r.actions)), fairness: randomFairness(d)}, needs: none}
	if f >= faulty && d.oneIn(4) {
		a.kind, a.fairness, a.accurate = traces.Timeout, checker.Obligatory, d.oneIn(4)
		p.premature = p.premature || !a.accurate && d.oneIn(3)
	}
	if f >= faulty && d.oneIn(8) {
		a.needs = d.below(common)
	}
	if f >= faulty && d.oneIn(8) && p.budgets[rations] == 0 {
		a.rationed, p.budgets[rations] = true, d.between(1, 2)
	}
	if d.oneIn(3) {
		a.group = a.fairness.String()
	}
	r.actions = append(r.actions, a)
}
