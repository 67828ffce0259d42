package network

import (
	"slices"

	"mcheck/traces"
)

// Event is a step as an observer sees it.
type Event struct {
	Kind          traces.StepKind
	Action        string
	Process       int
	Before, After *World
	Message       *Letter // the one acted on
	Sent          []*Letter
	// Tag is the index in Letter.Tags of the observer that is watching.
	Tag int

	draft   *draft
	letters map[letterPlace]*Letter // those that have been decoded
}

type letterPlace struct{ part, origin int }

func (e *Event) letter(part int, l letter) *Letter {
	place := letterPlace{part, l.origin}
	if e.letters[place] == nil {
		e.letters[place] = new(e.draft.machine.open(part, l))
	}
	return e.letters[place]
}

// InTransit yields every message in transit after the step.
func (e *Event) InTransit(yield func(*Letter) bool) {
	e.draft.openAll()
	for part := e.draft.machine.channels; part < len(e.draft.To); part++ {
		if e.draft.To[part] == "" {
			continue
		}
		for _, l := range *e.draft.channel(part) {
			if !yield(e.letter(part, l)) {
				return
			}
		}
	}
}

// observe shows a step to the observers, and keeps their histories and tags.
// The messages before Sent[firstSent] were sent by earlier Start handlers.
func (m *machine) observe(d *draft, process int, action string, firstSent int) {
	if len(m.observers) == 0 {
		return
	}
	d.seal()
	watch := func(d *draft) {
		e := m.event(d, process, action, firstSent)
		for _, o := range m.observers {
			history := o.Type.New(d.To[o.part])
			m.cursor.At, e.Tag = &o.Site, o.tag
			o.Watch(history, e)
			d.To[o.part] = m.encode(o.Type, history)
		}
		e.keepTags()
	}
	var again *draft
	if site := &m.observers[0].Site; m.auditor.Runs(site, false) > 2 {
		again = d.clone()
		watch(again)
	}
	if watch(d); again != nil && !slices.Equal(again.To, d.To) {
		m.observers[0].Differs(m.Show(d.before).Value.String(), []string{m.Show(again.To).Value.String()}, []string{m.Show(d.To).Value.String()})
	}
	d.before = slices.Clone(d.To)
}

func (m *machine) event(d *draft, process int, action string, firstSent int) *Event {
	e := &Event{
		Kind: d.Kind, Action: action, Process: process, draft: d, letters: map[letterPlace]*Letter{},
		Before: &World{machine: m, parts: d.before}, After: &World{machine: m, parts: slices.Clone(d.To)},
	}
	if taken := d.Message; taken != nil {
		e.Message = new(m.open(m.channelPart(taken.From, taken.To), d.taken))
	}
	for i := firstSent; i < len(d.Sent); i++ {
		part := m.channelPart(d.Sent[i].From, d.Sent[i].To)
		letters := *d.channel(part)
		e.Sent = append(e.Sent, e.letter(part, letters[slices.IndexFunc(letters, func(l letter) bool { return l.origin == ^i })]))
	}
	return e
}

// keepTags writes the decoded letters' tags back to the draft.
func (e *Event) keepTags() {
	for _, c := range e.draft.opened {
		for i := range c.letters {
			if l := e.letters[letterPlace{c.part, c.letters[i].origin}]; l != nil {
				c.letters[i].tags = e.draft.machine.encodeTags(l)
			}
		}
	}
	e.draft.seal()
}
