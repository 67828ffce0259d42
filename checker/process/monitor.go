package process

import (
	"fmt"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer/network"
)

// Monitor follows the events of type E that handlers report, in a state of type S
// that properties can read and the algorithm cannot. Unlike an [Observer] it has no
// part in any other step, so those still commute.
type Monitor[S, E any] struct{ def *network.Record }

// NewMonitor adds a monitor. update changes its state in place for each event, in
// the order of the run. It is remembered for each distinct state and event, so it must
// depend on nothing else. The state counts in the search, so keep it as small as will do.
func NewMonitor[S, E, M any](sys *System[M], name string, initial S, update func(state *S, event E)) *Monitor[S, E] {
	if update == nil {
		guard.Failf("has a monitor %q without a function", name)
	}
	t := typeOf[S](sys.def.Message.Scope(), "monitor")
	r := &network.Record{
		Site: guard.Here(fmt.Sprintf("monitor %q", name)), Name: name, Type: t, Event: typeOf[E](sys.def.Message.Scope(), "reported event"), Initial: bytesOf(t, initial),
		Update: func(state, event any) { update(state.(*S), *event.(*E)) },
	}
	sys.def.Records = append(sys.def.Records, r)
	return &Monitor[S, E]{r}
}

// Report gives the monitor a copy of an event, as part of a process's step.
func (m *Monitor[S, E]) Report(p Process, event E) { p.inner().Report(m.def, codec.Pointer(&event)) }

// State returns the monitor's state in a world.
func (m *Monitor[S, E]) State(w *World) *S { return w.inner().Value(m.def.Part()).(*S) }

// Hide leaves the monitor's state out of traces. It is still state.
func (m *Monitor[S, E]) Hide() *Monitor[S, E] {
	m.def.Hidden = true
	return m
}
