package network

import (
	"crypto/sha256"
	"reflect"
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/contents"
	"mcheck/checker/internal/fatal"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
	"mcheck/internal/orders"
)

// An object's local state is the bytes of its view, and then its identity. So all that decodes
// a local state gets the view. A handler gets the object, which is rebuilt from a history of its inputs.

// Objects is what a role of real objects has besides.
type Objects struct {
	guard.Site
	Shape *contents.Shape
	// New and View both return a pointer.
	New  func(process int) any
	View func(object any) any
}

// visible returns a part's bytes without the identity that an object has.
func (d *Definition) visible(part int, bytes string) string {
	if part < len(d.Processes) && d.Processes[part].Objects != nil {
		return bytes[:len(bytes)-sha256.Size]
	}
	return bytes
}

func (d *Definition) refuseEdit(part int) {
	if part < len(d.Processes) && d.Processes[part].Objects != nil {
		guard.Failf("changes the view of %s, which is an object; only its own handlers can change it", d.Names[part])
	}
}

// constructions is how often an object is made at first, to see that it is always the same.
const constructions = 16

// Construct gives a process that is an object its initial state.
func (d *Definition) Construct(process int) {
	p, m := &d.Processes[process], &machine{Definition: d}
	m.encoder.Copies = new(codec.Copies)
	construct := func() string {
		local, _ := m.stateOf(process, p.Objects.New(process))
		return local
	}
	p.Initial = codec.Run(m.encoder.Copies, codec.NoProbe, construct, nil)
	if err := p.Objects.Shape.CheckNames(); err != nil {
		guard.Failf("cannot leave a field out of the objects of role %q: %v", p.Name, err)
	}
	for range constructions {
		if construct() != p.Initial {
			p.Objects.Failf("%s", m.unsteady(process, nil, nil))
		}
	}
}

func (d *Definition) fillObjects() {
	i := slices.IndexFunc(d.Processes, func(p Process) bool { return p.Objects != nil })
	if i < 0 {
		return
	}
	objects := d.Processes[i].Objects
	if d.Times != layer.KeepTimes {
		objects.Failf("holds times that cannot be renamed; do without ShiftTimes and RankTimes")
	}
	if y := &d.prog.Symmetry; y.Groups != nil {
		y.Problem, y.File, y.Line = "the IDs inside a real object cannot be renamed", objects.File, objects.Line
	}
	d.prog.Assumes = append(d.prog.Assumes, "objects with equal contents behave alike")
	d.classes.prepare(len(d.Processes))
	d.prog.HasObjects, d.prog.Fault = true, d.classes.fault.Load
}

// probingOf says how to probe a handler's input. An object is no copy, and a protobuf message is as its wire format has it.
func (m *machine) probingOf(in input) codec.Probing {
	onWire := m.Message.Kind == reflect.Pointer && m.Message.Elem.Protobuf
	if m.Processes[in.process].Objects != nil && in.handler.When == nil && (in.from < 0 || onWire) {
		return codec.NoProbe
	}
	return probing(&m.handlerInputs, probedHandlerInputs)
}

// stateOf returns an object's local state, and a hash of what that leaves out. The view comes first, so that a change that it makes shows.
func (m *machine) stateOf(process int, object any) (local string, rest uint64) {
	p := &m.Processes[process]
	view := m.encoder.Encode(p.Type, codec.Address(p.Objects.View(object)))
	id := m.contents.Identify(p.Objects.Shape, codec.Address(object))
	return string(view) + string(id[:]), m.contents.Rest()
}

// runObject runs a handler on an object, with the choices of the chooser's run, and appends the outcome unless it is rejected.
func (m *machine) runObject(outcomes []outcome, in input, again bool) []outcome {
	made := &reply{local: in.local, logged: m.context.logged}
	if in.handler.Do != nil {
		made = m.step(in, again)
	}
	if m.chooser.Rejected() {
		return outcomes
	}
	step := m.chooser.Step()
	return append(outcomes, outcome{made.local, made.sent, made.logged, step.Choices, step.Failed, step.Note, step.Reports})
}

