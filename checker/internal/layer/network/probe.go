package network

import (
	"math/bits"

	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/tables"
	"mcheck/internal/orders"
)

// probe is a question about a world whose answer says much less than the parts
// behind it. A function that asks only probes is remembered by their answers,
// which recur long after the parts have ceased to.
type probe struct {
	kind    probeKind
	index   int // of a test or a predicate, or a part
	process int
}

type probeKind uint8

const (
	testAt       probeKind = iota // 1 if a process is up and passes a test
	testCount                     // how many do
	testSet                       // a bit for each that does, of the 32 from a process on
	predicateAt                   // 1 if a predicate holds for a process
	nextChannel                   // the first channel from a part on that is not empty
	inFlight                      // the number of messages in transit
	longestQueue                  // the most of them in one channel
)

// A source has a bit for which of two worlds is asked, 3 for the kind, and then
// either a process and an index, or a part.
const (
	processBits = 12
	maxProbes   = 1 << (26 - processBits)
)

func (p probe) source(other bool) tables.Source {
	code := p.index<<processBits | p.process
	if p.kind >= nextChannel {
		code = p.index
	}
	code = code<<4 | int(p.kind)<<1
	if other {
		code++
	}
	return tables.Source(^code)
}

func probeOf(source tables.Source) probe {
	kind, code := probeKind(^source>>1&7), int(^source>>4)
	if kind >= nextChannel {
		return probe{kind: kind, index: code}
	}
	return probe{kind, code >> processBits, code % (1 << processBits)}
}

// Probe implements tables.Prober.
func (w *World) Probe(source tables.Source) uint32 { return w.answer(probeOf(source)) }

// worlds is the tables.Prober of a function of two worlds, of which the first has no offset.
type worlds [2]*World

func (w *worlds) Probe(source tables.Source) uint32 { return w[^source&1].answer(probeOf(source)) }

// ask answers a probe, and notes that the running function depends on the answer.
func (w *World) ask(p probe) uint32 {
	if w.trail == nil {
		return w.answer(p)
	}
	w.trail.Open++
	answer := w.answer(p)
	w.trail.Open--
	w.trail.Note(p.source(w.offset != 0), answer)
	return answer
}

func (w *World) answer(p probe) uint32 {
	m := w.machine
	switch p.kind {
	case testAt:
		return w.passing(m.tests[p.index], p.process, p.process+1)
	case testCount:
		count := 0
		t := m.tests[p.index]
		for first := t.first; first < t.end; first += 32 {
			count += bits.OnesCount32(w.passing(t, first, min(first+32, t.end)))
		}
		return uint32(count)
	case testSet:
		t := m.tests[p.index]
		return w.passing(t, p.process, min(p.process+32, t.end))
	case predicateAt:
		return bit(w.recallPredicate(m.predicates[p.index], p.process))
	case nextChannel:
		return uint32(w.nextChannel(p.index))
	}
	sum, longest := 0, 0
	for part := w.nextChannel(m.channels); part < m.prog.Parts; part = w.nextChannel(part + 1) {
		length := len(w.load(part).([]Letter))
		sum, longest = sum+length, max(longest, length)
	}
	if p.kind == inFlight {
		return uint32(sum)
	}
	return uint32(longest)
}

func bit(is bool) uint32 {
	if is {
		return 1
	}
	return 0
}

func (w *World) nextChannel(part int) int {
	w.machine.readChannels = true
	for part < len(w.ids) && w.ids[part] == w.machine.cache.empty[part] || part < len(w.parts) && w.parts[part] == "" {
		part++
	}
	return part
}

// InFlight returns the number of messages in transit.
func (w *World) InFlight() int { return int(w.ask(probe{kind: inFlight})) }

// Longest returns the most messages that one channel holds.
func (w *World) Longest() int { return int(w.ask(probe{kind: longestQueue})) }

// remembers reports whether the world can answer the probes of a test or a predicate.
func (w *World) remembers(index int) bool { return w.ids != nil && w.own == nil && index < maxProbes }

// nextProbe numbers a test or a predicate. One that is made during the search is not remembered.
func nextProbe[T any](d *Definition, made *[]*T, t *T) int {
	if d.prog != nil {
		return maxProbes
	}
	*made = append(*made, t)
	return len(*made) - 1
}

