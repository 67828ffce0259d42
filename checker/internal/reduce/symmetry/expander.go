package symmetry

import (
	"iter"
	"slices"

	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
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
func (g *group) trials(s model.State, r rigour) (conditions, steps []names) {
	return g.trialsBy(digest(s), r)
}

// trialsBy is trials for the state with a digest.
func (g *group) trialsBy(seed uint64, r rigour) (conditions, steps []names) {
	if r == whole {
		generators := g.generators()
		return generators, generators
	}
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
func (j *subject) program(r rigour) *model.Program {
	prog := *j.prog
	if r != whole {
		prog.NewMachine = func(cursor *guard.Cursor) model.Machine {
			return starter{j.prog.NewMachine(cursor), j.newAuditor(cursor)}
		}
	}
	prog.NewExpander = func(space *tables.Space, cursor *guard.Cursor, words int) model.Expander {
		if renamer, ok := j.NewRenamer().(model.PartRenamer); ok && r == light {
			return j.newTabled(renamer, space, cursor, words)
		}
		layer.KeepFacts(j.prog.Scope, space)
		e := &expander{Interned: layer.NewInterned(j.prog, space, cursor, words), auditor: j.newAuditor(cursor), rigour: r}
		if quicker := j.prog.Symmetry.NewMachine; quicker != nil {
			e.Machine, e.auditor.machine = quicker(cursor), quicker(cursor)
		}
		return e
	}
	return &prog
}

// starter is a machine whose initial states are representatives. A search asks it for nothing else.
type starter struct {
	model.Machine
	auditor *auditor
}

func (m starter) Initial() iter.Seq[model.Step] {
	steps := slices.Collect(m.Machine.Initial())
	m.auditor.sameStart(steps, new(int))
	for i := range steps {
		steps[i].To, _ = m.auditor.canonical(steps[i].To)
	}
	return slices.Values(steps)
}

// expander implements model.Expander on classes, and audits each state that it is given.
type expander struct {
	*layer.Interned
	auditor *auditor // has a machine of its own, which keeps this one's views intact
	rigour  rigour

	trials []names // for its steps
}

func (e *expander) Load(key []uint64) {
	a := e.auditor
	e.Interned.Load(key)
	var trials []names
	trials, e.trials = a.trials(e.State, e.rigour)
	a.sameAnswers(a.conditions, e.State, trials...)
}

func (e *expander) Expand(_ uint64, out *model.Out) bool {
	a := e.auditor
	e.Steps = e.Machine.Steps(e.State)
	a.sameSteps(e.State, e.Steps, e.trials...)
	if e.rigour != whole {
		e.fire(out.Fired)
	}
	for _, step := range e.Steps {
		if stays := slices.Equal(step.To, e.State); stays && !out.All {
			out.Fired[step.Action] = true
			continue
		} else if !stays && e.rigour != whole {
			step.To, _ = a.canonical(step.To)
		}
		layer.Emit(&e.Parts, e.State, &step, out)
	}
	return a.obligatory(e.Steps) >= 0
}

// fire marks the current state's actions, and with any new one the actions that
// take its part in the rest of the class, which may be enabled in no representative.
func (e *expander) fire(fired []bool) {
	mark := func(steps []model.Step) (fresh bool) {
		for i := range steps {
			if !fired[steps[i].Action] {
				fired[steps[i].Action], fresh = true, true
			}
		}
		return fresh
	}
	if !mark(e.Steps) {
		return
	}
	a, generators := e.auditor, e.auditor.generators()
	for pending := []model.State{e.State}; len(pending) > 0; pending = pending[1:] {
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
