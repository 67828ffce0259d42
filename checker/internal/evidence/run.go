// Package evidence takes a path through a model's own functions, without any of
// the search's shortcuts, checks that it shows what it is meant to, and turns it
// into a trace.
package evidence

import (
	"context"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
)

// Player replays the runs of one program, on one goroutine. Its methods panic
// when the model is at fault, so call them under its Catch.
type Player struct {
	guard.Cursor
	model.Machine
	Program *model.Program
}

// NewPlayer returns a player for a program.
func NewPlayer(prog *model.Program) *Player {
	p := &Player{Cursor: guard.Cursor{Care: guard.Tracing}, Program: prog}
	p.Machine = prog.NewMachine(&p.Cursor)
	return p
}

// Run is a sequence of real steps. Position 0 is the initial state, and
// position k the state after k steps.
type Run struct {
	// Steps[0] makes the initial state, so Steps[k].To is the state at position k.
	Steps []model.Step
	// Loop is as in graph.Path: -1, or the position to which the run returns, or
	// its last position if it stays there.
	Loop int
}

// Last returns the last position.
func (r *Run) Last() int { return len(r.Steps) - 1 }

// Play runs f with a fresh player, within the limits. The result is zero unless f returns.
func Play[T any](ctx context.Context, prog *model.Program, maxMemory int64, f func(*Player) T) (T, guard.Ending) {
	var result T
	p := NewPlayer(prog)
	if ending := p.run(ctx, maxMemory, func() { result = f(p) }); ending != (guard.Ending{}) {
		return *new(T), ending
	}
	return result, guard.Ending{}
}

func (p *Player) run(ctx context.Context, maxMemory int64, f func()) guard.Ending {
	if maxMemory > 0 {
		maxMemory = max(maxMemory, guard.LeastMemory)
	}
	watch := guard.NewWatch(ctx, maxMemory)
	watch.Own(&p.Cursor)
	return watch.Run(func() {
		if fault := p.Catch(f); fault != nil {
			panic(fault)
		}
	})
}

// Follow takes a path's steps.
func (p *Player) Follow(path *graph.Path) *Run {
	run := &Run{Steps: make([]model.Step, 0, len(path.Edges)+1), Loop: path.Loop}
	take := func(steps []model.Step, i int) {
		p.Check()
		if i >= len(steps) {
			p.Mismatch("a step that the search took is not enabled")
		}
		run.Steps = append(run.Steps, steps[i])
	}
	take(p.someInitial(0, path.Initial), 0)
	for _, edge := range path.Edges {
		take(p.Steps(run.Steps[run.Last()].To), edge)
	}
	return run
}

// someInitial returns the first few initial steps, and then the one with an ordinal if that is not among them.
func (p *Player) someInitial(few, ordinal int) (steps []model.Step) {
	i := 0
	for step := range p.Initial() {
		p.Check()
		if i < few || i == ordinal {
			steps = append(steps, step)
		}
		i++
		if i >= few && i > ordinal {
			break
		}
	}
	return steps
}

// Mismatch stops a replay that disagrees with the search.
func (p *Player) Mismatch(how string) {
	p.At = nil
	guard.Failf("did not repeat a run that the search found: %s. Its steps and properties must be functions of the state. %s", how, guard.Impure)
}

// Holds evaluates a condition, and checks that it left the state alone.
func (p *Player) Holds(condition int, s model.State) bool {
	c := &p.Program.Conditions[condition]
	view := p.View(s, 0)
	p.At = &c.Site
	holds := c.Holds(view)
	p.Verify(false)
	return holds
}

// Allows evaluates a step invariant or a stable predicate on one step from a state.
func (p *Player) Allows(property *model.Property, from model.State, step *model.Step) bool {
	move := p.Program.Move(p.View(from, 0), p.View(step.Result(), 1), step)
	p.At = &property.Site
	allowed := property.Allows(move)
	p.Verify(false)
	return allowed
}

// Obliged reports whether any of these steps is obligatory.
func (p *Player) Obliged(steps []model.Step) bool {
	for i := range steps {
		if p.Program.Actions[steps[i].Action].Fairness != graph.Optional {
			return true
		}
	}
	return false
}

// Examine calls every condition on a state, and some properties on its steps, to bring out a fault there.
func (p *Player) Examine(s model.State, properties []int) {
	for condition := range p.Program.Conditions {
		p.Holds(condition, s)
	}
	for _, step := range p.Steps(s) {
		for _, property := range properties {
			if prop := &p.Program.Properties[property]; prop.Allows != nil {
				p.Allows(prop, s, &step)
			}
		}
	}
}
