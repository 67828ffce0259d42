// Package sample makes traces for the formats' tests, without the checker.
package sample

import (
	"slices"
	"strconv"

	"mcheck/traces"
)

// Name returns a name.
func Name(text string) traces.Value { return traces.Value{Kind: traces.Name, Text: text} }

// Int returns an integer.
func Int(n int) traces.Value { return traces.Value{Kind: traces.Int, Text: strconv.Itoa(n)} }

// Of returns a list, a set, a map or a record.
func Of(kind traces.Kind, items ...traces.Value) traces.Value {
	return traces.Value{Kind: kind, Items: items}
}

// Field returns a value as a record's field.
func Field(name string, v traces.Value) traces.Value {
	v.Field = name
	return v
}

// Message returns a message with a kind and a stamp.
func Message(kind string, stamp int) traces.Value {
	return Of(traces.Record, Field("kind", Name(kind)), Field("stamp", Int(stamp)))
}

// run builds a message-passing trace step by step. Each process has a phase and
// counts the messages that it has received.
type run struct {
	traces.Trace
	phases   []string
	received []int
	down     []int
	pending  []int
}

func newRun(model string, processes ...string) *run {
	r := &run{phases: slices.Repeat([]string{"idle"}, len(processes)), received: make([]int, len(processes))}
	r.Trace = traces.Trace{Model: model, Outcome: traces.Counterexample, Processes: processes}
	r.record()
	return r
}

// record sets the state at the last position.
func (r *run) record() *run {
	s := traces.State{Value: Of(traces.Record), Down: append([]int(nil), r.down...)}
	for p, name := range r.Processes {
		s.Value.Items = append(s.Value.Items,
			Field(name, Of(traces.Record, Field("phase", Name(r.phases[p])), Field("received", Int(r.received[p])))))
		s.Phases = append(s.Phases, traces.Phase{})
		if r.phases[p] != "idle" {
			s.Phases[p] = traces.Phase{Name: r.phases[p], Strong: r.phases[p] == "critical"}
		}
	}
	for _, i := range r.pending {
		m := r.Messages[i]
		at := slices.IndexFunc(s.Channels, func(c traces.Channel) bool { return c.From == m.From && c.To == m.To })
		if at < 0 {
			at, s.Channels = len(s.Channels), append(s.Channels, traces.Channel{From: m.From, To: m.To})
		}
		s.Channels[at].Messages = append(s.Channels[at].Messages, m.Value)
	}
	*r.At(len(r.Steps)) = s
	return r
}

// act adds a step of a process, which leaves it in a phase.
func (r *run) act(kind traces.StepKind, p int, action, phase string) *run {
	r.Steps = append(r.Steps, traces.Step{Kind: kind, Action: action, Process: r.Processes[p], Message: -1})
	r.phases[p] = phase
	r.down = slices.DeleteFunc(r.down, func(q int) bool { return q == p })
	if kind == traces.Crash {
		r.down = append(r.down, p)
	}
	return r.record()
}

// send adds a message to the last step, or to the initial state.
func (r *run) send(from, to int, v traces.Value) *run {
	if last := len(r.Steps) - 1; last >= 0 {
		r.Steps[last].Sent = append(r.Steps[last].Sent, len(r.Messages))
	}
	r.pending = append(r.pending, len(r.Messages))
	r.Messages = append(r.Messages, traces.Message{From: from, To: to, Value: v, Sent: len(r.Steps)})
	return r.record()
}

// handle adds a step that acts on a message.
func (r *run) handle(kind traces.StepKind, i int) *run {
	m := r.Messages[i]
	step := traces.Step{Kind: kind, Action: string(kind), Message: i}
	if kind == traces.Delivery || kind == traces.Drop {
		step.Process = r.Processes[m.To]
	}
	r.Steps = append(r.Steps, step)
	if kind == traces.Duplication {
		return r.send(m.From, m.To, m.Value)
	}
	if kind == traces.Delivery {
		r.received[m.To]++
	}
	r.Messages[i].Ended = len(r.Steps)
	r.pending = slices.DeleteFunc(r.pending, func(j int) bool { return j == i })
	return r.record()
}
