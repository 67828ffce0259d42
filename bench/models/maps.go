package main

import (
	"slices"

	"mcheck/checker"
	"mcheck/checker/mutex"
	"mcheck/checker/process"
	"mcheck/properties"
)

type node struct {
	Phase              string
	Clock, Stamp, Done int
	Got                map[process.ID]bool
	Deferred           []process.ID // sorted, so that it is a set
}

type (
	request struct{ Stamp int }
	reply   struct{}
	self    = process.Self[node, any]
)

// withMaps is Ricart-Agrawala as one might first write it. It has the states of the catalogue's.
func withMaps(s *checker.Settings) checker.Checkable {
	n := s.Int("n", 4, 1, 64, "the number of processes")
	rounds := s.Int("rounds", 1, 1, 100, "how many times each process may enter")
	sys := process.New[any](s)
	nodes := process.NewRole(sys, "p", n, node{Phase: "idle"})
	nodes.Action("request", process.Optional,
		func(p *self) bool { return p.State.Phase == "idle" && p.State.Done < rounds },
		func(p *self) {
			p.State.Clock++
			p.State.Phase, p.State.Stamp = "waiting", p.State.Clock
			p.Broadcast(request{p.State.Stamp})
		})
	nodes.Action("enter", process.Obligatory,
		func(p *self) bool { return p.State.Phase == "waiting" && len(p.State.Got) == n-1 },
		func(p *self) { p.State.Phase = "critical" })
	nodes.Action("exit", process.Obligatory,
		func(p *self) bool { return p.State.Phase == "critical" },
		func(p *self) {
			for _, other := range p.State.Deferred {
				p.Send(other, reply{})
			}
			*p.State = node{Phase: "idle", Clock: p.State.Clock, Done: p.State.Done + 1}
		})
	nodes.Receive(receive)
	mutex.Require(nodes, func(n *node) bool { return n.Phase == "waiting" }, func(n *node) bool { return n.Phase == "critical" })
	// This is false only at the very last level.
	sys.Require(properties.Invariant("work-left", func(w *process.World) bool {
		return nodes.Count(w, func(n *node) bool { return n.Done < rounds }) > 0
	}))
	return sys
}

func receive(p *self, from process.ID, message any) {
	switch m := message.(type) {
	case reply:
		p.State.Got[from] = true
	case request:
		p.State.Clock = max(p.State.Clock, m.Stamp)
		older := m.Stamp < p.State.Stamp || m.Stamp == p.State.Stamp && from < p.ID
		if p.State.Phase == "idle" || p.State.Phase == "waiting" && older {
			p.Send(from, reply{})
		} else {
			p.State.Deferred = append(p.State.Deferred, from)
			slices.Sort(p.State.Deferred)
		}
	}
}
