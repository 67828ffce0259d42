// Package plain runs transition systems over a user's own state type.
package plain

import (
	"math/bits"
	"reflect"
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/core"
	"mcheck/traces"
)

// Definition is a system as the user gave it.
type Definition[S any] struct {
	Initial       []Initial[S]
	Actions       []*Action[S]
	Names         codec.Names
	Times         core.Times
	Represent     func(*S)
	RepresentSite core.Site
	Symmetry      core.Symmetry

	Type *codec.Type // set by Fill
}

// Initial makes initial states.
type Initial[S any] struct {
	core.Site
	Build func(*core.Chooser) S
}

// Action is one action. It has either Do or Branch.
type Action[S any] struct {
	core.Action
	When   func(*S) bool
	Do     func(*S)
	Branch func(*S, *core.Chooser)
}

// Fill completes a program whose Actions are those of the definition.
func (def *Definition[S]) Fill(prog *core.Program) {
	if len(def.Initial) == 0 {
		core.Failf("has no initial state; pass one to checker.New, or call Initial")
	}
	var err error
	if def.Type, err = codec.Of(reflect.TypeFor[S]()); err != nil {
		def.Initial[0].Failf("cannot be stored: %v", err)
	}
	if prog.Renaming = def.Times.String(); def.Represent != nil {
		prog.Renaming, prog.NoLiveness = "the model's own renaming", core.Opaque
	}
	prog.Symmetry = def.symmetry()
	prog.NewMachine = func(cursor *core.Cursor, mode core.Mode) core.Machine { return def.newMachine(prog, cursor, mode) }
	prog.NewExpander = func(space *core.Space, cursor *core.Cursor, words int) core.Expander {
		m := def.newMachine(prog, cursor, core.Searching)
		if prog.Renaming != "" || bits.UintSize != 64 {
			return core.Interned(prog, m, space, words)
		}
		return newExpander(m, space, words)
	}
}

// machine implements core.Machine. A state has one part: the bytes of an S.
type machine[S any] struct {
	*Definition[S]
	prog    *core.Program
	cursor  *core.Cursor
	chooser *core.Chooser
	encoder codec.Encoder
	auditor core.Auditor
	guards  core.Auditor // for those that are false
	guarded *S           // the copy that guards see
	scratch *S           // the copy that a step changes
	views   [2]struct {
		value *S
		bytes string
	}
}

func (def *Definition[S]) newMachine(prog *core.Program, cursor *core.Cursor, mode core.Mode) *machine[S] {
	m := &machine[S]{Definition: def, prog: prog, cursor: cursor, chooser: core.NewChooser(prog, mode), guarded: new(S), scratch: new(S)}
	m.auditor.Scrutiny, m.guards.Scrutiny = cursor.ScrutinyFor(core.Sampling), cursor.ScrutinyFor(core.Sampling)
	return m
}

func (m *machine[S]) encode(s *S) string { return string(m.encoder.Encode(m.Type, codec.Pointer(s))) }

func (m *machine[S]) decode(s *S, bytes string, shuffle int) *S {
	(&codec.Reader{Rest: bytes, Shuffle: shuffle}).Decode(m.Type, codec.Pointer(s))
	return s
}

func (m *machine[S]) Initial() (steps []core.Step) {
	for i := range m.Definition.Initial {
		initial := &m.Definition.Initial[i]
		run := func(int) (made []core.Step) {
			for m.chooser.Begin(); m.chooser.Next(); {
				m.cursor.At = &initial.Site
				*m.scratch = initial.Build(m.chooser)
				made = append(made, m.finish(-1, m.scratch))
			}
			return made
		}
		made := run(0)
		m.compare(&initial.Site, nil, made, 2, run)
		steps = append(steps, made...)
	}
	return steps
}

func (m *machine[S]) Steps(s core.State) (steps []core.Step) {
	m.decode(m.guarded, s[0], 0)
	enabled := make([]int, 0, 64)
	for i := range m.Actions {
		if m.enabled(i) {
			enabled = append(enabled, i)
		}
	}
	maps := m.encoder.Maps
	if !m.encoder.Equal(m.Type, codec.Pointer(m.guarded), s[0]) {
		m.blameGuard(s)
	}
	hasMaps := m.encoder.Maps > maps
	if len(enabled) < len(m.Actions) {
		m.auditGuards(s, enabled, hasMaps)
	}
	steps = slices.Grow(steps, len(enabled))
	for _, i := range enabled {
		start := len(steps)
		m.cursor.Attempt(func() { steps = m.run(steps, i, s, 0) })
		site := &m.prog.Actions[i].Site
		if runs := m.auditor.Runs(site, hasMaps); runs > 1 && len(steps) > start {
			m.compare(site, s, steps[start:], runs, func(shuffle int) []core.Step { return m.rerun(i, s, shuffle) })
		}
	}
	return steps
}

