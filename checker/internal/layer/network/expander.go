package network

import (
	"math/bits"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
)

// expander implements model.Expander by table look-ups on the numbers of parts.
//
// It skips steps with sleep sets. A slot is a process's local actions, or the
// deliveries on one channel. Slots of different processes commute, so once a
// slot has been explored, it sleeps in the successors that later steps make,
// and stays asleep until something that it depends on changes. Every skipped
// step thus ends a path that has an equally short one earlier in the search's
// order, and the search finds the same states in the same order as without skipping.
//
// A slot that logs, or that asks who is up while that can still change, never
// sleeps. A step that depends on the whole world also wakes everything, and so
// does one in which an observer changes its history or looks beyond the process.
type expander struct {
	transitions
	questions
	watchers observers
	outer    outer

	// fields has the numbers of several states, one after another, for the trees.
	fields []uint64
	world  *World // of the current state, which is the first of those
	stops  []*condition
	// spans lists each process's slots. A slot has the bit of its part, in Nonzero
	// and in a sleep set. Those past the 63rd never sleep.
	spans []span
	// irregular lists the channels whose empty value is not number 0, as in a resumed search.
	irregular []int

	// masked says that a step needs no more than masks: keys are narrow, and there is no record.
	masked  bool
	base    tables.Mask // the current key, with the pending writes
	pending []write     // what the next steps have in common: a budget, and who is down
	undo    []write     // the old numbers of the fields that the step being made has written
}

// The places in expander.fields, in whole states.
const (
	currentFields = iota
	beforeFields  // a copy of those, which an observer sees while a step changes them
	resultFields  // the result of the selected step
	letterField   // just one: the letter that an observed step takes
)

// span is those of one process's slots that lie in one word of Nonzero.
type span struct {
	process, word int
	slots         uint64
	local         uint64 // the slot of its actions, which is never empty
	own           uint64 // all of the process's sleep bits
	sleepy        uint64 // those of slots that can sleep
}

func (d *Definition) spans() (spans []span) {
	for p := range d.Processes {
		first := len(spans)
		add := func(part int) *span {
			if len(spans) == first || spans[len(spans)-1].word != part/64 {
				spans = append(spans, span{process: p, word: part / 64, own: d.Processes[p].slots})
			}
			s := &spans[len(spans)-1]
			s.slots, s.sleepy = s.slots|1<<(part%64), s.sleepy|sleepBit(part)
			return s
		}
		add(p).local = 1 << (p % 64)
		for from := range d.Processes {
			add(d.channelPart(from, p))
		}
	}
	return spans
}

func sleepBit(part int) uint64 { return 1 << uint(part) &^ (1 << 63) }

// shared is what the expanders of one search have in common, besides the numbers of parts.
type shared struct {
	memo  *memo
	names tables.Table
}

func (d *Definition) newExpander(space *tables.Space, cursor *guard.Cursor, words int) model.Expander {
	prog, m := d.prog, d.newMachine(cursor)
	layer.KeepFacts(prog.Scope, space)
	stored, _ := space.Memo.LoadOrStore(d, &shared{memo: m.memo})
	m.memo = stored.(*shared).memo
	e := &expander{
		transitions: transitions{
			machine: m, Parts: tables.NewParts(space, prog.Parts, words), names: &stored.(*shared).names,
			reactions: tables.NewCache[move](), pushes: tables.NewCache[push](),
			next: make([]tables.Row[[]pop], prog.Parts), any: make([]tables.Row[[]pop], prog.Parts),
		},
		questions: questions{
			conditions: make([]*condition, len(prog.Conditions)),
			allows:     make([]*tables.Tree[bool], len(prog.Properties)), marks: make([]*tables.Tree[graph.Mark], len(prog.Measures)),
		},
		fields: tables.Padded[uint64](letterField*prog.Parts + 1), spans: d.spans(),
	}
	e.world, e.masked = e.worldAt(currentFields), e.Narrow() && len(d.Records) == 0
	e.Fields = e.world.ids
	e.watchers = observers{sides: worlds{e.world, e.worldAt(beforeFields)}, orders: map[retagOrder]*numberedOrder{}, retagged: tables.NewCache[uint32]()}
	for _, o := range d.observers {
		e.watchers.trees = append(e.watchers.trees, tables.NewTree[observed](space, o))
	}
	e.prepareOuter()
	m.useNumbers(space, e.Tables)
	for part, empty := range m.cache.empty {
		if empty != 0 {
			e.irregular = append(e.irregular, part)
		}
	}
	for _, stop := range d.Stops {
		e.stops = append(e.stops, e.newCondition(&stop.Site, stop.When))
	}
	return e.renamed()
}

