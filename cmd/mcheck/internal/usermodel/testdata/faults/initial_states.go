package main

import (
	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

type initialStatesSelf = process.Self[int, int]

// initialStates has 65,536 tiny states, all initial.
func initialStates(s *checker.Settings) checker.Checkable {
	sys := process.New[int](s)
	r := process.NewRole(sys, "p", 8, 0)
	r.Start(func(p *initialStatesSelf) { *p.State = p.Choose(4) })
	r.Action("idle", process.Optional, nil, func(*initialStatesSelf) {})
	sys.Require(properties.Invariant("p", func(w *process.World) bool { return *r.State(w, 0) < 4 }))
	return sys
}

var initialStatesModel = checker.Model{Name: "initial-states", Build: initialStates}
