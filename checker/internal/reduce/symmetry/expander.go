package symmetry

import (
	"iter"
	"runtime"
	"slices"

	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
)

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
			e.Machine, e.auditor.machine = quicker(space, cursor), quicker(space, cursor)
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
	return func(yield func(model.Step) bool) {
		m.auditor.sameStart(new(int))
		for step := range m.Machine.Initial() {
			step.To, _ = m.auditor.canonical(step.To)
			if !yield(step) {
				return
			}
		}
	}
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
	if key[0]%4 == 0 {
		runtime.Gosched() // this makes much garbage, and until the collector gets a core every write of a pointer is dear
	}
	var trials []names
	trials, e.trials = a.sampler.trials(e.State, e.rigour)
	a.sameAnswers(a.conditions, e.State, trials...)
}

func (e *expander) Expand(_ uint64, out *model.Out) bool {
	a := e.auditor
	e.Steps = e.Machine.Steps(e.State)
	a.sameSteps(e.State, e.Steps, e.trials...)
	if e.rigour != whole {
		e.fire(out.Fired)
	}
	for i := range e.Steps {
		step := &e.Steps[i]
		to, stays := step.To, slices.Equal(step.To, e.State)
		if stays && !out.All {
			out.Fired[step.Action] = true
			continue
		}
		if !stays && e.rigour != whole {
			to, _ = a.canonical(to)
		}
		layer.Emit(&e.Parts, e.State, to, step, out)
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
