package plain

import (
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/fatal"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
	"mcheck/internal/orders"
)

// expander implements model.Expander by running steps in place, on a mirror.
type expander struct {
	*mirror
	layer.Judge
	machine *machine
	keys    *keys
	after   *mirror   // made when it is first needed
	renamer *renamer  // nil unless states are replaced by representatives
	results *results  // nil unless it serves a mirrored machine
	twin    *expander // made when a state first has an empty map or slice

	actions []action
	enabled []int32
	looped  []int32  // those whose steps from this state met a loop over a map
	scratch []uint64 // a key
	// stepping is set while the mirror may differ from its key, and stays set if that is broken off.
	stepping bool
	trying   bool // it is in tryExpand
	audit
	twinOut model.Out
	edge    model.Edge // of the current step
}

// action is what the inner loops need of an Action.
type action struct {
	when       func(codec.Pointer) bool
	do         func(codec.Pointer)
	site       *guard.Site
	obligatory bool
	fired      bool
	nilWrites  int // in a twin, how many of its latest runs wrote to a nil map
}

func newExpander(m *machine, keys *keys, words int, copies *codec.Copies) *expander {
	e := &expander{machine: m, keys: keys, enabled: tables.Padded[int32](len(m.Actions)), scratch: tables.Padded[uint64](words)}
	m.auditor.Strict, m.guards.Strict = true, true // audit does the sampling
	e.mirror = newMirror(keys, words, copies)
	e.Judge = layer.Judge{Program: m.prog, Cursor: m.cursor, Move: model.Move{Before: e.view}}
	if m.prog.Renaming != "" {
		e.renamer = newRenamer(m, keys, words, copies)
	}
	for i, a := range m.Actions {
		e.actions = append(e.actions, action{when: a.When, do: a.Do, site: &m.prog.Actions[i].Site, obligatory: a.Fairness != graph.Optional})
		if a.When == nil {
			e.actions[i].when = func(codec.Pointer) bool { return true }
		}
	}
	return e
}

func (e *expander) Load(key []uint64) { e.load(key) }

func (e *expander) Pack(s model.State, key []uint64) {
	e.stepping = true
	e.pack(s[0], key)
	e.stepping = false
}

func (e *expander) Unpack(key []uint64) model.State {
	e.load(key)
	return model.State{e.bytes()}
}

func (e *expander) Select(i int, edge model.Edge, key []uint64) {
	if e.renamer != nil {
		key = e.renamer.unrenamed[i*len(key):][:len(key)]
	}
	e.selectStep(edge, key)
}

func (e *expander) selectStep(edge model.Edge, key []uint64) {
	if e.after == nil {
		e.after = newMirror(e.keys, len(key), e.encoder.Copies)
	}
	e.verify(e.after)
	e.verify(e.mirror)
	e.after.load(key)
	e.edge = edge
	e.Step(edge, e.after.view)
}

func (e *expander) Verify(bool) {
	if e.stepping {
		return
	}
	defer func() {
		if r := recover(); r == (tables.TooNarrow{}) { // only a change needs new bits
			e.machine.cursor.Changed()
		} else if r != nil {
			panic(r)
		}
	}()
	e.verify(e.mirror)
	if e.after != nil {
		e.verify(e.after)
	}
}

func (e *expander) verify(m *mirror) {
	if first, ok := m.untouched(); !ok && m.undo(e.scratch, first) {
		e.machine.cursor.Changed()
	}
}

func (e *expander) Expand(_ uint64, out *model.Out) (obliged bool) {
	if e.empties > 0 || e.renamer != nil {
		return e.expandCarefully(out)
	}
	enabled := e.guards()
	obliged = e.take(enabled, out)
	e.finish(len(enabled))
	return obliged
}

// guards returns the actions whose guards are true.
func (e *expander) guards() []int32 {
	state, cursor, actions := e.root, e.machine.cursor, e.actions
	e.looped = e.looped[:0]
	enabled, count := e.enabled[:len(actions)], 0
	for i := range actions {
		cursor.At = actions[i].site
		if actions[i].when(state) {
			enabled[count] = int32(i)
			count++
		}
	}
	if fatal.Pending() && fatal.Caught() != nil {
		e.machine.Steps(model.State{e.bytes()}) // raises it again, from the guard that recovered it
	}
	e.verify(e.mirror)
	return enabled[:count]
}

// take adds the outcomes of some actions.
func (e *expander) take(enabled []int32, out *model.Out) (obliged bool) {
	state, cursor, actions, always := e.root, e.machine.cursor, e.actions, out.All || e.machine.Represent != nil
	e.stepping = true
	for _, i := range enabled {
		a := &actions[i]
		cursor.At = a.site
		loops, taken := orders.Met(), true
		if a.do != nil {
			a.do(state)
			fatal.Resume()
			if first, ok := e.untouched(); !ok || always {
				e.emit(i, first, nil, out)
			}
		} else {
			taken = e.branch(i, out)
		}
		if orders.Met() != loops {
			e.looped = append(e.looped, i)
		}
		if !taken {
			continue
		}
		obliged = obliged || a.obligatory
		if !a.fired {
			a.fired, out.Fired[i], e.due = true, true, true
		}
	}
	e.stepping = false
	return obliged
}

// branch reports whether the action has any outcome.
func (e *expander) branch(action int32, out *model.Out) (taken bool) {
	chooser, run := e.machine.chooser, e.machine.Actions[action].Branch
	for chooser.Begin(); chooser.Next(); {
		run(e.root, chooser)
		first, untouched := e.untouched()
		switch {
		case chooser.Rejected() && !untouched:
			e.discard()
		case chooser.Rejected():
		case !untouched || out.All || e.renamer != nil:
			e.emit(action, first, chooser.Failed(), out)
			fallthrough
		default:
			taken = true
		}
	}
	return taken
}

// emit adds the state that a step has just left in the mirror.
func (e *expander) emit(action int32, first int, failed []int, out *model.Out) {
	if e.results != nil {
		e.results.keep(len(out.Edges), e.mirror, first)
	}
	start := len(out.Records)
	key := out.Add(e.Key, 0)
	changed := e.undo(key, first)
	if e.renamer != nil {
		e.awaitErrors(&e.encoder)
		changed = e.renamer.rename(e.Key, key, out.All)
		e.awaitErrors(&e.renamer.encoder)
	}
	switch {
	case out.All:
		out.Edges = append(out.Edges, model.Edge{Action: action, Failed: e.space.Failure(failed)})
	case !changed:
		out.Records = out.Records[:start]
	}
}
