package network

import (
	"encoding/binary"
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
	"mcheck/traces"
)

// transitions is the tables that take single parts from number to number, for
// one goroutine. Each entry is learned from the machine when it is first needed.
type transitions struct {
	*machine
	tables.Parts
	names *tables.Table // numbers messages, letters, batches, log entries and posts

	reactions tables.Cache[move]
	pushes    tables.Cache[push]
	posts     tables.Row[*post]
	// next and any are, by channel, the ways to take a letter that may be delivered, and any letter.
	next, any []tables.Row[[]pop]
}

// move is one outcome of a handler, in numbers. With its key it fills a cache line.
type move struct {
	change tables.Mask
	post   *post // or nil
	next   *move // the reaction's next outcome
	local  uint32
	action int32 // -1 if the reaction has no outcome
	failed int32
	traits traits // of the whole reaction
}

type traits uint8

const (
	obliges traits = 1 << iota // it has an outcome that is not optional
	asksUp                     // it depends on who else is down
	logs
	dropped // it is the arrival of a message at a process that is down
)

// reaction returns the first of a process's moves in one slot, which is good until the next call.
// The input is the numbers of the local state and the message, and the context
// those of the down part and of the slot: the process's part, a channel's, or
// Program.Parts plus an action that is not local.
func (t *transitions) reaction(input, context uint64, out *model.Out) *move {
	if known := t.reactions.Find(input, context); known != nil {
		return known
	}
	return t.learnReaction(input, context, out)
}

func (t *transitions) learnReaction(input, context uint64, out *model.Out) *move {
	out.Learned++
	process, all := t.moves(input, context)
	out.Doubted = out.Doubted || all.doubted
	first := move{action: -1, traits: all.traits}
	for i, o := range slices.Backward(all.outcomes) {
		action := all.actions[i]
		out.Fired[action] = true
		if t.prog.Actions[action].Fairness != graph.Optional {
			first.traits |= obliges
		}
		if o.logged != nil {
			first.traits |= logs
		}
		if first.action >= 0 {
			first.next = new(first)
		}
		first.local, first.action, first.failed = t.Tables[process].Intern(o.local), int32(action), t.Space.Failure(o.failed)
		first.change, first.post = t.Mask(process, input>>32^uint64(first.local)), t.postOf(t.lettersSent(o.sent), atEnd, o.logged)
	}
	return t.reactions.Put(input, context, first)
}

// slotOutcomes is all that a process can do in one slot.
type slotOutcomes struct {
	outcomes []outcome
	actions  []int
	traits   traits
	doubted  bool
}

func (all *slotOutcomes) add(action int, r reaction) {
	for _, o := range r.outcomes {
		all.outcomes, all.actions = append(all.outcomes, o), append(all.actions, action)
	}
	all.doubted = all.doubted || r.doubted
	if r.asksUp {
		all.traits |= asksUp
	}
}

// moves asks the machine what a process can do in one slot.
func (t *transitions) moves(input, context uint64) (process int, all slotOutcomes) {
	slot, down := int(uint32(context)), t.Tables[t.downPart()].Value(uint32(context>>32))
	local := func() string { return t.Tables[process].Value(uint32(input >> 32)) }
	switch {
	case slot >= t.prog.Parts:
		action := slot - t.prog.Parts
		var h *Handler
		process, h = t.handlerOf(action)
		all.add(action, t.react(localInput(h, process, local(), down)))
	case slot >= t.channels:
		var from int
		from, process = t.ends(slot)
		kind, r := t.receive(local(), down, from, process, t.names.Value(uint32(input)))
		all.add(t.Processes[process].firstDelivery+from, r)
		if kind == traces.Drop {
			all.traits |= dropped
		}
	default:
		process = slot
		p := &t.Processes[process]
		for i, a := range p.Actions {
			if a.local() && down[process] == 0 {
				all.add(p.firstAction+i, t.react(localInput(&a.Handler, process, local(), down)))
			}
		}
	}
	return process, all
}

// post is all that a step sends and logs.
type post struct {
	sends   []send
	letters []placed // in the order of sending, which their origins count
	at      int      // where they go in their channel
	logged  []send
	number  uint32
}

const atEnd = -1

// send is all that a post adds to one channel or log.
type send struct {
	part, batch uint32
	wakes       uint64 // on an unordered network a new message can be the next delivered
}

// id tells posts apart by what they send. It is 0 for none.
func (p *post) id() uint32 {
	if p == nil {
		return 0
	}
	return p.number + 1
}

func (p *post) sent() int32 {
	if p == nil {
		return 0
	}
	return int32(len(p.letters))
}

// addTo adds the post's letters for one channel to those that are in it.
func (p *post) addTo(part int, letters []letter) []letter {
	for i := range int(p.sent()) {
		if p.letters[i].part == part {
			letters = insert(letters, p.at, p.letters[i].letter)
		}
	}
	return letters
}

func insert(letters []letter, at int, more ...letter) []letter {
	if at == atEnd {
		at = len(letters)
	}
	return slices.Insert(letters, at, more...)
}

