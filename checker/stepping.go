package checker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/question"
	"mcheck/checker/internal/stepping"
	"mcheck/internal/base/words"
	"mcheck/properties/ltl"
	"mcheck/traces"
	"mcheck/traces/story"
)

// Path is a run by its numbers: which initial state it starts in, and then
// which of the enabled moves it takes each time. The numbers keep their meaning
// as long as the model and its settings stay the same.
type Path = []int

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
	// Decided is the first position of the path that breaks the property, or reaches it, or else -1.
	Decided int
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

// Rerun is what became of a saved trace: whether it Stands, or else the Reason, and the Trace as it goes now.
type Rerun = stepping.Rerun

// step runs f with a fresh player, until ctx ends or memory does.
func step[T any](ctx context.Context, prog *model.Program, maxMemory int64, f func(*evidence.Player) (T, error)) (T, error) {
	type answer struct {
		value T
		err   error
	}
	a, ending := evidence.Play(ctx, prog, Options{MaxMemory: maxMemory}.memoryLimit(), func(p *evidence.Player) (a answer) {
		a.value, a.err = f(p)
		return a
	})
	fault, _ := errors.AsType[*guard.Fault](a.err)
	fault = cmp.Or(ending.Fault, fault)
	switch {
	case fault != nil:
		return a.value, modelError(fault)
	case ending.Limit == guard.Time:
		return a.value, context.Cause(ctx)
	case ending.Limit == guard.Memory:
		return a.value, ErrMemory
	}
	return a.value, a.err
}

// ErrMemory is the error of work other than a search that has run out of memory.
var ErrMemory = errors.New("memory ran out")

// At follows a path through the model's own functions, and looks around. The
// error is a *ModelError if the model is at fault rather than the path. If only
// some actions or properties fail there, the position comes with it, and has the other moves.
//
// Each call follows the whole path. To go step by step, use a [Cursor].
func (in *Instance) At(ctx context.Context, path Path) (*Position, error) {
	return step(ctx, in.prog, 0, func(p *evidence.Player) (*Position, error) {
		c, err := stepping.Follow(p, path)
		if err != nil {
			return nil, err
		}
		if c.Trail == nil {
			return &Position{Moves: initialMoves(p)}, nil
		}
		steps, _ := c.Moves()
		here := &Position{Moves: moves(p, c.Step.To, steps), Beyond: !p.Within(c.Step.To), Truths: truths(c)}
		if fault := c.Fault(); fault != nil {
			return here, fault
		}
		return here, nil
	})
}

func truths(c stepping.Cursor) (all []Truth) {
	for i := range c.Player.Program.Properties {
		prop := &c.Player.Program.Properties[i]
		if question.IsLiveness(prop.Kind) {
			continue
		}
		decides, doubt, _ := c.Decides(i)
		truth := Truth{propertyInfo(prop), doubt == "" && decides == question.IsWitnessed(prop.Kind), doubt, -1}
		if first := c.FirstDecided(i); first != nil {
			truth.Decided = first.Length
		}
		all = append(all, truth)
	}
	return all
}

func initialMoves(p *evidence.Player) (moves []Move) {
	for i, step := range slices.Collect(p.Initial()) {
		moves = append(moves, Move{Label: fmt.Sprint("initial state ", i+1), Note: step.Note, Changes: describe(p, step.To)})
	}
	return moves
}

// describe writes a state, a line for each of its fields and channels.
func describe(p *evidence.Player, s model.State) []string {
	return story.Of(&traces.Trace{Processes: p.Program.Processes, Initial: p.Show(s)}).State(0)
}

func moves(p *evidence.Player, from model.State, steps []model.Step) []Move {
	shown, moves := p.Show(from), make([]Move, len(steps))
	for i := range steps {
		s := story.Of(p.Preview(shown, &steps[i]))
		moves[i] = Move{s.Who(1), s.Did(1), s.Sends(1), s.Note(1), s.Changes(1), Fairness(p.Program.Actions[steps[i].Action].Fairness)}
	}
	return moves
}

// Trace shows a path, which must not be empty. If any of its states or steps
// breaks a safety property, the trace is a counterexample to the first one broken.
func (in *Instance) Trace(ctx context.Context, path Path) (*traces.Trace, error) {
	if len(path) == 0 {
		return nil, errors.New("the path is empty")
	}
	return in.traceWithin(ctx, path, 0)
}

func (in *Instance) traceWithin(ctx context.Context, path Path, maxMemory int64) (*traces.Trace, error) {
	return step(ctx, in.prog, maxMemory, func(p *evidence.Player) (*traces.Trace, error) {
		c, err := stepping.Follow(p, path)
		if err != nil {
			return nil, err
		}
		return in.sign(c.Trace()), nil
	})
}

// Replay takes the steps of a saved trace again. It matches them by action,
// process, message and choices, so the model may have been edited since. The
// error is a *ModelError if the model is at fault, as it is while the trace of
// a failure still leads to one; the run then comes with the error.
func (in *Instance) Replay(ctx context.Context, saved *traces.Trace) (*Rerun, error) {
	if err := saved.Validate(); err != nil {
		return nil, fmt.Errorf("the trace is not valid: %w", err)
	}
	var o Options
	if saved.Property == formulaName {
		o.LTL = ltl.Parenthesize(saved.Formula)
	}
	prog, _, err := in.withFormula(o)
	if err != nil {
		return nil, err
	}
	property, err := propertyOf(prog, saved)
	if err != nil {
		return nil, err
	}
	return step(ctx, prog, 0, func(p *evidence.Player) (*Rerun, error) {
		now, fault := stepping.Replay(p, saved, property)
		if now.Trace != nil {
			in.sign(now.Trace)
		}
		if fault != nil {
			return now, fault
		}
		return now, nil
	})
}

// propertyOf finds the property that a trace is about, or returns -1 if it is about none.
func propertyOf(prog *model.Program, saved *traces.Trace) (int, error) {
	if saved.Outcome != traces.Counterexample && saved.Outcome != traces.Witness {
		return -1, nil
	}
	picked, err := pick("property", []string{saved.Property}, prog.Properties, func(p model.Property) string { return p.Name })
	if err != nil {
		return 0, fmt.Errorf("the trace is about a property that the model does not have: %w", err)
	}
	kind := prog.Properties[picked[0]].Kind
	if saved.Loop != nil && !question.IsLiveness(kind) || (saved.Outcome == traces.Witness) != question.IsWitnessed(kind) {
		return 0, fmt.Errorf("%s is now a property of the kind %q, which this trace cannot decide", words.Safe(saved.Property), kind)
	}
	return picked[0], nil
}
