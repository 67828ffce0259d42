package network

import (
	"fmt"
	"slices"
	"strings"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
	"mcheck/internal/orders"
)

// Context is what a handler works on.
type Context struct {
	State    any // a pointer to a copy of the local state
	ID, From int
	Message  any // a pointer, in a delivery
	Chooser  *layer.Chooser

	machine *machine
	down    string
	sent    []model.Message
	logged  []logged
	// replaying is set while an object is rebuilt, when what it sends has been sent before.
	replaying bool
}

type logged struct {
	part  int
	bytes string
}

// N returns the number of processes.
func (c *Context) N() int { return len(c.down) }

// IsUp reports whether a process is up.
func (c *Context) IsUp(id int) bool {
	c.machine.exists("asks about", id)
	c.machine.asksUp = true
	return c.down[id] == 0
}

// Send copies the message at p into the channels to some processes.
func (c *Context) Send(p codec.Pointer, to ...int) {
	m := c.machine
	if c.replaying {
		return
	}
	bytes := string(m.encoder.EncodeSent(m.Message, p))
	for _, id := range to {
		m.exists("sends to", id)
		if m.Processes[id].Receive.Do == nil {
			guard.Failf("sends to %s, whose role has no Receive handler; add one", m.Names[id])
		}
		if len(c.sent) > 1<<20 {
			guard.Failf("sends more than a million messages")
		}
		c.sent = append(c.sent, model.Message{From: c.ID, To: id, Bytes: bytes})
	}
}

// Log copies the value at p to the end of a log.
func (c *Context) Log(log *Record, p codec.Pointer) {
	c.logged = append(c.logged, logged{log.part, string(c.machine.encoder.Encode(log.Type.Elem, p))})
}

func (d *Definition) exists(verb string, id int) {
	if id < 0 || id >= len(d.Processes) {
		guard.Failf("%s process %d, which does not exist; the processes are 0 to %d", verb, id, len(d.Processes)-1)
	}
}

// input is all that a handler can depend on.
type input struct {
	handler              *Handler
	process, from        int // from is -1 unless there is a message
	local, message, down string
}

// outcome is one thing that a handler can do. It is never changed.
type outcome struct {
	local   string
	sent    []model.Message
	logged  []logged
	choices []int
	failed  []int
	note    string
	reports []model.Report
}

func (o outcome) equal(other outcome) bool {
	return o.local == other.local && slices.Equal(o.sent, other.sent) && slices.Equal(o.logged, other.logged) && slices.Equal(o.failed, other.failed)
}

// sameOutcomes lets a loop over a map send in any order that the channels cannot tell from another.
func (m *machine) sameOutcomes(first, second []outcome) bool {
	inChannels := func(o outcome) outcome {
		o.sent = m.inChannels(o.sent)
		return o
	}
	return slices.EqualFunc(first, second, func(a, b outcome) bool {
		return a.equal(b) || orders.Enabled() && inChannels(a).equal(inChannels(b))
	})
}

// inChannels sorts messages as far as the channels cannot tell.
func (d *Definition) inChannels(sent []model.Message) []model.Message {
	return slices.SortedStableFunc(slices.Values(sent), func(a, b model.Message) int {
		if d.Unordered && a.To == b.To {
			return strings.Compare(a.Bytes, b.Bytes)
		}
		return a.To - b.To
	})
}

// reaction is what a handler can do: nothing if its guard is false.
type reaction struct {
	outcomes []outcome
	asksUp   bool
	doubted  bool // see noticesTimes
}

func (m *machine) react(in input) (r reaction) {
	p := &m.Processes[in.process]
	switch {
	case in.handler == &p.Crash && p.Crash.Do == nil:
		return reaction{outcomes: []outcome{{local: p.Initial}}}
	case m.memo == nil:
		m.cursor.Attempt(func() { r = m.audit(in) })
		return r
	}
	return m.recall(in)
}

