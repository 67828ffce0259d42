// Package model is the contract between the modelling layers and the engine.
//
// A layer compiles a user's system into a Program. Its Machine defines what the
// system means, by calling the user's functions on fresh copies of the state. Its
// Expander is the same meaning on packed states, with every shortcut that pays.
// The search runs on Expanders, and each trace is then replayed on a Machine.
package model

import (
	"iter"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/tables"
	"mcheck/properties"
	"mcheck/properties/ltl"
	"mcheck/traces"
)

// Program is a system with its types erased. It never changes, so goroutines may share it.
type Program struct {
	Parts     int      // the length of every State
	Processes []string // empty for a plain transition system
	Actions   []Action
	Message   *codec.Type // nil for a plain transition system

	Fields     []Field
	Conditions []Condition
	Named      []int // the Conditions that formulas may use, by name
	Bounds     []int // the Conditions past which the search does not go
	Properties []Property
	Measures   []Measure
	// Annotate, if set, adds to the trace of a run that is about no property.
	Annotate func(views []any, t *traces.Trace)

	// Renaming is set if states are replaced by representatives, and says how.
	Renaming string
	// Assumes has a short phrase for each declaration that verdicts rest on, and that is not proved.
	Assumes []string
	// NoLiveness, if set, says why liveness cannot be judged.
	NoLiveness string
	// TimeoutsPassHeldMessages says that an accurate timeout may fire while Accept
	// holds a message back. Searches in checkpoints of format 1 lack those steps.
	TimeoutsPassHeldMessages bool
	// Symmetry has no groups unless the model declares some.
	Symmetry Symmetry

	// Scope has the plans of the system's types.
	Scope *codec.Scope
	// HasObjects says that some processes are real objects.
	HasObjects bool
	// Fault, if set, returns a fault that the model has shown, even where a search was only trying a handler out.
	Fault func() *guard.Fault
	// Locality is nil unless the system is made of processes.
	Locality Locality

	NewMachine func(*guard.Cursor) Machine
	// NewExpander returns an expander for keys of so many words.
	NewExpander func(space *tables.Space, cursor *guard.Cursor, words int) Expander
	// NewFactored is nil for a plain system. Its error says what keeps a system from being factored.
	NewFactored func(*guard.Cursor) (Factored, error)
}

// Action is one kind of step of one actor.
type Action struct {
	guard.Site
	Name, Actor string
	Kind        traces.StepKind
	Fairness    graph.Fairness
	// Class numbers the actions that share one fairness requirement, from 0,
	// and Obligation names it.
	Class      int
	Obligation string
	// Declared is set for the user's own actions, as opposed to deliveries and faults.
	Declared bool
	// Transient says that a fair run takes the action only finitely often.
	Transient bool
}

// Condition is a predicate on a view of a state.
type Condition struct {
	guard.Site
	Name  string
	Holds func(view any) bool
}

// Move is a step as step invariants and measures see it.
type Move struct {
	Before, After any
	Action        *Action
	Sent          int
}

// Property is a properties.Property with its types erased.
type Property struct {
	guard.Site
	Name, Doc string
	Kind      properties.Kind

	Condition int             // for an invariant, deadlock ("finished"), reachability or stable predicate
	Initially *int            // the Condition that a step invariant asks of initial states, which is judged before any search
	Allows    func(Move) bool // for a step invariant or a stable predicate

	Formula  ltl.Formula
	Atoms    map[string]int      // to Conditions
	Steps    map[string]StepAtom // the atoms that are no Conditions
	Livelock []int               // Conditions: waiting, then those of progress
	Words    []Word

	Doubt    func(view any) string              // or nil
	Annotate func(views []any, t *traces.Trace) // or nil
}

// Word is a value in a formula that its type cannot vouch for, such as a string.
type Word struct {
	Text    string
	Quoted  bool
	Occurs  int          // the Condition that a state has it
	Unknown func() error // for one that no state has, once they have all been judged
}

// StepAtom is true just after a step of some actions, or else where one is enabled.
// Only a search of every step can judge it.
type StepAtom struct {
	Enabled bool
	Actions []bool // by index in Program.Actions
}

// Field is a value that traces show at the top of a state. It has no name if it is the whole state.
type Field struct {
	Name string
	Type *codec.Type
	In   func(view any) (pointer any)
}

// Measure is a properties.Measure with its types erased.
type Measure struct {
	guard.Site
	Name, Doc string
	Inclusive bool
	Mark      func(Move) graph.Mark
}

// State is a whole state as the canonical bytes of each of its parts. It is never changed.
type State = []string

// Step is one outcome of one action.
type Step struct {
	Action int // index in Program.Actions; -1 for a step that makes an initial state
	Kind   traces.StepKind
	To     State
	// Unrenamed is To before it was replaced by its representative, or nil.
	Unrenamed State
	// Class parts an action's fairness requirement into several, one for each
	// distinct message of an unordered channel.
	Class string

	Message *Message // the one that it handles, drops, loses or copies
	Sent    []Message
	Choices []int
	Failed  []int // the assertions that failed, as indices in Program.Properties
	Note    string
	Reports []Report // only when tracing
	// Origins says, when tracing, where each message of each changed channel came from.
	Origins []Origins
}

// Move describes a step to a property or a measure, given the views of the states around it.
func (p *Program) Move(before, after any, step *Step) Move {
	return Move{Before: before, After: after, Action: &p.Actions[step.Action], Sent: len(step.Sent)}
}

// Result returns the state that the step's own code produced.
func (s *Step) Result() State {
	if s.Unrenamed != nil {
		return s.Unrenamed
	}
	return s.To
}

// Message is a message on its way.
type Message struct {
	From, To int
	Bytes    string
	Position int // in its channel before the step, for Step.Message
}

// Origins lists a channel's messages after a step: each is its position before
// the step, or ^i for Sent[i].
type Origins struct {
	From, To int
	Of       []int
}

// Machine runs a system's own functions, for one goroutine. Its methods panic
// when the model is at fault; see Catch.
type Machine interface {
	// Initial and Steps give steps in an order that depends on the model alone.
	// There may be millions of initial ones, so Initial makes them one at a time.
	Initial() iter.Seq[Step]
	Steps(State) []Step
	// View returns the state as the user's predicates take it. It must not be
	// changed, and is good until the next View with that slot, 0 or 1. With the
	// slot Keep it is good for ever.
	View(s State, slot int) any
	// Verify panics if the latest views have been changed or, with all, any view so far.
	Verify(all bool)
	Show(State) traces.State
	ShowMessage(bytes string) traces.Value
}

// Recorder is a Machine that can tell which parts of a state a function reads.
type Recorder interface {
	// Reads calls look, and returns for each part whether it was read through any view that look asked for.
	Reads(look func(view func(State) any)) []bool
}

// Keep is the slot of a view that is not reused. Glance is that of one which is made anew each time, and so is never verified.
const Keep, Glance = -1, -2
