package network

import (
	"strconv"

	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/traces"
)

func (m *machine) Show(s model.State) traces.State {
	m.cursor.At = &guard.Showing
	shown := traces.State{Value: traces.Value{Kind: traces.Record}}
	add := func(name string, v traces.Value) {
		v.Field = name
		shown.Value.Items = append(shown.Value.Items, v)
	}
	for i, p := range m.Processes {
		add(m.Names[i], m.Names.State(p.Type, s[i]))
		if s[m.downPart()][i] != 0 {
			shown.Down = append(shown.Down, i)
		} else if p.Phase != nil {
			shown.Phases = append(shown.Phases, make([]traces.Phase, len(m.Processes)-len(shown.Phases))...)
			shown.Phases[i] = p.Phase(p.Type.New(s[i]))
		}
	}
	for _, r := range m.Records {
		if !r.Hidden {
			add(r.Name, m.Names.Show(r.Type, s[r.part]))
		}
	}
	for i, spent := range m.spent(s[m.budgetPart()]) {
		if b := m.Budgets[i]; b.Limit > 0 && !b.Endless {
			add(b.Name+"-left", traces.Value{Kind: traces.Int, Text: strconv.Itoa(b.Limit - spent)})
		}
	}
	shown.Channels = m.showChannels(s)
	return shown
}

// ShownFields lists the processes and the records that Show shows. unwrap is the inverse of Wrap.
func (d *Definition) ShownFields(unwrap func(view any) *World) (fields []model.Field) {
	add := func(name string, part int) {
		fields = append(fields, model.Field{Name: name, Type: d.typeOf(part), In: func(view any) any { return unwrap(view).Value(part) }})
	}
	for part, name := range d.Names {
		add(name, part)
	}
	for _, r := range d.Records {
		if !r.Hidden {
			add(r.Name, r.part)
		}
	}
	return fields
}

func (m *machine) showChannels(s model.State) (channels []traces.Channel) {
	for from := range m.Processes {
		for to := range m.Processes {
			channel := traces.Channel{From: from, To: to}
			for _, l := range lettersOf(s[m.channelPart(from, to)]) {
				channel.Messages = append(channel.Messages, m.ShowMessage(l.message))
			}
			if channel.Messages != nil {
				channels = append(channels, channel)
			}
		}
	}
	return channels
}

func (m *machine) ShowMessage(bytes string) traces.Value {
	m.cursor.At = &guard.Showing
	return m.Names.Show(m.Message, bytes)
}
