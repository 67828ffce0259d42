package network

import (
	"slices"

	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
	"mcheck/traces"
)

// draft is a step in the making. The channels that it changes stay open, as
// letters that know where they came from, until it is sealed.
type draft struct {
	model.Step
	machine *machine
	before  model.State
	opened  []openChannel
	taken   placed // the one behind Step.Message
}

type openChannel struct {
	part    int
	letters []letter
}

func (m *machine) draft(s model.State, action int, kind traces.StepKind) *draft {
	return &draft{Step: model.Step{Action: action, Kind: kind, To: slices.Clone(s)}, machine: m, before: s}
}

func (d *draft) clone() *draft {
	c := *d
	c.To, c.opened = slices.Clone(d.To), slices.Clone(d.opened)
	for i := range c.opened {
		c.opened[i].letters = slices.Clone(c.opened[i].letters)
	}
	return &c
}

// channel opens a channel. The result is good until the next is opened.
func (d *draft) channel(part int) *[]letter {
	for i := range d.opened {
		if d.opened[i].part == part {
			return &d.opened[i].letters
		}
	}
	if d.opened == nil {
		d.opened = make([]openChannel, 0, 4)
	}
	d.opened = append(d.opened, openChannel{part, lettersOf(d.To[part])})
	return &d.opened[len(d.opened)-1].letters
}

// letter finds a letter by its origin.
func (d *draft) letter(part, origin int) *letter {
	letters := *d.channel(part)
	return &letters[slices.IndexFunc(letters, func(l letter) bool { return l.origin == origin })]
}

// take removes a message from its channel, as the one that the step acts on.
func (d *draft) take(part, position int) letter {
	channel := d.channel(part)
	d.taken = placed{part, (*channel)[position]}
	*channel = slices.Delete(*channel, position, position+1)
	from, to := d.machine.ends(part)
	d.Message = &model.Message{From: from, To: to, Bytes: d.taken.message, Position: position}
	return d.taken.letter
}

// apply does what a handler did.
func (d *draft) apply(process int, o outcome) {
	d.To[process] = o.local
	for i, sent := range o.sent {
		channel := d.channel(d.machine.channelPart(sent.From, sent.To))
		*channel = append(*channel, letter{sent.Bytes, d.machine.noTags, ^(len(d.Sent) + i)})
	}
	for _, entry := range o.logged {
		d.To[entry.part] = d.machine.record(entry.part, d.To[entry.part], entry.bytes)
	}
	d.Sent, d.Choices, d.Failed = joined(d.Sent, o.sent), joined(d.Choices, o.choices), joined(d.Failed, o.failed)
	d.Note, d.Reports = d.Note+o.note, joined(d.Reports, o.reports)
}

// joined changes neither list, and copies only if it must.
func joined[T any](a, b []T) []T {
	if len(a) == 0 {
		return b
	}
	return slices.Concat(a, b)
}

func (d *draft) spend(budget int) {
	part := d.machine.budgetPart()
	d.To[part] = d.machine.spendOne(d.To[part], budget)
}

// edit makes the changes of a function that was given the draft's sealed state.
func (d *draft) edit(edits []edit) {
	for _, edit := range edits {
		if edit.part < d.machine.channels {
			d.To[edit.part] = edit.bytes
		}
		for i, l := range edit.letters {
			(*d.channel(edit.part))[i].message = l.message
		}
	}
	d.seal()
}

// seal brings To up to date with the open channels.
func (d *draft) seal() {
	for _, c := range d.opened {
		d.To[c.part] = d.machine.seal(c.letters)
	}
}

// finish completes a step of a process, or of none (-1).
func (m *machine) finish(d *draft, process int) model.Step {
	m.observe(d, process, m.prog.Actions[d.Action].Name, 0)
	return m.rename(d)
}

// rename seals a step, and replaces its result by the representative.
func (m *machine) rename(d *draft) model.Step {
	d.merge(true)
	d.seal()
	if m.Represent != nil && !m.cursor.Unrenamed {
		d.Unrenamed = slices.Clone(d.To)
		d.edit(m.rewrite(m.Represent, m.world(d.Unrenamed))[0].edits)
	}
	if m.Times != layer.KeepTimes && !m.cursor.Unrenamed {
		m.normalise(d)
	}
	d.merge(true)
	for i := 0; m.tracing && i < len(d.opened); i++ {
		var origins model.Origins
		origins.From, origins.To = m.ends(d.opened[i].part)
		for _, l := range d.opened[i].letters {
			origins.Of = append(origins.Of, l.origin)
		}
		d.Origins = append(d.Origins, origins)
	}
	return d.Step
}
