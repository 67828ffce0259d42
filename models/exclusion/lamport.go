package exclusion

import (
	"mcheck/checker"
	"mcheck/checker/mutex"
	"mcheck/checker/process"
)

// Lamport keeps a copy of the queue of requests at every process.
var Lamport = checker.Model{
	Name:    "lamport",
	Summary: "keep a copy of one queue of requests at every process",
	Doc: `Lamport's algorithm of 1978. Every process keeps the pending requests, ordered
by logical time. It enters when its own is the oldest and it has heard something
later from everyone, since then no older request can still be on its way.

That last argument holds only if channels keep their order. An entry costs 3(n-1)
messages: requests, replies, and the word that it is done.

Worth trying:
  network=unordered   a reply overtakes a request, and two get in
  chats=1             requests are served in causal order
  crashes=1           any one crash stops everybody`,
	Build: lamport,
}

func lamport(s *checker.Settings) checker.Checkable {
	type times = checker.PerID[process.Time]
	type node struct {
		Phase phase
		Clock process.Time
		Queue times // the stamp of each process's pending request, or 0
		Last  times // the latest stamp heard from each process
		Done  int
	}
	type self = process.Self[node, stamped]
	n, requesters := size(s, 64)
	rounds := s.Int("rounds", 1, 1, 1000, "how many times each process may enter")

	isFirst := func(p *self) bool {
		queue, mine := p.State.Queue, p.State.Queue[p.ID]
		for j := range p.Others().All() {
			if !older(mine, p.ID, p.State.Last[j], j) || queue[j] != 0 && older(queue[j], j, mine, p.ID) {
				return false
			}
		}
		return true
	}

	sys := process.New[stamped](s)
	nodes := process.NewRole(sys, "p", n, node{Phase: idle, Queue: make(times, n), Last: make(times, n)})
	nodes.Action("request", process.Optional,
		func(p *self) bool { return p.State.Phase == idle && p.ID < requesters && p.State.Done < rounds },
		func(p *self) {
			p.State.Clock++
			p.State.Phase, p.State.Queue[p.ID] = waiting, p.State.Clock
			p.Broadcast(stamped{"REQ", p.State.Clock})
		})
	nodes.Receive(func(p *self, from process.ID, m stamped) {
		p.State.Clock = max(p.State.Clock, m.Stamp)
		if m.Kind == "CHAT" {
			return
		}
		p.State.Clock++
		p.State.Last[from] = max(p.State.Last[from], m.Stamp)
		switch m.Kind {
		case "REQ":
			p.State.Queue[from] = m.Stamp
			p.Send(from, stamped{"REPLY", p.State.Clock})
		case "DONE":
			p.State.Queue[from] = 0
		}
	})
	nodes.Action("enter", process.Obligatory,
		func(p *self) bool { return p.State.Phase == waiting && isFirst(p) },
		func(p *self) { p.State.Phase = critical })
	nodes.Action("exit", process.Obligatory,
		func(p *self) bool { return p.State.Phase == critical },
		func(p *self) {
			p.State.Clock++
			p.State.Phase, p.State.Queue[p.ID] = idle, 0
			p.State.Done++
			p.Broadcast(stamped{"DONE", p.State.Clock})
		})

	mutex.Require(nodes,
		func(v *node) bool { return v.Phase == waiting },
		func(v *node) bool { return v.Phase == critical },
	).Chats(s, func(v *node) stamped { return stamped{"CHAT", v.Clock} })
	return sys
}
