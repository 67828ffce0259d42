package plain

import (
	"math/bits"
	"slices"

	"mcheck/checker/internal/fatal"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
	"mcheck/internal/orders"
	"mcheck/traces"
)

// mirrored is a machine that runs steps in place, for a search that needs their
// results as bytes. It leaves the states that need more care to the machine itself.
type mirrored struct {
	*machine
	expander *expander // in a space of its own
	key      []uint64
	steps    []model.Step
	made     arena
}

// mirroredStates is after how many states the space starts afresh, so that its tables stay small.
const mirroredStates = 1 << 15

func (def *Definition) newMirrored(prog *model.Program, space *tables.Space, cursor *guard.Cursor) model.Machine {
	m := def.newMachine(prog, cursor)
	if prog.Renaming != "" || bits.UintSize != 64 {
		return m
	}
	m.share(space)
	return &mirrored{machine: m}
}

func (m *mirrored) load(s model.State) *expander {
	if e := m.expander; e == nil || e.stepping || e.expanded%mirroredStates == mirroredStates-1 {
		keys := &keys{state: m.State, t: m.Type, space: tables.NewSpace(), base: s[0]}
		surveyed := newMirror(keys, 1, nil)
		m.key = make([]uint64, len(surveyed.words)+1) // wide enough for every bit
		m.expander = newExpander(m.machine, keys, len(m.key), nil)
		if e != nil {
			m.expander.actions, m.expander.audit = e.actions, e.audit
			m.expander.expanded++
		}
	}
	m.expander.Pack(s, m.key)
	m.expander.load(m.key)
	return m.expander
}

func (m *mirrored) Steps(s model.State) []model.Step {
	e := m.load(s)
	if e.empties > 0 {
		e.expanded++
		m.auditor.Strict, m.guards.Strict = false, false // it samples by itself, as it is run in every such state
		return m.machine.Steps(s)
	}
	e.stepping, m.auditor.Strict, m.guards.Strict = true, true, true
	enabled := e.guards()
	steps := m.steps[:0]
	for _, i := range enabled {
		a := &e.actions[i]
		m.cursor.At = a.site
		loops := orders.Met()
		if a.do != nil {
			a.do(e.root)
			fatal.Resume()
			steps = m.add(steps, int(i), s)
		} else {
			steps = m.outcomesOf(steps, int(i), s)
		}
		if orders.Met() != loops {
			e.looped = append(e.looped, i)
		}
		a.fired, e.due = true, e.due || !a.fired
	}
	e.stepping, m.steps = false, steps
	e.finish(len(enabled))
	return steps
}

func (m *mirrored) outcomesOf(steps []model.Step, action int, s model.State) []model.Step {
	e := m.expander
	for m.chooser.Begin(); m.chooser.Next(); {
		m.Actions[action].Branch(e.root, m.chooser)
		if m.chooser.Rejected() {
			e.untouched()
			e.discard()
			continue
		}
		steps = m.add(steps, action, s)
		steps[len(steps)-1].Failed = m.chooser.Failed()
	}
	return steps
}

// add appends the step that has just been taken. It uses an old one again, and so writes only the fields that a search reads.
func (m *mirrored) add(steps []model.Step, action int, s model.State) []model.Step {
	steps = slices.Grow(steps, 1)[:len(steps)+1]
	step := &steps[len(steps)-1]
	step.Action, step.Kind, step.To, step.Failed = action, traces.Action, m.result(s), nil
	return steps
}

// result returns the state that a step has made of s, and puts s back.
func (m *mirrored) result(s model.State) model.State {
	e := m.expander
	if _, untouched := e.untouched(); untouched {
		return s
	}
	to := m.made.state(e.encode())
	e.discard()
	return to
}
