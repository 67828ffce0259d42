package exclusion

import (
	"mcheck/checker"
	"mcheck/checker/mutex"
	"mcheck/checker/process"
)

// RicartAgrawala orders requests by logical time.
var RicartAgrawala = checker.Model{
	Name:    "ricart-agrawala",
	Summary: "ask everyone, and let the older request go first",
	Doc: `Attempt 3 done right. Each request carries a logical time, and a competitor
gives way only to an older one, so all processes agree on a single order. An entry
costs 2(n-1) messages, and they may arrive in any order.

Worth trying:
  n=3 rounds=0   runs of any length, made finite by lowering all times together
                 after each step (network=unordered with chats or duplicates
                 stays infinite, so give it a limit)
  tiebreak=no    two requests with equal stamps wait for each other
  n=3 chats=1    requests are served in causal order
  crashes=1      silence means no, so any crash or loss stops everybody`,
	Build: ricartAgrawala,
}

func ricartAgrawala(s *checker.Settings) checker.Checkable {
	type node struct {
		Phase         phase
		Clock, Stamp  process.Time
		Got, Deferred process.Set
		Done          int
	}
	type self = process.Self[node, stamped]
	n, requesters := size(s, 64)
	rounds := s.Int("rounds", 1, 0, 1000, "how many times each process may enter; 0 is for ever")
	tiebreak := s.Bool("tiebreak", true, "whether the lower number wins between equal stamps")

	sys, initial := process.New[stamped](s), node{Phase: idle}
	if rounds == 0 {
		sys.ShiftTimes()
		initial.Clock = 1 // a shift leaves 0 alone, as no time at all
	}
	nodes := process.NewRole(sys, "p", n, initial)
	nodes.Action("request", process.Optional,
		func(p *self) bool {
			return p.State.Phase == idle && p.ID < requesters && (rounds == 0 || p.State.Done < rounds)
		},
		func(p *self) {
			p.State.Clock++
			p.State.Phase, p.State.Stamp = waiting, p.State.Clock
			p.Broadcast(stamped{"REQUEST", p.State.Stamp})
		})
	nodes.Receive(func(p *self, from process.ID, m stamped) {
		p.State.Clock = max(p.State.Clock, m.Stamp)
		switch m.Kind {
		case "REQUEST":
			isOlder := m.Stamp < p.State.Stamp || tiebreak && m.Stamp == p.State.Stamp && from < p.ID
			if p.State.Phase == idle || p.State.Phase == waiting && isOlder {
				p.Send(from, stamped{Kind: "REPLY"})
			} else {
				p.State.Deferred.Add(from)
			}
		case "REPLY":
			p.State.Got.Add(from)
		}
	})
	nodes.Action("enter", process.Obligatory,
		func(p *self) bool { return p.State.Phase == waiting && p.State.Got == p.Others() },
		func(p *self) { p.State.Phase = critical })
	nodes.Action("exit", process.Obligatory,
		func(p *self) bool { return p.State.Phase == critical },
		func(p *self) {
			p.Multicast(p.State.Deferred, stamped{Kind: "REPLY"})
			*p.State = node{Phase: idle, Clock: p.State.Clock, Done: min(p.State.Done+1, rounds)} // rounds=0 keeps no count
		})

	mutex.Require(nodes,
		func(v *node) bool { return v.Phase == waiting },
		func(v *node) bool { return v.Phase == critical },
	).Chats(s, func(v *node) stamped { return stamped{"CHAT", v.Clock} })
	return sys
}