func (m *machine[S]) enabled(action int) (enabled bool) {
	m.cursor.At = &m.prog.Actions[action].Site
	when := m.Actions[action].When
	m.cursor.Attempt(func() { enabled = when == nil || when(m.guarded) })
	return enabled
}

// auditGuards reruns the guards that were false, since one that is wrongly false hides a step.
func (m *machine[S]) auditGuards(s core.State, enabled []int, hasMaps bool) {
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
func (m *machine[S]) blameGuard(s core.State) {
	m.decode(m.guarded, s[0], 0)
	for i := range m.Actions {
		if m.enabled(i); m.encode(m.guarded) != s[0] {
			break
		}
	}
	m.cursor.At.Failf("has a guard that changes the state; only its step may do that")
}

// run appends the outcomes of an action that is enabled.
func (m *machine[S]) run(steps []core.Step, action int, s core.State, shuffle int) []core.Step {
	a := m.Actions[action]
	for m.chooser.Begin(); m.chooser.Next(); {
		m.decode(m.scratch, s[0], shuffle)
		if m.cursor.At = &m.prog.Actions[action].Site; a.Do != nil {
			a.Do(m.scratch)
		} else {
			a.Branch(m.scratch, m.chooser)
		}
		steps = append(steps, m.finish(action, m.scratch))
	}
	return steps
}

func (m *machine[S]) rerun(action int, s core.State, shuffle int) []core.Step {
	if m.decode(m.guarded, s[0], shuffle); !m.enabled(action) {
		return nil
	}
	return m.run(nil, action, s, shuffle)
}

// compare runs a step again until it has run so many times, and fails if its outcomes vary.
func (m *machine[S]) compare(site *core.Site, s core.State, first []core.Step, runs int, rerun func(shuffle int) []core.Step) {
	show := func(steps []core.Step) (shown []string) {
		for i := range steps {
			shown = append(shown, m.Show(steps[i].To).Value.String())
		}
		return shown
	}
	same := func(a, b core.Step) bool { return a.To[0] == b.To[0] && slices.Equal(a.Failed, b.Failed) }
	for shuffle := 1; shuffle < core.Affordable(runs, len(first)); shuffle++ {
		if second := rerun(shuffle); !slices.EqualFunc(first, second, same) {
			input := "nothing"
			if s != nil {
				input = m.Show(s).Value.String()
			}
			site.Differs(input, show(first), show(second))
		}
	}
}

// finish makes the step that ends in a state, or in its representative.
func (m *machine[S]) finish(action int, result *S) core.Step {
	step := m.chooser.Step()
	bytes := m.encode(result)
	step.Action, step.Kind, step.To = action, traces.Action, core.State{bytes}
	if m.Represent != nil {
		m.cursor.At = &m.RepresentSite
		m.Represent(m.decode(result, bytes, 0))
		bytes = m.encode(result)
	}
	if m.Times != core.KeepTimes {
		var times []int
		core.Listing(&times).Apply(m.Type, bytes)
		if renaming, changes := m.Times.Renaming(times); changes {
			bytes = renaming.Apply(m.Type, bytes)
		}
	}
	if bytes != step.To[0] {
		step.To, step.Unrenamed = core.State{bytes}, step.To
	}
	return step
}

func (m *machine[S]) View(s core.State, slot int) any {
	if slot == core.Keep {
		return m.decode(new(S), s[0], 0)
	}
	view := &m.views[slot]
	if view.value == nil {
		view.value = new(S)
	} else if m.verify(slot); view.bytes == s[0] {
		return view.value
	}
	view.bytes = s[0]
	return m.decode(view.value, s[0], 0)
}

func (m *machine[S]) Verify(bool) {
	m.verify(0)
	m.verify(1)
}

func (m *machine[S]) verify(slot int) {
	if view := &m.views[slot]; view.value != nil && !m.encoder.Equal(m.Type, codec.Pointer(view.value), view.bytes) {
		view.value = nil
		m.cursor.Changed()
	}
}

func (m *machine[S]) Show(s core.State) traces.State {
	m.cursor.At = &core.Showing
	return traces.State{Value: m.Names.State(m.Type, s[0])}
}

func (m *machine[S]) ShowMessage(string) traces.Value { return traces.Value{} }
