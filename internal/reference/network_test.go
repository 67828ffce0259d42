package reference

import (
	"cmp"
	"fmt"
	"slices"

	"mcheck/checker"
	"mcheck/traces"
)

// This file says what a system of processes means. What the processes do is in protocol_test.go.

type letter struct {
	from, to int
	message
	tag uint8
}

// The budgets: those of the faults, and one for an action.
const (
	losses = iota
	duplicates
	crashes
	recoveries
	rations
)

// world is a whole state. A step begins with a copy.
type world struct {
	locals  []local
	down    []bool
	spent   [rations + 1]int
	transit []letter // channel by channel, next first
	history uint8
	log     []uint8
}

func (w world) copy() world {
	w.locals, w.down, w.transit, w.log = slices.Clone(w.locals), slices.Clone(w.down), slices.Clone(w.transit), slices.Clone(w.log)
	return w
}

// turn is a step in the making.
type turn struct {
	rejected bool
	move[world]
	*script
	protocol *protocol
	id       int // who takes it, or -1
	taken    *letter
	outgoing []letter
}

func (t *turn) ID() int                { return t.id }
func (t *turn) IsUp(id int) bool       { return !t.to.down[id] }
func (t *turn) Send(to int, m message) { t.outgoing = append(t.outgoing, letter{t.id, to, m, 0}) }
func (t *turn) Assert(ok bool)         { t.failed = t.failed || !ok }
func (t *turn) Log(entry uint8)        { t.protocol.record(&t.to.log, entry) }

func (t *turn) handle(e event) { t.protocol.handle(t, &t.to.locals[t.id], e) }

func (t *turn) take(i int) {
	t.taken = new(t.to.transit[i])
	t.message, t.message.tag = *t.taken, 0
	t.to.transit = slices.Delete(t.to.transit, i, i+1)
}

func (t *turn) Reject() { t.rejected = true }

// turns returns the outcomes of one kind of step.
func (p *protocol) turns(from world, id int, l label, do func(*turn)) (moves []move[world]) {
	if id >= 0 {
		l.actor = p.nameOf(id)
	}
	everyWay(func(s *script) {
		t := &turn{move: move[world]{l, from.copy()}, script: s, protocol: p, id: id}
		do(t)
		if t.rejected {
			return
		}
		t.choices, t.sent = fold(s.answers), t.sent+len(t.outgoing)
		t.to.transit = append(t.to.transit, t.outgoing...)
		t.observe(from)
		p.tidy(&t.to, l.action != "start")
		moves = append(moves, t.move)
	})
	return moves
}

// tidy shifts the times, and puts the messages in order.
func (p *protocol) tidy(w *world, shift bool) {
	if p.timed && shift {
		times, least := []*checker.Time{}, checker.Time(1<<30)
		for i := range w.locals {
			times = append(times, &w.locals[i].Stamp)
		}
		for i := range w.transit {
			times = append(times, &w.transit[i].Stamp)
		}
		times = slices.DeleteFunc(times, func(t *checker.Time) bool { return *t == 0 })
		var order []checker.Time
		for _, t := range times {
			least, order = min(least, *t), append(order, *t)
		}
		slices.Sort(order)
		order = slices.Compact(order)
		for _, t := range times {
			if p.ranked {
				*t = checker.Time(1 + slices.Index(order, *t))
			} else {
				*t -= least - 1
			}
		}
	}
	slices.SortStableFunc(w.transit, func(a, b letter) int {
		if order := cmp.Or(a.from-b.from, a.to-b.to); order != 0 || !p.unordered {
			return order
		}
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Stamp, b.Stamp), cmp.Compare(a.tag, b.tag))
	})
	if p.sets {
		w.transit = slices.Compact(w.transit)
	}
}

func (p *protocol) Initial() []move[world] {
	blank := world{down: make([]bool, p.n())}
	for id := range p.n() {
		blank.locals, blank.down[id] = append(blank.locals, p.roleOf(id).initial), id == p.startsDown
	}
	moves := []move[world]{{to: blank}}
	for id := range p.n() {
		if blank.down[id] || !p.roleOf(id).starts {
			continue
		}
		var started []move[world]
		for _, m := range moves {
			l := label{kind: traces.Action, action: "start", failed: m.failed}
			started = append(started, p.turns(m.to, id, l, func(t *turn) { t.handle(event{what: start}) })...)
		}
		moves = started
	}
	for i := range moves {
		p.tidy(&moves[i].to, true)
	}
	return moves
}

func (p *protocol) Moves(w world) (moves []move[world]) {
	if p.stops && p.Truth(w).has(beyond) {
		return nil
	}
	for id := range p.n() {
		moves = append(moves, p.actions(w, id)...)
	}
	for i := range w.transit {
		moves = append(moves, p.deliveries(w, i)...)
	}
	if p.ticks && p.mayTick(p.Truth(w)) {
		l := label{kind: traces.Action, action: "tick", class: "tick", fairness: p.tickFairness}
		moves = append(moves, p.turns(w, -1, l, func(t *turn) {
			ticked := t.Choose(2)
			for id := range p.n() {
				if !w.down[id] {
					p.tick(ticked, id, &t.to.locals[id])
				}
			}
			for i := range t.to.transit {
				p.age(&t.to.transit[i].message)
			}
		})...)
	}
	return append(moves, p.faults(w)...)
}

