package plain

import (
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
)

// In a state with an empty map or slice, every function also runs on a twin
// that has nil and empty swapped. If the two differ, the machine finds out why.

// loadTwin returns the twin, in the current state.
func (e *expander) loadTwin() *expander {
	if e.twin == nil {
		e.twin = newExpander(e.machine, e.keys, len(e.Key), codec.Flipped())
		if e.renamer != nil {
			e.twin.renamer.recent = e.renamer.recent
		}
		e.twinOut.Fired = make([]bool, len(e.actions))
	}
	e.twin.load(e.Key)
	return e.twin
}

func (e *expander) expandBoth(out *model.Out) (obliged bool) {
	if e.renamer != nil {
		e.renamer.unrenamed = e.renamer.unrenamed[:0]
	}
	enabled := e.guards()
	if e.empties == 0 {
		obliged = e.take(enabled, out)
		e.finish(len(enabled))
		return obliged
	}
	twin := e.loadTwin()
	e.expect(func() bool { return slices.Equal(twin.guards(), enabled) })
	for n := range enabled {
		records, edges := len(out.Records), len(out.Edges)
		obliged = e.take(enabled[n:n+1], out) || obliged
		if !e.needed {
			e.takeOnTwin(enabled[n:n+1], out.All, out.Records[records:], out.Edges[edges:])
		}
	}
	e.finish(len(enabled))
	return obliged
}

// expect runs something on the twin, and calls for the machine unless it is true.
func (e *expander) expect(agrees func() bool) {
	agreed := false
	if codec.Attempt(func() { agreed = agrees() }) != nil {
		e.twin.resetAll()
	}
	e.needed = e.needed || !agreed
}

// A panic is dear, so an action that has written to a nil map so many times in a row is tried only once in as many.
const nilWritesInARow = 64

func (e *expander) takeOnTwin(action []int32, all bool, records []uint64, edges []model.Edge) {
	twin, out := e.twin, &e.twinOut
	a := &twin.actions[action[0]]
	if a.nilWrites >= nilWritesInARow && a.nilWrites%nilWritesInARow != 0 {
		a.nilWrites++
		return
	}
	out.All, out.Records, out.Edges = all, out.Records[:0], out.Edges[:0]
	if twin.renamer != nil {
		twin.renamer.unrenamed = twin.renamer.unrenamed[:0]
	}
	switch failure := codec.Attempt(func() { twin.take(action, out) }); {
	case failure == nil:
		a.nilWrites = 0
		e.needed = !slices.Equal(out.Records, records) || !slices.Equal(out.Edges, edges)
	case codec.IsNilMapWrite(failure) && twin.renamer == nil:
		a.nilWrites++
		twin.untouched()
		twin.discard()
	default:
		twin.resetAll()
		e.needed = true
	}
}

// judged returns what a function of the current state or step says, after trying it on the twin.
func judged[R comparable](e *expander, step bool, judge func(*layer.Judge) R) R {
	answer := judge(&e.Judge)
	twin, site := e.loadTwin(), e.Cursor.At
	agreed := false
	if codec.Attempt(func() {
		if step {
			twin.selectStep(e.edge, e.after.Key)
		}
		agreed = judge(&twin.Judge) == answer
	}) != nil {
		twin.resetAll()
	}
	if !agreed {
		m, fresh := e.machine, e.Judge
		codec.Run(m.copies, codec.ProbeNil, func() R {
			fresh.Move.Before = m.newView(e.bytes())
			if step {
				fresh.Move.After = m.newView(e.after.bytes())
			}
			return judge(&fresh)
		}, func(a, b R) bool { return a == b })
	}
	e.Cursor.At = site
	return answer
}

func (e *expander) Holds(condition int) bool {
	if e.empties == 0 {
		return e.Judge.Holds(condition)
	}
	return judged(e, false, func(j *layer.Judge) bool { return j.Holds(condition) })
}

func (e *expander) HoldsAfter(condition int) bool {
	if e.after.empties == 0 {
		return e.Judge.HoldsAfter(condition)
	}
	return judged(e, true, func(j *layer.Judge) bool { return j.HoldsAfter(condition) })
}

func (e *expander) Allows(property int) bool {
	if e.empties+e.after.empties == 0 {
		return e.Judge.Allows(property)
	}
	return judged(e, true, func(j *layer.Judge) bool { return j.Allows(property) })
}

func (e *expander) Mark(measure int) graph.Mark {
	if e.empties+e.after.empties == 0 {
		return e.Judge.Mark(measure)
	}
	return judged(e, true, func(j *layer.Judge) graph.Mark { return j.Mark(measure) })
}
