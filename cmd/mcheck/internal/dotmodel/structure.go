package dotmodel

import (
	"cmp"
	"slices"
	"strings"

	"mcheck/checker"
)

// structure is a Kripke structure with actions. Its states are numbered as the
// nodes of the drawing are.
type structure struct {
	states     []state
	predicates numbering
	actions    []action
}

type state struct {
	initial, final bool
	decoration     bool   // the node is part of the picture, and no state
	holds, drawn   []int  // predicates in order: those of the attribute, and those that the node shows
	steps          []step // in order of action, and then as written
}

type step struct{ action, to int }

type action struct {
	fairness checker.Fairness
	first    edge
}

// numbering numbers names in the order in which it meets them.
type numbering struct {
	names   []string
	numbers map[string]int
}

func (n *numbering) of(name string) int {
	number, ok := n.numbers[name]
	if !ok {
		if n.numbers == nil {
			n.numbers = map[string]int{}
		}
		number = len(n.names)
		n.numbers[name], n.names = number, append(n.names, name)
	}
	return number
}

func interpret(d *drawing) (*structure, error) {
	s := &structure{states: make([]state, len(d.nodes))}
	if err := s.addNodes(d.nodes); err != nil {
		return nil, err
	}
	if !s.starts() {
		if err := s.adopt(d); err != nil {
			return nil, err
		}
	}
	for _, e := range d.edges {
		if e.style.has("invis") && !s.states[e.from].decoration {
			return nil, errorAt(e.line, "an invisible edge may be a step or only for the layout; delete the edge, or its style")
		}
	}
	if err := s.addEdges(d.edges); err != nil {
		return nil, err
	}
	for _, name := range d.predicates {
		s.predicates.of(name)
	}
	s.addDrawnPredicates(d)
	return s, nil
}

func (s *structure) addNodes(nodes []attributes) (err error) {
	lists := map[*value][]int{} // a default is shared by many nodes
	for i, n := range nodes {
		state, holds := &s.states[i], n[keyHolds]
		state.initial, err = n.flag(keyInitial)
		if err != nil {
			return err
		}
		state.final, err = n.flag(keyFinal)
		if err != nil {
			return err
		}
		state.holds = lists[holds]
		if state.holds == nil && holds != nil {
			state.holds = []int{}
			for _, name := range holds.names() {
				state.holds = append(state.holds, s.predicates.of(name))
			}
			slices.Sort(state.holds)
			lists[holds] = state.holds
		}
	}
	return nil
}

func (s *structure) addEdges(edges []edge) error {
	var labels numbering
	for _, e := range edges {
		fairness, err := e.fairness()
		if err != nil {
			return err
		}
		number := labels.of(e.action())
		if number == len(s.actions) {
			s.actions = append(s.actions, action{fairness, e})
		}
		if a := s.actions[number]; a.fairness != fairness {
			return errorAt(e.line, "action %q has two kinds of fairness: %s here, and %s on line %d; give all of its edges the same",
				e.action(), e.describeFairness(), a.first.describeFairness(), a.first.line)
		}
		s.states[e.from].steps = append(s.states[e.from].steps, step{number, e.to})
	}
	for _, state := range s.states {
		slices.SortStableFunc(state.steps, func(a, b step) int { return a.action - b.action })
	}
	return nil
}

// from returns the state's steps from the first of an action, or of a later one, on.
// It runs for every action in every state, so it does without a callback.
func (s *state) from(action int) []step {
	low, high := 0, len(s.steps)
	for low < high {
		if middle := (low + high) / 2; s.steps[middle].action < action {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return s.steps[low:]
}

func (e edge) action() string { return cmp.Or(e.label.String(), "step") }

func (e edge) fairness() (checker.Fairness, error) {
	switch strings.ToLower(e.fair.String()) {
	case "none":
		return checker.Optional, nil
	case "weak", "":
		return checker.Obligatory, nil
	case "strong":
		return checker.StronglyFair, nil
	}
	return 0, errorAt(e.fair.line, "fair must be none, weak or strong, not %q", e.fair.text)
}

func (e edge) describeFairness() string { return cmp.Or(e.fair.String(), "weak by default") }
