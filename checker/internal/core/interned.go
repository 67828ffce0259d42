package core

import "mcheck/checker/internal/graph"

// interned is the Expander that takes no shortcut but packing.
type interned struct {
	Parts
	prog    *Program
	machine Machine
	current State
	steps   []Step
}

// Interned returns an Expander that leaves the work to a machine.
func Interned(prog *Program, machine Machine, space *Space, words int) Expander {
	return &interned{Parts: NewParts(space, prog.Parts, words), prog: prog, machine: machine}
}

func (e *interned) Load(key []uint64) any {
	e.current = e.Unpack(key)
	return e.machine.View(e.current, 0)
}

func (e *interned) Expand(_ uint64, out *Out) (obliged bool) {
	e.steps = e.machine.Steps(e.current)
	for i := range e.steps {
		e.Emit(e.current, &e.steps[i], out)
		obliged = obliged || e.prog.Actions[e.steps[i].Action].Fairness != graph.Optional
	}
	return obliged
}

func (e *interned) After(i int, _ []uint64) any { return e.machine.View(e.steps[i].Result(), 1) }

func (e *interned) Verify(all bool) { e.machine.Verify(all) }
