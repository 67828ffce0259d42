package network

import (
	"encoding/binary"
	"fmt"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
)

// locality implements model.Locality.
type locality struct{ d *Definition }

func (l locality) Obstacle() string {
	d := l.d
	switch {
	case len(d.observers) > 0:
		return fmt.Sprintf("the observer %q sees every step", d.observers[0].Name)
	case len(d.Globals) > 0:
		return fmt.Sprintf("the global step %q belongs to no process", d.Globals[0].Name)
	case len(d.Stops) > 0:
		return "StopWhen lets any step disable all the others"
	case d.Sets:
		return "with duplicates=any a send does not commute with the delivery of the same message"
	case d.Represent != nil || d.Times != layer.KeepTimes:
		return "each step is followed by " + d.prog.Renaming
	}
	for _, p := range d.Processes {
		for _, a := range p.Actions {
			if a.Needs != nil && !d.waits(a) {
				return fmt.Sprintf("the action %q has a guard on the whole world", a.Name)
			}
		}
	}
	return ""
}

func (l locality) Unordered() bool { return l.d.Unordered }

func (l locality) Spontaneous(process int) (all []model.Spontaneous) {
	d, p := l.d, &l.d.Processes[process]
	for i, a := range p.Actions {
		all = append(all, model.Spontaneous{Action: p.firstAction + i, Free: a.Budget == 0, Waits: d.waits(a)})
	}
	return append(all, model.Spontaneous{Action: p.crash}, model.Spontaneous{Action: p.recovery})
}

func (l locality) Rename(e model.Event, r codec.Renaming) model.Event {
	from, to := r.Name(e.Action-l.d.Processes[e.Process].firstDelivery), r.Name(e.Process)
	return model.Event{Process: to, Action: l.d.Processes[to].firstDelivery + from, Message: r.Apply(l.d.Message, e.Message)}
}

// reactor implements model.Reactor.
type reactor struct{ m *machine }

func (l locality) NewReactor(cursor *guard.Cursor) model.Reactor {
	m := l.d.newMachine(cursor)
	m.speculating = true
	m.memo = nil             // the caller remembers
	m.auditor.Strict = false // most inputs never arise, and those that the search meets are audited again
	return reactor{m}
}

func (r reactor) React(local, down string, e model.Event) (all []model.Reaction, asksUp bool) {
	m, p := r.m, &r.m.Processes[e.Process]
	m.chooser.Forbid(false) // the last guard may have panicked
	var made reaction
	switch isDown := down[e.Process] != 0; {
	case e.Action >= p.firstDelivery && e.Action < p.crash:
		_, made = m.receive(local, down, e.Action-p.firstDelivery, e.Process, e.Message)
	case isDown == (e.Action == p.recovery):
		if e.Action >= p.crash {
			down = toggle(down, e.Process)
		}
		_, h := m.handlerOf(e.Action)
		made = m.react(localInput(h, e.Process, local, down))
	}
	for _, o := range made.outcomes {
		var recorded []byte
		for _, entry := range o.logged {
			recorded = codec.AppendText(binary.AppendUvarint(recorded, uint64(entry.part)), entry.bytes)
		}
		all = append(all, model.Reaction{Local: o.local, Down: down, Sent: o.sent, Recorded: string(recorded), Failed: o.failed})
	}
	return all, made.asksUp
}

func (r reactor) Spend(spent string, action int) (after string, ok bool) {
	process, _ := r.m.handlerOf(action)
	var budget int
	switch p := &r.m.Processes[process]; action {
	case p.crash:
		budget = Crashes
	case p.recovery:
		budget = Recoveries
	default:
		budget = p.Actions[action-p.firstAction].Budget
	}
	if !r.left(spent, budget) {
		return "", false
	}
	return r.m.spendOne(spent, budget), true
}

func (r reactor) left(spent string, budget int) bool {
	return r.m.spent(spent)[budget] < r.m.Budgets[budget].Limit
}

func (r reactor) Threats(spent string) (toMessages, toProcesses bool) {
	return r.left(spent, Losses) || r.left(spent, Duplicates), r.left(spent, Crashes) || r.left(spent, Recoveries)
}

func (r reactor) Passes(process int, local string, test int) bool {
	return r.m.tests[test].meets(r.m.Processes[process].Type.New(local))
}
