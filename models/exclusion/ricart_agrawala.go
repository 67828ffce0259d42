// Package exclusion holds the algorithms for mutual exclusion.
package exclusion

import (
	"mcheck/checker"
	"mcheck/checker/mutex"
	"mcheck/checker/process"
)

type phase string

const (
	idle     phase = "idle"
	waiting  phase = "waiting"
	critical phase = "critical"
)

type message struct {
	Kind  kind
	Stamp process.Time
}

type kind string

const (
	request kind = "REQUEST"
	reply   kind = "REPLY"
)

// RicartAgrawala orders requests by logical time.
var RicartAgrawala = checker.Model{
	Name:    "ricart-agrawala",
	Summary: "ask everyone, and let the older request go first",
	Build:   ricartAgrawala,
}

func ricartAgrawala(s *checker.Settings) checker.Checkable {
	type node struct {
		Phase         phase
		Clock, Stamp  process.Time
		Done          int
		Got, Deferred process.Set
	}
	type self = process.Self[node, message]
	n := s.Int("n", 2, 1, 64, "the number of processes")
	rounds := s.Int("rounds", 1, 1, 1000, "how many times each process may enter")
	tiebreak := s.Bool("tiebreak", true, "whether the lower number wins between equal stamps")

	sys := process.New[message](s)
	nodes := process.NewRole(sys, "p", n, node{Phase: idle})
	nodes.Action("request", process.Optional,
		func(p *self) bool { return p.State.Phase == idle && p.State.Done < rounds },
		func(p *self) {
			p.State.Clock++
			p.State.Phase, p.State.Stamp = waiting, p.State.Clock
			p.Broadcast(message{request, p.State.Stamp})
		})
	nodes.Action("enter", process.Obligatory,
		func(p *self) bool { return p.State.Phase == waiting && p.State.Got == p.Others() },
		func(p *self) { p.State.Phase = critical })
	nodes.Action("exit", process.Obligatory,
		func(p *self) bool { return p.State.Phase == critical },
		func(p *self) {
			p.Multicast(p.State.Deferred, message{Kind: reply})
			*p.State = node{Phase: idle, Clock: p.State.Clock, Done: p.State.Done + 1}
		})
	nodes.Receive(func(p *self, from process.ID, m message) {
		if m.Kind == reply {
			p.State.Got.Add(from)
			return
		}
		p.State.Clock = max(p.State.Clock, m.Stamp)
		older := m.Stamp < p.State.Stamp || tiebreak && m.Stamp == p.State.Stamp && from < p.ID
		if p.State.Phase == idle || p.State.Phase == waiting && older {
			p.Send(from, message{Kind: reply})
		} else {
			p.State.Deferred.Add(from)
		}
	})
	mutex.Require(nodes, func(n *node) bool { return n.Phase == waiting }, func(n *node) bool { return n.Phase == critical })
	return sys
}