func (p *protocol) actions(w world, id int) (moves []move[world]) {
	for i, a := range p.roleOf(id).actions {
		e, l := event{what: i}, a.label
		switch {
		case w.down[id], !p.enabled(&turn{move: move[world]{to: w}, id: id}, w.locals[id], e):
		case a.kind == traces.Timeout && (a.accurate || !p.premature) && p.busy(w):
		case a.rationed && w.spent[rations] == p.budgets[rations]:
		case a.needs != none && !p.Truth(w).has(a.needs):
		default:
			l.class = p.nameOf(id) + " " + cmp.Or(a.group, a.action)
			moves = append(moves, p.turns(w, id, l, func(t *turn) {
				t.to.spent[rations] += count(a.rationed)
				t.handle(e)
			})...)
		}
	}
	return moves
}

// busy reports whether some message can arrive.
func (p *protocol) busy(w world) bool {
	for i := range w.transit {
		if p.deliveries(w, i) != nil {
			return true
		}
	}
	return false
}

func (p *protocol) deliveries(w world, i int) []move[world] {
	m := w.transit[i]
	e := event{receive, m.from, m.message}
	l := label{kind: traces.Delivery, action: "receive", fairness: checker.Obligatory, class: string([]byte{'>', byte(m.from), byte(m.to)})}
	if p.anyLosses {
		l.fairness = checker.StronglyFair
	}
	if p.unordered || p.anyLosses {
		// Fairness cannot follow a time through its shifts, so the engine goes by the rest.
		l.class += string(rune(m.Kind)) + string(rune(count(m.Stamp != 0)))
	}
	if p.behind(w, i) {
		return nil
	}
	if w.down[m.to] {
		l.kind = traces.Drop
		return p.arrivals(w, i, l, func(*turn) {})
	}
	if p.roleOf(m.to).choosy && !p.enabled(&turn{move: move[world]{to: w}, id: m.to}, w.locals[m.to], e) {
		return nil
	}
	return p.arrivals(w, i, l, func(t *turn) { t.handle(e) })
}

func (p *protocol) faults(w world) (moves []move[world]) {
	add := func(budget, id int, kind traces.StepKind, action string, do func(*turn)) {
		if w.spent[budget] < p.budgets[budget] {
			spent := w
			spent.spent[budget]++
			moves = append(moves, p.turns(spent, id, label{kind: kind, action: action}, do)...)
		}
	}
	for i, m := range w.transit {
		if p.anyLosses {
			moves = append(moves, p.turns(w, -1, label{kind: traces.Loss, action: "lose", transient: p.behind(w, i)}, func(t *turn) { t.take(i) })...)
		}
		add(losses, -1, traces.Loss, "lose", func(t *turn) { t.take(i) })
		add(duplicates, -1, traces.Duplication, "duplicate", func(t *turn) {
			t.take(i)
			t.to.transit, t.sent = slices.Insert(t.to.transit, i, m, m), 1
		})
	}
	for id, down := range w.down {
		r := p.roleOf(id)
		if !down {
			add(crashes, id, traces.Crash, "crash", func(t *turn) {
				t.to.down[id], t.to.locals[id] = true, r.initial
				if r.durable {
					t.to.locals[id].Phase = w.locals[id].Phase
				}
			})
			continue
		}
		add(recoveries, id, traces.Recovery, "recover", func(t *turn) {
			t.to.down[id] = false
			if r.recovers {
				t.handle(event{what: restart})
			}
		})
	}
	return moves
}

func (p *protocol) Key(w world) string {
	key := make([]byte, 0, 128)
	for id, l := range w.locals {
		key = append(key, l.Phase, l.Tokens, byte(l.Stamp), byte(l.Peer), byte(count(w.down[id])))
	}
	for _, spent := range w.spent {
		key = append(key, byte(spent))
	}
	key = append(append(key, w.history, byte(len(w.log))), w.log...)
	for _, m := range w.transit {
		key = append(key, byte(m.from), byte(m.to), m.Kind, byte(m.Stamp), m.tag)
	}
	return string(key)
}

func (p *protocol) Truth(w world) truth {
	if p.orderly != nil {
		return p.orderly.truthOfWorld(w)
	}
	if p.glancing {
		return p.truthOf(p.glance(p.seed, ownView{p, w}, none))
	}
	s := survey{anonymous: p.anonymous}
	for id, l := range w.locals {
		s.process(id, l, !w.down[id])
	}
	for _, m := range w.transit {
		s.message(m.from, m.to, m.message)
	}
	s.records(w.history, w.log)
	return p.judge(s)
}

func (p *protocol) Shown(w world) string {
	var fields []string
	for id, l := range w.locals {
		fields = append(fields, p.roleOf(id).text(l))
	}
	for i := range p.observers {
		fields = append(fields, fmt.Sprint(w.history>>i&1))
	}
	if p.logged {
		fields = append(fields, textOf(w.log))
	}
	for budget, limit := range p.budgets {
		if limit > 0 {
			fields = append(fields, fmt.Sprint(limit-w.spent[budget]))
		}
	}
	shown := list(fields...)
	for _, m := range w.transit {
		shown += fmt.Sprint(" ", m.from, ">", m.to, textOf(m.message))
	}
	for id, down := range w.down {
		if down {
			shown += fmt.Sprint(" down", id)
		}
	}
	return shown
}
