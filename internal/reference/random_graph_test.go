package reference

import (
	"fmt"
	"strconv"
	"strings"

	"mcheck/checker"
	"mcheck/traces"
)

// drawing is a model whose states are numbers.
type drawing struct {
	starts  []int
	truths  []truth
	actions []drawnAction
}

type drawnAction struct {
	label
	group   string
	targets map[int][]int // the choices, by state
	fails   map[[2]int]bool
}

func randomGraph(d *dice, s size) *trial {
	n, actions, temporal := d.between(1, 9), d.between(1, 6), d.between(1, 5)
	if s != small {
		n, actions, temporal = d.between(s.least, s.most), d.between(4, 7), 2
	} else if d.oneIn(10) {
		n, actions = d.between(10, 40), oneOf(d, 4, 12, 80)
	}
	w := &drawing{starts: []int{0, d.below(n), d.below(n)}[:oneOf(d, 1, 1, 1, 2, 3)], actions: randomActions(d, actions)}
	truthOf := randomTruth(d, n)
	for range n {
		w.truths = append(w.truths, truthOf(d.fork()))
	}
	reach := oneOf(d, n, 1+n/3, 1+n/30)
	for i := range w.actions {
		w.actions[i].draw(d, n, reach, oneOf(d, 1, 2, 2, 3, actions)+actions/8)
	}
	c := &trial{exam: randomExam(d, temporal), graph: explore(w, s.most)}
	if n < 40 {
		c.about = w
	}
	for _, a := range w.actions {
		c.declared = append(c.declared, a.label)
	}
	c.model.Build = func(*checker.Settings) checker.Checkable { return w.build(c.exam) }
	return c
}

// randomActions has some that share their fairness, by name or by group.
func randomActions(d *dice, n int) (actions []drawnAction) {
	fairness := map[string]checker.Fairness{}
	for i := range n {
		a := drawnAction{label: label{kind: traces.Action, action: fmt.Sprint("a", i-count(d.oneIn(6))), actor: oneOf(d, "", "", "x", "y")}}
		a.class = strings.TrimSpace(a.actor + " " + a.action)
		if d.oneIn(5) {
			a.group = oneOf(d, "g", "h")
			a.class = a.group
		}
		if _, ok := fairness[a.class]; !ok {
			fairness[a.class] = randomFairness(d)
		}
		a.fairness = fairness[a.class]
		actions = append(actions, a)
	}
	return actions
}

func randomFairness(d *dice) checker.Fairness {
	return oneOf(d, checker.Optional, checker.Obligatory, checker.Obligatory, checker.StronglyFair)
}

// draw gives one state in so many some edges, most of which lead a little onwards.
func (a *drawnAction) draw(d *dice, n, reach, odds int) {
	a.targets, a.fails = map[int][]int{}, map[[2]int]bool{}
	for from := range n {
		for more := d.oneIn(odds); more; more = d.oneIn(5) {
			to := (from + n + d.between(-(reach+1)/2, reach)) % n
			a.targets[from] = append(a.targets[from], to)
			if d.oneIn(4 * n) {
				a.fails[[2]int{from, to}] = true
			}
		}
	}
}

func (w *drawing) build(x exam) checker.Checkable {
	sys := checker.New(w.starts...)
	for _, a := range w.actions {
		enabled := func(s *int) bool { return a.targets[*s] != nil }
		action := sys.ActionWith(a.action, a.fairness, enabled, func(s *int, step *checker.Step) {
			from := *s
			*s = a.targets[from][step.Choose(len(a.targets[from]))]
			step.Assert(assertion, !a.fails[[2]int{from, *s}])
		})
		action.By(a.actor).FairAs(a.group)
	}
	ask(sys, x, func(s *int) truth { return w.truths[*s] })
	return sys
}

func (w *drawing) Initial() (moves []move[int]) {
	for _, s := range w.starts {
		moves = append(moves, move[int]{to: s})
	}
	return moves
}

func (w *drawing) Moves(from int) (moves []move[int]) {
	for _, a := range w.actions {
		for choice, to := range a.targets[from] {
			m := move[int]{a.label, to}
			m.choices, m.failed = fold([]int{choice}), a.fails[[2]int{from, to}]
			moves = append(moves, m)
		}
	}
	return moves
}

func (w *drawing) Key(s int) string   { return strconv.Itoa(s) }
func (w *drawing) Shown(s int) string { return strconv.Itoa(s) }
func (w *drawing) Truth(s int) truth  { return w.truths[s] }
