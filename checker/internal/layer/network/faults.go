package network

import (
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/model"
	"mcheck/traces"
)

// faults appends the faults that the budgets still allow.
func (m *machine) faults(steps []model.Step, s model.State, spent []int) []model.Step {
	left := func(fault int) bool { return spent[fault] < m.Budgets[fault].Limit }
	for p, down := range []byte(s[m.downPart()]) {
		if down == 0 && left(Crashes) {
			steps = append(steps, m.crash(s, p))
		} else if down != 0 && left(Recoveries) {
			steps = m.recover(steps, s, p)
		}
	}
	for part := m.channels; part < len(s) && (left(Losses) || left(Duplicates)); part++ {
		letters := lettersOf(s[part])
		for i := range letters {
			if distinct(letters, i) && left(Losses) {
				steps = append(steps, m.lose(s, part, i))
			}
			if distinct(letters, i) && left(Duplicates) {
				steps = append(steps, m.duplicate(s, part, i))
			}
		}
	}
	return steps
}

func (m *machine) lose(s model.State, part, position int) model.Step {
	d := m.draft(s, m.loss, traces.Loss)
	d.spend(Losses)
	d.take(part, position)
	return m.finish(d, -1)
}

func (m *machine) duplicate(s model.State, part, position int) model.Step {
	d := m.draft(s, m.loss+1, traces.Duplication)
	d.spend(Duplicates)
	original := d.take(part, position)
	twin := letter{original.message, original.tags, ^0}
	d.Sent = []model.Message{*d.Message}
	channel := d.channel(part)
	*channel = slices.Insert(*channel, position, original, twin)
	return m.finish(d, -1)
}

func (m *machine) crash(s model.State, process int) model.Step {
	p := &m.Processes[process]
	d := m.draft(s, p.crash, traces.Crash)
	d.spend(Crashes)
	d.setDown(process, 1)
	if d.To[process] = p.Initial; p.Durable != nil {
		d.To[process] = m.survivor(p, s[process])
	}
	return m.finish(d, process)
}

// survivor returns what a crash leaves of a local state.
func (m *machine) survivor(p *Process, local string) string {
	var r codec.Reader
	run := func() string {
		m.cursor.At, r.Rest = &p.DurableSite, local
		fresh := p.Type.New(p.Initial)
		p.Durable(fresh, r.New(p.Type))
		return m.encode(p.Type, fresh)
	}
	show := func(bytes string) []string { return []string{m.Names.State(p.Type, bytes).String()} }
	first := run()
	for range m.lesser.Runs(&p.DurableSite, r.Maps > 0) - 1 {
		r.Shuffle++
		if second := run(); second != first {
			p.DurableSite.Differs(show(local)[0], show(first), show(second))
		}
	}
	return first
}

func (m *machine) recover(steps []model.Step, s model.State, process int) []model.Step {
	p := &m.Processes[process]
	up := m.draft(s, p.recovery, traces.Recovery)
	up.spend(Recoveries)
	up.setDown(process, 0)
	for _, o := range m.react(m.input(up.To, process, &p.Recover)) {
		d := up.clone()
		d.apply(process, o)
		steps = append(steps, m.finish(d, process))
	}
	return steps
}
