package eager

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync/atomic"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
)

// automaton is one process on its own, as far as its handlers have been run.
// Many of its states and inputs may never arise in the system.
type automaton struct {
	prog      *model.Program
	id        int
	unordered bool
	cursor    guard.Cursor
	reactor   model.Reactor

	inputs   []model.Event
	numbers  map[model.Event]int
	states   []*state
	byBytes  map[[2]string]*state
	outcomes []outcome
	budgets  map[string]*budget
	views    map[string]int

	effects  []effect // the first is empty
	byEffect map[string]uint32
	joined   map[[2]uint32]uint32

	work  atomic.Int64
	calls atomic.Int64 // odd while a function of the user's runs
}

// These are the rough costs, as engine.Work, of a reaction with the tests that
// it takes part in, of an event that is not eager, and of an edge of a closure.
const reactionWork, failureWork, edgeWork = 3000, 3000, 10

// state is a local state, with who is down.
type state struct {
	local, down string
	number      uint32
	reactions   []reaction // by input

	// These hold for one pass.
	nodes []*node
	view  int
}

// The views that are no list of answers.
const (
	unseen = iota
	unviewable
	firstView
)

// reaction is a run of the automaton's outcomes.
type reaction struct {
	first, end uint32
	traits     uint8
}

const (
	tried = 1 << iota
	broken
	asksUp
)

type outcome struct{ to, effect uint32 }

// effect is all that some steps of the process do beyond it.
type effect struct {
	sent     []model.Message // in the order that the channels keep
	recorded string
	failed   []int
}

// budget is one value of the budgets.
type budget struct {
	bytes                   string
	toMessages, toProcesses bool            // see model.Reactor.Threats
	after                   map[int]*budget // by action; nil if it is not allowed
}

func (a *automaton) prepare(prog *model.Program, id int) {
	a.prog, a.id, a.unordered, a.reactor = prog, id, prog.Locality.Unordered(), prog.Locality.NewReactor(&a.cursor)
	a.numbers, a.byBytes, a.budgets, a.views = map[model.Event]int{}, map[[2]string]*state{}, map[string]*budget{}, map[string]int{}
	a.byEffect, a.joined = map[string]uint32{}, map[[2]uint32]uint32{}
	a.effect(effect{})
}

func (a *automaton) number(e model.Event) int {
	number, ok := a.numbers[e]
	if !ok {
		number = len(a.inputs)
		a.numbers[e], a.inputs = number, append(a.inputs, e)
	}
	return number
}

func (a *automaton) state(local, down string) *state {
	s := a.byBytes[[2]string{local, down}]
	if s == nil {
		s = &state{local: local, down: down, number: uint32(len(a.states))}
		a.byBytes[[2]string{local, down}], a.states = s, append(a.states, s)
	}
	return s
}

func (a *automaton) budget(bytes string) *budget {
	b := a.budgets[bytes]
	if b == nil {
		b = &budget{bytes: bytes, after: map[int]*budget{}}
		b.toMessages, b.toProcesses = a.reactor.Threats(bytes)
		a.budgets[bytes] = b
	}
	return b
}

func (a *automaton) spend(b *budget, action int) *budget {
	after, known := b.after[action]
	if known {
		return after
	}
	if bytes, ok := a.reactor.Spend(b.bytes, action); ok {
		after = a.budget(bytes)
	}
	b.after[action] = after
	return after
}

// call runs the user's code, and reports whether it returned.
func (a *automaton) call(f func()) bool {
	a.calls.Add(1)
	defer a.calls.Add(1)
	return a.cursor.Catch(f) == nil
}

func (a *automaton) outcomesOf(r reaction) []outcome { return a.outcomes[r.first:r.end] }

func (a *automaton) react(s *state, input int) reaction {
	if input < len(s.reactions) && s.reactions[input].traits != 0 {
		return s.reactions[input]
	}
	return a.learn(s, input)
}

func (a *automaton) learn(s *state, input int) reaction {
	s.reactions = append(s.reactions, make([]reaction, len(a.inputs)-len(s.reactions))...)
	r := &s.reactions[input]
	r.traits = tried | broken // which stands if the handler ends the goroutine
	a.work.Add(reactionWork * int64(s.size()))
	var all []model.Reaction
	var asks bool
	if !a.call(func() { all, asks = a.reactor.React(s.local, s.down, a.inputs[input]) }) {
		return *r
	}
	r.first = uint32(len(a.outcomes))
	for _, o := range all {
		to := s
		if o.Local != s.local || o.Down != s.down {
			to = a.state(o.Local, o.Down)
		}
		a.outcomes = append(a.outcomes, outcome{to.number, a.effect(effect{o.Sent, o.Recorded, o.Failed})})
	}
	r.end, r.traits = uint32(len(a.outcomes)), tried
	if asks {
		r.traits |= asksUp
	}
	return *r
}

// effect gives one number to the effects that nobody can tell apart. It may reorder e's lists.
func (a *automaton) effect(e effect) uint32 {
	if len(a.effects) > 0 && len(e.sent)+len(e.recorded)+len(e.failed) == 0 {
		return 0
	}
	slices.SortStableFunc(e.sent, func(x, y model.Message) int {
		if x.To == y.To && a.unordered {
			return strings.Compare(x.Bytes, y.Bytes)
		}
		return x.To - y.To
	})
	slices.Sort(e.failed)
	e.failed = slices.Compact(e.failed)
	name := binary.AppendUvarint(codec.AppendText(make([]byte, 0, 128), e.recorded), uint64(len(e.sent)))
	for _, m := range e.sent {
		name = codec.AppendText(binary.AppendUvarint(name, uint64(m.To)), m.Bytes)
	}
	for _, property := range e.failed {
		name = binary.AppendUvarint(name, uint64(property))
	}
	number, ok := a.byEffect[string(name)]
	if !ok {
		number = uint32(len(a.effects))
		a.byEffect[string(name)], a.effects = number, append(a.effects, e)
	}
	return number
}

// join returns the effect of one and then another.
func (a *automaton) join(first, second uint32) uint32 {
	if first == 0 || second == 0 {
		return first + second
	}
	both, ok := a.joined[[2]uint32{first, second}]
	if !ok {
		x, y := a.effects[first], a.effects[second]
		both = a.effect(effect{slices.Concat(x.sent, y.sent), x.recorded + y.recorded, slices.Concat(x.failed, y.failed)})
		a.joined[[2]uint32{first, second}] = both
	}
	return both
}

// viewOf numbers the answers that a state gives to some tests.
func (a *automaton) viewOf(s *state, tests []int) int {
	if s.view != unseen {
		return s.view
	}
	s.view = unviewable
	answers := make([]byte, len(tests))
	returned := a.call(func() {
		for i, test := range tests {
			answers[i] = byte(answerOf(a.reactor.Passes(a.id, s.local, test)))
		}
	})
	if returned {
		if a.views[string(answers)] == 0 {
			a.views[string(answers)] = firstView + len(a.views)
		}
		s.view = a.views[string(answers)]
	}
	return s.view
}
