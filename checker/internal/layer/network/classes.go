package network

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/fatal"
	"mcheck/checker/internal/guard"
)

// event is one input of an object.
type event struct {
	handler, from          int
	message, down, choices string
}

// history is the events that an object has had. That of a new object is nil.
type history struct {
	earlier *history
	last    event
}

func (h *history) events() (events []event) {
	for ; h != nil; h = h.earlier {
		events = append(events, h.last)
	}
	slices.Reverse(events)
	return events
}

// classKey names the objects of one process that have one identity.
type classKey struct {
	process  int
	identity string
}

func keyOf(process int, local string) classKey {
	return classKey{process, local[len(local)-sha256.Size:]}
}

func (k classKey) text() string {
	return string(binary.AppendUvarint(nil, uint64(k.process))) + k.identity
}

// class is what is known of those objects. Its first history stands for all of them.
type class struct {
	classKey
	local string
	first *history

	// The rest is under the lock.
	variants []variant // the first, and some others that must behave as it does
	events   []event   // those that it has been fed
	replies  map[event]*reply
}

type variant struct {
	*history
	rest uint64 // see stateOf
}

// trial is an event that a variant is yet to be fed.
type trial struct {
	of *class
	*history
	event
}

// classes has the classes of all objects, for all goroutines. Which history is the first depends on timing, and decides nothing.
type classes struct {
	sync.Mutex
	known  map[classKey]*class
	trials []trial
	tried  int
	unmet  map[classKey]bool
	// fault is the first sign that an identity does not fix an object's behaviour. Nothing can be trusted after it.
	fault atomic.Pointer[guard.Fault]
}

// A class takes up to so many variants: more while few trials have been made, and more if they differ in what is left out.
const (
	earlyTrials                   = 2_000
	earlyVariants, earlyDifferent = 4, 16
	lateVariants, lateDifferent   = 2, 3
)

func (cs *classes) add(key classKey, local string, first variant) *class {
	c := &class{classKey: key, local: local, first: first.history, variants: []variant{first}, replies: map[event]*reply{}}
	cs.known[key] = c
	return c
}

// classOf returns the class of a local state. One that no handler here has made is initial, or from a checkpoint.
func (m *machine) classOf(process int, local string) *class {
	cs, key := &m.classes, keyOf(process, local)
	cs.Lock()
	defer cs.Unlock()
	if known := cs.known[key]; known != nil {
		return known
	}
	var first *history
	if failure := codec.Attempt(func() { first = m.restore(key) }); failure != nil {
		// Its history has a message of a type that is not known yet. The search now takes the steps that lead here, which make another.
		cs.unmet[key] = true
		fatal.Panic(codec.Unmet(key.String()))
	}
	return cs.add(key, local, variant{history: first})
}

func (k classKey) String() string {
	return fmt.Sprintf("state %x of process %d", k.identity[:8], k.process)
}

// keep puts a class's first history where checkpoints have it: as an event, and the identity that had it.
func (m *machine) keep(key classKey, before string, e event) {
	bytes := binary.AppendUvarint(binary.AppendUvarint([]byte(before), uint64(e.handler)), uint64(e.from+1))
	for _, text := range []string{e.message, e.down, e.choices} {
		bytes = codec.AppendText(bytes, text)
	}
	m.Message.Scope().Keep(key.text(), string(bytes))
}

// restore is the inverse of keep.
func (m *machine) restore(key classKey) *history {
	if known := m.classes.known[key]; known != nil {
		return known.first
	}
	if key == keyOf(key.process, m.Processes[key.process].Initial) {
		return nil
	}
	kept, ok := m.Message.Scope().Kept(key.text())
	if !ok {
		panic(codec.Unmet(key.String()))
	}
	r := codec.Reader{Rest: kept[sha256.Size:]}
	e := event{int(r.Uint()), int(r.Uint()) - 1, r.Text(), r.Text(), r.Text()}
	if e.from >= 0 {
		m.Message.New(e.message)
	}
	return &history{m.restore(classKey{key.process, kept[:sha256.Size]}), e}
}

// learn takes in what the object with one history of a class did on an event.
func (m *machine) learn(from *class, h *history, e event, made reply) {
	if conflict := m.note(from, h, e, &made); conflict != nil {
		m.condemn(from.process, conflict())
	}
}

// note is learn under the lock. It returns what describes a conflict, which runs the model's code, or nil.
func (m *machine) note(from *class, h *history, e event, made *reply) (conflict func() string) {
	cs := &m.classes
	cs.Lock()
	defer cs.Unlock()
	known := from.replies[e]
	switch {
	case known == nil:
		from.replies[e], from.events = made, append(from.events, e)
		for _, v := range from.variants[1:] {
			cs.trials = append(cs.trials, trial{from, v.history, e})
		}
	case !known.equal(made):
		return func() string { return m.unalike(from, h, e, known, made) }
	case h == from.first:
		return nil
	}
	if made.local == "" {
		return nil
	}
	key, arrived := keyOf(from.process, made.local), variant{&history{h, e}, made.rest}
	to := cs.known[key]
	switch {
	case to == nil && key != keyOf(key.process, m.Processes[key.process].Initial):
		cs.add(key, made.local, arrived)
		m.keep(key, from.identity, e)
		if cs.unmet[key] {
			codec.Meet(key.String())
		}
		return nil
	case to == nil:
		to = cs.add(key, m.Processes[key.process].Initial, variant{})
	}
	if to.local != made.local {
		return func() string { return m.unalikeViews(to, arrived.history, made.local) }
	}
	cs.offer(to, arrived)
	return nil
}

// offer makes a history a variant of its class, if that has room.
func (cs *classes) offer(to *class, v variant) {
	room, forDifferent := earlyVariants, earlyDifferent
	if cs.tried+len(cs.trials) > earlyTrials {
		room, forDifferent = lateVariants, lateDifferent
	}
	if !slices.ContainsFunc(to.variants, func(old variant) bool { return old.rest == v.rest }) {
		room = max(room, forDifferent)
	}
	if len(to.variants) >= room {
		return
	}
	to.variants = append(to.variants, v)
	for _, e := range to.events {
		cs.trials = append(cs.trials, trial{to, v.history, e})
	}
}

func (cs *classes) nextTrial() (t trial, ok bool) {
	cs.Lock()
	defer cs.Unlock()
	if len(cs.trials) == 0 {
		return t, false
	}
	t, cs.trials = cs.trials[0], cs.trials[1:]
	cs.tried++
	return t, true
}

// compareVariants feeds variants the events that the first of their class has had. What they become are variants in turn.
func (m *machine) compareVariants() {
	if m.cursor.Care != guard.Searching {
		return
	}
	copies, asksUp := m.encoder.Copies, m.asksUp
	defer func() { m.encoder.Copies, m.asksUp = copies, asksUp }()
	m.encoder.Copies = nil
	for t, ok := m.classes.nextTrial(); ok; t, ok = m.classes.nextTrial() {
		var made reply
		fault := m.cursor.Catch(func() {
			made = m.feed(m.Processes[t.of.process].handler(t.handler), m.rebuild(t.of, t.history), m.contextFor(t.of.process, t.event))
		})
		if fault != nil {
			made.panicked = fault.Message
		}
		m.learn(t.of, t.history, t.event, made)
	}
}
