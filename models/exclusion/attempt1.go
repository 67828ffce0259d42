package exclusion

import (
	"mcheck/checker"
	"mcheck/checker/mutex"
	"mcheck/checker/process"
)

// Attempt1 makes the processes take turns.
var Attempt1 = checker.Model{
	Name:    "attempt1",
	Summary: "take turns, handing a token on after each use",
	Doc: `One token goes round a ring, and only its holder may enter. It moves on when
its holder leaves the section, and at no other time.

That is safe, but it forces everyone to use the section in strict rotation. A
process that has no need of its turn keeps the token, and the others wait for
ever: the deadlock takes a single step. token-ring adds the missing rule.

Worth trying:
  requesters=1   p0 gets the section once, and never again
  duplicates=1   a second token lets two processes in` + fromSlides,
	Build: attempt1,
}

func attempt1(s *checker.Settings) checker.Checkable {
	type node struct {
		Phase phase
		Token bool
	}
	type self = process.Self[node, kind]
	n, requesters := size(s, 256)

	sys := process.New[kind](s)
	nodes := process.NewRole(sys, "p", n, node{Phase: idle})
	nodes.Start(func(p *self) { p.State.Token = p.ID == 0 })
	nodes.Action("request", process.Optional,
		func(p *self) bool { return p.State.Phase == idle && p.ID < requesters },
		func(p *self) { p.State.Phase = waiting })
	nodes.Action("enter", process.Obligatory,
		func(p *self) bool { return p.State.Phase == waiting && p.State.Token },
		func(p *self) { p.State.Phase = critical })
	nodes.Action("exit", process.Obligatory,
		func(p *self) bool { return p.State.Phase == critical },
		func(p *self) {
			*p.State = node{Phase: idle}
			p.Send((p.ID+1)%process.ID(n), "TOKEN")
		})
	nodes.Receive(func(p *self, _ process.ID, m kind) {
		if m == "TOKEN" {
			p.State.Token = true
		}
	})

	mutex.Require(nodes,
		func(v *node) bool { return v.Phase == waiting },
		func(v *node) bool { return v.Phase == critical },
	).Chats(s, func(*node) kind { return "CHAT" })
	return sys
}
