package network

import (
	"fmt"
	"slices"
	"strconv"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
)

// normalise shifts or ranks the times of a sealed draft.
func (m *machine) normalise(d *draft) {
	var times, timed []int
	for part, bytes := range d.To {
		if bytes != "" && m.hasTimes(part, d.To[m.downPart()]) {
			times, timed = append(times, m.timesIn(part, bytes)...), append(timed, part)
		}
	}
	renaming, changes := m.Times.Renaming(times)
	if !changes {
		return
	}
	if d.Unrenamed == nil {
		d.Unrenamed = slices.Clone(d.To)
	}
	for _, part := range timed {
		if part < m.channels {
			d.To[part] = m.renameValue(part, d.To[part], renaming)
		} else {
			m.renameLetters(*d.channel(part), renaming)
		}
	}
	d.seal()
}

// hasTimes reports whether a part's times count. A crashed process has none,
// unless something of it is durable. down may be empty if all are up.
func (d *Definition) hasTimes(part int, down string) bool {
	if part < len(d.Processes) {
		return down == "" || down[part] == 0 || d.Processes[part].Crash.Do != nil
	}
	return part > d.budgetPart()
}

// timesIn lists the times in one part.
func (d *Definition) timesIn(part int, bytes string) (times []int) {
	d.renameValue(part, bytes, layer.Listing(&times))
	return times
}

// auditedStates is how many of a search's first states are compared with copies that have other times.
// After those, the handlers are compared on each distinct input.
const auditedStates = 256

// renameTimes renames all the times that count in a state.
func (d *Definition) renameTimes(s model.State, renaming codec.Renaming) model.State {
	renamed := slices.Clone(s)
	for part, value := range s {
		if value != "" && d.hasTimes(part, s[d.downPart()]) {
			renamed[part] = d.renameValue(part, value, renaming)
		}
	}
	return renamed
}

// noticesTimes reports whether a handler may tell its input from one with other
// times. Only whole states can show that it does, since the times elsewhere matter too.
func (m *machine) noticesTimes(in input, outcomes []outcome) bool {
	p := &m.Processes[in.process]
	if m.Times == layer.KeepTimes || m.cursor.Care != guard.Searching || in.handler == &p.Start || in.handler == &p.Crash {
		return false
	}
	want, given, made := m.timeless(in, outcomes)
	if given == 0 {
		return made > 0
	}
	return slices.ContainsFunc(m.Times.Trials()[:2], func(trial layer.Trial) bool {
		other, same := m.renamedInput(in, trial.Renaming), false
		_ = m.cursor.Catch(func() { // a fault is a difference
			got, _, _ := m.timeless(other, m.run(other, 0))
			same = slices.Equal(got, want)
		})
		return !same
	})
}

func (m *machine) renamedInput(in input, renaming codec.Renaming) input {
	in.local = m.renameValue(in.process, in.local, renaming)
	if in.from >= 0 {
		in.message = renaming.Apply(m.Message, in.message)
	}
	return in
}

// timeless describes a handler's input and outcomes with their times made canonical
// together. It also counts the times in the input, and those in the outcomes.
func (m *machine) timeless(in input, outcomes []outcome) (values []string, given, made int) {
	var times []int
	describe := func(renaming codec.Renaming) {
		renamed := m.renamedInput(in, renaming)
		values, given = append(values[:0], renamed.local, renamed.message), len(times)
		for _, o := range outcomes {
			values = append(values, m.renameValue(in.process, o.local, renaming), fmt.Sprint(o.failed, len(o.logged)))
			for _, sent := range o.sent {
				values = append(values, strconv.Itoa(sent.To), renaming.Apply(m.Message, sent.Bytes))
			}
		}
	}
	describe(layer.Listing(&times))
	inInput, all := given, len(times)
	if renaming, changes := m.Times.Renaming(times); changes {
		describe(renaming)
	}
	return values, inInput, all - inInput
}
