// Package plain runs transition systems over a user's own state type.
package plain

import (
	"math/bits"
	"reflect"
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
	"mcheck/traces"
)

// Definition is a system as the user gave it.
type Definition[S any] struct {
	Initial       []Initial[S]
	Actions       []*Action[S]
	Names         codec.Names
	Times         layer.Times
	Represent     func(*S)
	RepresentSite guard.Site
	Symmetry      model.Symmetry

	Type *codec.Type // set by Fill
}

// Initial makes initial states.
type Initial[S any] struct {
	guard.Site
	Build func(*layer.Chooser) S
}

// Action is one action. It has either Do or Branch.
type Action[S any] struct {
	model.Action
	When   func(*S) bool
	Do     func(*S)
	Branch func(*S, *layer.Chooser)
}

// Fill completes a program whose Actions are those of the definition.
func (def *Definition[S]) Fill(prog *model.Program) {
	if len(def.Initial) == 0 {
		guard.Failf("has no initial state; pass one to checker.New, or call Initial")
	}
	var err error
	if def.Type, err = codec.Of(reflect.TypeFor[S]()); err != nil {
		def.Initial[0].Failf("cannot be stored: %v", err)
	}
	if prog.Renaming = def.Times.String(); def.Represent != nil {
		prog.Renaming, prog.NoLiveness = "the model's own renaming", layer.Opaque
	}
	prog.Assumes = def.Times.Assumes(def.Represent != nil)
	prog.Symmetry = def.symmetry()
	prog.NewMachine = func(cursor *guard.Cursor) model.Machine { return def.newMachine(prog, cursor) }
	prog.NewExpander = func(space *tables.Space, cursor *guard.Cursor, words int) model.Expander {
		if prog.Renaming != "" || bits.UintSize != 64 {
			return layer.NewInterned(prog, space, cursor, words)
		}
		return newExpander(def.newMachine(prog, cursor), space, words)
	}
	def.Times.Audit(prog, auditedStates, renamer{def.Type}.Rename)
}

// auditedStates is how many of a search's first states are compared with copies that have other times.
const auditedStates = 4096

// machine implements model.Machine. A state has one part: the bytes of an S.
type machine[S any] struct {
	*Definition[S]
	prog    *model.Program
	cursor  *guard.Cursor
	chooser *layer.Chooser
	encoder codec.Encoder
	auditor guard.Auditor
	guards  guard.Auditor // for those that are false
	guarded *S            // the copy that guards see
	scratch *S            // the copy that a step changes
	views   [2]struct {
		value *S
		bytes string
	}
}

func (def *Definition[S]) newMachine(prog *model.Program, cursor *guard.Cursor) *machine[S] {
	m := &machine[S]{Definition: def, prog: prog, cursor: cursor, chooser: layer.NewChooser(prog, cursor), guarded: new(S), scratch: new(S)}
	m.auditor.Cursor, m.guards.Cursor = cursor, cursor
	return m
}

func (m *machine[S]) encode(s *S) string { return string(m.encoder.Encode(m.Type, codec.Pointer(s))) }

func (m *machine[S]) decode(s *S, bytes string, shuffle int) *S {
	(&codec.Reader{Rest: bytes, Shuffle: shuffle}).Decode(m.Type, codec.Pointer(s))
	return s
}

func (m *machine[S]) Initial() (steps []model.Step) {
	for i := range m.Definition.Initial {
		initial := &m.Definition.Initial[i]
		run := func(int) (made []model.Step) {
			for m.chooser.Begin(); m.chooser.Next(); {
				m.cursor.At = &initial.Site
				m.cursor.Check()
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

func (m *machine[S]) Steps(s model.State) (steps []model.Step) {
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
			m.compare(site, s, steps[start:], runs, func(shuffle int) []model.Step { return m.rerun(i, s, shuffle) })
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
func (m *machine[S]) auditGuards(s model.State, enabled []int, hasMaps bool) {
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
func (m *machine[S]) blameGuard(s model.State) {
	m.decode(m.guarded, s[0], 0)
	for i := range m.Actions {
		if m.enabled(i); m.encode(m.guarded) != s[0] {
			break
		}
	}
	m.cursor.At.Failf("has a guard that changes the state; only its step may do that")
}

// run appends the outcomes of an action that is enabled.
func (m *machine[S]) run(steps []model.Step, action int, s model.State, shuffle int) []model.Step {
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

func (m *machine[S]) rerun(action int, s model.State, shuffle int) []model.Step {
	if m.decode(m.guarded, s[0], shuffle); !m.enabled(action) {
		return nil
	}
	return m.run(nil, action, s, shuffle)
}

// compare runs a step again until it has run so many times, and fails if its outcomes vary.
func (m *machine[S]) compare(site *guard.Site, s model.State, first []model.Step, runs int, rerun func(shuffle int) []model.Step) {
	show := func(steps []model.Step) (shown []string) {
		for i := range steps {
			shown = append(shown, m.Show(steps[i].To).Value.String())
		}
		return shown
	}
	same := func(a, b model.Step) bool { return a.To[0] == b.To[0] && slices.Equal(a.Failed, b.Failed) }
	for shuffle := 1; shuffle < guard.Affordable(runs, len(first)); shuffle++ {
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
func (m *machine[S]) finish(action int, result *S) model.Step {
	step := m.chooser.Step()
	bytes := m.encode(result)
	step.Action, step.Kind, step.To = action, traces.Action, model.State{bytes}
	if m.Represent != nil {
		m.cursor.At = &m.RepresentSite
		m.Represent(m.decode(result, bytes, 0))
		bytes = m.encode(result)
	}
	if m.Times != layer.KeepTimes {
		var times []int
		layer.Listing(&times).Apply(m.Type, bytes)
		if renaming, changes := m.Times.Renaming(times); changes {
			bytes = renaming.Apply(m.Type, bytes)
		}
	}
	if bytes != step.To[0] {
		step.To, step.Unrenamed = model.State{bytes}, step.To
	}
	return step
}

func (m *machine[S]) View(s model.State, slot int) any {
	if slot == model.Keep {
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

func (m *machine[S]) Show(s model.State) traces.State {
	m.cursor.At = &guard.Showing
	return traces.State{Value: m.Names.State(m.Type, s[0])}
}

func (m *machine[S]) ShowMessage(string) traces.Value { return traces.Value{} }
