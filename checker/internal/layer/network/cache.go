package network

import (
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/tables"
)

// cache holds the decoded parts that read-only worlds share. Each is checked
// against its bytes before it is dropped, so no change to one goes unseen.
type cache struct {
	byBytes map[cacheKey]any
	reader  codec.Reader

	// The rest is for worlds of numbers, by part.
	tables []*tables.Table
	empty  []uint64 // the number of each empty channel
	byID   []tables.Row[any]
}

type cacheKey struct {
	part  int
	bytes string
}

const cachedValues = 1 << 14

func (m *machine) cachedByBytes(part int, bytes string) any {
	c, key := &m.cache, cacheKey{part, bytes}
	value, ok := c.byBytes[key]
	if !ok {
		if len(c.byBytes) >= cachedValues {
			m.verifyByBytes()
			clear(c.byBytes)
		}
		value = m.decodeShared(part, bytes)
		c.byBytes[key] = value
	}
	return value
}

func (m *machine) cachedByID(part int, id uint64) any {
	c := &m.cache
	row := &c.byID[part]
	if known := row.Find(id); known != nil {
		return *known
	}
	if rival, ok := row.Rival(id); ok {
		m.verifyByID(part, rival)
	}
	return *row.Put(id, m.decodeShared(part, c.tables[part].Value(uint32(id))))
}

func (m *machine) Verify(all bool) {
	for i := range m.views {
		m.verifyWorld(&m.views[i])
	}
	if !all {
		return
	}
	m.verifyByBytes()
	for part := range m.cache.byID {
		for id := range m.cache.byID[part].Numbers {
			m.verifyByID(part, id)
		}
	}
}

func (m *machine) verifyByBytes() {
	for key, value := range m.cache.byBytes {
		m.verify(key.part, key.bytes, value)
	}
}

func (m *machine) verifyByID(part int, id uint64) {
	if value := m.cache.byID[part].Find(id); value != nil {
		m.verify(part, m.cache.tables[part].Value(uint32(id)), *value)
	}
}

func (m *machine) verifyWorld(w *World) {
	for part, id := range w.ids {
		m.verifyByID(part, id)
	}
	for part, bytes := range w.parts {
		if bytes == "" {
			continue
		}
		if value, ok := m.cache.byBytes[cacheKey{part, bytes}]; ok {
			m.verify(part, bytes, value)
		}
	}
}

func (m *machine) verify(part int, bytes string, value any) {
	same := true
	if part < m.channels {
		same = m.encoder.Equal(m.typeOf(part), codec.Address(value), m.visible(part, bytes))
	} else {
		for i, l := range lettersOf(bytes) {
			same = same && m.encoder.Equal(m.Message, codec.Address(value.([]Letter)[i].Message), l.message)
		}
	}
	if !same {
		m.cursor.Changed()
	}
}
