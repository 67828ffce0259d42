package evidence

import (
	"encoding/binary"
	"slices"

	"mcheck/checker/internal/model"
)

// stepCache is a player that remembers the part of the state graph that it has
// seen, and counts its work.
type stepCache struct {
	*Player
	machine model.Machine
	root    *node        // its steps make the initial states
	initial []model.Step // those: the first few, which a shorter run may start with, and then the run's own
	ordinal int          // that of the run's own
	nodes   map[string]*node
	key     []byte

	expanded     []*node
	held         int // the work that went into their steps
	spent, limit int
}

// mostHeld bounds the steps that are remembered.
const mostHeld = 100_000

type node struct {
	state model.State
	steps []model.Step
	moves []*move // one for each step, made when it is first taken; nil until steps is set

	bounded, outside bool // whether it is known, and so, that the state is past a bound
	harmless         bool // no run that ends here decides the property
}

// move is a step with its place among those of its state.
type move struct {
	model.Step
	index int
	to    *node
}

// remembering gives a Player's own methods the cache's memory.
type remembering struct {
	model.Machine
	cache *stepCache
}

func (r remembering) Steps(s model.State) []model.Step { return r.cache.steps(r.cache.node(s)) }

func newStepCache(prog *model.Program) *stepCache {
	a := &stepCache{Player: &Player{Program: prog}, root: &node{}, nodes: map[string]*node{}}
	a.machine = prog.NewMachine(&a.Cursor)
	a.Machine = remembering{a.machine, a}
	return a
}

func (a *stepCache) allow(work int) { a.limit = a.spent + work }

func (a *stepCache) exhausted() bool { return a.spent >= a.limit }

// AppendKey appends bytes that tell a state from every other.
func AppendKey(key []byte, s model.State) []byte {
	for _, part := range s {
		key = append(binary.AppendUvarint(key, uint64(len(part))), part...)
	}
	return key
}

// known returns a state's node, or nil if it has none yet.
func (a *stepCache) known(s model.State) *node {
	a.key = AppendKey(a.key[:0], s)
	return a.nodes[string(a.key)]
}

func (a *stepCache) node(s model.State) *node {
	n := a.known(s)
	if n == nil {
		n = &node{state: s}
		a.nodes[string(a.key)] = n
	}
	return n
}

func (a *stepCache) steps(n *node) []model.Step {
	a.spent++
	if n.moves != nil {
		return n.steps
	}
	a.Check()
	if a.held > mostHeld {
		for _, old := range a.expanded {
			old.steps, old.moves = nil, nil
		}
		a.expanded, a.held = a.expanded[:0], 0
	}
	if n == a.root {
		n.steps = a.initial
	} else {
		n.steps = a.machine.Steps(n.state)
	}
	work := (1 + len(n.steps)) * (2 + len(a.key)/128 + a.Program.Parts/32)
	n.moves, a.expanded = make([]*move, len(n.steps)), append(a.expanded, n)
	a.held, a.spent = a.held+work, a.spent+work
	return n.steps
}

// onward is steps for a state that a search would go on from, and else nil.
func (a *stepCache) onward(n *node) []model.Step {
	if !n.bounded && n != a.root {
		n.bounded, n.outside = true, !a.Within(n.state)
	}
	if n.outside {
		return nil
	}
	return a.steps(n)
}

// Within reports whether a state is inside all of the model's bounds.
func (p *Player) Within(s model.State) bool {
	return !slices.ContainsFunc(p.Program.Bounds, func(bound int) bool { return !p.Holds(bound, s) })
}

func (a *stepCache) take(n *node, i int) *move {
	steps := a.steps(n)
	if i >= len(steps) {
		a.Mismatch("a step that the search took is not enabled")
	}
	if n.moves[i] == nil {
		n.moves[i] = &move{steps[i], i, a.node(steps[i].To)}
	}
	return n.moves[i]
}

// likeness says how well one step stands for another that was taken elsewhere.
type likeness int

const (
	unlike     likeness = iota
	sameAction          // and the same channel
	sameChoices
	sameShape // of the message: all but its logical times
	sameStep
)

func like(a, b *model.Step) likeness {
	switch {
	case a.Action != b.Action || a.Message != nil && (a.Message.From != b.Message.From || a.Message.To != b.Message.To):
		return unlike
	case !slices.Equal(a.Choices, b.Choices):
		return sameAction
	case a.Message == nil || a.Message.Bytes == b.Message.Bytes:
		return sameStep
	case a.Class != "" && a.Class == b.Class:
		return sameShape
	}
	return sameChoices
}

// again takes from a node the step that is most like m, or returns nil if none is like enough.
func (a *stepCache) again(n *node, m *move, enough likeness) *move {
	steps, best, most := a.onward(n), -1, enough-1
	for i := 0; i < len(steps) && most < sameStep; i++ {
		if l := like(&steps[i], &m.Step); l > most {
			best, most = i, l
		}
	}
	a.spent += len(steps) / 32
	if best < 0 {
		return nil
	}
	return a.take(n, best)
}
