package network

import (
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/tables"
)

// cache holds the decoded parts that read-only worlds share. Each is checked
// against its bytes before it is dropped, so no change to one goes unseen.
type cache struct {
	byBytes map[cacheKey]any
	byID    [][]numbered // by part, and by number modulo cachedValues
	passes  [][][]uint8  // by test, process and number: 1 + whether it passes, or 0 if not known
	tables  []*tables.Table
}

type cacheKey struct {
	part  int
	bytes string
}

type numbered struct {
	id    uint64 // 1 + the number, or 0 in an unused entry
	value any
}

const cachedValues = 1 << 14

func (m *machine) cached(part int, bytes string) any {
	c, key := &m.cache, cacheKey{part, bytes}
	value, ok := c.byBytes[key]
	if !ok {
		if len(c.byBytes) >= cachedValues {
			m.verifyByBytes()
			clear(c.byBytes)
		}
		value = m.decode(&codec.Reader{}, part, bytes)
		c.byBytes[key] = value
	}
	return value
}

func (m *machine) Verify(all bool) {
	for i := range m.views {
		m.verifyWorld(&m.views[i])
	}
	if !all {
		return
	}
	m.verifyByBytes()
	for part, known := range m.cache.byID {
		for i := range known {
			m.verifyNumbered(part, &known[i])
		}
	}
}

func (m *machine) verifyByBytes() {
	for key, value := range m.cache.byBytes {
		m.verify(key.part, key.bytes, value)
	}
}

func (m *machine) verifyNumbered(part int, entry *numbered) {
	if entry.id != 0 {
		m.verify(part, m.cache.tables[part].Value(uint32(entry.id-1)), entry.value)
	}
}

func (m *machine) verifyWorld(w *World) {
	for part, id := range w.ids {
		if known := m.cache.byID[part]; id%cachedValues < uint64(len(known)) {
			m.verifyNumbered(part, &known[id%cachedValues])
		}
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
		same = m.encoder.Equal(m.typeOf(part), codec.Address(value), bytes)
	} else {
		for i, l := range lettersOf(bytes) {
			same = same && m.encoder.Equal(m.Message, codec.Address(value.([]Letter)[i].Message), l.message)
		}
	}
	if !same {
		m.cursor.Changed()
	}
}
