package network

import (
	"slices"

	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
)

// rewriting is one outcome of a function that may change the whole world.
type rewriting struct {
	model.Step // for its choices, failed assertions and note
	edits      []edit
}

// edit is a part's new value. A channel's letters keep their places in it, so it is not sealed.
type edit struct {
	part    int
	bytes   string
	letters []letter
}

func (r rewriting) equal(other rewriting) bool {
	return slices.Equal(r.Failed, other.Failed) && slices.EqualFunc(r.edits, other.edits, func(a, b edit) bool {
		return a.part == b.part && a.bytes == b.bytes && slices.Equal(a.letters, b.letters)
	})
}

// rewrite runs a global step or the Represent function, as often as it takes to trust that it is a function.
func (m *machine) rewrite(g *Global, w *World) []rewriting {
	hasMaps := false
	run := func(shuffle int) (outcomes []rewriting) {
		for m.chooser.Begin(); m.chooser.Next(); {
			changed := w.writable(shuffle)
			m.cursor.At = &g.Site
			g.Do(changed, m.chooser)
			if !m.chooser.Rejected() {
				outcomes = append(outcomes, rewriting{m.chooser.Step(), changed.edits()})
			}
			hasMaps = hasMaps || changed.reader.Maps > 0
		}
		return outcomes
	}
	show := func(outcomes []rewriting) (shown []string) {
		for _, o := range outcomes {
			d := m.draft(w.state(), g.number, g.Kind)
			d.edit(o.edits)
			shown = append(shown, m.world(d.To).show())
		}
		return shown
	}
	same := func(a, b []rewriting) bool { return slices.EqualFunc(a, b, rewriting.equal) }
	first := faithfully(m, func() []rewriting {
		return guard.InEveryOrder(&g.Site, func() []rewriting { return run(0) }, guard.Outcome[[]rewriting]{Same: same, Show: show, Input: w.show})
	}, same)
	for shuffle := range guard.Affordable(layer.Runs(&m.lesser, m.copies, &g.Site, hasMaps), len(first)) - 1 {
		if second := run(shuffle + 1); !same(first, second) {
			g.Differs(w.show(), show(first), show(second))
		}
	}
	return first
}

// edits lists what has been changed in a writable world.
func (w *World) edits() (edits []edit) {
	m := w.machine
	for part, value := range w.own {
		if value == nil {
			continue
		}
		old := m.visible(part, w.part(part))
		if part < m.channels {
			if bytes := m.encode(m.typeOf(part), value, old); bytes != old {
				m.refuseEdit(part)
				edits = append(edits, edit{part: part, bytes: bytes})
			}
			continue
		}
		letters, changed := lettersOf(old), false
		for i, l := range value.([]Letter) {
			message := m.encode(m.Message, l.Message, letters[i].message)
			changed = changed || message != letters[i].message
			letters[i].message = message
		}
		if changed {
			edits = append(edits, edit{part: part, letters: letters})
		}
	}
	return edits
}

// write is a part with a number.
type write struct{ part, id uint32 }

// writesOf numbers edits.
func (m *machine) writesOf(edits []edit) []write {
	writes := make([]write, len(edits))
	for i, edit := range edits {
		if edit.part >= m.channels {
			edit.bytes = m.seal(edit.letters)
		}
		writes[i] = write{uint32(edit.part), m.cache.tables[edit.part].Intern(edit.bytes)}
	}
	return writes
}
