package reference

import (
	"fmt"
	"reflect"
	"strconv"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/traces"
)

// randomProcesses returns a family of systems of least to most processes.
func randomProcesses(f features, least, most int, changes ...func(*protocol, *dice)) func(*dice, size) *trial {
	return func(d *dice, s size) *trial {
		p := randomProtocol(d, s, f, least, most)
		for _, change := range changes {
			change(p, d)
		}
		return p.trial(d, explore(p, s.most))
	}
}

func (p *protocol) trial(d *dice, g *graph) *trial {
	c := &trial{
		exam: randomExam(d, 2), graph: g, about: p, settings: map[string]string{},
		unordered: p.unordered, aging: p.ticks && p.ticksAge, doubtful: p.timed && (p.unordered || p.anyLosses) || p.represented,
	}
	for fault, name := range []string{"losses", "duplicates", "crashes", "recoveries"} {
		c.settings[name] = strconv.Itoa(p.budgets[fault])
	}
	p.setEndless(c.settings)
	if p.unordered {
		c.settings["network"] = "unordered"
	}
	if !p.premature {
		c.settings["timeouts"] = "accurate"
	}
	for id := range p.n() {
		for _, a := range p.roleOf(id).actions {
			c.declared = append(c.declared, label{action: a.action, actor: p.nameOf(id)})
		}
	}
	if p.ticks {
		c.declared = append(c.declared, label{action: "tick"})
	}
	c.model.Build = func(s *checker.Settings) checker.Checkable { return p.build(s, c.exam) }
	return c
}

// packed is a second role's way of keeping a local state.
type packed struct {
	phase  map[uint8]bool
	Tokens []bool
	Stamp  *checker.Time
}

func pack(l local) packed {
	return packed{map[uint8]bool{l.Phase: true, 9: false}, make([]bool, l.Tokens), &l.Stamp}
}

func unpack(p packed) local {
	l := local{Tokens: uint8(len(p.Tokens)), Stamp: *p.Stamp}
	for phase, is := range p.phase {
		l.Phase += phase * uint8(count(is))
	}
	return l
}

func textOf[T any](v T) string { return text(reflect.ValueOf(v)) }

// built is a protocol as the engine takes it.
type built struct {
	*protocol
	sys      *process.System[message]
	get      []func(*process.World) local
	set      []func(*process.World, local)
	watchers []*process.Observer[uint8]
	isBusy   process.Local
	marked   []process.Local
	log      recorder
}

func (p *protocol) build(s *checker.Settings, x exam) checker.Checkable {
	b := &built{protocol: p, sys: process.New[message](s)}
	for i := range p.observers {
		watch := func(history *uint8, e *process.Event[message, uint8]) { b.observe(i, history, e) }
		b.watchers = append(b.watchers, process.Observe(b.sys, fmt.Sprint("history", i), 0, watch))
	}
	if p.monitored {
		b.log = monitor{process.NewMonitor(b.sys, "log", nil, p.record)}
	} else if p.logged {
		b.log = process.NewLog[uint8](b.sys, "log")
	}
	same := func(l local) local { return l }
	first := addRole(b, &p.roles[0], same, same)
	b.isBusy = first.Local(isBusy)
	if p.anonymous {
		first.Symmetric()
	}
	if p.represented {
		b.sys.Represent(b.represent)
	}
	addRole(b, &p.roles[1], pack, unpack)
	if p.ticks {
		b.sys.Global("tick", p.tickFairness, func(w *process.World) bool { return p.mayTick(b.truthIn(w)) }, b.tickAll)
	}
	if p.stops {
		b.sys.StopWhen(func(w *process.World) bool { return b.truthIn(w).has(beyond) })
	}
	if p.ranked {
		b.sys.RankTimes()
	} else if p.timed {
		b.sys.ShiftTimes()
	}
	ask(b.sys, x, b.truthIn)
	return b.sys
}

