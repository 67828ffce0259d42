package exclusion

import (
	"fmt"

	"mcheck/checker"
	"mcheck/checker/mutex"
	"mcheck/checker/process"
)

// TokenRing is Attempt 1 with a token that does not wait for an idle process.
var TokenRing = checker.Model{
	Name:    "token-ring",
	Summary: "keep a token moving round a ring, and enter while holding it",
	Doc: `Attempt 1 with one more rule: a process that does not want the section passes
the token on. Nobody starves, but messages flow even when nobody wants anything,
and everything rests on there being exactly one token.

acks=yes is a remedy for a token that goes missing. The receiver acknowledges it,
and a sender that times out offers it to the next process but one. That cures a
lost token and a dead neighbour, though not the crash of the token's holder. It
breaks mutual exclusion: a lost ACK looks just like a lost token, and then there
are two.

Worth trying:
  n=3 losses=1            the token is gone for good
  n=3 duplicates=1        two tokens, two inside
  n=3 chats=1             the order of the ring is not the order of asking
  n=3 acks=yes losses=1   no deadlock, but two inside
  n=3 acks=yes crashes=1  with --ltl 'X down1 -> (wants0 ~> !wants0)': the ring
                          survives if p1 is dead from the start`,
	Build: tokenRing,
}

func tokenRing(s *checker.Settings) checker.Checkable {
	n, requesters := size(s, 256)
	acks := s.Bool("acks", false, "whether the token is acknowledged, and a silent neighbour skipped")
	sys := process.New[kind](s)
	for id := range process.ID(n) {
		sys.Predicate(fmt.Sprint("down", int(id)), func(w *process.World) bool { return !w.IsUp(id) })
	}
	if acks {
		acknowledgedRing(s, sys, n, requesters)
	} else {
		plainRing(s, sys, n, requesters)
	}
	return sys
}

func plainRing(s *checker.Settings, sys *process.System[kind], n int, requesters process.ID) {
	type node struct {
		Phase phase
		Token bool
	}
	type self = process.Self[node, kind]
	pass := func(p *self) {
		*p.State = node{Phase: idle}
		p.Send((p.ID+1)%process.ID(n), "TOKEN")
	}

	nodes := process.NewRole(sys, "p", n, node{Phase: idle})
	nodes.Start(func(p *self) { p.State.Token = p.ID == 0 })
	nodes.Action("request", process.Optional,
		func(p *self) bool { return p.State.Phase == idle && p.ID < requesters },
		func(p *self) { p.State.Phase = waiting })
	nodes.Action("enter", process.Obligatory,
		func(p *self) bool { return p.State.Phase == waiting && p.State.Token },
		func(p *self) { p.State.Phase = critical })
	nodes.Action("exit", process.Obligatory, func(p *self) bool { return p.State.Phase == critical }, pass)
	nodes.Receive(func(p *self, _ process.ID, m kind) {
		if m == "TOKEN" {
			p.State.Token = true
		}
	})
	nodes.Action("pass", process.Obligatory, func(p *self) bool { return p.State.Phase == idle && p.State.Token }, pass)

	mutex.Require(nodes,
		func(v *node) bool { return v.Phase == waiting },
		func(v *node) bool { return v.Phase == critical },
	).Chats(s, func(*node) kind { return "CHAT" })
}

// acknowledgedRing settles each handover before it makes the next: a process
// that is still owed an ACK neither uses the token nor passes it.
func acknowledgedRing(s *checker.Settings, sys *process.System[kind], n int, requesters process.ID) {
	type node struct {
		Phase   phase
		Token   bool
		Offered process.ID // who owes an ACK
	}
	type self = process.Self[node, kind]
	offerAfter := func(p *self, id process.ID) {
		p.State.Offered = (id + 1) % process.ID(n)
		p.Send(p.State.Offered, "TOKEN")
	}
	pass := func(p *self) {
		p.State.Phase, p.State.Token = idle, false
		offerAfter(p, p.ID)
	}
	ready := func(p *self) bool { return p.State.Token && p.State.Offered == process.Nobody }

	nodes := process.NewRole(sys, "p", n, node{Phase: idle, Offered: process.Nobody})
	nodes.Start(func(p *self) { p.State.Token = p.ID == 0 })
	nodes.Action("request", process.Optional,
		func(p *self) bool { return p.State.Phase == idle && p.ID < requesters },
		func(p *self) { p.State.Phase = waiting })
	nodes.Action("enter", process.Obligatory,
		func(p *self) bool { return p.State.Phase == waiting && ready(p) },
		func(p *self) { p.State.Phase = critical })
	nodes.Action("exit", process.Obligatory, func(p *self) bool { return p.State.Phase == critical }, pass)
	nodes.Receive(func(p *self, from process.ID, m kind) {
		switch {
		case m == "TOKEN":
			p.State.Token = true
			p.Send(from, "ACK")
		case m == "ACK" && from == p.State.Offered:
			p.State.Offered = process.Nobody
		}
	})
	nodes.Action("pass", process.Obligatory, func(p *self) bool { return p.State.Phase == idle && ready(p) }, pass)
	nodes.Timeout("skip",
		func(p *self) bool { return p.State.Offered != process.Nobody },
		func(p *self) { offerAfter(p, p.State.Offered) }).Accurate()

	mutex.Require(nodes,
		func(v *node) bool { return v.Phase == waiting },
		func(v *node) bool { return v.Phase == critical },
	).Chats(s, func(*node) kind { return "CHAT" })
}
