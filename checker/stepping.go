package checker

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"mcheck/checker/internal/core"
	"mcheck/checker/internal/replay"
	"mcheck/properties"
	"mcheck/traces"
	"mcheck/traces/story"
)

// Path is a run by its numbers: which initial state it starts in, and then
// which of the enabled moves it takes each time. The numbers keep their meaning
// as long as the model and its settings stay the same.
type Path []int

// Move is a step that can be taken, or an initial state that can be chosen.
type Move struct {
	Process  string   // who takes it: an actor, "network" or nobody
	Label    string   // such as "receives REQ from p1"
	Sends    string   // such as "sends OK to p1", or empty
	Note     string   // the model's own words on it
	Changes  []string // such as "Phase: idle → waiting"; for an initial state, all of it
	Fairness Fairness
}

// Truth is how one property stands at the end of a path.
type Truth struct {
	PropertyInfo
	// Holds says that the last state and step keep a safety property, or that
	// the state meets the condition of a reachability property.
	Holds bool
	// Doubt is set in place of Holds if the condition cannot be worked out, and says why.
	Doubt string
}

// Position is the end of a path.
type Position struct {
	// Moves lists what can happen next. For the empty path it lists the initial states.
	Moves []Move
	// Truths has each property but those of liveness, which no finite path settles.
	Truths []Truth
	// Beyond says that the state is past one of the model's bounds, where a search stops.
	Beyond bool
}

// stepping runs f with a fresh player. It returns once ctx ends, even if a step of the model never does.
func stepping[T any](ctx context.Context, prog *core.Program, f func(*replay.Player) (T, error)) (T, error) {
	type answer struct {
		value T
		err   error
	}
	done := make(chan answer, 1)
	go func() {
		var a answer
		p := replay.NewPlayer(prog)
		defer func() {
			if r := recover(); r != nil {
				a.err = r.(replay.Abandoned).Cause
			} else if p.Quit != nil {
				a.err = modelError(p.Quit)
			}
			done <- a
		}()
		p.Watch(ctx)
		if fault := p.Catch(func() { a.value, a.err = f(p) }); fault != nil {
			a.err = modelError(fault)
		}
	}()
	select {
	case a := <-done:
		return a.value, a.err
	case <-ctx.Done():
		return *new(T), context.Cause(ctx)
	}
}

func (path Path) follow(p *replay.Player) (trail *replay.Trail, err error) {
	for position, i := range path {
		steps := p.After(trail)
		switch {
		case i >= 0 && i < len(steps):
			trail = trail.Then(steps, i)
		case position == 0:
			return nil, fmt.Errorf("the model has no initial state number %d", i)
		default:
			return nil, fmt.Errorf("step %d is not possible: there is no move number %d", position, i)
		}
	}
	return trail, nil
}

func pathOf(trail *replay.Trail) (path Path) {
	for ; trail != nil; trail = trail.Earlier {
		path = append(path, trail.Index)
	}
	slices.Reverse(path)
	return path
}

// At follows a path through the model's own functions, and looks around. The
// error is a *ModelError if the model is at fault rather than the path.
func (in *Instance) At(ctx context.Context, path Path) (*Position, error) {
	return stepping(ctx, in.prog, func(p *replay.Player) (*Position, error) {
		trail, err := path.follow(p)
		if err != nil {
			return nil, err
		}
		if trail == nil {
			return &Position{Moves: initialMoves(p)}, nil
		}
		here := &Position{Moves: moves(p, trail.Step.To, p.After(trail)), Beyond: !p.Within(trail.Step.To)}
		for i := range in.prog.Properties {
			if prop := &in.prog.Properties[i]; prop.Kind != properties.KindLiveness {
				decides, doubt := bearsOut(p, trail.End(), i)
				holds := doubt == "" && decides == (prop.Kind == properties.KindReachability)
				here.Truths = append(here.Truths, Truth{propertyInfo(prop), holds, doubt})
			}
		}
		return here, nil
	})
}

