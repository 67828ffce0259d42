package network

import (
	"slices"

	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
)

// stepper implements model.Stepper on the tables of an expander of its own.
type stepper struct {
	*expander
	guide model.Guide

	// picks has the guide's answers, by a local state and a message, and by a context and a slot.
	picks tables.Cache[pick]
	// contexts numbers the pairs of a down part and a budget part, from 1.
	contexts     tables.Cache[uint64]
	contextCount uint64

	// state is the one that steps are being taken in, and context its number.
	state   tables.Parts
	changed []uint64 // its fields, as the steps leave them
	context uint64
	// By process: whether it has a step to take in the current state, and whether it may have one in the changed one.
	ready, suspect []bool

	trees []*tables.Tree[bool] // by condition
	noted map[[2]int]bool      // a condition, and what it has read
}

// pick is a step that the guide has picked, or none if its action is -1.
type pick struct {
	post   *post
	local  uint32
	action int32
}

func (l locality) NewStepper(space *tables.Space, cursor *guard.Cursor, words int, guide model.Guide) model.Stepper {
	d := l.d
	return &stepper{
		expander: d.newExpander(space, cursor, words).(*expander), guide: guide,
		trees: make([]*tables.Tree[bool], len(d.prog.Conditions)),
		picks: tables.NewCache[pick](), contexts: tables.NewCache[uint64](),
		state: tables.NewParts(space, d.prog.Parts, words), changed: tables.Padded[uint64](d.prog.Parts),
		ready: tables.Padded[bool](len(d.Processes)), suspect: tables.Padded[bool](len(d.Processes)), noted: map[[2]int]bool{},
	}
}

// begin prepares for steps in the state with some fields.
func (s *stepper) begin(fields []uint64) {
	copy(s.changed, fields)
	down, spent := fields[s.downPart()], fields[s.budgetPart()]
	context := s.contexts.Find(down, spent)
	if context == nil {
		s.contextCount++
		context = s.contexts.Put(down, spent, s.contextCount)
	}
	s.context = *context << 32
}

func (s *stepper) Survey(out *model.Out) bool {
	s.begin(s.Fields)
	for process := range s.ready {
		s.ready[process] = s.pickFor(process, process, 0, out).action >= 0
		for from := range s.ready {
			part := s.channelPart(from, process)
			if s.changed[part] == s.cache.empty[part] {
				continue
			}
			for _, p := range s.deliveries(part, s.changed[part]) {
				if s.pickFor(process, part, p.message, out).action >= 0 {
					s.ready[process] = true
				}
			}
		}
	}
	return slices.Contains(s.ready, true)
}

func (s *stepper) Take(key []uint64, most int, out *model.Out) (taken int) {
	s.state.Load(key)
	s.begin(s.state.Fields)
	n, before, after := len(s.ready), s.Fields, s.changed
	all := before[s.downPart()] != after[s.downPart()] || before[s.budgetPart()] != after[s.budgetPart()]
	for process := range n {
		inbox := s.channelPart(0, process)
		s.suspect[process] = all || s.ready[process] || before[process] != after[process] || !slices.Equal(before[inbox:inbox+n], after[inbox:inbox+n])
	}
	for taken < most {
		process := slices.Index(s.suspect, true)
		switch {
		case process < 0:
			return taken
		case s.step(process, key, out):
			taken++
		default:
			s.suspect[process] = false
		}
	}
	return taken
}

// step takes the first of a process's steps that the guide picks, if there is one.
func (s *stepper) step(process int, key []uint64, out *model.Out) bool {
	inbox := s.channelPart(0, process)
	for part := inbox; part < inbox+len(s.ready); part++ {
		if s.changed[part] == s.cache.empty[part] {
			continue
		}
		pops := s.deliveries(part, s.changed[part])
		for i := range pops {
			if p := s.pickFor(process, part, pops[i].message, out); p.action >= 0 {
				s.set(key, part, pops[i].rest)
				s.apply(key, process, p, out)
				return true
			}
		}
	}
	p := s.pickFor(process, process, 0, out)
	if p.action >= 0 {
		s.apply(key, process, p, out)
	}
	return p.action >= 0
}

