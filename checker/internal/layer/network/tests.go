package network

import "math"

// Test is a predicate on a local state. Like a handler, it is run once for each
// distinct state and then remembered.
type Test struct {
	meets func(state any) bool
	row   int
}

// NewTest adds a test.
func (d *Definition) NewTest(meets func(state any) bool) *Test {
	if d.prog != nil {
		return &Test{meets, math.MaxInt} // made too late to be remembered
	}
	d.tests++
	return &Test{meets, d.tests - 1}
}

// Count returns how many of the processes from first to end are up and pass a test.
func (w *World) Count(t *Test, first, end int) (count int) {
	m := w.machine
	if w.ids == nil || m.anyDown || t.row >= len(m.cache.passes) {
		for id := first; id < end; id++ {
			if w.IsUp(id) && t.meets(w.Value(id)) {
				count++
			}
		}
		return count
	}
	rows := m.cache.passes[t.row][first:end]
	for i, id := range w.ids[first:end] {
		if id >= uint64(len(rows[i])) || rows[i][id] == 0 {
			count += w.learnTest(t, first+i)
		} else {
			count += int(rows[i][id] - 1)
		}
	}
	return count
}

func (w *World) learnTest(t *Test, process int) (passes int) {
	if t.meets(w.Value(process)) {
		passes = 1
	}
	if row, id := &w.machine.cache.passes[t.row][process], int(w.ids[process]); id < maxReactions {
		*row = append(*row, make([]uint8, max(0, id+1-len(*row)))...)
		(*row)[id] = uint8(passes + 1)
	}
	return passes
}