func initialMoves(p *replay.Player) (moves []Move) {
	for i, step := range p.Initial() {
		moves = append(moves, Move{Label: fmt.Sprint("initial state ", i+1), Note: step.Note, Changes: describe(p, step.To)})
	}
	return moves
}

// describe writes a state, a line for each of its fields and channels.
func describe(p *replay.Player, s core.State) []string {
	return story.Of(&traces.Trace{Processes: p.Program.Processes, Initial: p.Show(s)}).State(0)
}

func moves(p *replay.Player, from core.State, steps []core.Step) []Move {
	shown, moves := p.Show(from), make([]Move, len(steps))
	for i := range steps {
		s := story.Of(p.Preview(shown, &steps[i]))
		moves[i] = Move{s.Who(1), s.Did(1), s.Sends(1), s.Note(1), s.Changes(1), Fairness(p.Program.Actions[steps[i].Action].Fairness)}
	}
	return moves
}

// Trace shows a path, which must not be empty. If its end breaks a safety
// property, the trace is a counterexample to the first of those.
func (in *Instance) Trace(ctx context.Context, path Path) (*traces.Trace, error) {
	return in.show(ctx, path, func(p *replay.Player, trail *replay.Trail) (*traces.Trace, error) {
		for i := range in.prog.Properties {
			if kind := in.prog.Properties[i].Kind; kind == properties.KindLiveness || kind == properties.KindReachability {
				continue
			}
			if breaks, _ := bearsOut(p, trail.End(), i); breaks {
				return p.Evidence(trail.Run(-1), i), nil
			}
		}
		return p.Trace(trail.Run(-1)), nil
	})
}

// Evidence shows a path as a counterexample to a property, or as its witness,
// and fails if it is neither. For liveness, loop is as in a trace; otherwise it is ignored.
func (in *Instance) Evidence(ctx context.Context, path Path, property string, loop int) (*traces.Trace, error) {
	i, err := propertyNamed(in.prog, property)
	if err != nil {
		return nil, err
	}
	if in.prog.Properties[i].Kind != properties.KindLiveness || loop < 0 || loop >= len(path) {
		loop = -1
	}
	return in.show(ctx, path, func(p *replay.Player, trail *replay.Trail) (*traces.Trace, error) {
		run := trail.Run(loop)
		if decides, _ := bearsOut(p, run, i); !decides {
			return nil, fmt.Errorf("the run does not decide %s", property)
		}
		return p.Evidence(run, i), nil
	})
}

func (in *Instance) show(ctx context.Context, path Path, f func(*replay.Player, *replay.Trail) (*traces.Trace, error)) (*traces.Trace, error) {
	return stepping(ctx, in.prog, func(p *replay.Player) (*traces.Trace, error) {
		trail, err := path.follow(p)
		if err != nil {
			return nil, err
		}
		if trail == nil {
			return nil, errors.New("the path is empty")
		}
		t, err := f(p, trail)
		if err != nil {
			return nil, err
		}
		return in.sign(t), nil
	})
}

func propertyNamed(prog *core.Program, name string) (int, error) {
	picked, err := pick("property", []string{name}, prog.Properties, func(p core.Property) string { return p.Name })
	if err != nil {
		return 0, err
	}
	return picked[0], nil
}

// bearsOut reports whether a run is a counterexample to a property, or its
// witness. If it seems to be but that cannot be shown, doubt says why.
func bearsOut(p *replay.Player, run *replay.Run, property int) (decides bool, doubt string) {
	switch {
	case !p.Decides(run, property):
		return false, ""
	case run.Loop >= 0 && p.Program.NoLiveness != "":
		return false, p.Program.NoLiveness
	case run.Loop >= 0 && p.Program.Renaming != "" && p.Fairness(run).Doubtful:
		return false, "once logical times are renamed, the cycle cannot be shown to deliver every message"
	}
	doubt = p.Doubt(run, property)
	return doubt == "", doubt
}
