package network

import (
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
)

// World is a whole state, as the user's functions see it. Its parts are decoded
// when they are asked for: into copies of its own if it may be changed, and
// else through a cache.
type World struct {
	machine *machine
	parts   model.State
	own     []any        // by part
	reader  codec.Reader // makes those copies

	// In place of parts, a world inside the search has their numbers.
	ids []uint64
	// trail, if set, is told of every read. offset is where ids lie among the fields of its tree.
	trail  *tables.Trail
	offset int
	// epoch is 0 unless it counts up whenever ids change, so that answers can be kept until then.
	epoch uint64
}

// Letter is a decoded message in transit.
type Letter struct {
	From, To int
	Message  any // a pointer
}

// Definition returns the system that the world belongs to.
func (w *World) Definition() *Definition { return w.machine.Definition }

// note says that the running function depends on a part.
func (w *World) note(part int) {
	if w.trail != nil {
		w.trail.Note(tables.Source(w.offset+part), uint32(w.ids[part]))
	}
}

// part returns a part's bytes, without noting that.
func (w *World) part(i int) string {
	if w.ids != nil {
		return w.machine.cache.tables[i].Value(uint32(w.ids[i]))
	}
	return w.parts[i]
}

func (w *World) state() model.State {
	s := make(model.State, w.machine.prog.Parts)
	for i := range s {
		s[i] = w.part(i)
	}
	return s
}

func (w *World) show() string { return w.machine.Show(w.state()).Value.String() }

// Value returns a pointer to a process's or a record's value.
func (w *World) Value(part int) any {
	w.note(part)
	return w.value(part)
}

// value is Value without noting that.
func (w *World) value(part int) any {
	if w.machine.mayBeEmpty[part] && w.own == nil {
		if variant := w.variant(part); variant != nil {
			return variant
		}
	}
	if w.ids != nil && w.own == nil {
		if known := w.machine.cache.byID[part].Find(w.ids[part]); known != nil {
			return *known
		}
	}
	return w.load(part)
}

func (w *World) load(part int) any {
	m := w.machine
	switch {
	case w.own != nil:
		if w.own[part] == nil {
			w.own[part] = m.decode(&w.reader, part, w.part(part))
		}
		return w.own[part]
	case w.ids == nil:
		return m.cachedByBytes(part, w.parts[part])
	}
	return m.cachedByID(part, w.ids[part])
}

// IsUp reports whether a process is up.
func (w *World) IsUp(id int) bool {
	m := w.machine
	m.exists("asks about", id)
	if !m.anyDown {
		return true
	}
	w.note(m.downPart())
	m.readDown = true
	return w.part(m.downPart())[id] == 0
}

// AllUp reports whether no process can ever be down.
func (w *World) AllUp() bool { return !w.machine.anyDown }

// channels yields the parts of the channels that are not empty.
func (w *World) channels(yield func(int) bool) {
	m := w.machine
	for part := m.channels; part < m.prog.Parts; part++ {
		part = int(w.ask(probe{kind: nextChannel, index: part}))
		if part == m.prog.Parts || !yield(part) {
			return
		}
	}
}

// Letters yields the messages in transit, channel by channel.
func (w *World) Letters(yield func(*Letter) bool) {
	for part := range w.channels {
		letters := w.Value(part).([]Letter)
		for i := range letters {
			if !yield(&letters[i]) {
				return
			}
		}
	}
}

func (m *machine) decode(r *codec.Reader, part int, bytes string) any {
	if part < m.channels {
		r.Rest = bytes
		return r.New(m.typeOf(part))
	}
	var decoded []Letter
	for _, l := range lettersOf(bytes) {
		decoded = append(decoded, m.open(r, part, l.message))
	}
	return decoded
}

func (m *machine) open(r *codec.Reader, part int, message string) Letter {
	r.Rest = message
	from, to := m.ends(part)
	return Letter{from, to, r.New(m.Message)}
}

// encode returns a value's bytes, and allocates nothing if they are still the old ones.
func (m *machine) encode(t *codec.Type, pointer any, old string) string {
	if bytes := m.encoder.Encode(t, codec.Address(pointer)); string(bytes) != old {
		return string(bytes)
	}
	return old
}

func (m *machine) View(s model.State, slot int) any {
	if slot == model.Keep {
		return m.Wrap(m.world(s).writable(0))
	}
	slot = max(slot, 0) // a world is always made anew
	m.views[slot] = World{machine: m, parts: s}
	return m.Wrap(&m.views[slot])
}

func (m *machine) world(s model.State) *World { return &World{machine: m, parts: s} }

// writable returns a copy of the world that may be changed. Each shuffle fills its maps in another order.
func (w *World) writable(shuffle int) *World {
	fresh := *w
	fresh.own, fresh.reader = make([]any, w.machine.prog.Parts), codec.Reader{Shuffle: shuffle, Copies: w.machine.copies}
	return &fresh
}