func (b *built) tickAll(w *process.World, step *checker.Step) {
	ticked := step.Choose(2)
	for id := range b.n() {
		if l := b.get[id](w); w.IsUp(process.ID(id)) {
			b.tick(ticked, id, &l)
			b.set[id](w, l)
		}
	}
	for m := range b.sys.InTransit(w) {
		b.age(m.Message)
	}
}

func (b *built) truthIn(w *process.World) truth {
	if b.orderly != nil {
		return b.orderlyTruth(w)
	}
	if b.glancing {
		return b.truthOf(b.glance(b.seed, engineView{b, w}, none))
	}
	s := survey{anonymous: b.anonymous}
	for id, get := range b.get {
		s.process(id, get(w), w.IsUp(process.ID(id)))
	}
	for m := range b.sys.InTransit(w) {
		s.message(int(m.From), int(m.To), *m.Message)
	}
	history, log := uint8(0), []uint8(nil)
	for i, observer := range b.watchers {
		history |= *observer.State(w) << i
	}
	if b.logged {
		log = b.log.Entries(w)
	}
	s.records(history, log)
	return b.judge(s)
}

type engineSelf[L any] struct {
	*process.Self[L, message]
	log recorder
}

func (e engineSelf[L]) ID() int                { return int(e.Self.ID) }
func (e engineSelf[L]) IsUp(id int) bool       { return e.Self.IsUp(process.ID(id)) }
func (e engineSelf[L]) Send(to int, m message) { e.Self.Send(process.ID(to), m) }
func (e engineSelf[L]) Assert(ok bool)         { e.Self.Assert(assertion, ok) }
func (e engineSelf[L]) Log(entry uint8)        { e.log.Append(e.Self, entry) }

func addRole[L any](b *built, r *role, store func(local) L, load func(L) local) *process.Role[L, message] {
	type me = *process.Self[L, message]
	guard := func(p me, e event) bool { return b.enabled(engineSelf[L]{p, b.log}, load(*p.State), e) }
	handle := func(p me, e event) {
		l := load(*p.State)
		b.handle(engineSelf[L]{p, b.log}, &l, e)
		l.Junk = uint8(count(b.represented)) * l.Tokens
		*p.State = store(l)
	}
	made := process.NewRole(b.sys, r.name, r.count, store(r.initial))
	marked := made.Local(func(l *L) bool { return isMarked(load(*l)) })
	if b.orderly != nil && b.orderly.symmetric && r == &b.roles[1] {
		made.Symmetric()
	}
	for id := range made.IDs().All() {
		b.marked = append(b.marked, marked)
		b.get = append(b.get, func(w *process.World) local { return load(*made.State(w, id)) })
		b.set = append(b.set, func(w *process.World, l local) { *made.State(w, id) = store(l) })
		if int(id) == b.startsDown {
			made.StartDown(id)
		}
	}
	for i, a := range r.actions {
		when, do := func(p me) bool { return guard(p, event{what: i}) }, func(p me) { handle(p, event{what: i}) }
		if a.kind == traces.Timeout {
			b.refine(made.Timeout(a.action, when, do), a)
		} else {
			b.refine(made.Action(a.action, a.fairness, when, do), a)
		}
	}
	made.Receive(func(p me, from process.ID, m message) { handle(p, event{receive, int(from), m}) })
	if r.choosy {
		made.Accept(func(p me, from process.ID, m message) bool { return guard(p, event{receive, int(from), m}) })
	}
	if r.starts {
		made.Start(func(p me) { handle(p, event{what: start}) })
	}
	if r.recovers {
		made.Recover(func(p me) { handle(p, event{what: restart}) })
	}
	if r.durable {
		made.Durable(func(fresh, old *L) {
			l := load(*fresh)
			l.Phase = load(*old).Phase
			*fresh = store(l)
		})
	}
	return made
}

func (b *built) refine(action *process.Action, a roleAction) {
	action.FairAs(a.group)
	if a.accurate {
		action.Accurate()
	}
	if a.rationed {
		action.AtMost(b.budgets[rations])
	}
	if a.needs != none {
		action.When(func(w *process.World) bool { return b.truthIn(w).has(a.needs) })
	}
}