// step returns an object's reply to an input. again says that it is being audited, so a reply that is known will not do.
func (m *machine) step(in input, again bool) *reply {
	if fault := m.classes.fault.Load(); fault != nil && m.cursor.Care == guard.Searching {
		fatal.Panic(fault)
	}
	from := m.classOf(in.process, in.local)
	if orders.Governed() || m.copies.Varied() { // the caller compares such a run, and no history could repeat it
		return m.feed(in.handler, m.rebuild(from, from.first), &m.context)
	}
	e := event{handler: m.handlerNumber(in), from: in.from, message: in.message, down: m.classes.allUp}
	if known := m.classes.plainReply(from, e, m.auditsObjects()); known != nil && !again && !m.tracing && !orders.Enabled() {
		return known
	}
	fed, ok := m.classes.takeSpare(from, nil)
	if !ok {
		fed = live{object: m.rebuild(from, from.first)}
		fed.variant = variant{from.first, m.contents.Rest()}
	}
	made := m.feed(in.handler, fed.object, &m.context)
	e.choices = made.choices
	if made.asksUp {
		e.down = in.down
	}
	m.learn(from, fed.variant, e, made, m.context.State)
	if m.auditsObjects() {
		m.compareVariants()
	}
	return made
}

// reply is what an object does on an event.
type reply struct {
	local    string // "" if it rejects its choices, or panics
	sent     []model.Message
	logged   []logged
	failed   []int
	choices  string
	panicked string

	by     *history // that of the object
	rest   uint64   // see stateOf
	asksUp bool
	tried  bool // its trials have been planned
	// plain says that it has made no choice, and told the machine nothing else, so it can be given again without the object.
	plain bool
}

func (r *reply) equal(other *reply) bool {
	return r.local == other.local && r.choices == other.choices && r.panicked == other.panicked && r.asksUp == other.asksUp &&
		slices.Equal(r.sent, other.sent) && slices.Equal(r.logged, other.logged) && slices.Equal(r.failed, other.failed)
}

// feed runs a handler on an object.
func (m *machine) feed(h *Handler, object any, c *Context) *reply {
	asked, errors := m.asksUp, m.encoder.Errors
	c.State, m.asksUp = object, false
	h.Do(c)
	fatal.Resume()
	made := &reply{choices: c.Chooser.Choices(), asksUp: m.asksUp}
	m.asksUp = m.asksUp || asked
	if c.Chooser.Rejected() {
		return made
	}
	// Real code often sends as it ranges over a map, in an order that no channel can tell from another.
	made.sent, made.logged, made.failed = m.inChannels(c.sent), c.logged, c.Chooser.Failed()
	made.local, made.rest = m.stateOf(c.ID, c.State)
	made.plain = made.choices == "" && made.failed == nil && !made.asksUp && m.encoder.Errors == errors
	return made
}

// contextFor returns a context in which an event happens again.
func (m *machine) contextFor(process int, e event) *Context {
	c := &Context{ID: process, From: e.from, Chooser: m.chooser.Repeat(e.choices), machine: m, down: e.down}
	if e.from >= 0 {
		c.Message = m.Message.New(e.message)
	}
	if p := &m.Processes[process]; p.handler(e.handler) == &p.Recover {
		for _, restart := range m.Restarts {
			restart(c)
		}
	}
	return c
}

// replay makes an object and feeds it a history.
func (m *machine) replay(process int, h *history) any {
	p := &m.Processes[process]
	var sorted orders.Control // these loops have been varied before
	sorted.Begin()
	defer sorted.End()
	object := p.Objects.New(process)
	asksUp := m.asksUp
	for _, e := range h.events() {
		c := m.contextFor(process, e)
		c.State, c.replaying = object, true
		p.handler(e.handler).Do(c)
		object = c.State
	}
	m.asksUp = asksUp
	return object
}

// rebuild returns a new object of a class.
func (m *machine) rebuild(of *class, h *history) any {
	object := m.replay(of.process, h)
	id := m.contents.Identify(m.Processes[of.process].Objects.Shape, codec.Address(object))
	if string(id[:]) != of.identity {
		m.condemn(of.process, m.notRebuilt(of, h))
	}
	return object
}

// fixedHandlers names the handlers that come before the actions, in the order in which checkpoints number them.
var fixedHandlers = [...]string{"start", "receive", "crash", "recover"}

func (r *Role) handler(number int) *Handler {
	fixed := [len(fixedHandlers)]*Handler{&r.Start, &r.Receive, &r.Crash, &r.Recover}
	if number < len(fixed) {
		return fixed[number]
	}
	return &r.Actions[number-len(fixed)].Handler
}

func (m *machine) handlerNumber(in input) (number int) {
	for m.Processes[in.process].handler(number) != in.handler {
		number++
	}
	return number
}
