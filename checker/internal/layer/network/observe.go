package network

import (
	"cmp"
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/traces"
)

// Event is a step as an observer sees it.
type Event struct {
	Kind          traces.StepKind
	Action        string
	Process       int
	Before, After *World
	Message       *Tagged // the one acted on
	Sent          []*Tagged

	*sighting
	observer *Record
	others   []*Tagged // the letters in transit that have been decoded, besides Sent
	orders   []retagOrder
	reader   codec.Reader
}

// Tagged is a decoded message with the tag of the observer that is watching.
type Tagged struct {
	Letter
	Tag any // a pointer

	source placed
}

// placed is a letter with its channel.
type placed struct {
	part int
	letter
}

// sighting is a step that has been taken, but not yet shown to the observers.
type sighting struct {
	kind          traces.StepKind
	action        string
	process       int
	before, after *World
	taken         placed // its part is 0 if there is none
	sent          []placed
	// channel returns the letters in a channel after the step, those that were sent too.
	channel func(part int) []letter
}

// observation is what one observer makes of a step.
type observation struct {
	history  string
	retagged []placed // the letters whose tags it changed, with the new ones
	orders   []retagOrder
}

func (o observation) equal(other observation) bool {
	return o.history == other.history && slices.Equal(o.retagged, other.retagged) && slices.Equal(o.orders, other.orders)
}

// watch shows a step to an observer, as often as it takes to trust that it is a function.
func (m *machine) watch(o *Record, s *sighting) observation {
	s.after.note(o.part)
	first := faithfully(m, func() observation {
		return guard.InEveryOrder(&o.Site, func() observation { return m.watchOnce(o, s, 0) }, guard.Outcome[observation]{
			Same: observation.equal, Show: func(seen observation) []string { return m.showObservation(o, seen) }, Input: s.before.show,
		})
	}, observation.equal)
	for shuffle := range m.lesser.Runs(&o.Site, false) - 1 {
		if second := m.watchOnce(o, s, shuffle+1); !second.equal(first) {
			o.Differs(s.before.show(), m.showObservation(o, first), m.showObservation(o, second))
		}
	}
	return first
}

// spareHistory is a decoded history that its observer left as it was. A state's steps all begin with the same one.
type spareHistory struct {
	bytes     string
	value     any
	footprint codec.Footprint
	empties   int
	reusable  bool // it is no probe's, and has no nil map that a step may need written
}

func (m *machine) watchOnce(o *Record, s *sighting, shuffle int) observation {
	e, old := &m.event, s.after.part(o.part)
	*e = Event{
		Kind: s.kind, Action: s.action, Process: s.process, Before: s.before, After: s.after, Sent: e.Sent[:0],
		sighting: s, observer: o, others: e.others[:0], reader: codec.Reader{Rest: old, Shuffle: shuffle, Copies: m.copies},
	}
	spare := &m.histories[o.tag]
	if spare.value == nil || spare.bytes != old || shuffle > 0 || m.tracing || m.copies.Varied() {
		spare.bytes, spare.value = old, e.reader.New(o.Type)
		spare.footprint, spare.empties = e.reader.Footprint, e.reader.Empties
		spare.reusable = e.reader.NilMaps == 0 && !m.copies.Varied()
	} else if spare.empties > 0 {
		m.copies.Given()
	}
	history := spare.value
	spare.value = nil
	if s.taken.part != 0 {
		e.Message = e.open(s.taken)
	}
	for _, sent := range s.sent {
		e.Sent = append(e.Sent, e.open(sent))
	}
	m.cursor.At = &o.Site
	o.Watch(history, e)
	m.encoder.Footprint = 0
	seen := observation{history: m.encode(o.Type, history, old), orders: e.orders}
	if seen.history == old && m.encoder.Footprint == spare.footprint && spare.reusable {
		spare.value = history
	}
	for _, letters := range [][]*Tagged{e.Sent, e.others} {
		for _, l := range letters {
			before, tag, after := m.splitTags(o, l.source.tags)
			if fresh := m.encode(o.Tag, l.Tag, tag); fresh != tag {
				l.source.tags = before + fresh + after
				seen.retagged = append(seen.retagged, l.source)
			}
		}
	}
	return seen
}

