package network

import (
	"math/bits"
	"slices"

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
// slot has been explored, it sleeps in the successors that later processes
// make, and stays asleep until its own process moves. Every skipped step thus
// ends a path that has an equally short one earlier in the search's order, and
// the search finds the same states in the same order as without skipping.
// Steps that look beyond one process commute with nothing: they never sleep,
// and they wake everything.
type expander struct {
	tables.Parts
	layer.Judge
	machine *machine
	world   *World
	after   *afterView
	narrow  bool // keys have at most two words, so that changes can be remembered as masks
	// spans lists each process's slots. A slot has the bit of its part, in Nonzero
	// and in a sleep set. Those past the 63rd never sleep.
	spans []span

	reactions reactions
	sends     []send
	pushes    pushes
	contents  [][]content   // by channel and number
	messages  *tables.Table // numbers messages, and the batches that are sent
	// global says, by the budget part's number and whether anything is in flight,
	// whether a global step may be enabled. It is nil if none ever is.
	global map[uint64]bool
}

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
		first, own := len(spans), uint64(0)
		add := func(part int) *span {
			if len(spans) == first || spans[len(spans)-1].word != part/64 {
				spans = append(spans, span{process: p, word: part / 64})
			}
			s := &spans[len(spans)-1]
			s.slots, s.sleepy, own = s.slots|1<<(part%64), s.sleepy|sleepBit(part), own|sleepBit(part)
			return s
		}
		add(p).local = 1 << (p % 64)
		for from := range d.Processes {
			add(d.channelPart(from, p))
		}
		for i := first; i < len(spans); i++ {
			spans[i].own = own
		}
	}
	return spans
}

func sleepBit(part int) uint64 { return 1 << uint(part) &^ (1 << 63) }

type afterView struct {
	tables.Parts
	view any
}

func (d *Definition) newExpander(space *tables.Space, cursor *guard.Cursor, words int) model.Expander {
	m := d.newMachine(cursor)
	shared, _ := space.Memo.LoadOrStore(d, m.shared)
	m.shared = shared.(*memo)
	if len(d.Records) > 0 || d.prog.Renaming != "" {
		return layer.NewInterned(d.prog, space, cursor, words)
	}
	e := &expander{
		Parts: tables.NewParts(space, d.prog.Parts, words), machine: m, narrow: words <= 2,
		spans: d.spans(), contents: make([][]content, d.prog.Parts), messages: space.Table(d.prog.Parts),
	}
	for _, table := range e.Tables[d.channels:] {
		table.Intern("") // so that 0 is the empty channel
	}
	if m.mayStepGlobally(make([]int, len(d.Budgets)), false) {
		e.global = map[uint64]bool{}
	}
	m.cache.tables = e.Tables
	for range d.tests {
		m.cache.passes = append(m.cache.passes, make([][]uint8, len(d.Processes)))
	}
	e.reactions.resize(1 << 6)
	e.pushes.reset(1 << 6)
	e.world = &World{machine: m, ids: e.Fields}
	e.Judge = layer.Judge{Program: d.prog, Cursor: cursor, Move: model.Move{Before: m.Wrap(e.world)}}
	return e
}

func (e *expander) Select(_ int, edge model.Edge, key []uint64) {
	if e.after == nil {
		e.after = &afterView{Parts: tables.NewParts(e.Space, len(e.Fields), len(e.Key))}
		e.after.view = e.machine.Wrap(&World{machine: e.machine, ids: e.after.Fields})
	}
	e.after.Load(key)
	e.Step(edge, e.after.view)
}

func (e *expander) Verify(all bool) {
	e.machine.verifyWorld(e.world)
	e.machine.Verify(all)
}

func (e *expander) Expand(sleep uint64, out *model.Out) bool {
	if e.machine.Stops != nil {
		if e.machine.stopped(e.world) {
			return false
		}
		sleep = 0 // any step may disable any other, so none commute
	}
	obliged := e.expandAwake(sleep, out)
	if e.global != nil {
		obliged = e.expandGlobal(out) || obliged
	}
	if !obliged && sleep != 0 {
		// A sleeping step may be obligatory. This is rare, so just make them all.
		made := len(out.Records)
		obliged = e.expandAwake(0, out)
		out.Records = out.Records[:made]
	}
	return obliged
}

