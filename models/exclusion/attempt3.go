package exclusion

import (
	"mcheck/checker"
	"mcheck/checker/mutex"
	"mcheck/checker/process"
)

// Attempt3 lets the lower number win.
var Attempt3 = checker.Model{
	Name:    "attempt3",
	Summary: "ask everyone, and let the lower number win",
	Hint:    "Attempt 3 as written has no livelock; for the one that has, run: mcheck check attempt3-retry",
	Build:   attempt3,
}

func attempt3(s *checker.Settings) checker.Checkable {
	type node struct {
		Phase         phase
		Got, Deferred process.Set
	}
	type self = process.Self[node, kind]
	n := s.Int("n", 2, 1, 64, "the number of processes")

	sys := process.New[kind](s)
	nodes := process.NewRole(sys, "p", n, node{Phase: idle})
	nodes.Action("request", process.Optional,
		func(p *self) bool { return p.State.Phase == idle },
		func(p *self) {
			p.State.Phase = waiting
			p.Broadcast("REQ")
		})
	nodes.Action("enter", process.Obligatory,
		func(p *self) bool { return p.State.Phase == waiting && p.State.Got == p.Others() },
		func(p *self) { p.State.Phase = critical })
	nodes.Action("exit", process.Obligatory,
		func(p *self) bool { return p.State.Phase == critical },
		func(p *self) {
			p.Multicast(p.State.Deferred, "OK")
			*p.State = node{Phase: idle}
		})
	nodes.Receive(func(p *self, from process.ID, m kind) {
		switch {
		case m == "OK":
			p.State.Got.Add(from)
		case p.State.Phase == idle || from < p.ID:
			p.Send(from, "OK")
		default:
			p.State.Deferred.Add(from)
		}
	})
	mutex.Require(nodes, func(n *node) bool { return n.Phase == waiting }, func(n *node) bool { return n.Phase == critical })
	return sys
}
