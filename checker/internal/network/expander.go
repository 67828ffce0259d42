package network

import (
	"math/bits"

	"mcheck/checker/internal/core"
	"mcheck/checker/internal/graph"
)

// expander implements core.Expander by table look-ups on the numbers of parts.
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
	core.Parts
	machine *machine
	view    any
	after   *afterView
	narrow  bool // keys have at most two words, so that changes can be remembered as masks
	// own has the sleep bits of each process: its actions', then its channels' by
	// sender. Slots past the 63rd have no bit, and never sleep.
	own []uint64

	reactions reactions
	sends     []send
	pushes    pushes
	contents  [][]content // by channel and number
	messages  *core.Table // numbers messages, and the batches that are sent
	// global says, by the budget part's number and whether anything is in flight,
	// whether a global step may be enabled. It is nil if none ever is.
	global map[uint64]bool
}

type afterView struct {
	core.Packer
	view any
}

func (d *Definition) newExpander(space *core.Space, cursor *core.Cursor, words int) core.Expander {
	m := d.newMachine(cursor, core.Searching)
	shared, _ := space.Memo.LoadOrStore(d, m.shared)
	m.shared = shared.(*memo)
	if len(d.Records) > 0 || len(d.Stops) > 0 || d.prog.Renaming != "" {
		return core.Interned(d.prog, m, space, words)
	}
	n := len(d.Processes)
	e := &expander{
		Parts: core.NewParts(space, d.prog.Parts, words), machine: m, narrow: words <= 2,
		own: make([]uint64, n), contents: make([][]content, n*n), messages: space.Table(d.prog.Parts),
	}
	for _, table := range e.Tables[d.channels:] {
		table.Intern("") // so that 0 is the empty channel
	}
	for p := range e.own {
		for slot := range n + 1 {
			e.own[p] |= e.sleepBit(p, slot-1)
		}
	}
	if m.mayStepGlobally(make([]int, len(d.Budgets)), false) {
		e.global = map[uint64]bool{}
	}
	e.reactions.reset(1 << 6)
	e.pushes.reset(1 << 6)
	e.view = e.viewOf(&e.Packer)
	return e
}

// sleepBit returns the bit of the deliveries from a sender, or of the local actions (-1).
func (e *expander) sleepBit(process, from int) uint64 {
	return 1 << uint(process*(len(e.own)+1)+1+from) &^ (1 << 63)
}

func (e *expander) viewOf(p *core.Packer) any {
	return e.machine.Wrap(&World{machine: e.machine, ids: p.Fields, tables: e.Tables})
}

func (e *expander) Load(key []uint64) any {
	e.Packer.Load(key)
	return e.view
}

func (e *expander) Unpack(key []uint64) core.State {
	e.Packer.Load(key)
	return e.Current()
}

func (e *expander) After(_ int, key []uint64) any {
	if e.after == nil {
		e.after = &afterView{Packer: core.NewPacker(&e.Space.Layout, len(e.Fields), len(e.Key))}
		e.after.view = e.viewOf(&e.after.Packer)
	}
	e.after.Load(key)
	return e.after.view
}

func (e *expander) Verify(all bool) {
	e.machine.verifyWorld(&World{machine: e.machine, ids: e.Fields, tables: e.Tables})
	e.machine.Verify(all)
}

func (e *expander) Expand(sleep uint64, out *core.Out) bool {
	obliged, busy := e.expandAwake(sleep, out)
	if e.global != nil {
		obliged = e.expandGlobal(busy, out) || obliged
	}
	if !obliged && sleep != 0 {
		// A sleeping step may be obligatory. This is rare, so just make them all.
		made := len(out.Records)
		obliged, _ = e.expandAwake(0, out)
		out.Records = out.Records[:made]
	}
	return obliged
}

// expandAwake adds the steps of the slots that are awake, and says whether anything is in flight.
func (e *expander) expandAwake(sleep uint64, out *core.Out) (obliged, busy bool) {
	n, fields := len(e.own), e.Fields
	channels := fields[e.machine.channels:]
	context := fields[n] << 32
	done, bit, anyFull := sleep, uint(0), uint64(0)
	for p, own := range e.own {
		asleep, others := sleep>>bit, done&^own
		if asleep&1 == 0 {
			r := e.reaction(fields[p]<<32, context|uint64(p), out)
			obliged = obliged || r.obliged
			if r.action >= 0 {
				e.emit(r, p, nil, others, out)
			}
			done |= 1 << bit
		}
		for first := 0; first < n; first += 64 {
			var full uint64
			for i, id := range channels[p*n+first : p*n+min(first+64, n)] {
				full |= -id >> 63 << (i & 63)
			}
			anyFull |= full
			done |= full << (bit + 1 + uint(first))
			for full &^= asleep >> 1 >> first; full != 0; full &= full - 1 {
				channel := p*n + first + bits.TrailingZeros64(full)
				pops := e.pops(channel, channels[channel])
				for i := range pops {
					r := e.reaction(fields[p]<<32|uint64(pops[i].message), context|uint64(n+channel), out)
					if r.action >= 0 {
						obliged = true
						e.emit(r, p, &pops[i], others, out)
					}
				}
			}
		}
		bit += uint(n + 1)
		done &^= 1 << 63
	}
	return obliged, anyFull != 0
}

// emit adds a reaction's steps. pop is the delivery that causes them, if any.
func (e *expander) emit(r *reaction, process int, pop *pop, sleep uint64, out *core.Out) {
	channels := e.Fields[e.machine.channels:]
	for m := &r.move; ; m = &e.reactions.more[m.next-1] {
		change, asleep := m.change, sleep
		var key []uint64
		if !e.narrow {
			key = out.Add(e.Key, 0)
			e.Flip(key, process, e.Fields[process]^uint64(m.local))
		}
		if pop != nil {
			change.add(pop.change)
			e.flipChannel(key, pop.channel, channels[pop.channel], pop.rest)
		}
		for _, s := range e.sends[m.firstSend:m.endSend] {
			id := channels[s.channel]
			if pop != nil && pop.channel == s.channel {
				id = uint64(pop.rest)
			}
			pushed := e.pushes.find(id<<32|uint64(s.batch), s.channel)
			if pushed.result == 0 {
				pushed = e.learnPush(s, id)
			}
			change.add(pushed.change)
			e.flipChannel(key, s.channel, id, pushed.result)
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
			edge := core.Edge{Action: m.action, Sent: m.sent, Failed: m.failed}
			if pop != nil {
				edge.Class = pop.class
			}
			out.Edges = append(out.Edges, edge)
		}
		if m.next == 0 {
			return
		}
	}
}

// flipChannel changes a channel in a wide key; a narrow one has masks instead.
func (e *expander) flipChannel(key []uint64, channel uint32, from uint64, to uint32) {
	if key != nil {
		e.Flip(key, e.machine.channels+int(channel), from^uint64(to))
	}
}

// expandGlobal leaves faults, timeouts and the like to the machine.
func (e *expander) expandGlobal(busy bool, out *core.Out) (obliged bool) {
	m := e.machine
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
		e.Emit(s, &steps[i], out)
		obliged = obliged || m.prog.Actions[steps[i].Action].Fairness != graph.Optional
	}
	return obliged
}
