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
	Doc: `A process asks all the others, and enters once each has said OK. One that
wants the section itself gives way to a lower number, and keeps a higher number
waiting until it has left.

The flaw is that it gives way even after it has collected its own OKs, so a late
request from a lower number puts two processes inside. attempt4 patches that rule,
and ricart-agrawala replaces it.

Attempt 3 has no livelock, and starves nobody. The livelock belongs to the
variant that rejects a request instead of deferring it: see attempt3-retry.

Worth trying:
  n=3            the same flaw, with a bystander
  requesters=1   all is well without competition` + fromSlides,
	Hint:  "Attempt 3 as written has no livelock; for the one that has, run: mcheck check attempt3-retry",
	Build: attempt3,
}

func attempt3(s *checker.Settings) checker.Checkable {
	type node struct {
		Phase    phase
		Got      process.Set // who has said OK
		Deferred process.Set // who is owed an OK
	}
	type self = process.Self[node, kind]
	n, requesters := size(s, 64)

	sys := process.New[kind](s)
	nodes := process.NewRole(sys, "p", n, node{Phase: idle})
	nodes.Action("request", process.Optional,
		func(p *self) bool { return p.State.Phase == idle && p.ID < requesters },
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
		switch m {
		case "OK":
			p.State.Got.Add(from)
		case "REQ":
			if p.State.Phase == idle || from < p.ID {
				p.Send(from, "OK")
			} else {
				p.State.Deferred.Add(from)
			}
		}
	})

	mutex.Require(nodes,
		func(v *node) bool { return v.Phase == waiting },
		func(v *node) bool { return v.Phase == critical },
	).Chats(s, func(*node) kind { return "CHAT" })
	return sys
}
