package network

import (
	"slices"

	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
)

// emit adds a step for each of a reaction's moves. pop is the delivery that causes
// them. It reports false if an observer keeps one from commuting with other processes' steps.
func (e *expander) emit(m *move, process int, pop *pop, sleep uint64, out *model.Out) (isolated bool) {
	if !e.masked {
		isolated = true
		for ; m != nil; m = m.next {
			isolated = e.compose(m, process, pop, sleep, out) && isolated
		}
		return isolated
	}
	for ; m != nil; m = m.next {
		key, asleep := e.base.Xor(m.change).Xor(pop.change), sleep
		if m.post != nil {
			for _, s := range m.post.sends {
				id := e.Fields[s.part]
				if pop.channel == s.part {
					id = uint64(pop.rest)
				}
				pushed := e.pushes.Find(id<<32|uint64(s.batch), uint64(s.part))
				if pushed == nil {
					pushed = e.learnPush(s, id)
				}
				key, asleep = key.Xor(pushed.change), asleep&^s.wakes
			}
		}
		if len(e.Key) == 1 {
			out.Records = append(out.Records, key.Low, asleep)
		} else {
			out.Records = append(out.Records, key.Low, key.High, asleep)
		}
		if out.All {
			out.Edges = append(out.Edges, m.edge(pop))
		}
	}
	return true
}

func (m *move) edge(pop *pop) model.Edge {
	return model.Edge{Action: m.action + pop.shift, Class: pop.class, Sent: m.post.sent(), Failed: m.failed}
}

// compose adds one step the general way: it writes to the current state's fields,
// lets the observers look, and then puts the fields back.
func (e *expander) compose(m *move, process int, pop *pop, sleep uint64, out *model.Out) (isolated bool) {
	e.writeAll(e.pending)
	if process >= 0 {
		e.write(uint32(process), m.local)
	}
	if pop.channel != 0 {
		e.write(pop.channel, pop.rest)
	}
	if m.post != nil {
		for _, s := range m.post.logged {
			e.write(s.part, e.push(s, e.Fields[s.part]).result)
		}
		for _, s := range m.post.sends {
			sleep &^= s.wakes
		}
	}
	e.send(m.post)
	isolated = len(e.observers) == 0 || e.observe(m, process, pop)
	if !isolated {
		sleep = 0
	}
	e.restore(out.Add(e.Key, sleep))
	if out.All {
		out.Edges = append(out.Edges, m.edge(pop))
	}
	return isolated
}

// send writes a post's letters to their channels.
func (e *expander) send(p *post) {
	w := &e.watchers
	w.unsent = w.unsent[:0]
	if p == nil {
		return
	}
	for _, s := range p.sends {
		id := e.Fields[s.part]
		w.unsent = append(w.unsent, write{s.part, uint32(id)})
		e.write(s.part, e.push(s, id).result)
	}
}

func (e *expander) write(part, id uint32) {
	e.undo = append(e.undo, write{part, uint32(e.Fields[part])})
	e.Fields[part] = uint64(id)
}

func (e *expander) writeAll(writes []write) {
	for _, w := range writes {
		e.write(w.part, w.id)
	}
}

// restore moves what has been written from the fields to a copy of the current key.
func (e *expander) restore(key []uint64) {
	for i, old := range slices.Backward(e.undo) {
		diff := e.Fields[old.part] ^ uint64(old.id)
		e.Fields[old.part], e.undo = uint64(old.id), e.undo[:i]
		e.Flip(key, int(old.part), diff)
	}
}

// assume makes a write a part of each step until retract.
func (e *expander) assume(part int, id uint32) {
	if e.masked {
		e.base = e.base.Xor(e.Mask(part, e.Fields[part]^uint64(id)))
	} else {
		e.pending = append(e.pending, write{uint32(part), id})
	}
}

func (e *expander) retract() {
	e.base, e.pending = tables.Mask{Low: e.Key[0], High: e.Key[len(e.Key)-1]}, e.pending[:0]
}
