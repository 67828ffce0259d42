package symmetry

import (
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/fatal"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/question"
)

// subject is a program with what is asked of it.
type subject struct {
	*group
	prog       *model.Program
	conditions []int // judged in every state
	deadlocks  []int // judged where a run may stop
	moves      []int // judged on every step
	assertions []int
}

func newSubject(prog *model.Program, judged []int) *subject {
	j := &subject{group: newGroup(&prog.Symmetry), prog: prog}
	for _, i := range judged {
		p := &prog.Properties[i]
		switch scope := question.ScopeOf(p.Kind); {
		case scope == question.State:
			j.conditions = append(j.conditions, p.Condition)
		case scope == question.End:
			j.deadlocks = append(j.deadlocks, p.Condition)
		case p.Allows != nil:
			j.moves = append(j.moves, i)
		case scope == question.Step:
			j.assertions = append(j.assertions, i)
		}
	}
	j.conditions = append(j.conditions, prog.Bounds...)
	return j
}

// auditor compares states with renamed copies, for one goroutine. Its methods
// panic with a guard.Fault at a difference.
type auditor struct {
	*subject
	sampler     sampler
	cursor      *guard.Cursor
	machine     model.Machine
	labeller    *labeller[string]
	here, there []uint64 // marks
}

func (j *subject) newAuditor(cursor *guard.Cursor) *auditor {
	return &auditor{subject: j, sampler: sampler{group: j.group}, cursor: cursor, machine: j.prog.NewMachine(cursor), labeller: newLabeller(j.group, encoded{j.NewRenamer()})}
}

func (a *auditor) canonical(s model.State) (model.State, names) {
	a.cursor.At = &a.Site
	return a.labeller.canonical(s)
}

func (a *auditor) image(s model.State, n names) model.State {
	a.cursor.At = &a.Site
	return a.labeller.form.rename(s, n)
}

// answer is what a property says. One that panics on both sides is left to the
// search, which does not ask a property that it has decided.
type answer uint8

const (
	no answer = iota
	yes
	panicked
)

func answerOf(is bool) answer {
	if is {
		return yes
	}
	return no
}

func (a *auditor) ask(site *guard.Site, f func() bool) (said answer) {
	a.cursor.At = site
	fault := a.cursor.Catch(func() { said = answerOf(f()) })
	if fault != nil {
		return panicked
	}
	return said
}

// answers fills said, which is empty.
func (a *auditor) answers(said []answer, conditions []int, s model.State) []answer {
	view := a.machine.View(s, model.Glance)
	for len(said) < len(conditions) {
		fault := a.cursor.Catch(func() {
			for _, i := range conditions[len(said):] {
				c := &a.prog.Conditions[i]
				a.cursor.At = &c.Site
				holds := c.Holds(view)
				fatal.Resume()
				said = append(said, answerOf(holds))
			}
		})
		if fault != nil {
			said = append(said, panicked)
		}
	}
	return said
}

// sameAnswers requires conditions to say the same of a state under each renaming.
func (a *auditor) sameAnswers(conditions []int, s model.State, renamings ...names) {
	if len(conditions) == 0 {
		return
	}
	var here, there []answer
	for _, n := range renamings {
		image := a.image(s, n)
		if slices.Equal(image, s) {
			continue
		}
		if here == nil {
			here = a.answers(nil, conditions, s)
		}
		there = a.answers(there[:0], conditions, image)
		for i, c := range conditions {
			if here[i] != there[i] {
				a.refuseCondition(&a.prog.Conditions[c], s, n, here[i], there[i])
			}
		}
	}
}

