package main

import (
	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

type heldMessageClient struct{ Asked, GaveUp bool }
type heldMessageSelf = process.Self[heldMessageClient, int]

// heldMessage times out while a message is held back for ever.
func heldMessage(s *checker.Settings) checker.Checkable {
	sys := process.New[int](s)
	c := process.NewRole(sys, "client", 1, heldMessageClient{})
	server := process.NewRole(sys, "server", 1, struct{}{})
	c.Action("ask", process.Obligatory, func(p *heldMessageSelf) bool { return !p.State.Asked }, func(p *heldMessageSelf) {
		p.State.Asked = true
		p.Send(server.ID(0), 1)
	})
	c.Timeout("tick", nil, func(p *heldMessageSelf) { p.State.GaveUp = p.State.Asked })
	server.Accept(func(*process.Self[struct{}, int], process.ID, int) bool { return false })
	server.Receive(func(*process.Self[struct{}, int], process.ID, int) {})
	sys.Require(properties.Invariant("never-gives-up", func(w *process.World) bool { return !c.State(w, 0).GaveUp }))
	return sys
}

var heldMessageModel = checker.Model{Name: "held-message", Build: heldMessage}
