package network

import (
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/model"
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
}

// Letter is a decoded message in transit.
type Letter struct {
	From, To int
	Message  any   // a pointer
	Tags     []any // a pointer for each observer
}

// Definition returns the system that the world belongs to.
func (w *World) Definition() *Definition { return w.machine.Definition }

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

// Value returns a pointer to a process's or a record's value.
func (w *World) Value(part int) any {
	if w.ids != nil {
		known, id := w.machine.cache.byID[part], w.ids[part]
		if at := id % cachedValues; at < uint64(len(known)) && known[at].id == id+1 {
			return known[at].value
		}
	}
	return w.load(part)
}

func (w *World) load(part int) any {
	m := w.machine
	switch {
	case w.own != nil:
		if w.own[part] == nil {
			w.own[part] = m.decode(&w.reader, part, w.parts[part])
		}
		return w.own[part]
	case w.ids == nil:
		return m.cached(part, w.parts[part])
	}
	known, at := &m.cache.byID[part], int(w.ids[part]%cachedValues)
	*known = append(*known, make([]numbered, max(0, at+1-len(*known)))...)
	entry := &(*known)[at]
	m.verifyNumbered(part, entry)
	*entry = numbered{w.ids[part] + 1, m.decode(&codec.Reader{}, part, w.part(part))}
	return entry.value
}

// IsUp reports whether a process is up.
func (w *World) IsUp(id int) bool {
	m := w.machine
	if m.exists("asks about", id); !m.anyDown {
		return true
	}
	return w.part(m.downPart())[id] == 0
}

// AllUp reports whether no process can ever be down.
func (w *World) AllUp() bool { return !w.machine.anyDown }

// Letters yields the messages in transit, channel by channel.
func (w *World) Letters(yield func(*Letter) bool) {
	for part := w.machine.channels; part < w.machine.prog.Parts; part++ {
		if w.ids != nil && w.ids[part] == 0 || w.ids == nil && w.parts[part] == "" {
			continue
		}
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
		decoded = append(decoded, m.open(r, part, l))
	}
	return decoded
}

// open decodes a letter. One that has no tags yet gets zero values.
func (m *machine) open(r *codec.Reader, part int, l letter) Letter {
	r.Rest = l.message
	opened := Letter{Message: r.New(m.Message)}
	opened.From, opened.To = m.ends(part)
	r.Rest = l.tags
	for _, o := range m.observers {
		if l.tags == "" {
			opened.Tags = append(opened.Tags, o.Tag.New(o.noTag))
		} else {
			opened.Tags = append(opened.Tags, r.New(o.Tag))
		}
	}
	return opened
}

func (m *machine) encode(t *codec.Type, pointer any) string {
	return string(m.encoder.Encode(t, codec.Address(pointer)))
}

func (m *machine) encodeTags(l *Letter) (tags string) {
	for i, o := range m.observers {
		tags += m.encode(o.Tag, l.Tags[i])
	}
	return tags
}

func (m *machine) View(s model.State, slot int) any {
	if slot == model.Keep {
		return m.Wrap(m.writable(s))
	}
	m.views[slot] = World{machine: m, parts: s}
	return m.Wrap(&m.views[slot])
}

func (m *machine) writable(s model.State) *World {
	return &World{machine: m, parts: s, own: make([]any, len(s))}
}

// shuffled returns a writable world whose maps are filled in another order.
func (m *machine) shuffled(s model.State, shuffle int) *World {
	w := m.writable(s)
	w.reader.Shuffle = shuffle
	return w
}