// sameSteps requires a state's steps, renamed, to be the steps of the renamed state.
func (a *auditor) sameSteps(s model.State, steps []model.Step, renamings ...names) {
	for _, n := range renamings {
		image := a.image(s, n)
		mirrored := steps
		if !slices.Equal(image, s) {
			if fault := a.cursor.Catch(func() { mirrored = a.machine.Steps(image) }); fault != nil {
				a.refuseFault(fault, s, n)
			}
		}
		a.here, a.there = a.marks(a.here[:0], s, steps, n), a.marks(a.there[:0], image, mirrored, nil)
		if i, j := unmatched(a.here, a.there); i >= 0 || j >= 0 {
			a.refuseStep(n, side{s, steps, i}, side{image, mirrored, j})
		}
		if len(a.deadlocks) == 0 {
			continue
		}
		if i, j := a.obligatory(steps), a.obligatory(mirrored); i < 0 && j < 0 {
			a.sameAnswers(a.deadlocks, s, n)
		} else if i < 0 || j < 0 {
			a.refuseFairness(n, side{s, steps, i}, side{image, mirrored, j})
		}
	}
}

// sameStart requires every renaming of an initial state to be one. It keeps only their marks, since they may be millions.
func (a *auditor) sameStart(lonely *int) {
	generators := a.generators()
	marks, images := []uint64(nil), make([][]uint64, len(generators))
	for step := range a.machine.Initial() {
		one := []model.Step{step}
		marks = a.marks(marks, nil, one, nil)
		for i, n := range generators {
			images[i] = a.marks(images[i], nil, one, n)
		}
	}
	for i, n := range generators {
		*lonely, _ = unmatched(images[i], marks)
		if *lonely >= 0 {
			a.refuseStart(model.InitialAt(a.machine, *lonely).To, n)
		}
	}
}

func (a *auditor) obligatory(steps []model.Step) int {
	for i := range steps {
		if a.prog.Actions[steps[i].Action].Fairness != graph.Optional {
			return i
		}
	}
	return -1
}

// marks appends a hash of all that the search can tell of each step, with its result
// renamed by n unless that is nil. Actions do not count, since their names may hold an ID.
func (a *auditor) marks(marks []uint64, from model.State, steps []model.Step, n names) []uint64 {
	renamed := func(s model.State) uint64 {
		if n != nil {
			s = a.image(s, n)
		}
		return digest(s)
	}
	var unmoved uint64
	if from != nil {
		unmoved = renamed(from)
	}
	for i := range steps {
		step, mark := &steps[i], unmoved
		if !slices.Equal(step.To, from) {
			mark = renamed(step.To)
		}
		for _, property := range a.assertions {
			if slices.Contains(step.Failed, property) {
				mark = codec.Mix(mark, uint64(property))
			}
		}
		for k := 0; k < len(a.moves) && from != nil; k++ {
			mark = codec.Mix(mark, uint64(a.allows(a.moves[k], from, step)))
		}
		marks = append(marks, mark)
	}
	return marks
}

func (a *auditor) allows(property int, from model.State, step *model.Step) answer {
	p := &a.prog.Properties[property]
	move := a.prog.Move(a.machine.View(from, 0), a.machine.View(step.Result(), 1), step)
	return a.ask(&p.Site, func() bool { return p.Allows(move) })
}

// unmatched returns, for each list, the index of its first mark that the other lacks, or -1.
func unmatched(a, b []uint64) (i, j int) {
	var difference uint64
	for _, mark := range a {
		difference += mark
	}
	for _, mark := range b {
		difference -= mark
	}
	if difference == 0 && len(a) == len(b) { // they are hashes, so these are the same in another order
		return -1, -1
	}
	set := func(marks []uint64) []uint64 {
		marks = slices.Clone(marks)
		slices.Sort(marks)
		return slices.Compact(marks)
	}
	setA, setB := set(a), set(b)
	if slices.Equal(setA, setB) {
		return -1, -1
	}
	outside := func(set []uint64) func(uint64) bool {
		return func(mark uint64) bool {
			_, found := slices.BinarySearch(set, mark)
			return !found
		}
	}
	return slices.IndexFunc(a, outside(setB)), slices.IndexFunc(b, outside(setA))
}
