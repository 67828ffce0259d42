package plain

import (
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/fatal"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
	"mcheck/traces"
)

// machine implements model.Machine. A state has one part: the bytes of a value of the user's type.
type machine struct {
	*Definition
	prog    *model.Program
	cursor  *guard.Cursor
	chooser *layer.Chooser
	copies  *codec.Copies
	encoder codec.Encoder
	states  int     // how many it has found the steps of
	hasMaps bool    // the value that it decoded last has a map whose order could matter
	audits  *audits // nil unless it has an expander
	auditor guard.Auditor
	guards  guard.Auditor // for those that are false
	guarded codec.Pointer // the copy that guards see
	scratch codec.Pointer // the copy that a step changes
	views   [2]struct {
		value codec.Pointer
		bytes string
	}
}

func (def *Definition) newMachine(prog *model.Program, cursor *guard.Cursor) *machine {
	m := &machine{Definition: def, prog: prog, cursor: cursor, chooser: layer.NewChooser(prog, cursor), guarded: def.State.make(), scratch: def.State.make()}
	m.copies = layer.NewCopies(cursor)
	m.encoder.Copies = m.copies
	m.auditor.Cursor, m.guards.Cursor = cursor, cursor
	return m
}

func (m *machine) encode(s codec.Pointer) string { return string(m.encoder.Encode(m.Type, s)) }

func (m *machine) decode(s codec.Pointer, bytes string, shuffle int) codec.Pointer {
	r := codec.Reader{Rest: bytes, Shuffle: shuffle, Copies: m.copies}
	r.Decode(m.Type, s)
	m.hasMaps = r.Maps > 0
	return s
}

// Every state is tried with spare capacity up to a count, and then one in so many.
const thoroughStates, thoroughEvery = 4096, 16

func (m *machine) Steps(s model.State) (steps []model.Step) {
	m.states++
	probing := codec.ProbeNil
	switch {
	case m.cursor.Care == guard.Retracing:
		probing = codec.NoProbe
	case m.states < thoroughStates || m.states%thoroughEvery == 0:
		probing = codec.ProbeFully
	}
	enabled := codec.Run(m.copies, probing, func() []int { return m.allEnabled(s) }, m.sameEnabled)
	hasMaps := m.hasMaps
	if m.copies.Unsteady {
		site := m.cursor.At
		site.Differs(m.Show(s).Value.String(), nil, []string{"enabled"})
	}
	if len(enabled) < len(m.Actions) {
		m.auditGuards(s, enabled, hasMaps)
	}
	steps = slices.Grow(steps, len(enabled))
	for _, i := range enabled {
		var made []model.Step
		ran := false
		m.cursor.Attempt(func() {
			made = codec.Run(m.copies, probing, func() []model.Step { return m.runInEveryOrder(i, s) }, sameSteps)
			ran = true
		})
		site := &m.prog.Actions[i].Site
		if runs := layer.Runs(&m.auditor, m.copies, site, hasMaps); runs > 1 && ran {
			m.compare(site, s, made, runs, func(shuffle int) []model.Step { return m.rerun(i, s, shuffle) })
		}
		steps = append(steps, made...)
	}
	return steps
}

func (m *machine) allEnabled(s model.State) []int {
	m.decode(m.guarded, s[0], 0)
	enabled := make([]int, 0, min(64, len(m.Actions)))
	for i := range m.Actions {
		if m.enabled(i) {
			enabled = append(enabled, i)
		}
	}
	if !m.encoder.Equal(m.Type, m.guarded, s[0]) {
		m.blameGuard(s)
	}
	return enabled
}

// sameEnabled leaves the cursor on an action that is in only one of the lists.
func (m *machine) sameEnabled(a, b []int) bool {
	if slices.Equal(a, b) {
		return true
	}
	for i := range m.Actions {
		if slices.Contains(a, i) != slices.Contains(b, i) {
			m.cursor.At = &m.prog.Actions[i].Site
			break
		}
	}
	return false
}

func sameSteps(a, b []model.Step) bool {
	return slices.EqualFunc(a, b, func(a, b model.Step) bool { return a.To[0] == b.To[0] && slices.Equal(a.Failed, b.Failed) })
}

func (m *machine) enabled(action int) (enabled bool) {
	m.cursor.At = &m.prog.Actions[action].Site
	when := m.Actions[action].When
	m.cursor.Attempt(func() {
		enabled = when == nil || when(m.guarded)
		fatal.Resume()
	})
	return enabled
}

