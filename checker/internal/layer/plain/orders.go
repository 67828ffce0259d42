package plain

import (
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
)

// stepsFrom compares and shows the outcomes of an action in a state, or of an initial function if that is nil.
func (m *machine) stepsFrom(s model.State) guard.Outcome[[]model.Step] {
	return guard.Outcome[[]model.Step]{
		Same: sameSteps,
		Show: func(steps []model.Step) (shown []string) {
			for i := range steps {
				shown = append(shown, m.Show(steps[i].To).Value.String())
			}
			return shown
		},
		Input: func() string {
			if s == nil {
				return "nothing"
			}
			return m.Show(s).Value.String()
		},
	}
}

// runInEveryOrder is run, and fails if the order of a map makes a difference.
func (m *machine) runInEveryOrder(action int, s model.State) []model.Step {
	return guard.InEveryOrder(&m.prog.Actions[action].Site, func() []model.Step { return m.run(action, s, 0) }, m.stepsFrom(s))
}

// varyOrders has the machine take again those steps from this state that looped over a map.
func (e *expander) varyOrders() {
	m, s, actions := e.machine, model.State{e.bytes()}, e.looped
	e.looped = e.looped[:0]
	for _, i := range actions {
		codec.Run(m.copies, codec.NoProbe, func() []model.Step { return m.runInEveryOrder(int(i), s) }, sameSteps)
	}
}
