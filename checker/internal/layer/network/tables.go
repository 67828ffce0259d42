package network

import (
	"math/bits"
	"slices"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/model"
)

// change is a mask that turns one narrow key into another.
type change struct{ low, high uint64 }

func (c *change) add(other change) { c.low, c.high = c.low^other.low, c.high^other.high }

// changeOf returns the mask that moves a part from one number to another.
func (e *expander) changeOf(part int, from uint64, to uint32) change {
	var key [2]uint64
	if e.narrow {
		e.Flip(key[:], part, from^uint64(to))
	}
	return change{key[0], key[1]}
}

// move is one outcome of a handler, in numbers.
type move struct {
	change             change
	local              uint32
	firstSend, endSend uint32 // in expander.sends
	action             int32  // -1 if the reaction has no move
	sent, failed       int32
	next               uint32 // 1 + an index in reactions.more, or 0
}

// send is all that a move sends on one channel.
type send struct {
	channel, batch uint32
	wakes          uint64 // on an unordered network a new message can be the next delivered
}

// reaction is all that a process can do in one slot. It fills one cache line.
type reaction struct {
	// input is the numbers of the local state and the message. slot is those of
	// the down part and of the slot: a process's part or a channel's.
	input, slot uint64
	move
	obliged, used bool
}

// reactions is an open-addressed table. Past a size it starts afresh.
type reactions struct {
	table []reaction
	more  []move
	shift uint
	count int
}

const maxReactions = 1 << 17

func (t *reactions) resize(size int) {
	old := t.table
	t.table, t.shift = make([]reaction, size), uint(64-bits.TrailingZeros(uint(size)))
	for i := range old {
		if old[i].used {
			*t.find(old[i].input, old[i].slot) = old[i]
		}
	}
}

func spread(a, b uint64, shift uint) uint64 {
	return (a*0x9e3779b97f4a7c15 + b*0xd6e8feb86659fd93) >> (shift & 63)
}

func (t *reactions) find(input, slot uint64) *reaction {
	for i := spread(input, slot, t.shift); ; i = (i + 1) & uint64(len(t.table)-1) {
		if r := &t.table[i]; r.input == input && r.slot == slot || !r.used {
			return r
		}
	}
}

// learnReaction returns a reaction that is good until the next call.
func (e *expander) learnReaction(input, slot uint64, out *model.Out) *reaction {
	t := &e.reactions
	switch t.count++; {
	case 2*t.count <= len(t.table), len(t.table) <= 1<<14 && 4*t.count <= 3*len(t.table): // a small table stays in cache
	case len(t.table) < maxReactions:
		t.resize(2 * len(t.table))
	default:
		clear(t.table)
		t.count, t.more, e.sends = 1, t.more[:0], e.sends[:0]
	}
	r := reaction{input: input, slot: slot, used: true, move: move{action: -1}}
	for i, m := range slices.Backward(e.moves(input, slot)) {
		out.Fired[m.action] = true
		r.obliged = r.obliged || e.machine.prog.Actions[m.action].Fairness != graph.Optional
		if m.next = r.next; i == 0 {
			r.move = m
		} else {
			t.more = append(t.more, m)
			r.next = uint32(len(t.more))
		}
	}
	place := t.find(input, slot)
	*place = r
	return place
}

// moves asks the machine what a process can do in one slot.
func (e *expander) moves(input, slot uint64) (moves []move) {
	m, n := e.machine, len(e.machine.Processes)
	process, from := int(uint32(slot)), -1
	if process >= n {
		from, process = m.ends(process)
	}
	p, local, down := &m.Processes[process], e.Tables[process].Value(uint32(input>>32)), e.Tables[n].Value(uint32(slot>>32))
	add := func(action int, outcomes []outcome) {
		for _, o := range outcomes {
			moves = append(moves, e.move(process, action, input>>32, o))
		}
	}
	if from >= 0 {
		_, outcomes := m.receive(local, down, from, process, e.messages.Value(uint32(input)), m.recall)
		add(p.firstDelivery+from, outcomes)
		return moves
	}
	for i, a := range p.Actions {
		if a.local() && down[process] == 0 {
			add(p.firstAction+i, m.recall(localInput(&a.Handler, process, local, down)))
		}
	}
	return moves
}