// expandAwake adds the steps of the slots that are awake.
func (e *expander) expandAwake(sleep uint64, out *model.Out) (obliged bool) {
	fields := e.Fields
	context, done := fields[e.machine.downPart()]<<32, sleep
	for i := range e.spans {
		s := &e.spans[i]
		live := e.Nonzero[s.word]&s.slots | s.local
		local, others := fields[s.process]<<32, done&^s.own
		done |= live & s.sleepy
		for live &^= sleep & s.sleepy; live != 0; live &= live - 1 {
			part := 64*s.word + bits.TrailingZeros64(live)
			pops := noPop
			if part != s.process {
				pops = e.pops(part, fields[part])
			}
			for j := range pops {
				input, slot := local|uint64(pops[j].message), context|uint64(part)
				r := e.reactions.find(input, slot)
				if !r.used {
					r = e.learnReaction(input, slot, out)
				}
				if r.action >= 0 {
					obliged = obliged || r.obliged
					e.emit(r, s.process, &pops[j], others, out)
				}
			}
		}
	}
	return obliged
}

// noPop stands in for the delivery in a local action. Part 0 is no channel.
var noPop = []pop{{}}

// emit adds a reaction's steps. pop is the delivery that causes them.
func (e *expander) emit(r *reaction, process int, pop *pop, sleep uint64, out *model.Out) {
	channels := e.Fields
	for m := &r.move; ; m = &e.reactions.more[m.next-1] {
		change, asleep := m.change, sleep
		var key []uint64
		if !e.narrow {
			key = out.Add(e.Key, 0)
			e.Flip(key, process, e.Fields[process]^uint64(m.local))
			if pop.channel != 0 {
				e.Flip(key, int(pop.channel), channels[pop.channel]^uint64(pop.rest))
			}
		}
		change.add(pop.change)
		for _, s := range e.sends[m.firstSend:m.endSend] {
			id := channels[s.channel]
			if pop.channel == s.channel {
				id = uint64(pop.rest)
			}
			pushed := e.pushes.find(id<<32|uint64(s.batch), s.channel)
			if pushed.result == 0 {
				pushed = e.learnPush(s, id)
			}
			change.add(pushed.change)
			if key != nil {
				e.Flip(key, int(s.channel), id^uint64(pushed.result))
			}
			asleep &^= s.wakes
		}
		switch len(e.Key) {
		case 1:
			out.Records = append(out.Records, e.Key[0]^change.low, asleep)
		case 2:
			out.Records = append(out.Records, e.Key[0]^change.low, e.Key[1]^change.high, asleep)
		default:
			out.Records[len(out.Records)-1] = asleep
		}
		if out.All {
			out.Edges = append(out.Edges, model.Edge{Action: m.action, Class: pop.class, Sent: m.sent, Failed: m.failed})
		}
		if m.next == 0 {
			return
		}
	}
}

// expandGlobal leaves faults, timeouts and the like to the machine.
func (e *expander) expandGlobal(out *model.Out) (obliged bool) {
	m := e.machine
	busy := slices.ContainsFunc(e.Fields[m.channels:], func(id uint64) bool { return id != 0 })
	situation := e.Fields[m.budgetPart()] << 1
	if busy {
		situation++
	}
	may, ok := e.global[situation]
	if !ok {
		may = m.mayStepGlobally(m.spent(e.Tables[m.budgetPart()].Value(uint32(situation>>1))), busy)
		e.global[situation] = may
	}
	if !may {
		return false
	}
	s := e.Current()
	steps := m.globalSteps(nil, s)
	for i := range steps {
		layer.Emit(&e.Parts, s, &steps[i], out)
		obliged = obliged || m.prog.Actions[steps[i].Action].Fairness != graph.Optional
	}
	return obliged
}
