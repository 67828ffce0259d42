package network

import (
	"encoding/binary"
	"slices"

	"mcheck/checker/internal/codec"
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
	taken   letter // the one behind Step.Message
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

func (d *draft) openAll() {
	for part := d.machine.channels; part < len(d.To); part++ {
		if d.To[part] != "" {
			d.channel(part)
		}
	}
}

// take removes a message from its channel, as the one that the step acts on.
func (d *draft) take(part, position int) letter {
	channel := d.channel(part)
	d.taken = (*channel)[position]
	*channel = slices.Delete(*channel, position, position+1)
	from, to := d.machine.ends(part)
	d.Message = &model.Message{From: from, To: to, Bytes: d.taken.message, Position: position}
	return d.taken
}

// apply does what a handler did.
func (d *draft) apply(process int, o outcome) {
	d.To[process] = o.local
	for i, sent := range o.sent {
		channel := d.channel(d.machine.channelPart(sent.From, sent.To))
		*channel = append(*channel, letter{message: sent.Bytes, origin: ^(len(d.Sent) + i)})
	}
	for _, entry := range o.logged {
		log := codec.Reader{Rest: d.To[entry.part]}
		length := binary.AppendUvarint(nil, log.Uint()+1)
		d.To[entry.part] = string(length) + log.Rest + entry.bytes
	}
	d.Sent, d.Choices, d.Failed = joined(d.Sent, o.sent), joined(d.Choices, o.choices), joined(d.Failed, o.failed)
	d.Note += o.note
}

// joined changes neither list, and copies only if it must.
func joined[T any](a, b []T) []T {
	if len(a) == 0 {
		return b
	}
	return slices.Concat(a, b)
}

func (d *draft) spend(budget int) {
	m := d.machine
	spent := m.spent(d.To[m.budgetPart()])
	spent[budget]++
	d.To[m.budgetPart()] = sealSpent(spent)
}

func (d *draft) setDown(process int, down byte) {
	flags := []byte(d.To[d.machine.downPart()])
	flags[process] = down
	d.To[d.machine.downPart()] = string(flags)
}

// absorb takes over what was changed in a writable world of the draft's sealed state.
func (d *draft) absorb(w *World) {
	m := d.machine
	for part, value := range w.own {
		switch {
		case value == nil:
		case part < m.channels:
			d.To[part] = m.encode(m.typeOf(part), value)
		default:
			letters := *d.channel(part)
			for i, l := range value.([]Letter) {
				letters[i].message = m.encode(m.Message, l.Message)
			}
		}
	}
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
	if d.seal(); m.Represent != nil {
		d.Unrenamed = slices.Clone(d.To)
		world := m.writable(d.Unrenamed)
		m.cursor.At = &m.Represent.Site
		m.Represent.Do(world, nil)
		d.absorb(world)
		d.seal()
	}
	if m.Times != layer.KeepTimes {
		m.normalise(d)
	}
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
