package layer

import (
	"mcheck/checker/internal/fatal"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
)

// Judge is the part of a model.Expander that answers for properties and
// measures, by calling them on views.
type Judge struct {
	Program *model.Program
	Cursor  *guard.Cursor
	// Move has the view of the current state in Before, and the rest of the current step.
	Move model.Move
}

// Step makes a step the current one.
func (j *Judge) Step(edge model.Edge, after any) {
	j.Move.After, j.Move.Action, j.Move.Sent = after, &j.Program.Actions[edge.Action], int(edge.Sent)
}

// Holds implements model.Expander.
func (j *Judge) Holds(condition int) bool { return j.holds(condition, j.Move.Before) }

// Horizon implements model.Expander.
func (j *Judge) Horizon() int { return j.Program.Parts }

// HoldsAfter implements model.Expander.
func (j *Judge) HoldsAfter(condition int) bool { return j.holds(condition, j.Move.After) }

func (j *Judge) holds(condition int, view any) bool {
	c := &j.Program.Conditions[condition]
	j.Cursor.At = &c.Site
	holds := c.Holds(view)
	fatal.Resume()
	return holds
}

// Allows implements model.Expander.
func (j *Judge) Allows(property int) bool {
	p := &j.Program.Properties[property]
	j.Cursor.At = &p.Site
	allows := p.Allows(j.Move)
	fatal.Resume()
	return allows
}

// Mark implements model.Expander.
func (j *Judge) Mark(measure int) graph.Mark {
	m := &j.Program.Measures[measure]
	j.Cursor.At = &m.Site
	return m.Mark(j.Move)
}
