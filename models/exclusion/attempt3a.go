package exclusion

import (
	"mcheck/checker"
	"mcheck/checker/mutex"
	"mcheck/checker/process"
)

// Attempt3a forgets the requests that it does not grant, and grants everyone on leaving.
var Attempt3a = checker.Model{
	Name:    "attempt3a",
	Summary: "the lower number wins from outside the section, and leaving grants everyone",
	Doc: `A process in the section now grants nothing. It keeps no list of whom it has
turned away either: on leaving, it sends GRANT to everybody.

Two still get in. A waiting process gives way to a lower number although it may
already have that process's GRANT, and a GRANT does not say which request it
answers.

Worth trying:
  rounds=2   GRANTs left over from one round meet the requests of the next
  n=3        a longer way to the same violation` + fromSlides,
	Build: attempt3a,
}

func attempt3a(s *checker.Settings) checker.Checkable {
	type node struct {
		Phase phase
		Got   process.Set // who has sent GRANT
		Done  int
	}
	type self = process.Self[node, kind]
	n, requesters := size(s, 64)
	rounds := s.Int("rounds", 1, 1, 1000, "how many times each process may enter")

	sys := process.New[kind](s)
	nodes := process.NewRole(sys, "p", n, node{Phase: idle})
	nodes.Action("request", process.Optional,
		func(p *self) bool { return p.State.Phase == idle && p.ID < requesters && p.State.Done < rounds },
		func(p *self) { p.State.Phase = intending })
	nodes.Action("send", process.Obligatory,
		func(p *self) bool { return p.State.Phase == intending },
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
			p.Broadcast("GRANT")
			*p.State = node{Phase: idle, Done: p.State.Done + 1}
		})
	nodes.Receive(func(p *self, from process.ID, m kind) {
		switch m {
		case "GRANT":
			if p.State.Phase == waiting {
				p.State.Got.Add(from)
			}
		case "REQ":
			if p.State.Phase == idle || p.State.Phase != critical && from < p.ID {
				p.Send(from, "GRANT")
			}
		}
	})

	mutex.Require(nodes,
		func(v *node) bool { return v.Phase == intending || v.Phase == waiting },
		func(v *node) bool { return v.Phase == critical },
	).Chats(s, func(*node) kind { return "CHAT" })
	return sys
}
