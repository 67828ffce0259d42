package plain

import (
	"reflect"
	"sync/atomic"

	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
)

// audit decides in which states the machine runs the steps too. It reruns them
// to see that they are functions, and learns what the scope needs to know.
type audit struct {
	due      bool // in this state, if it is a search's
	needed   bool // in this state, whatever it is run for
	expanded int
	// spent is the work of the audits of states with maps, less what ordinary states have earned.
	spent int
}

// audits counts those of all workers in a space.
type audits struct {
	states        atomic.Int64 // up to earlyStates
	steps, guards guard.Counts
}

// share makes the machine count with the others of a space.
func (m *machine) share(space *tables.Space) {
	shared, _ := space.Memo.LoadOrStore(reflect.TypeFor[audits](), new(audits))
	m.audits = shared.(*audits)
	m.auditor.Counts, m.guards.Counts = &m.audits.steps, &m.audits.guards
}

// So many first states are all audited, and so many early ones often.
const firstStates, earlyStates = 128, 8192

// Map order is the usual leak, so states with maps are audited as often as a
// budget allows. Work is counted in bytes that are decoded and encoded.
const (
	mapBudget = 60_000 // lasts a small model for over a thousand states
	earnEvery = 8      // so many states earn one unit
	perStep   = 8      // the work of a step beside its bytes
)

// finish ends the expansion of a state in which so many actions were enabled.
func (e *expander) finish(enabled int) {
	if len(e.looped) > 0 {
		e.varyOrders()
	}
	e.expanded++
	n := e.expanded
	sampled := n%earlyStates == 0
	if states := &e.machine.audits.states; n < earlyStates && states.Load() < earlyStates && e.machine.cursor.Care == guard.Searching {
		count := states.Add(1)
		sampled = count < firstStates || count%32 == 0
	}
	if e.maps > 0 {
		if n%earnEvery == 0 {
			e.spent = max(0, e.spent-1)
		}
		sampled = e.spent < mapBudget
	}
	if e.renamer != nil {
		e.encoder.Errors += e.renamer.encoder.Errors
		e.renamer.encoder.Errors = 0
	}
	needed := e.needed || e.encoder.Errors > 0 || e.t.Scope().Shares()
	if needed || (e.due || sampled) && e.machine.cursor.Care == guard.Searching {
		bytes := e.bytes()
		if e.maps > 0 && sampled {
			e.spent += (enabled + 1) * (perStep + len(bytes))
		}
		e.machine.Steps(model.State{bytes})
		e.due, e.needed, e.encoder.Errors = false, false, 0
	}
}
