// This program is the model of the lock service in the folder lock. Its tests hold
// that service against it in both directions: see docs/real-code.md.
package main

import (
	"slices"

	"mcheck"
	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

func main() { mcheck.Main(model) }

var model = checker.Model{
	Name:    "lock-service",
	Summary: "a server grants a lock in order of arrival, and a client may stop waiting",
	Build:   build,
}

type (
	message string // ACQUIRE, RELEASE or CANCEL to the server, and GRANT or CANCELLED from it
	client  struct{ Phase string }
	// server has the clients that want the lock. The first of them holds it.
	server struct{ Queue []process.ID }
)

func build(s *checker.Settings) checker.Checkable {
	n := s.Int("n", 3, 1, 64, "how many clients there are")
	sys := process.New[message](s)
	clients := process.NewRole(sys, "p", n, client{Phase: "idle"})
	servers := process.NewRole(sys, "server", 1, server{})

	type self = process.Self[client, message]
	action := func(name string, fairness checker.Fairness, from, to string, m message) {
		clients.Action(name, fairness,
			func(p *self) bool { return p.State.Phase == from },
			func(p *self) {
				p.State.Phase = to
				p.Send(servers.ID(0), m)
			})
	}
	action("acquire", process.Optional, "idle", "waiting", "ACQUIRE")
	action("cancel", process.Optional, "waiting", "cancelling", "CANCEL")
	action("release", process.Obligatory, "holding", "idle", "RELEASE")
	clients.Receive(func(p *self, _ process.ID, m message) {
		switch {
		case m == "GRANT" && p.State.Phase == "waiting":
			p.State.Phase = "holding"
		case m == "CANCELLED":
			p.State.Phase = "idle"
		}
	})

	servers.Receive(func(p *process.Self[server, message], from process.ID, m message) {
		queue := p.State.Queue
		changesHands := len(queue) == 0 || m != "ACQUIRE" && queue[0] == from
		if m == "ACQUIRE" {
			queue = append(queue, from)
		} else { // a CANCEL that crosses its GRANT releases the lock too
			queue = slices.DeleteFunc(queue, func(id process.ID) bool { return id == from })
		}
		if m == "CANCEL" {
			p.Send(from, "CANCELLED")
		}
		if changesHands && len(queue) > 0 {
			p.Send(queue[0], "GRANT")
		}
		p.State.Queue = queue
	})

	holding := clients.Local(func(c *client) bool { return c.Phase == "holding" })
	waiting := clients.Local(func(c *client) bool { return c.Phase == "waiting" })
	sys.Require(
		properties.Invariant("one-holder", func(w *process.World) bool { return holding.Count(w) <= 1 }),
		properties.LeadsTo("wait-ends",
			func(w *process.World) bool { return waiting.At(w, 0) },
			func(w *process.World) bool { return !waiting.At(w, 0) }),
	)
	return sys
}
