package main

import (
	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

type foreignIDClient struct{ In bool }
type foreignIDSelf = process.Self[foreignIDClient, int]

// foreignID takes the first IDs for those of its clients.
func foreignID(s *checker.Settings) checker.Checkable {
	sys := process.New[int](s)
	process.NewRole(sys, "server", 1, struct{}{})
	clients := process.NewRole(sys, "client", 2, foreignIDClient{})
	clients.Action("enter", process.Optional, nil, func(p *foreignIDSelf) { p.State.In = true }).Only(checker.SetOf(0, 1))
	in := clients.Local(func(c *foreignIDClient) bool { return c.In })
	sys.Require(
		properties.Invariant("at", func(w *process.World) bool { return !in.At(w, 0) }),
		properties.Invariant("only", func(w *process.World) bool { return in.Count(w) < 2 }))
	return sys
}

var foreignIDModel = checker.Model{Name: "foreign-id", Build: foreignID}
