package core

import "mcheck/checker/internal/graph"

// Parts packs a State by giving each part a field that holds its number.
type Parts struct {
	Packer
	Space  *Space
	Tables []*Table
}

// NewParts returns a packer for states of so many parts.
func NewParts(space *Space, parts, words int) Parts {
	p := Parts{NewPacker(&space.Layout, parts, words), space, make([]*Table, parts)}
	for i := range p.Tables {
		p.Tables[i] = space.Table(i)
	}
	return p
}

// Pack implements Expander.
func (p *Parts) Pack(s State, key []uint64) {
	clear(key)
	for i, part := range s {
		p.Flip(key, i, uint64(p.Tables[i].Intern(part)))
	}
}

// Current returns the loaded state.
func (p *Parts) Current() State {
	s := make(State, len(p.Fields))
	for i, id := range p.Fields {
		s[i] = p.Tables[i].Value(uint32(id))
	}
	return s
}

// Emit adds a step from the loaded state, which is from.
func (p *Parts) Emit(from State, step *Step, out *Out) {
	key := out.Add(p.Key, 0)
	for i, part := range step.To {
		if part != from[i] {
			p.Flip(key, i, p.Fields[i]^uint64(p.Tables[i].Intern(part)))
		}
	}
	out.Fired[step.Action] = true
	if out.All {
		edge := Edge{Action: int32(step.Action), Sent: int32(len(step.Sent)), Failed: p.Space.Failure(step.Failed)}
		if step.Class != "" {
			edge.Class = p.Space.Classes.Intern(step.Class)
		}
		out.Edges = append(out.Edges, edge)
	}
}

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

func (e *interned) Unpack(key []uint64) State {
	e.Packer.Load(key)
	return e.Current()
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
