package network

import (
	"slices"

	"mcheck/checker/internal/layer"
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