func (s *stepper) apply(key []uint64, process int, p *pick, out *model.Out) {
	out.Fired[p.action] = true
	s.set(key, process, p.local)
	if p.post == nil {
		return
	}
	for _, sent := range p.post.sends {
		s.set(key, int(sent.part), s.push(sent, s.changed[sent.part]).result)
		_, to := s.ends(int(sent.part))
		s.suspect[to] = true
	}
}

func (s *stepper) set(key []uint64, part int, id uint32) {
	s.Flip(key, part, s.changed[part]^uint64(id))
	s.changed[part] = uint64(id)
}

// pickFor returns the step to take in a slot: the process's own part for its actions, or else a channel's.
func (s *stepper) pickFor(process, slot int, message uint32, out *model.Out) *pick {
	input := s.changed[process]<<32 | uint64(message)
	if known := s.picks.Find(input, s.context|uint64(slot)); known != nil {
		return known
	}
	return s.picks.Put(input, s.context|uint64(slot), s.learnPick(process, slot, input, out))
}

func (s *stepper) learnPick(process, slot int, input uint64, out *model.Out) pick {
	value := func(part int) string { return s.Tables[part].Value(uint32(s.changed[part])) }
	at, p := model.Situation{Local: value(process), Down: value(s.downPart()), Spent: value(s.budgetPart())}, &s.Processes[process]
	picked := func(slot int) pick {
		m := s.reaction(input, s.changed[s.downPart()]<<32|uint64(slot), out)
		return pick{m.post, m.local, m.action}
	}
	if slot != process {
		from, _ := s.ends(slot)
		e := model.Event{Process: process, Action: p.firstDelivery + from, Message: s.names.Value(uint32(input))}
		s.guide.Hear(e)
		if s.guide.Picks(at, e) {
			return picked(slot)
		}
		return pick{action: -1}
	}
	for action := p.firstAction; action < p.firstDelivery; action++ {
		if !s.guide.Picks(at, model.Event{Process: process, Action: action}) {
			continue
		}
		if found := picked(s.prog.Parts + action); found.post != nil || uint64(found.local) != s.changed[process] {
			return found
		}
	}
	return pick{action: -1}
}

// Holds always calls the condition with a trail, even where remembering it does not pay.
func (s *stepper) Holds(condition int) (holds bool) {
	c, w := s.condition(condition), s.world
	if s.trees[condition] == nil {
		type traced int // the trees of other expanders have paths whose reads nobody has noted
		s.trees[condition] = tables.NewTree[bool](s.Space, traced(condition))
	}
	s.cursor.At, s.readChannels = c.site, false
	if known := s.trees[condition].Find(0, w.ids, w); known != nil {
		holds = *known
	} else {
		holds = learn(w, s.trees[condition], func() bool {
			defer s.noteReads(condition, w.trail)
			return judge(w, c.site, c.holds)
		})
	}
	if s.readChannels {
		s.noteSource(condition, tables.Source(s.channels))
	}
	return holds
}

func (s *stepper) noteReads(condition int, trail *tables.Trail) {
	for process := 0; !trail.Whole() && process < len(s.Processes); process++ {
		s.noteSource(condition, tables.Source(process))
	}
	for _, r := range trail.Reads() {
		s.noteSource(condition, r.Source)
	}
}

func (s *stepper) noteSource(condition int, source tables.Source) {
	if s.noted[[2]int{condition, int(source)}] {
		return
	}
	s.noted[[2]int{condition, int(source)}] = true
	note := func(first, end, test int) {
		for process := first; process < end; process++ {
			s.guide.Note(model.Read{Condition: condition, Process: process, Test: test})
		}
	}
	if part := int(source); part >= 0 {
		if part < len(s.Processes) {
			note(part, part+1, model.Whole)
		} else if part >= s.channels {
			s.guide.Note(model.Read{Condition: condition, Process: model.Channels})
		}
		return
	}
	switch p := probeOf(source); p.kind {
	case testAt:
		note(p.process, p.process+1, p.index)
	case testCount, testSet:
		note(s.tests[p.index].first, s.tests[p.index].end, p.index)
	default: // Holds notices by itself if it looks at the channels
		note(0, len(s.Processes), model.Whole)
	}
}