// useNumbers prepares the machine for worlds of numbers.
func (m *machine) useNumbers(space *tables.Space, numbers []*tables.Table) {
	c := &m.cache
	c.tables, c.byID, c.empty = numbers, make([]tables.Row[any], len(numbers)), make([]uint64, len(numbers))
	for part := m.channels; part < len(numbers); part++ {
		c.empty[part] = uint64(numbers[part].Intern(""))
	}
	for range m.tests {
		m.passes = append(m.passes, make([]tables.Row[uint32], len(m.Processes)))
	}
	m.space, m.predicateTrees = space, make([]predicateTree, len(m.predicates)*len(m.Processes))
}

func (e *expander) worldAt(place int) *World {
	offset := place * e.prog.Parts
	return &World{machine: e.machine, ids: e.fields[offset:][:e.prog.Parts], offset: offset}
}

func (e *expander) Load(key []uint64) {
	if len(e.undo) > 0 { // a step was broken off
		e.restore(make([]uint64, len(key)))
	}
	e.Parts.Load(key)
	e.truths.current = nil
	for _, part := range e.irregular {
		e.Nonzero[part/64] &^= 1 << (part % 64)
		e.Nonzero[part/64] |= uint64(bit(e.Fields[part] != e.cache.empty[part])) << (part % 64)
	}
}

func (e *expander) Verify(all bool) {
	e.verifyWorld(e.world)
	e.machine.Verify(all)
}

func (e *expander) Expand(sleep uint64, out *model.Out) bool {
	for i := range e.stops {
		if e.stops[i].in(e.world) {
			return false
		}
		sleep = 0 // any step may disable any other, so none commute
	}
	e.retract()
	if len(e.observers) > 0 {
		copy(e.watchers.sides[1].ids, e.Fields)
		e.watchers.sides[1].epoch++
	}
	var left *allowance
	restless := logs
	if e.outer.any {
		left = e.allowance()
		restless |= left.restless
	}
	done, met := e.expandSlots(sleep, restless, out)
	if left != nil {
		met |= e.expandOuter(left, done, out)
	}
	out.Learned, e.updates = out.Learned+e.updates, 0
	return met&obliges != 0 || sleep != 0 && e.anySlot(obliges, out)
}

// expandSlots adds the steps of the slots that are awake. It returns those that
// may sleep after a later step, and all the traits that it met.
func (e *expander) expandSlots(sleep uint64, restless traits, out *model.Out) (done uint64, met traits) {
	fields := e.Fields
	context, done := fields[e.downPart()]<<32, sleep
	for i := range e.spans {
		s := &e.spans[i]
		live := e.Nonzero[s.word]&s.slots | s.local
		local, others := fields[s.process]<<32, done&^s.own
		done |= live & s.sleepy
		for live &^= sleep & s.sleepy; live != 0; live &= live - 1 {
			part := 64*s.word + bits.TrailingZeros64(live)
			pops := noPop
			if part != s.process {
				if known := e.next[part].Find(fields[part]); known != nil {
					pops = *known
				} else {
					pops = e.deliveries(part, fields[part])
				}
			}
			for j := range pops {
				input := local | uint64(pops[j].message)
				m := e.reactions.Find(input, context|uint64(part))
				if m == nil {
					m = e.learnReaction(input, context|uint64(part), out)
				}
				met |= m.traits
				if m.action >= 0 && !e.emit(m, s.process, &pops[j], others, out) || m.traits&restless != 0 {
					done &^= sleepBit(part)
				}
			}
		}
	}
	return done, met
}

// anySlot reports whether some slot has a step with these traits, be it awake or
// asleep. With no traits it looks for a message that can arrive.
func (e *expander) anySlot(wanted traits, out *model.Out) bool {
	context := e.Fields[e.downPart()] << 32
	for i := range e.spans {
		s := &e.spans[i]
		for live := e.Nonzero[s.word] & s.slots &^ s.local; live != 0; live &= live - 1 {
			part := 64*s.word + bits.TrailingZeros64(live)
			for _, pop := range e.deliveries(part, e.Fields[part]) {
				if e.reaction(e.Fields[s.process]<<32|uint64(pop.message), context|uint64(part), out).action >= 0 {
					return true // every delivery obliges
				}
			}
		}
	}
	for process := 0; wanted != 0 && process < len(e.Processes); process++ {
		if e.reaction(e.Fields[process]<<32, context|uint64(process), out).traits&wanted != 0 {
			return true
		}
	}
	return false
}