// auditGuards reruns the guards that were false, since one that is wrongly false hides a step.
func (m *machine) auditGuards(s model.State, enabled []int, hasMaps bool) {
	for shuffle, runs := 1, m.guards.Runs(nil, hasMaps); shuffle < runs; shuffle++ {
		m.decode(m.guarded, s[0], shuffle)
		for i := range m.Actions {
			if _, was := slices.BinarySearch(enabled, i); !was && m.enabled(i) {
				m.prog.Actions[i].Differs(m.Show(s).Value.String(), nil, []string{"enabled"})
			}
		}
	}
}

// blameGuard finds the guard that changed the state.
func (m *machine) blameGuard(s model.State) {
	m.decode(m.guarded, s[0], 0)
	for i := range m.Actions {
		m.enabled(i)
		if !m.encoder.Equal(m.Type, m.guarded, s[0]) {
			break
		}
	}
	m.cursor.At.Failf("has a guard that changes the state; only its step may do that")
}

// run returns the outcomes of an action that is enabled.
func (m *machine) run(action int, s model.State, shuffle int) (steps []model.Step) {
	a := m.Actions[action]
	for m.chooser.Begin(); m.chooser.Next(); {
		m.decode(m.scratch, s[0], shuffle)
		m.cursor.At = &m.prog.Actions[action].Site
		if a.Do != nil {
			a.Do(m.scratch)
		} else {
			a.Branch(m.scratch, m.chooser)
		}
		if !m.chooser.Rejected() {
			steps = append(steps, m.finish(action, m.chooser, m.scratch))
		}
	}
	return steps
}

func (m *machine) rerun(action int, s model.State, shuffle int) []model.Step {
	m.decode(m.guarded, s[0], shuffle)
	if !m.enabled(action) {
		return nil
	}
	return m.run(action, s, shuffle)
}

// compare runs a step again until it has run so many times, and fails if its outcomes vary.
func (m *machine) compare(site *guard.Site, s model.State, first []model.Step, runs int, rerun func(shuffle int) []model.Step) {
	for shuffle := 1; shuffle < guard.Affordable(runs, len(first)); shuffle++ {
		if second := rerun(shuffle); !sameSteps(first, second) {
			o := m.stepsFrom(s)
			site.Differs(o.Input(), o.Show(first), o.Show(second))
		}
	}
}

// finish makes the step that ends in a state, or in its representative.
func (m *machine) finish(action int, chooser *layer.Chooser, result codec.Pointer) model.Step {
	step := chooser.Step()
	bytes := m.encode(result)
	step.Action, step.Kind, step.To = action, traces.Action, model.State{bytes}
	if m.cursor.Unrenamed || m.copies.Unsettled() {
		return step
	}
	if m.Represent != nil {
		m.cursor.At = &m.RepresentSite
		m.Represent(m.decode(result, bytes, 0))
		bytes = m.encode(result)
	}
	if m.Times != layer.KeepTimes {
		bytes = m.renameTimes(bytes)
	}
	if bytes != step.To[0] {
		step.To, step.Unrenamed = model.State{bytes}, step.To
	}
	return step
}

func (m *machine) renameTimes(bytes string) string {
	var times []int
	layer.Listing(&times).Apply(m.Type, bytes)
	if renaming, changes := m.Times.Renaming(times); changes {
		return renaming.Apply(m.Type, bytes)
	}
	return bytes
}

func (m *machine) View(s model.State, slot int) any {
	switch slot {
	case model.Keep:
		return m.newView(s[0])
	case model.Glance:
		return m.State.view(m.decode(m.guarded, s[0], 0))
	}
	view := &m.views[slot]
	if view.value == nil {
		view.value = m.State.make()
	} else {
		m.verify(slot)
		if view.bytes == s[0] {
			return m.State.view(view.value)
		}
	}
	view.bytes = s[0]
	return m.State.view(m.decode(view.value, s[0], 0))
}

func (m *machine) newView(bytes string) any { return m.State.view(m.decode(m.State.make(), bytes, 0)) }

func (m *machine) Verify(bool) {
	m.verify(0)
	m.verify(1)
}

func (m *machine) verify(slot int) {
	if view := &m.views[slot]; view.value != nil && !m.encoder.Equal(m.Type, view.value, view.bytes) {
		view.value = nil
		m.cursor.Changed()
	}
}

func (m *machine) Show(s model.State) traces.State {
	m.cursor.At = &guard.Showing
	return traces.State{Value: m.Names.State(m.Type, s[0])}
}

func (m *machine) ShowMessage(string) traces.Value { return traces.Value{} }
