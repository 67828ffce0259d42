package exclusion

import (
	"mcheck/checker"
	"mcheck/checker/mutex"
	"mcheck/checker/process"
)

// Majority makes every process a coordinator with one vote.
var Majority = checker.Model{
	Name:    "majority",
	Summary: "collect the votes of more than half of the processes",
	Doc: `Every process is also a voter, which lends its one vote to one requester at a
time. More than half of the votes open the section. Any two majorities share a
voter, so it is safe, and it does not need an answer from everyone.

But a vote cannot be called back. When the votes are split so that nobody has a
majority, they stay split.

Worth trying:
  n=3                          a three-way split
  n=3 requesters=2             two requesters cannot split three votes
  n=3 requesters=1 crashes=1   a crash that would stop ricart-agrawala`,
	Build: majority,
}

func majority(s *checker.Settings) checker.Checkable {
	type node struct {
		// As a requester:
		Phase phase
		Got   process.Set
		Done  int
		// As a voter:
		Taken bool
		Queue []process.ID
	}
	type self = process.Self[node, kind]
	n, requesters := size(s, 64)
	rounds := s.Int("rounds", 1, 1, 1000, "how many times each process may enter")

	sys := process.New[kind](s)
	nodes := process.NewRole(sys, "p", n, node{Phase: idle})
	nodes.Action("request", process.Optional,
		func(p *self) bool { return p.State.Phase == idle && p.ID < requesters && p.State.Done < rounds },
		func(p *self) {
			p.State.Phase = waiting
			p.Multicast(nodes.IDs(), "REQUEST")
		})
	nodes.Receive(func(p *self, from process.ID, m kind) {
		switch m {
		case "GRANT":
			if p.State.Phase == idle {
				p.Send(from, "RELEASE")
			} else {
				p.State.Got.Add(from)
			}
		case "REQUEST":
			p.State.Queue = append(p.State.Queue, from)
		case "RELEASE":
			p.State.Taken = false
		}
		if !p.State.Taken && len(p.State.Queue) > 0 {
			p.Send(p.State.Queue[0], "GRANT")
			p.State.Taken, p.State.Queue = true, p.State.Queue[1:]
		}
	})
	nodes.Action("enter", process.Obligatory,
		func(p *self) bool { return p.State.Phase == waiting && p.State.Got.Len() > n/2 },
		func(p *self) { p.State.Phase = critical })
	nodes.Action("exit", process.Obligatory,
		func(p *self) bool { return p.State.Phase == critical },
		func(p *self) {
			p.Multicast(p.State.Got, "RELEASE")
			p.State.Phase, p.State.Got = idle, 0
			p.State.Done++
		})

	mutex.Require(nodes,
		func(v *node) bool { return v.Phase == waiting },
		func(v *node) bool { return v.Phase == critical },
	).Chats(s, func(*node) kind { return "CHAT" })
	return sys
}
