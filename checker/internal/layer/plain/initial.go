package plain

import (
	"iter"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
)

func (m *machine) Initial() iter.Seq[model.Step] { return m.initial }

// first returns the first initial state.
func (m *machine) first() string {
	for step := range m.initial {
		return step.To[0]
	}
	return ""
}

// initial yields the initial states one at a time.
func (m *machine) initial(yield func(model.Step) bool) {
	some := false
	for i := range m.Definition.Initial {
		initial := &m.Definition.Initial[i]
		for step := range m.outcomes(initial) {
			some = true
			if !yield(step) {
				return
			}
		}
	}
	if !some {
		m.Definition.Initial[0].Failf("rejects every choice, so the system has no state")
	}
}

func (m *machine) outcomes(initial *Initial) iter.Seq[model.Step] {
	return func(yield func(model.Step) bool) {
		// The chooser is this loop's own, since whoever takes the states may take steps meanwhile.
		chooser, next := layer.NewChooser(m.prog, m.cursor), 0
		run := func() []model.Step {
			chooser.Again()
			m.cursor.At = &initial.Site
			if initial.Build == nil {
				initial.Copy(m.scratch, next)
			} else {
				initial.Build(m.scratch, chooser)
			}
			if chooser.Rejected() {
				return nil
			}
			return []model.Step{m.finish(-1, chooser, m.scratch)}
		}
		outcome := m.stepsFrom(nil)
		inEveryOrder := func() []model.Step { return guard.InEveryOrder(&initial.Site, run, outcome) }
		auditor := guard.Auditor{Cursor: m.cursor}
		chooser.BeginUnlimited()
		for ; next < initial.Listed || initial.Build != nil && chooser.Next(); next++ {
			m.cursor.Check()
			made := codec.Run(m.copies, codec.NoProbe, inEveryOrder, sameSteps)
			if initial.Build != nil {
				m.compare(&initial.Site, nil, made, auditor.Runs(&initial.Site, false), func(int) []model.Step { return run() })
			}
			if made != nil && !yield(made[0]) {
				return
			}
		}
	}
}
