// Package starter holds the model that "mcheck new" writes. It is a package so
// that it is compiled and tested like any other code.
package starter

import (
	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

// Model is what mcheck shows and checks.
var Model = checker.Model{
	Name:    "starter",
	Summary: "clients take turns at a lock that a server hands out",
	Build:   build,
}

// States and messages are plain Go data: mcheck copies, compares and prints them.
type (
	client struct{ Waiting, Holding bool }
	server struct {
		Taken bool
		Queue []process.ID
	}
	message string
)

// build describes the system. Each function in it must depend on its arguments
// and the settings alone: not on the time, rand, or the order of a map.
func build(s *checker.Settings) checker.Checkable {
	// A setting, for --set n=3. The system adds network, losses, duplicates and crashes.
	n := s.Int("n", 2, 1, 8, "the number of clients")

	// A role is a number of processes that run the same code, from the same initial state.
	sys := process.New[message](s)
	clients := process.NewRole(sys, "client", n, client{})
	servers := process.NewRole(sys, "server", 1, server{})

	// An action has a guard and a step. An optional one need never happen; an obligatory one must.
	type self = process.Self[client, message]
	clients.Action("ask", process.Optional,
		func(p *self) bool { return !p.State.Waiting && !p.State.Holding },
		func(p *self) {
			p.State.Waiting = true
			p.Send(servers.ID(0), "ACQUIRE")
		})
	clients.Action("leave", process.Obligatory,
		func(p *self) bool { return p.State.Holding },
		func(p *self) {
			p.State.Holding = false
			p.Send(servers.ID(0), "RELEASE")
		})

	// Handling one message is one step.
	clients.Receive(func(p *self, _ process.ID, _ message) { *p.State = client{Holding: true} })
	servers.Receive(func(p *process.Self[server, message], from process.ID, m message) {
		switch m {
		case "ACQUIRE":
			p.State.Queue = append(p.State.Queue, from)
		case "RELEASE":
			p.State.Taken = false
		}
		if !p.State.Taken && len(p.State.Queue) > 0 {
			p.Send(p.State.Queue[0], "GRANT")
			p.State.Taken, p.State.Queue = true, p.State.Queue[1:]
		}
	})

	// Properties see the whole world. Both hold, until you try --set losses=1 or --set duplicates=1.
	first := func(w *process.World) *client { return clients.State(w, clients.ID(0)) }
	sys.Require(
		properties.Invariant("one-holder", func(w *process.World) bool {
			return clients.Count(w, func(c *client) bool { return c.Holding }) <= 1
		}).Meaning("At most one client holds the lock."),
		properties.LeadsTo("served",
			func(w *process.World) bool { return first(w).Waiting },
			func(w *process.World) bool { return first(w).Holding },
		).Meaning("When the first client asks, it gets the lock in the end."),
	)
	return sys
}
