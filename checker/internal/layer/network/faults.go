package network

import (
	"slices"

	"mcheck/checker/internal/model"
	"mcheck/traces"
)

// faults appends the faults that the budgets still allow.
func (m *machine) faults(steps []model.Step, s model.State, spent []int) []model.Step {
	left := func(fault int) bool { return spent[fault] < m.Budgets[fault].Limit }
	for p, down := range []byte(s[m.downPart()]) {
		if down == 0 && left(Crashes) {
			steps = m.toggle(steps, s, Crashes, m.Processes[p].crash)
		} else if down != 0 && left(Recoveries) {
			steps = m.toggle(steps, s, Recoveries, m.Processes[p].recovery)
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
	d := m.draft(s, m.lossAt(position), traces.Loss)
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

// toggle appends the ways in which a process can crash or recover.
func (m *machine) toggle(steps []model.Step, s model.State, fault, action int) []model.Step {
	process, h := m.handlerOf(action)
	toggled := m.draft(s, action, m.prog.Actions[action].Kind)
	toggled.spend(fault)
	toggled.To[m.downPart()] = toggle(s[m.downPart()], process)
	for _, o := range m.react(m.input(toggled.To, process, h)).outcomes {
		d := toggled.clone()
		d.apply(process, o)
		steps = append(steps, m.finish(d, process))
	}
	return steps
}