// splitTags finds one observer's tag among those of a letter.
func (d *Definition) splitTags(o *Record, tags string) (before, tag, after string) {
	if len(o.noTag) == len(d.noTags) {
		return "", tags, "" // no other observer has tags
	}
	r := codec.Reader{Rest: tags}
	for _, earlier := range d.observers[:o.tag] {
		codec.Renaming{}.Append(nil, earlier.Tag, &r)
	}
	start := len(tags) - len(r.Rest)
	codec.Renaming{}.Append(nil, o.Tag, &r)
	return tags[:start], tags[start : len(tags)-len(r.Rest)], r.Rest
}

func (e *Event) open(l placed) *Tagged {
	m := e.After.machine
	opened := &Tagged{Letter: m.open(&e.reader, l.part, l.message), source: l}
	_, e.reader.Rest, _ = m.splitTags(e.observer, l.tags)
	opened.Tag = e.reader.New(e.observer.Tag)
	return opened
}

// decoded returns the one decoded copy of a letter in transit.
func (e *Event) decoded(l placed) *Tagged {
	for _, letters := range [][]*Tagged{e.Sent, e.others} {
		for _, known := range letters {
			if known.source.part == l.part && known.source.origin == l.origin {
				return known
			}
		}
	}
	e.others = append(e.others, e.open(l))
	return e.others[len(e.others)-1]
}

// InTransit yields every message in transit after the step.
func (e *Event) InTransit(yield func(*Tagged) bool) {
	for part := range e.After.channels {
		e.After.note(part)
		letters := e.channel(part)
		if e.After.machine.Unordered {
			letters = slices.SortedFunc(slices.Values(letters), func(a, b letter) int {
				return cmp.Or(a.compare(b), cmp.Compare(b.origin, a.origin)) // those just sent come last among equals
			})
		}
		for _, l := range letters {
			if !yield(e.decoded(placed{part, l})) {
				return
			}
		}
	}
}

func (m *machine) showObservation(o *Record, seen observation) []string {
	shown := m.Names.Show(o.Type, seen.history).String()
	for _, l := range seen.retagged {
		_, tag, _ := m.splitTags(o, l.tags)
		shown += ", tags " + m.ShowMessage(l.message).Label() + " with " + m.Names.Show(o.Tag, tag).String()
	}
	return []string{shown}
}

// observe shows a draft to the observers, and keeps their histories and tags.
// The messages before Sent[firstSent] were sent by earlier Start handlers.
func (m *machine) observe(d *draft, process int, action string, firstSent int) {
	if len(m.observers) == 0 {
		return
	}
	d.seal()
	s := &sighting{
		kind: d.Kind, action: action, process: process, taken: d.taken,
		before: m.world(d.before), after: m.world(slices.Clone(d.To)), // so that no observer sees what an earlier one made of the step
		channel: func(part int) []letter { return *d.channel(part) },
	}
	var orders []retagOrder
	for _, o := range m.observers {
		s.sent = s.sent[:0]
		for i := firstSent; i < len(d.Sent); i++ {
			part := m.channelPart(d.Sent[i].From, d.Sent[i].To)
			s.sent = append(s.sent, placed{part, *d.letter(part, ^i)})
		}
		seen := m.watch(o, s)
		d.To[o.part], orders = seen.history, append(orders, seen.orders...)
		for _, l := range seen.retagged {
			d.letter(l.part, l.origin).tags = l.tags
		}
		d.merge(false)
	}
	for _, order := range orders {
		for from := range m.Processes {
			if part := m.channelPart(from, order.to); d.To[part] != "" {
				m.retagLetters(order, *d.channel(part))
			}
		}
	}
}
