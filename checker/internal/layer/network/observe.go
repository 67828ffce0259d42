package network

import (
	"slices"

	"mcheck/checker/internal/codec"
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
	letters []*placedLetter // those that have been decoded
	worlds  [2]World
	reader  codec.Reader
}

type placedLetter struct {
	Letter
	part, origin int
}

func (e *Event) decoded(part int, l letter) *Letter {
	for _, placed := range e.letters {
		if placed.part == part && placed.origin == l.origin {
			return &placed.Letter
		}
	}
	return nil
}

func (e *Event) letter(part int, l letter) *Letter {
	if decoded := e.decoded(part, l); decoded != nil {
		return decoded
	}
	e.letters = append(e.letters, &placedLetter{e.draft.machine.open(&e.reader, part, l), part, l.origin})
	return &e.letters[len(e.letters)-1].Letter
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
	watch := func(d *draft, shuffle int) {
		e := m.event(d, process, action, firstSent, shuffle)
		for _, o := range m.observers {
			e.reader.Rest = d.To[o.part]
			history := e.reader.New(o.Type)
			m.cursor.At, e.Tag = &o.Site, o.tag
			o.Watch(history, e)
			d.To[o.part] = m.encode(o.Type, history)
		}
		e.keepTags()
	}
	reruns := make([]*draft, m.lesser.Runs(&m.observers[0].Site, false)-1)
	for i := range reruns {
		reruns[i] = d.clone()
		watch(reruns[i], i+1)
	}
	watch(d, 0)
	for _, again := range reruns {
		if !slices.Equal(again.To, d.To) {
			culprit := m.observers[max(0, slices.IndexFunc(m.observers, func(o *Record) bool { return again.To[o.part] != d.To[o.part] }))]
			culprit.Differs(m.Show(d.before).Value.String(), []string{m.Show(again.To).Value.String()}, []string{m.Show(d.To).Value.String()})
		}
	}
}

func (m *machine) event(d *draft, process int, action string, firstSent, shuffle int) *Event {
	e := &Event{Kind: d.Kind, Action: action, Process: process, draft: d, reader: codec.Reader{Shuffle: shuffle}}
	e.worlds = [2]World{{machine: m, parts: d.before}, {machine: m, parts: d.To}}
	if len(m.observers) > 1 {
		e.worlds[1].parts = slices.Clone(d.To) // so that no observer sees what an earlier one made of the step
	}
	e.Before, e.After = &e.worlds[0], &e.worlds[1]
	if taken := d.Message; taken != nil {
		e.Message = new(m.open(&e.reader, m.channelPart(taken.From, taken.To), d.taken))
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
			if l := e.decoded(c.part, c.letters[i]); l != nil {
				c.letters[i].tags = e.draft.machine.encodeTags(l)
			}
		}
	}
	e.draft.seal()
}
