package main

import (
	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

type capturedMapNode struct{ Pending map[process.ID]bool }
type capturedMapSelf = process.Self[capturedMapNode, int]

// capturedMap changes a map that every state shares.
func capturedMap(s *checker.Settings) checker.Checkable {
	all := map[process.ID]bool{0: true, 1: true, 2: true}
	sys := process.New[int](s)
	r := process.NewRole(sys, "p", 3, capturedMapNode{})
	r.Action("begin", process.Optional, func(p *capturedMapSelf) bool { return len(p.State.Pending) == 0 }, func(p *capturedMapSelf) {
		p.State.Pending = all
		delete(p.State.Pending, p.ID) // @here
	})
	sys.Require(properties.Invariant("p1-never-awaits-p0", func(w *process.World) bool { return !r.State(w, 1).Pending[0] }))
	return sys
}

var capturedMapModel = checker.Model{Name: "captured-map", Build: capturedMap}
