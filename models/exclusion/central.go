package exclusion

import (
	"mcheck/checker"
	"mcheck/checker/mutex"
	"mcheck/checker/process"
)

// Central leaves every decision to one coordinator.
var Central = checker.Model{
	Name:    "central",
	Summary: "ask one coordinator, which queues the requests",
	Doc: `Clients ask a coordinator, which lets one in and queues the rest without a word.
An entry costs three messages, however many clients there are. The price is that
a client cannot tell a busy coordinator from a dead one.

busy=deny is a remedy for that. The coordinator keeps no queue and answers DENY;
the client backs off and retries. Silence now means trouble, so a client that
hears nothing times out and gives up. That cures the deadlock after a crash or a
loss, though the client does not get the section. It breaks no-starvation, since
one client may be denied every time. And if the section is never released,
the deadlock has merely become a livelock.

Worth trying:
  crashes=1             a client waits for a dead coordinator
  chats=1               first to arrive is not first to ask
  busy=deny             starvation, with no fault at all
  busy=deny crashes=1   no deadlock, but a livelock`,
	Build: central,
}

func central(s *checker.Settings) checker.Checkable {
	type client struct {
		Phase   phase
		Granted bool
	}
	type server struct {
		Taken bool
		Queue []process.ID
	}
	type self = process.Self[client, kind]
	n, requesters := size(s, 256)
	denies := s.Choice("busy", "how the coordinator answers a request that it cannot grant", "silent", "deny") == "deny"

	sys := process.New[kind](s)
	clients := process.NewRole(sys, "p", n, client{Phase: idle})
	coordinator := process.NewRole(sys, "coordinator", 1, server{})
	if requesters == 0 || int(requesters) == n { // otherwise only some of them ask
		clients.Symmetric()
	}

	ask := func(p *self) {
		p.State.Phase = waiting
		p.Send(coordinator.ID(0), "REQUEST")
	}
	clients.Action("request", process.Optional, func(p *self) bool { return p.State.Phase == idle && p.ID < requesters }, ask)
	clients.Receive(func(p *self, _ process.ID, m kind) {
		switch {
		case m == "GRANT":
			p.State.Granted = true
		case m == "DENY" && p.State.Phase == waiting:
			p.State.Phase = backedOff
		}
	})
	clients.Action("enter", process.Obligatory,
		func(p *self) bool { return p.State.Phase == waiting && p.State.Granted },
		func(p *self) { p.State.Phase = critical })
	clients.Action("exit", process.Obligatory,
		func(p *self) bool { return p.State.Phase == critical },
		func(p *self) {
			*p.State = client{Phase: idle}
			p.Send(coordinator.ID(0), "RELEASE")
		})
	if denies {
		clients.Action("retry", process.Obligatory, func(p *self) bool { return p.State.Phase == backedOff }, ask)
		clients.Timeout("give-up",
			func(p *self) bool { return p.State.Phase == waiting && !p.State.Granted },
			func(p *self) { p.State.Phase = idle }).Accurate()
	}

	coordinator.Receive(func(c *process.Self[server, kind], from process.ID, m kind) {
		switch {
		case m == "RELEASE":
			c.State.Taken = false
		case m == "REQUEST" && denies && c.State.Taken:
			c.Send(from, "DENY")
		case m == "REQUEST":
			c.State.Queue = append(c.State.Queue, from)
		}
		if !c.State.Taken && len(c.State.Queue) > 0 {
			c.Send(c.State.Queue[0], "GRANT")
			c.State.Taken, c.State.Queue = true, c.State.Queue[1:]
		}
	})

	mutex.Require(clients,
		func(v *client) bool { return v.Phase == waiting || v.Phase == backedOff },
		func(v *client) bool { return v.Phase == critical },
	).Chats(s, func(*client) kind { return "CHAT" })
	return sys
}
