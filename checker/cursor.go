package checker

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/stepping"
	"mcheck/internal/base/hidden"
	"mcheck/traces"
)

// Cursor is a position in a run of a model: a state of type S, and the step that
// led to it. For a system of processes S is process.World.
//
// A cursor never changes, so keep one to come back to it. A step takes a time
// that does not depend on the length of the run. The cursors that come from one
// call of [Start] are for one goroutine at a time, and call the model's functions on it.
type Cursor[S any] struct{ position }

type position = stepping.Hidden

// Event is what happens in one step, by the names that traces and logs use.
type Event struct {
	Kind traces.StepKind
	// Process is empty for a step of no process, and Action for an initial state.
	Process, Action string
	// From and Message describe the message that the step acts on, if any, as in "p1" and "REQ(stamp=3)".
	From, Message string
	// Choices has what each choice inside the step returned.
	Choices []int
}

// Start returns a cursor at each initial state, in the order of a [Path].
func Start[S any](in *Instance) ([]Cursor[S], error) {
	p := evidence.NewPlayer(in.prog)
	initial, err := Cursor[S]{hidden.Hide(stepping.Cursor{Player: p})}.Next()
	if err != nil || len(initial) == 0 {
		return nil, err
	}
	view := p.View(initial[0].inner().Step.To, model.Keep)
	if _, ok := view.(*S); !ok {
		return nil, fmt.Errorf("the states of %s have type %v, not %v", in.Model.Name, reflect.TypeOf(view).Elem(), reflect.TypeFor[S]())
	}
	return initial, nil
}

func (c Cursor[S]) inner() stepping.Cursor { return hidden.Reveal(c.position) }

// Next returns a cursor after each step that is enabled, in the order of a [Path].
// If an action fails the error is a *ModelError, and comes with the other actions' steps.
func (c Cursor[S]) Next() ([]Cursor[S], error) {
	here := c.inner()
	var steps []model.Step
	var skipped *guard.Fault
	fault := here.Player.Catch(func() { steps, skipped = here.Moves() })
	next := make([]Cursor[S], len(steps))
	for i := range steps {
		next[i].position = hidden.Hide(here.Take(steps, i))
	}
	fault = cmp.Or(fault, skipped)
	if fault != nil {
		return next, modelError(fault)
	}
	return next, nil
}

// State returns a fresh copy of the state. If the model renames logical times, they are renamed in it.
func (c Cursor[S]) State() *S {
	here := c.inner()
	return here.Player.View(here.Step.To, model.Keep).(*S)
}

// Event describes the step that led here. Package process gives its messages with their types.
func (c Cursor[S]) Event() Event { return eventAt(c.inner()) }

// eventAt and violatedAt are not generic, so that they are compiled once.
func eventAt(c stepping.Cursor) Event {
	e := Event{Kind: c.Step.Kind, Choices: slices.Clone(c.Step.Choices)}
	if c.Earlier != nil {
		e.Process, e.Action = c.Player.Names(&c.Step)
	}
	if m := c.Step.Message; m != nil {
		e.From, e.Message = c.Player.Program.Processes[m.From], c.Player.ShowMessage(m.Bytes).Label()
	}
	return e
}

// Violated names the safety properties that this state or the step to it breaks.
// The error is a *ModelError if one of them fails, or else says which cannot be worked out.
func (c Cursor[S]) Violated() ([]string, error) { return violatedAt(c.inner()) }

func violatedAt(c stepping.Cursor) (names []string, err error) {
	for _, property := range stepping.Safety(c.Player.Program) {
		name := c.Player.Program.Properties[property].Name
		switch broken, doubt, fault := c.Decides(property); {
		case fault != nil:
			return names, modelError(fault)
		case doubt != "":
			err = fmt.Errorf("%s is unknown: %s", name, doubt)
		case broken:
			names = append(names, name)
		}
	}
	return names, err
}

// Path returns the run so far, for [Instance.Trace]. It takes a time in proportion to its length.
func (c Cursor[S]) Path() Path { return c.inner().Path() }
