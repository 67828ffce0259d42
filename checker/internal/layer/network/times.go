package network

import (
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
)

// normalise shifts or ranks the times of a sealed draft.
func (m *machine) normalise(d *draft) {
	m.times = m.times[:0]
	for part, bytes := range d.To {
		if bytes != "" && m.timed(d.To, part) {
			m.times = append(m.times, m.timesIn(part, bytes)...)
		}
	}
	renaming, changes := m.Times.Renaming(m.times)
	if !changes {
		return
	}
	if d.Unrenamed == nil {
		d.Unrenamed = slices.Clone(d.To)
	}
	for part, bytes := range d.To {
		switch {
		case bytes == "" || !m.timed(d.To, part):
		case part < m.channels:
			d.To[part] = renaming.Apply(m.typeOf(part), bytes)
		default:
			m.renameLetters(*d.channel(part), renaming)
		}
	}
	d.seal()
}

// timed reports whether a part's times count. A crashed process has none, unless something of it is durable.
func (m *machine) timed(s model.State, part int) bool {
	if part < len(m.Processes) {
		return s[m.downPart()][part] == 0 || m.Processes[part].Durable != nil
	}
	return part > m.budgetPart()
}

// timesIn lists the times in one part.
func (m *machine) timesIn(part int, bytes string) []int {
	times, ok := m.knownTimes[cacheKey{part, bytes}]
	if ok {
		return times
	}
	if part < m.channels {
		layer.Listing(&times).Apply(m.typeOf(part), bytes)
	} else {
		m.renameLetters(lettersOf(bytes), layer.Listing(&times))
	}
	if m.knownTimes == nil || len(m.knownTimes) >= cachedValues {
		m.knownTimes = map[cacheKey][]int{}
	}
	m.knownTimes[cacheKey{part, bytes}] = times
	return times
}

func (d *Definition) renameLetters(letters []letter, renaming codec.Renaming) {
	for i := range letters {
		d.renameLetter(&letters[i], renaming)
	}
}

func (d *Definition) renameLetter(l *letter, renaming codec.Renaming) {
	var tags []byte
	reader := codec.Reader{Rest: l.tags}
	for _, o := range d.observers {
		tags = renaming.Append(tags, o.Tag, &reader)
	}
	l.message, l.tags = renaming.Apply(d.Message, l.message), string(tags)
}
