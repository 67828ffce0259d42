// A step changes a captured map. The change is idempotent, so reruns agree, and it leaks into the other processes.
package main

import (
	"mcheck"
	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

type node struct{ Pending map[process.ID]bool }
type self = process.Self[node, int]

func build(s *checker.Settings) checker.Checkable {
	all := map[process.ID]bool{0: true, 1: true, 2: true}
	sys := process.New[int](s)
	r := process.NewRole(sys, "p", 3, node{})
	r.Action("begin", process.Optional, func(p *self) bool { return len(p.State.Pending) == 0 }, func(p *self) {
		p.State.Pending = all
		delete(p.State.Pending, p.ID)
	})
	sys.Require(properties.Invariant("p1-never-awaits-p0", func(w *process.World) bool { return !r.State(w, 1).Pending[0] }))
	return sys
}

func main() { mcheck.Main(checker.Model{Name: "m", Build: build}) }
