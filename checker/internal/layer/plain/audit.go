package plain

import (
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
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
	sampled := n < 128 || n < 8192 && n%32 == 0 || n%8192 == 0
	if e.maps > 0 {
		if n%earnEvery == 0 {
			e.spent = max(0, e.spent-1)
		}
		sampled = e.spent < mapBudget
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
