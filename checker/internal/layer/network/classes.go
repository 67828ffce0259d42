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
	length  int
}

func (h *history) then(e event) *history { return &history{h, e, h.len() + 1} }

func (h *history) len() int {
	if h == nil {
		return 0
	}
	return h.length
}

func (h *history) equal(other *history) bool {
	for h != other && h.len() == other.len() && h.last == other.last {
		h, other = h.earlier, other.earlier
	}
	return h == other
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

// class is what is known of those objects.
type class struct {
	classKey
	local string
	first *history // the one from which they are rebuilt
	// madeFrom is the history of the object that first became one of them, by the last event of first.
	madeFrom *history

	// The rest is under the lock.
	variants []variant // some that must all behave alike
	events   []event   // those that have been tried
	replies  map[event]*reply
}

// classes has the classes of all objects, for all goroutines. Which histories they have depends on timing, and decides nothing.
type classes struct {
	allUp string // the down part in an event that does not depend on it
	// fault is the first sign that an identity does not fix an object's behaviour. Nothing can be trusted after it.
	fault atomic.Pointer[guard.Fault]

	sync.Mutex
	known map[classKey]*class
	unmet map[classKey]bool

	trials  []trial
	planned int // all trials so far

	// spares has objects that have just been fed, each of which saves rebuilding one.
	spares     map[*class][]live
	spareBytes int
}

func (cs *classes) prepare(processes int) {
	cs.allUp, cs.known, cs.unmet, cs.spares = string(make([]byte, processes)), map[classKey]*class{}, map[classKey]bool{}, map[*class][]live{}
}

func (cs *classes) add(key classKey, local string, first *history) *class {
	cs.known[key] = &class{classKey: key, local: local, first: first, replies: map[event]*reply{}}
	return cs.known[key]
}

// plainReply returns a class's reply to an event, if that is known and plain, and tried if it has to be.
func (cs *classes) plainReply(of *class, e event, tried bool) *reply {
	cs.Lock()
	defer cs.Unlock()
	if known := of.replies[e]; known != nil && known.plain && (known.tried || !tried) {
		return known
	}
	return nil
}

// live is an object.
type live struct {
	object any
	variant
	size int
}

// The spares are at most so many of a class, and so large in all.
const classSpares, allSpareBytes = 16, 8 << 20

func (cs *classes) keepSpare(of *class, spare live) {
	if len(cs.spares[of]) >= classSpares {
		return
	}
	if cs.spareBytes > allSpareBytes {
		clear(cs.spares)
		cs.spareBytes = 0
	}
	cs.spares[of], cs.spareBytes = append(cs.spares[of], spare), cs.spareBytes+spare.size
}

// takeSpare takes a spare that fits, which may be any if fits is nil.
func (cs *classes) takeSpare(of *class, fits func(variant) bool) (spare live, ok bool) {
	cs.Lock()
	defer cs.Unlock()
	spares := cs.spares[of]
	i := slices.IndexFunc(spares, func(l live) bool { return fits == nil || fits(l.variant) })
	if i < 0 {
		return spare, false
	}
	spare = spares[i]
	cs.spares[of], cs.spareBytes = slices.Delete(spares, i, i+1), cs.spareBytes-spare.size
	return spare, true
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
	restored := cs.add(key, local, first)
	if first != nil {
		restored.madeFrom = first.earlier
	}
	return restored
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
	return m.restore(classKey{key.process, kept[:sha256.Size]}).then(e)
}

// arrive returns the class that an event leads to, which may be new. The caller holds the lock.
func (m *machine) arrive(from *class, fed *history, e event, local string) *class {
	cs, key := &m.classes, keyOf(from.process, local)
	if known := cs.known[key]; known != nil {
		return known
	}
	if initial := m.Processes[key.process].Initial; key == keyOf(key.process, initial) {
		return cs.add(key, initial, nil)
	}
	m.keep(key, from.identity, e)
	if cs.unmet[key] {
		codec.Meet(key.String())
	}
	to := cs.add(key, local, from.first.then(e))
	to.madeFrom = fed
	return to
}
