package exclusion

import (
	"mcheck/checker"
	"mcheck/checker/mutex"
	"mcheck/checker/process"
)

// Attempt4 is Attempt 3, except that a process does not give way to one whose OK it has.
var Attempt4 = checker.Model{
	Name:    "attempt4",
	Summary: "the lower number wins, unless it has already said OK",
	Doc: `Attempt 3 with one change: a process gives way to a lower number only until
that process has said OK to it.

Every property holds at the defaults, which shows how little a check of two
processes on orderly channels proves. The patch orders each pair of requests, but
nothing makes those orders agree.

Worth trying:
  n=3                 three processes defer one another in a circle
  network=unordered   a request overtakes an OK, and two get in` + fromSlides,
	Hint:  "Attempt 4 is right only for two processes on FIFO channels; compare n=3 and network=unordered.",
	Build: attempt4,
}

func attempt4(s *checker.Settings) checker.Checkable {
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
			if p.State.Phase == idle || from < p.ID && !p.State.Got.Has(from) {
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
