package reference

import "mcheck/checker"

// abstract is a state of a specification: the common predicates.
type abstract uint8

const abstracts = 1 << common

func abstractOf(t truth) abstract { return abstract(t % abstracts) }

// abstraction is a specification, by its initial states and its steps.
type abstraction struct {
	initial [abstracts]bool
	steps   [abstracts][abstracts]bool
}

// refining makes a family's step invariant the refinement of a random specification.
func refining(make func(*dice, size) *trial) func(*dice, size) *trial {
	return func(d *dice, s size) *trial {
		c, a, odds := make(d, s), &abstraction{}, oneOf(d, 3, 10, 40)
		for from := range abstracts {
			a.initial[from] = from == 0 || !d.oneIn(8)
			for to := range abstracts {
				a.steps[from][to] = from != to && !d.oneIn(odds)
			}
		}
		q := c.question("step")
		q.refines, q.allows = a, func(s step) bool {
			from, to := abstractOf(s.before), abstractOf(s.after)
			return from == to || a.steps[from][to]
		}
		return c
	}
}

func (a *abstraction) build() *checker.System[abstract] {
	var initial []abstract
	for state := range abstract(abstracts) {
		if a.initial[state] {
			initial = append(initial, state)
		}
	}
	sys := checker.New(initial...)
	for to := range abstract(abstracts) {
		sys.Action("move", checker.Optional, func(s *abstract) bool { return a.steps[*s][to] }, func(s *abstract) { *s = to })
	}
	return sys
}
