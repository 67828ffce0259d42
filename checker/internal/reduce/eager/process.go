package eager

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
)

// process finds the eager events of one process. Workers share it.
type process struct {
	mu sync.Mutex
	automaton
	spontaneous []model.Spontaneous

	// These hold for one pass.
	assumptions
	events []event // all that the process may ever do, in an order that depends on the model alone
	index  map[model.Event]int

	stamp   int // of the closure that is being made
	pending []*node

	hung atomic.Pointer[guard.Site]
}

// assumptions are what a pass takes for granted about one process.
type assumptions struct {
	alphabet []model.Event
	tests    []int // what properties read of it, in order; model.Whole comes first
	// deadlocks says that states in which a run may end must be kept, and quiet that some timeout waits for a quiet network.
	deadlocks, quiet bool
}

// event is one thing that a process may do.
type event struct {
	number    int // in the automaton
	action    int
	delivery  bool
	costly    bool // it needs a budget
	candidate bool // it may be eager
}

func newProcess(prog *model.Program, id int) *process {
	p := &process{spontaneous: prog.Locality.Spontaneous(id)}
	p.prepare(prog, id)
	return p
}

// assume forgets which events are eager, but not what they do.
func (p *process) assume(a assumptions) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.assumptions, p.events, p.index = a, nil, map[model.Event]int{}
	add := func(e model.Event, info event) {
		info.number, info.action = p.number(e), e.Action
		p.index[e], p.events = len(p.events), append(p.events, info)
	}
	for _, s := range p.spontaneous {
		// Where timeouts wait, only deliveries are eager, and no such timeout can come before one of those.
		if s.Waits {
			continue
		}
		obliged := p.prog.Actions[s.Action].Fairness != graph.Optional
		add(model.Event{Process: p.id, Action: s.Action}, event{costly: !s.Free, candidate: s.Free && !a.quiet && (obliged || !a.deadlocks)})
	}
	for _, e := range a.alphabet {
		add(e, event{delivery: true, candidate: true})
	}
	for _, s := range p.states {
		s.nodes, s.view = nil, unseen
	}
}

// picks reports whether an event is eager, has one outcome, and fails no assertion.
func (p *process) picks(at model.Situation, e model.Event) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.failIfHung()
	t, known := p.index[e]
	if !known || !p.events[t].candidate {
		return false
	}
	spent := p.budget(at.Spent)
	if p.events[t].delivery && spent.toMessages {
		return false // the message might have been lost or copied instead
	}
	root := p.state(at.Local, at.Down).node(spent)
	for p.verdict(root, t).eager == unknown {
		p.apart(func() { p.decide(root, t) })
	}
	if p.verdict(root, t).eager == no {
		return false
	}
	outcomes := p.outcomesOf(root.reactions[p.events[t].number])
	return len(outcomes) == 1 && p.effects[outcomes[0].effect].failed == nil
}

// A call that lasts for so many ticks is taken never to end.
const (
	tick      = 100 * time.Millisecond
	hungTicks = 50
)

// apart runs f on a goroutine of its own, since a handler that is given an
// impossible input may end its goroutine, or never return.
func (p *process) apart(f func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
	}()
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for calls, still := int64(0), 0; still < hungTicks; still++ {
		select {
		case <-done:
			return
		case <-ticker.C:
		}
		if now := p.calls.Load(); now != calls || now%2 == 0 {
			calls, still = now, 0
		}
	}
	site := p.cursor.Peek()
	if site == nil {
		site = &guard.Site{What: "a function"}
	}
	p.hung.Store(site)
	p.failIfHung()
}

func (p *process) failIfHung() {
	if site := p.hung.Load(); site != nil {
		site.Failf("does not return")
	}
}

// node is a state of the process with what is left of the budgets.
type node struct {
	*state
	spent    *budget
	verdicts []verdict // by event
	stamp    int
}

func (s *state) node(spent *budget) *node {
	for _, n := range s.nodes {
		if n.spent == spent {
			return n
		}
	}
	n := &node{state: s, spent: spent}
	s.nodes = append(s.nodes, n)
	return n
}

// verdict is what is known of one event at one node.
type verdict struct {
	passes, eager answer // the test at this node, and at all of its closure
	size          uint16 // if it is eager, the closure is no larger
}

type answer uint8

const (
	unknown answer = iota
	no
	yes
)

func answerOf(is bool) answer {
	if is {
		return yes
	}
	return no
}

func (p *process) verdict(n *node, t int) *verdict {
	if n.verdicts == nil {
		n.verdicts = make([]verdict, len(p.events))
	}
	return &n.verdicts[t]
}

// visible reports whether a property could tell two of the process's states apart.
func (p *process) visible(a, b *state) bool {
	switch {
	case a == b || len(p.tests) == 0:
		return false
	case slices.Contains(p.tests, model.Whole):
		return true
	}
	return p.viewOf(a, p.tests) == unviewable || a.view != p.viewOf(b, p.tests)
}
