package symmetry

import (
	"slices"

	"mcheck/checker/internal/core"
)

// rigour says which renamings of each state a search compares it with. They
// depend on the state alone, so a refusal is the same for any number of workers.
type rigour uint8

const (
	// light gives each ID every name for the conditions, and tries one renaming on the steps.
	light rigour = iota
	// dense gives each ID every name for the steps too, and adds many shuffles for the conditions.
	dense
	// whole visits every state rather than every class, and tries the generators. That is a proof.
	whole
)

// trials returns the renamings to try on a state's conditions, and on its steps.
func (g *group) trials(s core.State, r rigour) (conditions, steps []names) {
	if r == whole {
		generators := g.generators()
		return generators, generators
	}
	seed := digest(s)
	turns, shuffle := g.turns(seed), g.shuffle(^seed)
	if !shuffle.changes() {
		steps = turns[:min(1, len(turns))]
	} else {
		steps = []names{shuffle}
	}
	if r == light {
		return turns, steps
	}
	steps = slices.Concat(turns, steps)
	conditions = slices.Clone(steps)
	for i := range uint64(g.largest * g.largest) {
		conditions = append(conditions, g.shuffle(seed+i+1))
	}
	return conditions, steps
}

// program returns the program that a search of some rigour explores.
func (j *subject) program(r rigour) *core.Program {
	prog := *j.prog
	if r != whole {
		prog.NewMachine = func(cursor *core.Cursor, mode core.Mode) core.Machine {
			return starter{j.prog.NewMachine(cursor, mode), j.newAuditor(cursor)}
		}
	}
	prog.NewExpander = func(space *core.Space, cursor *core.Cursor, words int) core.Expander {
		return &expander{
			Parts: core.NewParts(space, prog.Parts, words), machine: j.prog.NewMachine(cursor, core.Searching),
			auditor: j.newAuditor(cursor), rigour: r,
		}
	}
	return &prog
}

// starter is a machine whose initial states are representatives. A search asks it for nothing else.
type starter struct {
	core.Machine
	auditor *auditor
}

func (m starter) Initial() []core.Step {
	steps := m.Machine.Initial()
	m.auditor.sameStart(steps, new(int))
	for i := range steps {
		steps[i].To, _ = m.auditor.canonical(steps[i].To)
	}
	return steps
}

// expander implements core.Expander on classes, and audits each state that it is given.
type expander struct {
	core.Parts
	machine core.Machine
	auditor *auditor // has a machine of its own, which keeps this one's views intact
	rigour  rigour

	current core.State
	trials  []names // for its steps
	steps   []core.Step
}

func (e *expander) Load(key []uint64) any {
	a := e.auditor
	e.current = e.Unpack(key)
	var trials []names
	trials, e.trials = a.trials(e.current, e.rigour)
	a.sameAnswers(a.conditions, e.current, trials...)
	return e.machine.View(e.current, 0)
}

func (e *expander) Expand(_ uint64, out *core.Out) bool {
	a := e.auditor
	e.steps = e.machine.Steps(e.current)
	a.sameSteps(e.current, e.steps, e.trials...)
	if e.rigour != whole {
		e.fire(out.Fired)
	}
	for _, step := range e.steps {
		if stays := slices.Equal(step.To, e.current); stays && !out.All {
			out.Fired[step.Action] = true
			continue
		} else if !stays && e.rigour != whole {
			step.To, _ = a.canonical(step.To)
		}
		e.Emit(e.current, &step, out)
	}
	return a.obligatory(e.steps) >= 0
}

// fire marks the current state's actions, and with any new one the actions that
// take its part in the rest of the class, which may be enabled in no representative.
func (e *expander) fire(fired []bool) {
	mark := func(steps []core.Step) (fresh bool) {
		for i := range steps {
			if !fired[steps[i].Action] {
				fired[steps[i].Action], fresh = true, true
			}
		}
		return fresh
	}
	if !mark(e.steps) {
		return
	}
	a, generators := e.auditor, e.auditor.generators()
	for pending := []core.State{e.current}; len(pending) > 0; pending = pending[1:] {
		for _, n := range generators {
			image := a.image(pending[0], n)
			// Which states come here depends on the worker, so a fault is for the audit to find.
			_ = a.cursor.Catch(func() {
				if mark(a.machine.Steps(image)) {
					pending = append(pending, image)
				}
			})
		}
	}
}

func (e *expander) After(i int, _ []uint64) any { return e.machine.View(e.steps[i].Result(), 1) }

func (e *expander) Verify(all bool) { e.machine.Verify(all) }
