package exclusion

import (
	"mcheck/checker"
	"mcheck/checker/mutex"
	"mcheck/checker/process"
)

// Attempt3Retry rejects a request where Attempt 3 defers it.
var Attempt3Retry = checker.Model{
	Name:    "attempt3-retry",
	Summary: "ask everyone, and if anyone says no, back off and ask again",
	Doc: `Attempt 3's handshake with an answer to every request: GRANT from a process
that is not competing just now, and REJECT from one that is. A process that has
been rejected backs off and starts again.

It is safe and it never stops, yet it can fail to get anywhere. Two processes ask
at once, reject each other, back off, and ask at once again. That is a livelock:
every message is delivered and every process keeps taking steps, and nobody
enters. timestamp-retry tries to break the tie.

Worth trying:
  requesters=1   the livelock needs two
  losses=1       one lost answer turns it into a deadlock` + fromSlides,
	Build: attempt3Retry,
}

func attempt3Retry(s *checker.Settings) checker.Checkable {
	type node struct {
		Phase    phase
		Answered process.Set
		Rejected bool
	}
	type self = process.Self[node, kind]
	n, requesters := size(s, 64)

	ask := func(p *self) {
		p.State.Phase = waiting
		p.Broadcast("REQ")
	}
	answered := func(p *self) bool { return p.State.Phase == waiting && p.State.Answered == p.Others() }

	sys := process.New[kind](s)
	nodes := process.NewRole(sys, "p", n, node{Phase: idle})
	nodes.Action("request", process.Optional, func(p *self) bool { return p.State.Phase == idle && p.ID < requesters }, ask)
	nodes.Action("retry", process.Obligatory, func(p *self) bool { return p.State.Phase == backedOff }, ask)
	nodes.Receive(func(p *self, from process.ID, m kind) {
		switch m {
		case "REQ":
			if p.State.Phase == idle || p.State.Phase == backedOff {
				p.Send(from, "GRANT")
			} else {
				p.Send(from, "REJECT")
			}
		case "GRANT":
			p.State.Answered.Add(from)
		case "REJECT":
			p.State.Answered.Add(from)
			p.State.Rejected = true
		}
	})
	nodes.Action("abort", process.Obligatory,
		func(p *self) bool { return answered(p) && p.State.Rejected },
		func(p *self) { *p.State = node{Phase: backedOff} })
	nodes.Action("enter", process.Obligatory,
		func(p *self) bool { return answered(p) && !p.State.Rejected },
		func(p *self) { p.State.Phase = critical })
	nodes.Action("exit", process.Obligatory,
		func(p *self) bool { return p.State.Phase == critical },
		func(p *self) { p.State.Phase, p.State.Answered = idle, 0 })

	mutex.Require(nodes,
		func(v *node) bool { return v.Phase == waiting || v.Phase == backedOff },
		func(v *node) bool { return v.Phase == critical },
	).Chats(s, func(*node) kind { return "CHAT" })
	return sys
}
