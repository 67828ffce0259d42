package plain

import (
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
)

// expander implements model.Expander by running steps in place, on a mirror.
type expander[S any] struct {
	*mirror
	layer.Judge
	machine           *machine[S]
	base              string
	state, afterState *S
	after             *mirror // made when it is first needed

	actions []action[S]
	enabled []int32
	scratch []uint64 // a key
	// stepping is set while the mirror may differ from its key, and stays set if that is broken off.
	stepping bool
	// expanded counts states, and withMaps those that have a map of two or more entries.
	expanded, withMaps int
}

// action is what the inner loops need of an Action.
type action[S any] struct {
	when       func(*S) bool
	do         func(*S)
	site       *guard.Site
	obligatory bool
	audited    bool
}

func newExpander[S any](m *machine[S], space *tables.Space, words int) *expander[S] {
	base, ok := space.Memo.Load(m.Definition)
	if !ok {
		base, _ = space.Memo.LoadOrStore(m.Definition, m.Initial()[0].To[0])
	}
	e := &expander[S]{machine: m, base: base.(string), enabled: tables.Padded[int32](len(m.Actions)), scratch: tables.Padded[uint64](words)}
	m.auditor.Strict, m.guards.Strict = true, true // due does the sampling
	e.mirror, e.state = newMirror[S](m.Type, e.base, space, words)
	e.Judge = layer.Judge{Program: m.prog, Cursor: m.cursor, Move: model.Move{Before: e.state}}
	for i, a := range m.Actions {
		e.actions = append(e.actions, action[S]{when: a.When, do: a.Do, site: &m.prog.Actions[i].Site, obligatory: a.Fairness != graph.Optional})
		if a.When == nil {
			e.actions[i].when = func(*S) bool { return true }
		}
	}
	return e
}

func (e *expander[S]) Load(key []uint64) { e.load(key) }

func (e *expander[S]) Pack(s model.State, key []uint64) {
	e.stepping = true
	e.machine.decode(e.state, s[0], 0)
	copy(key, e.Key)
	e.undo(key, 0)
	e.stepping = false
}

func (e *expander[S]) Unpack(key []uint64) model.State {
	e.load(key)
	return model.State{e.machine.encode(e.state)}
}

func (e *expander[S]) Select(_ int, edge model.Edge, key []uint64) {
	if e.after == nil {
		e.after, e.afterState = newMirror[S](e.t, e.base, e.space, len(key))
	}
	e.verify(e.after)
	e.verify(e.mirror)
	e.after.load(key)
	e.Step(edge, e.afterState)
}

func (e *expander[S]) Verify(bool) {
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
	if e.verify(e.mirror); e.after != nil {
		e.verify(e.after)
	}
}

func (e *expander[S]) verify(m *mirror) {
	if first, ok := m.untouched(); !ok && m.undo(e.scratch, first) {
		e.machine.cursor.Changed()
	}
}

func (e *expander[S]) Expand(_ uint64, out *model.Out) (obliged bool) {
	state, cursor, actions := e.state, e.machine.cursor, e.actions
	enabled, count := e.enabled[:len(actions)], 0
	for i := range actions {
		cursor.At = actions[i].site
		if actions[i].when(state) {
			enabled[count] = int32(i)
			count++
		}
	}
	maps := e.encoder.Maps
	e.verify(e.mirror)
	audit := e.due(e.encoder.Maps > maps)
	e.stepping = true
	for _, i := range enabled[:count] {
		a := &actions[i]
		if obliged = obliged || a.obligatory; !a.audited {
			a.audited, out.Fired[i], audit = true, true, true
		}
		if cursor.At = a.site; a.do == nil {
			e.branch(i, out)
			continue
		}
		a.do(state)
		if first, ok := e.untouched(); !ok || out.All {
			e.emit(i, first, nil, out)
		}
	}
	if e.stepping = false; audit && cursor.Care == guard.Searching {
		e.machine.Steps(model.State{e.machine.encode(state)})
	}
	return obliged
}

func (e *expander[S]) branch(action int32, out *model.Out) {
	chooser := e.machine.chooser
	for chooser.Begin(); chooser.Next(); {
		e.machine.Actions[action].Branch(e.state, chooser)
		e.emit(action, 0, chooser.Failed(), out)
	}
}

// emit adds the state that a step has just left in the mirror.
func (e *expander[S]) emit(action int32, first int, failed []int, out *model.Out) {
	start := len(out.Records)
	switch changed := e.undo(out.Add(e.Key, 0), first); {
	case out.All:
		out.Edges = append(out.Edges, model.Edge{Action: action, Failed: e.space.Failure(failed)})
	case !changed:
		out.Records = out.Records[:start]
	}
}

// due says whether the machine should run this state's steps too, which reruns
// them to see that they are functions. The first states all get that, and later
// ones ever more rarely. Those with maps get it most, as map order is the usual leak.
func (e *expander[S]) due(hasMaps bool) bool {
	if hasMaps {
		e.withMaps++
		return e.withMaps < 4096 || e.withMaps%128 == 0
	}
	e.expanded++
	return e.expanded < 128 || e.expanded < 8192 && e.expanded%32 == 0 || e.expanded%8192 == 0
}
