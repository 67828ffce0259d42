package main

import (
	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

type processOrderNode struct{ Round int }
type processOrderSelf = process.Self[processOrderNode, int]

// processOrder loops over a map in each kind of function. The order matters
// only in the one that a setting names, and there only in one state of many.
func processOrder(s *checker.Settings) checker.Checkable {
	where := s.Choice("in", "where order matters", "nowhere", "handler", "guard", "when", "global", "observer", "local", "property", "step", "stop")
	// winner breaks a tie by the order of a map.
	winner := func(in string, round int) (id int) {
		votes := map[int]int{0: 1, 1: 2, 2: 0, 3: 0, 4: 0, 5: 0}
		if in == where && round == 37 {
			votes[0] = 2
		}
		for candidate, n := range votes { // @here
			if n > votes[id] || n == votes[id] && candidate != id {
				id = candidate
			}
		}
		return id
	}
	sys := process.New[int](s)
	r := process.NewRole(sys, "p", 3, processOrderNode{})
	round := func(w *process.World) int { return r.State(w, 0).Round }
	r.Action("next", process.Optional, func(p *processOrderSelf) bool { return p.State.Round < 40 && winner("guard", p.State.Round) == 1 }, func(p *processOrderSelf) {
		p.State.Round += winner("handler", p.State.Round)
		if p.State.Round == 40 {
			for to := range map[process.ID]bool{1: true, 2: true} { // each channel gets the same in any order
				p.Send(to, 0)
			}
		}
	}).Only(checker.SetOf(0)).When(func(w *process.World) bool { return winner("when", round(w)) == 1 })
	r.Receive(func(*processOrderSelf, process.ID, int) {})
	sys.Global("copy", process.Optional, nil, func(w *process.World, _ *checker.Step) { r.State(w, 1).Round = winner("global", round(w)) - 1 })
	last := process.Observe(sys, "last", 1, func(h *int, e *process.Event[int, struct{}]) { *h = winner("observer", round(e.After)) })
	sys.StopWhen(func(w *process.World) bool { return winner("stop", round(w)) != 1 })
	fine := r.Local(func(n *processOrderNode) bool { return winner("local", n.Round) == 1 })
	sys.Require(
		properties.Invariant("one", func(w *process.World) bool {
			return fine.At(w, 0) && *last.State(w) == 1 && winner("property", round(w)) == 1
		}),
		properties.StepInvariant("stays", func(step properties.Step[process.World]) bool { return winner("step", round(step.After)) == 1 }),
	)
	return sys
}

var processOrderModel = checker.Model{Name: "process-order", Build: processOrder}
