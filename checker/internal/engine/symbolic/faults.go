package symbolic

import (
	"cmp"
	"slices"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/mdd"
	"mcheck/checker/internal/model"
)

// outlastFault lets the search go on for a while after a fault, since a path to it needs all the states.
func (r *run) outlastFault() {
	if r.giveUpAt == 0 {
		r.giveUpAt = 2*r.work + 1<<25
		r.record.Update(func(out *engine.Outcome) { out.Stop, out.Fault = engine.Faulty, r.learned.fault.Fault })
	}
	if r.work > r.giveUpAt {
		panic(r.learned.fault.Fault)
	}
}

func (r *run) traceFault() {
	r.outlastFault()
	s, fault := r.space, r.learned.fault
	var states mdd.Node
	var variable int
	if fault.effect != nil {
		states, variable = s.enabled(func(g *model.Group) bool { return slices.Contains(g.Effects, *fault.effect) }), fault.effect.Variable
	} else {
		states, variable = cmp.Or(s.enabling[fault.input], s.offering(s.reached, fault.input)), s.inputs[fault.input].Owner
	}
	r.blame(fault.Fault, s.Select(states, s.levelOf[variable], func(number uint32) bool { return number == fault.value }))
}

// blame ends the search with a fault that happens in some states.
func (r *run) blame(fault *guard.Fault, states mdd.Node) {
	r.record.Update(func(out *engine.Outcome) { out.Stop, out.Fault = engine.Faulty, fault })
	path, _, shortest := r.pathTo(states)
	r.record.Update(func(out *engine.Outcome) { out.FaultPath, out.FaultShort = path, shortest })
}
