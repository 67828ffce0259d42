// Package cover picks runs of a model to test a program with: enough to take
// every transition, or a random sample.
package cover

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/stepping"
)

// Limit is what kept a search from some states.
type Limit int

// The limits, of which the highest counts.
const (
	NoLimit Limit = iota
	Bound
	Depth
	States
)

// Suite is some runs, as paths.
type Suite struct {
	Paths               [][]int
	States, Transitions int
	Limit               Limit
}

// Fault is a mistake in the model, with the path that leads to it.
type Fault struct {
	*guard.Fault
	Path []int
}

// Random takes so many walks of up to so many steps. Each ends early where no step is enabled, or past a bound.
func Random(p *evidence.Player, count, depth int, seed uint64) (*Suite, error) {
	suite, root := &Suite{}, stepping.Cursor{Player: p}
	initial, fault := root.Moves()
	for walk := 0; walk < count && fault == nil && len(initial) > 0; walk++ {
		dice := rand.New(rand.NewPCG(seed, uint64(walk)))
		c := root.Take(initial, dice.IntN(len(initial)))
		for c.Length < depth && p.Within(c.Step.To) {
			steps, fault := c.Moves()
			if fault != nil {
				return nil, &Fault{fault, c.Path()}
			}
			if len(steps) == 0 {
				break
			}
			c = c.Take(steps, dice.IntN(len(steps)))
		}
		suite.Paths = append(suite.Paths, c.Path())
	}
	if fault != nil {
		return nil, fault
	}
	return suite, nil
}

// edge is a step by the numbers of its source (-1 for none), its place among that state's steps, and its transition.
type edge struct{ from, index, transition int32 }

// search is breadth-first, over all states, since a transition may be enabled in only one.
type search struct {
	player *evidence.Player
	Suite
	maxStates int
	actors    []int // the process of each action, or -1

	visited     map[string]struct{}
	tree        []edge // the first step to each state
	transitions map[string]int32
	firsts      []edge // the first step of each transition
	key         []byte
}

// Transitions returns runs, the shortest first, that between them take every
// transition and start in every initial state. A transition is an event of a
// process in one of its local states, with its outcome. For a plain system it is
// any step from any state. A maxDepth of 0 is none.
func Transitions(p *evidence.Player, maxStates, maxDepth int) (*Suite, error) {
	// This machine remembers handlers, and sees that they are functions.
	p.Care = guard.Searching
	p.Machine = p.Program.NewMachine(&p.Cursor)
	s := &search{player: p, maxStates: maxStates, visited: map[string]struct{}{}, transitions: map[string]int32{}}
	for _, a := range p.Program.Actions {
		s.actors = append(s.actors, slices.Index(p.Program.Processes, a.Actor))
	}
	level, err := s.expand(-1, nil, nil)
	for depth := 0; len(level) > 0 && err == nil; depth++ {
		var next []model.State
		first := len(s.tree) - len(level)
		for i := 0; i < len(level) && err == nil; i++ {
			switch {
			case !p.Within(level[i]):
				s.Limit = max(s.Limit, Bound)
			case maxDepth > 0 && depth == maxDepth:
				s.noteDepth(level[i])
			default:
				next, err = s.expand(int32(first+i), level[i], next)
			}
			level[i] = nil
		}
		level = next
	}
	s.States = len(s.tree)
	s.choosePaths()
	return &s.Suite, err
}

// noteDepth notes whether the limit on depth has kept a state from a step.
func (s *search) noteDepth(state model.State) {
	if s.Limit < Depth && len(s.player.Steps(state)) > 0 {
		s.Limit = Depth
	}
}

// expand takes the steps of a state, or the initial ones, and appends the new states.
func (s *search) expand(number int32, state model.State, found []model.State) ([]model.State, error) {
	c := stepping.Cursor{Player: s.player}
	if state != nil {
		c.Trail = &evidence.Trail{Step: model.Step{To: state}}
	}
	steps, fault := c.Moves()
	if fault != nil {
		return nil, &Fault{fault, s.pathTo(number)}
	}
	for i := range steps {
		e := edge{number, int32(i), s.transition(state, &steps[i])}
		if int(e.transition) == len(s.firsts) {
			s.firsts = append(s.firsts, e)
		}
		s.key = evidence.AppendKey(s.key[:0], steps[i].To)
		if _, known := s.visited[string(s.key)]; known {
			continue
		}
		if len(s.tree) >= s.maxStates {
			s.Limit = States
			continue
		}
		s.visited[string(s.key)] = struct{}{}
		s.tree, found = append(s.tree, e), append(found, steps[i].To)
	}
	return found, nil
}

// transition numbers what a step does, as the process that takes it can tell.
func (s *search) transition(from model.State, step *model.Step) int32 {
	key := binary.AppendVarint(s.key[:0], int64(step.Action))
	key = evidence.AppendKey(key, []string{string(step.Kind)})
	key = binary.AppendUvarint(key, uint64(len(step.Choices)))
	for _, choice := range step.Choices {
		key = binary.AppendVarint(key, int64(choice))
	}
	key = binary.AppendUvarint(key, uint64(len(step.Sent)))
	for _, m := range step.Sent {
		key = appendMessage(key, m)
	}
	if step.Message != nil {
		key = appendMessage(key, *step.Message)
	}
	to := step.Result()
	switch processes := len(s.player.Program.Processes); {
	case from == nil:
		key = evidence.AppendKey(key, to)
	case processes == 0:
		key = evidence.AppendKey(evidence.AppendKey(key, from), to)
	default: // a step of no process counts by the processes that it changes
		for p := range processes {
			if p == s.actors[step.Action] || from[p] != to[p] {
				key = evidence.AppendKey(binary.AppendUvarint(key, uint64(p)), []string{from[p], to[p]})
			}
		}
	}
	s.key = key
	number, known := s.transitions[string(key)]
	if !known {
		number = int32(len(s.transitions))
		s.transitions[string(key)] = number
	}
	return number
}

func appendMessage(key []byte, m model.Message) []byte {
	key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(m.From)), uint64(m.To))
	return evidence.AppendKey(key, []string{m.Bytes})
}

func (s *search) pathTo(state int32) (path []int) {
	for ; state >= 0; state = s.tree[state].from {
		path = append(path, int(s.tree[state].index))
	}
	slices.Reverse(path)
	return path
}

// choosePaths goes by a shortest run to each transition that no longer one has taken on its way.
func (s *search) choosePaths() {
	taken := make([]bool, len(s.firsts))
	for _, e := range slices.Backward(s.firsts) {
		if e.from >= 0 {
			s.Transitions++
		}
		if taken[e.transition] {
			continue
		}
		for state := e.from; state >= 0; state = s.tree[state].from {
			taken[s.tree[state].transition] = true
		}
		s.Paths = append(s.Paths, append(s.pathTo(e.from), int(e.index)))
	}
	slices.Reverse(s.Paths)
}
