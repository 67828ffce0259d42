package layer

import (
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
)

// Interned is the model.Expander that takes no shortcut but packing, and leaves the work to a machine.
type Interned struct {
	tables.Parts
	Judge
	Machine model.Machine
	State   model.State  // the current one
	Steps   []model.Step // those of the last Expand
}

// NewInterned returns an expander with a machine of its own.
func NewInterned(prog *model.Program, space *tables.Space, cursor *guard.Cursor, words int) *Interned {
	return &Interned{Parts: tables.NewParts(space, prog.Parts, words), Judge: Judge{Program: prog, Cursor: cursor}, Machine: prog.NewMachine(cursor)}
}

// Load implements model.Expander.
func (e *Interned) Load(key []uint64) {
	e.State = e.Unpack(key)
	e.Move.Before = e.Machine.View(e.State, 0)
}

// Expand implements model.Expander.
func (e *Interned) Expand(_ uint64, out *model.Out) (obliged bool) {
	e.Steps = e.Machine.Steps(e.State)
	for i := range e.Steps {
		Emit(&e.Parts, e.State, e.Steps[i].To, &e.Steps[i], out)
		obliged = obliged || e.Program.Actions[e.Steps[i].Action].Fairness != graph.Optional
	}
	return obliged
}

// Select implements model.Expander.
func (e *Interned) Select(i int, edge model.Edge, _ []uint64) {
	e.Step(edge, e.Machine.View(e.Steps[i].Result(), 1))
}

// Verify implements model.Expander.
func (e *Interned) Verify(all bool) { e.Machine.Verify(all) }

// Emit adds a step from the loaded state, which is from, to its result or one that stands for that.
func Emit(p *tables.Parts, from, to model.State, step *model.Step, out *model.Out) {
	key := out.Add(p.Key, 0)
	for i, part := range to {
		if part != from[i] {
			p.Flip(key, i, p.Fields[i]^uint64(p.Tables[i].Intern(part)))
		}
	}
	out.Fired[step.Action] = true
	if out.All {
		edge := model.Edge{Action: int32(step.Action), Sent: int32(len(step.Sent)), Failed: p.Space.Failure(step.Failed)}
		if step.Class != "" {
			edge.Class = p.Space.Classes.Intern(step.Class)
		}
		out.Edges = append(out.Edges, edge)
	}
}
