package network

import (
	"encoding/binary"
	"slices"

	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
)

// reader implements model.Predicate. It keeps the union of all that its calls have read.
type reader struct {
	factored *factored
	site     *guard.Site
	holds    func(before, after *World, action, sent int) bool
	sides    worlds
	trail    tables.Trail

	whole   []bool // by part
	probes  map[tables.Source]bool
	tests   [][]*Test // by process
	lengths bool      // of channels
	widened bool
	exists  bool // the states of the current call do
}

func (f *factored) Condition(condition int) model.Predicate {
	return f.stateReader(f.condition(condition))
}

func (f *factored) Guard(input uint32) model.Predicate {
	return f.stateReader(f.causes.Values[input].outer.needs)
}

func (f *factored) stateReader(c *condition) *reader {
	return f.newReader(c.site, func(w, _ *World, _, _ int) bool { return c.holds(w) })
}

func (f *factored) Allows(property int) model.Predicate {
	p := &f.prog.Properties[property]
	return f.newReader(&p.Site, func(before, after *World, action, sent int) bool {
		return p.Allows(model.Move{Before: f.Wrap(before), After: f.Wrap(after), Action: &f.prog.Actions[action], Sent: sent})
	})
}

func (f *factored) newReader(site *guard.Site, holds func(before, after *World, action, sent int) bool) *reader {
	r := &reader{
		factored: f, site: site, holds: holds,
		whole: make([]bool, f.prog.Parts), probes: map[tables.Source]bool{}, tests: make([][]*Test, len(f.Processes)),
	}
	r.trail.Divert = r.noteRead
	for i := range r.sides {
		r.sides[i] = &World{machine: f.machine, ids: make([]uint64, f.prog.Parts), offset: i * f.prog.Parts}
	}
	return r
}

// place makes a world of some values. Each process says for itself whether it is down.
func (f *factored) place(w *World, values []uint32) {
	var flags []byte
	for variable, value := range values {
		part := f.parts[variable]
		if part < len(f.Processes) {
			l := f.locals[part].Values[value]
			value = l.state
			if f.anyDown {
				flags = append(flags, f.flags(l)[part])
			}
		}
		w.ids[part] = uint64(value)
	}
	if f.anyDown {
		w.ids[f.downPart()] = uint64(f.Tables[f.downPart()].Intern(string(flags)))
	}
}

// newRead is the panic that breaks off a call on states that may not exist.
type newRead struct{}

func (newRead) EngineSignal() {}

func (r *reader) Judge(before, after []uint32, action, sent int, exists bool) bool {
	r.factored.place(r.sides[0], before)
	if action >= 0 {
		r.factored.place(r.sides[1], after)
	}
	r.exists, r.trail.Open = exists, 0
	r.sides.follow(&r.trail)
	defer func() {
		if r.trail.Open > 0 { // a probe panicked before it was noted
			r.readAll()
		}
		if r.widened && !exists {
			_ = recover()
		}
	}()
	return judge(r.sides[0], r.site, func(w *World) bool { return r.holds(w, r.sides[1], action, sent) })
}

func (r *reader) noteRead(source tables.Source) {
	if source >= 0 {
		r.readWhole(int(source) % r.factored.prog.Parts)
	} else if !r.probes[source] {
		r.probes[source] = true
		r.noteProbe(probeOf(source))
	}
	if r.widened && !r.exists {
		panic(newRead{})
	}
}

func (r *reader) readWhole(part int) {
	r.widened = r.widened || !r.whole[part]
	r.whole[part] = true
}

func (r *reader) readAll() {
	for part := range r.whole {
		r.readWhole(part)
	}
}

func (r *reader) noteProbe(p probe) {
	switch p.kind {
	case testAt:
		r.noteTest(r.factored.tests[p.index], p.process, p.process+1)
	case testCount, testSet:
		t := r.factored.tests[p.index]
		r.noteTest(t, t.first, t.end)
	case nextChannel, inFlight, longestQueue:
		r.widened, r.lengths = r.widened || !r.lengths, true
	default:
		r.readAll()
	}
}

func (r *reader) noteTest(t *Test, first, end int) {
	for process := first; process < end; process++ {
		if !slices.Contains(r.tests[process], t) {
			r.widened, r.tests[process] = true, append(r.tests[process], t)
		}
	}
}

func (r *reader) Widened() (widened bool) {
	widened, r.widened = r.widened, false
	return widened
}

func (r *reader) Reads(variable int) bool {
	part := r.factored.parts[variable]
	if part < len(r.factored.Processes) && (r.whole[r.factored.downPart()] || r.tests[part] != nil) {
		return true
	}
	return r.whole[part] || part >= r.factored.channels && r.lengths
}

func (r *reader) Class(variable int, value uint32) string {
	part := r.factored.parts[variable]
	if part >= len(r.factored.Processes) {
		if !r.whole[part] {
			value = uint32(len(lettersOf(r.factored.Tables[part].Value(value))))
		}
		return string(binary.AppendUvarint(nil, uint64(value)))
	}
	l, class := r.factored.locals[part].Values[value], []byte{0}
	down := r.factored.flags(l)[part]
	if r.whole[r.factored.downPart()] || r.whole[part] {
		class[0] = down
	}
	if !r.whole[part] {
		// A test may fail on a state that the predicate never asks it about. That state is then in a class of its own.
		w := &World{machine: r.factored.machine, ids: r.sides[0].ids}
		w.ids[part], w.ids[r.factored.downPart()], r.factored.cursor.At = uint64(l.state), uint64(l.down), r.site
		fault := r.factored.cursor.Catch(func() {
			for _, t := range r.tests[part] {
				class = append(class, byte(w.passing(t, part, part+1)))
			}
		})
		if fault == nil {
			return string(class)
		}
		class = []byte{2 + down}
	}
	return string(binary.AppendUvarint(class, uint64(l.state)))
}