func (t *transitions) lettersSent(sent []model.Message) []placed {
	letters := make([]placed, len(sent))
	for i, m := range sent {
		letters[i] = placed{t.channelPart(m.From, m.To), letter{m.Bytes, t.noTags, ^i}}
	}
	return letters
}

func (l placed) appendTo(name []byte) []byte {
	return codec.AppendText(codec.AppendText(binary.AppendUvarint(name, uint64(l.part)), l.message), l.tags)
}

func (t *transitions) letterNumbered(id uint32) placed {
	r := codec.Reader{Rest: t.names.Value(id)}
	return placed{int(r.Uint()), letter{message: r.Text(), tags: r.Text()}}
}

func (t *transitions) postOf(letters []placed, at int, logged []logged) *post {
	if len(letters)+len(logged) == 0 {
		return nil
	}
	name := binary.AppendUvarint(make([]byte, 0, 128), uint64(at+1))
	for _, l := range letters {
		name = l.appendTo(name)
	}
	for _, entry := range logged {
		name = codec.AppendText(binary.AppendUvarint(name, uint64(entry.part)), entry.bytes)
	}
	number := t.names.Intern(string(name))
	if known := t.posts.Find(uint64(number)); known != nil {
		return *known
	}
	p := &post{letters: letters, at: at, number: number}
	for _, l := range letters {
		if slices.ContainsFunc(p.sends, func(s send) bool { return int(s.part) == l.part }) {
			continue
		}
		batch := (&post{letters: letters, at: atEnd}).addTo(l.part, nil)
		s := send{part: uint32(l.part), batch: t.names.Intern(string(binary.AppendUvarint(nil, uint64(at+1))) + t.seal(batch))}
		if t.Unordered {
			s.wakes = sleepBit(l.part)
		}
		p.sends = append(p.sends, s)
	}
	for _, entry := range logged {
		p.logged = append(p.logged, send{part: uint32(entry.part), batch: t.names.Intern(entry.bytes)})
	}
	return *t.posts.Put(uint64(number), p)
}

// push is the adding of a batch to one value of one channel or log.
type push struct {
	change tables.Mask
	result uint32
}

func (t *transitions) push(s send, id uint64) *push {
	if known := t.pushes.Find(id<<32|uint64(s.batch), uint64(s.part)); known != nil {
		return known
	}
	return t.learnPush(s, id)
}

func (t *transitions) learnPush(s send, id uint64) *push {
	part := int(s.part)
	value, batch := t.Tables[part].Value(uint32(id)), codec.Reader{Rest: t.names.Value(s.batch)}
	if part < t.channels {
		value = t.record(part, value, batch.Rest)
	} else {
		at := int(batch.Uint()) - 1
		value = t.seal(insert(lettersOf(value), at, lettersOf(batch.Rest)...))
	}
	result := t.Tables[part].Intern(value)
	return t.pushes.Put(id<<32|uint64(s.batch), uint64(part), push{t.Mask(part, id^uint64(result)), result})
}

// pop is the taking of one letter from a channel.
type pop struct {
	change                                tables.Mask
	channel, message, rest, class, letter uint32
	shift                                 int32 // from the action of its move to that of its step
	twin                                  *post // what duplicating the letter sends
}

// noPop stands in for the delivery in a step that has none. Part 0 is no channel.
var noPop = []pop{{}}

// deliveries lists the letters that may be the next delivered from one value of a channel.
func (t *transitions) deliveries(part int, id uint64) []pop {
	if known := t.next[part].Find(id); known != nil {
		return *known
	}
	return *t.next[part].Put(id, t.learnPops(part, id, false))
}

// victims lists the letters that may be lost or duplicated.
func (t *transitions) victims(part int, id uint64) []pop {
	if known := t.any[part].Find(id); known != nil {
		return *known
	}
	return *t.any[part].Put(id, t.learnPops(part, id, true))
}

func (t *transitions) learnPops(part int, id uint64, victims bool) (pops []pop) {
	letters := lettersOf(t.Tables[part].Value(uint32(id)))
	for i, l := range letters {
		if !t.deliverable(letters, i) && (!victims || !distinct(letters, i)) {
			continue
		}
		p := pop{channel: uint32(part), rest: uint32(id)}
		if !victims || t.Budgets[Losses].Limit > 0 {
			p.rest = t.Tables[part].Intern(t.seal(slices.Delete(slices.Clone(letters), i, i+1)))
			p.change = t.Mask(part, id^uint64(p.rest))
		}
		if len(t.observers) > 0 {
			p.letter = t.names.Intern(string(placed{part, l}.appendTo(nil)))
		}
		if !victims {
			p.message, p.class = t.names.Intern(l.message), t.Space.Classes.Intern(t.class(l.message))
		} else if t.Budgets[Duplicates].Limit > 0 {
			p.twin = t.postOf([]placed{{part, letter{l.message, l.tags, ^0}}}, i+1, nil)
		}
		if victims {
			p.shift = int32(t.lossAt(i) - t.loss)
		}
		pops = append(pops, p)
		if t.Sets && !victims {
			p.rest, p.change, p.shift = uint32(id), tables.Mask{}, int32(t.deliveryOn(part, true)-t.deliveryOn(part, false))
			pops = append(pops, p)
		}
	}
	return pops
}