// audit runs a handler, as often as it takes to trust that it is a function.
func (m *machine) audit(in input) reaction {
	maps := m.encoder.Maps
	m.asksUp = false
	first := codec.Run(m.copies, m.probingOf(in), func() []outcome {
		return guard.InEveryOrder(&in.handler.Site, func() []outcome { return m.run(in, 0) }, guard.Outcome[[]outcome]{
			Same: m.sameOutcomes, Show: func(o []outcome) []string { return m.showOutcomes(in, o) }, Input: func() string { return m.showInput(in) },
		})
	}, m.sameOutcomes)
	auditor := &m.auditor
	if m.Processes[in.process].Objects != nil {
		auditor = &m.lesser // each input is run again on another history in any case
	}
	runs := layer.Runs(auditor, m.copies, &in.handler.Site, m.encoder.Maps > maps || m.inputMaps)
	for shuffle := 1; shuffle < guard.Affordable(runs, len(first)); shuffle++ {
		if second := m.run(in, shuffle); !m.sameOutcomes(first, second) {
			in.handler.Differs(m.showInput(in), m.showOutcomes(in, first), m.showOutcomes(in, second))
		}
	}
	r := reaction{outcomes: first, asksUp: m.asksUp}
	r.doubted = m.noticesTimes(in, first)
	return r
}

func (m *machine) run(in input, shuffle int) (outcomes []outcome) {
	c, t := &m.context, m.Processes[in.process].Type
	m.cursor.At = &in.handler.Site
	for m.chooser.Begin(); m.chooser.Next(); {
		m.prepare(in, shuffle)
		if when := in.handler.When; when != nil && len(outcomes) == 0 {
			m.chooser.Forbid(true)
			enabled := when(c)
			m.chooser.Forbid(false)
			if len(c.sent)+len(c.logged) > 0 || !m.encoder.Equal(t, codec.Address(c.State), m.visible(in.process, in.local)) {
				in.handler.Failf("has a guard that changes the state or sends; only its step may do that")
			}
			if !enabled {
				return nil
			}
		}
		for i := 0; i < len(m.Restarts) && in.handler == &m.Processes[in.process].Recover; i++ {
			m.Restarts[i](c)
		}
		if m.Processes[in.process].Objects != nil {
			outcomes = m.runObject(outcomes, in, shuffle > 0)
			continue
		}
		if in.handler.Do != nil {
			in.handler.Do(c)
		}
		if m.chooser.Rejected() {
			continue
		}
		step := m.chooser.Step()
		outcomes = append(outcomes, outcome{m.encode(t, c.State, in.local), c.sent, c.logged, step.Choices, step.Failed, step.Note, step.Reports})
	}
	return outcomes
}

// prepare gives the context fresh copies of a handler's input.
func (m *machine) prepare(in input, shuffle int) {
	r := codec.Reader{Rest: in.local, Shuffle: shuffle, Copies: m.copies}
	m.context = Context{State: r.New(m.Processes[in.process].Type), ID: in.process, From: in.from, Chooser: m.chooser, machine: m, down: in.down}
	if in.from >= 0 {
		r.Rest = in.message
		m.context.Message = r.New(m.Message)
	}
	m.inputMaps = r.Maps > 0
}

func (m *machine) showInput(in input) string {
	shown := m.Names[in.process] + " in " + m.Names.State(m.Processes[in.process].Type, in.local).String()
	if in.from >= 0 {
		shown += fmt.Sprintf(", receiving %s from %s", m.ShowMessage(in.message).Label(), m.Names[in.from])
	}
	return shown
}

func (m *machine) showOutcomes(in input, outcomes []outcome) (shown []string) {
	for _, o := range outcomes {
		parts := []string{m.Names.State(m.Processes[in.process].Type, o.local).String()}
		if m.Processes[in.process].Objects != nil && in.handler != nil {
			parts[0] += fmt.Sprintf(" with contents of hash %.4x", keyOf(in.process, o.local).identity)
		}
		for _, sent := range o.sent {
			parts = append(parts, fmt.Sprintf("sends %s to %s", m.ShowMessage(sent.Bytes).Label(), m.Names[sent.To]))
		}
		shown = append(shown, strings.Join(parts, ", "))
	}
	return shown
}