// Test is a predicate on the local states of some processes. Like a handler, it
// is run once for each distinct state and then remembered.
type Test struct {
	meets             func(state any) bool
	index, first, end int
}

// NewTest adds a test of the processes from first to end.
func (d *Definition) NewTest(meets func(state any) bool, first, end int) *Test {
	t := &Test{meets: guard.Steady("a test of a process's state", meets), first: first, end: end}
	t.index = nextProbe(d, &d.tests, t)
	return t
}

// Passes reports whether one of a test's processes is up and passes it.
func (w *World) Passes(t *Test, id int) bool {
	if w.remembers(t.index) {
		return w.ask(probe{testAt, t.index, id}) == 1
	}
	return w.IsUp(id) && t.meets(w.Value(id))
}

// Count returns how many of a test's processes pass it.
func (w *World) Count(t *Test) (count int) {
	if w.remembers(t.index) {
		return int(w.ask(probe{kind: testCount, index: t.index}))
	}
	for id := t.first; id < t.end; id++ {
		count += int(bit(w.Passes(t, id)))
	}
	return count
}

// Passing returns a bit for each of a test's processes that passes it. They must be below 64.
func (w *World) Passing(t *Test) (set uint64) {
	if w.remembers(t.index) {
		for first := t.first; first < t.end; first += 32 {
			set |= uint64(w.ask(probe{testSet, t.index, first})) << first
		}
		return set
	}
	for id := t.first; id < t.end; id++ {
		set |= uint64(bit(w.Passes(t, id))) << id
	}
	return set
}

// passing returns a bit for each of up to 32 processes that passes a test.
func (w *World) passing(t *Test, first, end int) (set uint32) {
	m := w.machine
	rows, down := m.passes[t.index][first:end], ""
	if m.anyDown {
		down = w.part(m.downPart())[first:]
	}
	for i, id := range w.ids[first:end] {
		if i < len(down) && down[i] != 0 {
			continue
		}
		passes := rows[i].Find(id)
		if passes == nil {
			passes = rows[i].Put(id, bit(apart(m, func() bool { return t.meets(w.value(first + i)) })))
		}
		set |= *passes << (i & 31)
	}
	return set
}

// Predicate is a condition on a world for each process, which is remembered by what it reads.
type Predicate struct {
	holds func(w *World, process int) bool
	index int
}

// NewPredicate adds a predicate.
func (d *Definition) NewPredicate(holds func(w *World, process int) bool) *Predicate {
	p := &Predicate{holds: holds}
	if orders.Enabled() {
		p.holds = func(w *World, process int) bool {
			return guard.Steady("a predicate", func(w *World) bool { return holds(w, process) })(w)
		}
	}
	p.index = nextProbe(d, &d.predicates, p)
	return p
}

// Holds judges a predicate for a process.
func (w *World) Holds(p *Predicate, process int) bool {
	if w.remembers(p.index) && w.machine.predicateTrees != nil {
		return w.ask(probe{predicateAt, p.index, process}) == 1
	}
	return p.holds(w, process)
}

type predicateTree struct {
	*tables.Tree[bool]
	epoch  uint64 // of the world in which it last gave answer
	answer bool
}

func (w *World) recallPredicate(p *Predicate, process int) (holds bool) {
	m := w.machine
	tree := &m.predicateTrees[p.index*len(m.Processes)+process]
	if w.epoch != 0 && w.epoch == tree.epoch {
		return tree.answer
	}
	if tree.Tree == nil {
		type forProcess struct {
			*Predicate
			process int
		}
		tree.Tree = tables.NewTree[bool](m.space, forProcess{p, process})
	}
	if known := tree.Find(0, w.ids, w); known != nil {
		holds = *known
	} else {
		holds = learn(w, tree.Tree, func() bool { return apart(m, func() bool { return p.holds(w, process) }) })
	}
	if w.epoch != 0 {
		tree.epoch, tree.answer = w.epoch, holds
	}
	return holds
}

// learn calls a function of a world of numbers, and remembers it by what it read.
// Another such function may be waiting for the answer.
func learn[V any](w *World, tree *tables.Tree[V], call func() V) V {
	defer func(trail *tables.Trail, offset int) { w.trail, w.offset = trail, offset }(w.trail, w.offset)
	w.trail, w.offset = tree.Begin(), 0
	value := call()
	tree.Learn(0, w.ids, w, value)
	return value
}
