package network

import (
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
)

// Report copies the value at p to a monitor. All that one step reports to a
// monitor is one entry, so that the step's effect on it is remembered and audited whole.
func (c *Context) Report(monitor *Record, p codec.Pointer) {
	event := string(codec.AppendText(nil, string(c.machine.encoder.Encode(monitor.Event, p))))
	if i := slices.IndexFunc(c.logged, func(l logged) bool { return l.part == monitor.part }); i >= 0 {
		c.logged[i].bytes += event
		return
	}
	c.logged = append(c.logged, logged{monitor.part, event})
}

func (d *Definition) recordAt(part int) *Record { return d.Records[part-d.budgetPart()-1] }

// record returns the part of a log or a monitor after one more entry. A monitor's
// function is run as often as it takes to trust that it is a function. It may
// fail on a value and an entry that no run brings together.
func (m *machine) record(part int, value, entry string) string {
	r := m.recordAt(part)
	if r.Update == nil {
		return appendEntry(value, entry)
	}
	m.updates++
	at := m.cursor.At
	m.cursor.At = &r.Site
	hasMaps := false
	run := func() (updated string) {
		updated, hasMaps = m.update(r, value, entry, 0)
		return updated
	}
	input := func() string { return m.Names.Show(r.Type, value).String() }
	show := func(bytes string) []string { return []string{m.Names.Show(r.Type, bytes).String()} }
	first := codec.Run(m.copies, probing(&m.handlerInputs, probedHandlerInputs), func() string {
		return guard.InEveryOrder(&r.Site, run, guard.Outcome[string]{Same: equal[string], Show: show, Input: input})
	}, equal)
	for shuffle := range layer.Runs(&m.auditor, m.copies, &r.Site, hasMaps) - 1 {
		if second, _ := m.update(r, value, entry, shuffle+1); second != first {
			r.Differs(input(), show(first), show(second))
		}
	}
	m.cursor.At = at
	return first
}

func (m *machine) update(r *Record, value, entry string, shuffle int) (updated string, hasMaps bool) {
	reader := codec.Reader{Shuffle: shuffle, Copies: m.copies}
	for events := (codec.Reader{Rest: entry}); events.Rest != ""; {
		reader.Rest = value
		state := reader.New(r.Type)
		reader.Rest = events.Text()
		r.Update(state, reader.New(r.Event))
		value = m.encode(r.Type, state, value)
	}
	return value, reader.Maps > 0
}