func (e *expander) move(process, action int, from uint64, o outcome) move {
	m := e.machine
	made := move{local: e.Tables[process].Intern(o.local), action: int32(action), sent: int32(len(o.sent)), failed: e.Space.Failure(o.failed)}
	made.change, made.firstSend = e.changeOf(process, from, made.local), uint32(len(e.sends))
	for i, first := range o.sent {
		if slices.ContainsFunc(o.sent[:i], func(earlier model.Message) bool { return earlier.To == first.To }) {
			continue
		}
		var batch []letter
		for _, sent := range o.sent[i:] {
			if sent.To == first.To {
				batch = append(batch, letter{message: sent.Bytes})
			}
		}
		s := send{channel: uint32(m.channelPart(process, first.To)), batch: e.messages.Intern(m.seal(batch))}
		if m.Unordered {
			s.wakes = sleepBit(int(s.channel))
		}
		e.sends = append(e.sends, s)
	}
	made.endSend = uint32(len(e.sends))
	return made
}

// content is what is known of one value of one channel.
type content struct{ pops []pop }

// pop is the taking of one message from a channel.
type pop struct {
	change                        change
	channel, message, rest, class uint32
}

func (e *expander) pops(channel int, id uint64) []pop {
	if known := e.contents[channel]; id < uint64(len(known)) && known[id].pops != nil {
		return known[id].pops
	}
	return e.learnPops(channel, id)
}

func (e *expander) learnPops(part int, id uint64) (pops []pop) {
	m := e.machine
	letters := lettersOf(e.Tables[part].Value(uint32(id)))
	for i, l := range letters {
		if m.deliverable(letters, i) {
			rest := e.Tables[part].Intern(m.seal(slices.Delete(slices.Clone(letters), i, i+1)))
			pops = append(pops, pop{e.changeOf(part, id, rest), uint32(part), e.messages.Intern(l.message), rest, e.Space.Classes.Intern(m.class(l.message))})
		}
	}
	if known := &e.contents[part]; id < maxReactions {
		*known = append(*known, make([]content, max(0, int(id)+1-len(*known)))...)
		(*known)[id].pops = pops
	}
	return pops
}

// push is the adding of a batch to one value of one channel.
type push struct {
	change          change
	input           uint64 // the numbers of the value and the batch
	channel, result uint32 // result is 0, the empty channel, only in an unused entry
}

// pushes is an open-addressed table. When it is a quarter full it starts afresh, larger if it may.
type pushes struct {
	table []push
	shift uint
	count int
}

func (t *pushes) reset(size int) {
	*t = pushes{table: make([]push, size), shift: uint(64 - bits.TrailingZeros(uint(size)))}
}

func (t *pushes) find(input uint64, channel uint32) *push {
	for i := spread(input, uint64(channel), t.shift); ; i = (i + 1) & uint64(len(t.table)-1) {
		if p := &t.table[i]; p.input == input && p.channel == channel || p.result == 0 {
			return p
		}
	}
}

func (e *expander) learnPush(s send, id uint64) *push {
	m, t := e.machine, &e.pushes
	if t.count++; 4*t.count > len(t.table) {
		t.reset(min(4*len(t.table), maxReactions))
	}
	part, input := int(s.channel), id<<32|uint64(s.batch)
	result := e.Tables[part].Intern(m.seal(lettersOf(e.Tables[part].Value(uint32(id)) + e.messages.Value(s.batch))))
	p := t.find(input, s.channel)
	*p = push{e.changeOf(part, id, result), input, s.channel, result}
	return p
}
