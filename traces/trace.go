// Package traces holds a run of a model as plain data: a counterexample, a
// witness, or a position in the explorer. Its subpackages write one format each.
//
// Positions in a run are numbered from 0, the initial state; position k is the
// state after Steps[k-1], which readers call step k.
package traces

// Outcome says what a trace shows.
type Outcome string

// The outcomes of a trace.
const (
	Counterexample Outcome = "counterexample" // the run breaks Property
	Witness        Outcome = "witness"        // the run reaches what Property asks for
	Failure        Outcome = "failure"        // the model itself fails after the run, for instance by a panic
	Walk           Outcome = "walk"           // just a run, as in the explorer
)

// Trace is one run of a model.
type Trace struct {
	Model    string
	Settings []Setting
	Outcome  Outcome
	Property string // empty for a Failure or a Walk
	Kind     string // the property's kind, such as "invariant" or "liveness"
	Formula  string // the formula, when the property was given as LTL text
	Reason   string // one sentence: why the run breaks, or witnesses, the property

	// Processes names the processes of a message-passing model, and is empty
	// for a plain transition system. Process numbers index it.
	Processes []string
	Initial   State
	Steps     []Step
	// Messages lists every message of the run, in the order of sending.
	Messages []Message
	// Operations lists what the clients of a history call, in the order of their calls.
	Operations []Operation
	// Abstract is, for a refinement, the specification's run: its start, then each step that does not stutter.
	Abstract []AbstractStep

	// Decided is set if the run goes on after it has broken a safety property,
	// and is the position that breaks it.
	Decided *int
	// Loop is set for a run that never ends: Steps[*Loop:] repeats for ever,
	// and *Loop == len(Steps) means that the run stays in its last state.
	Loop *int
	// Renaming is set when states are replaced by representatives, so that the
	// cycle repeats only up to it: for instance "a shift of logical times".
	Renaming string
	// Fairness says why the cycle is fair.
	Fairness []Obligation

	// Cut, if set, gives for each process the last position that lies inside a
	// cut through the run, or -1 for a process that the cut has not reached.
	Cut []int
	// Marked lists the Messages that Reason is about.
	Marked []int
	// Visible lists, in order, the steps that change a part of the state that
	// the property reads, and Causes those on which the outcome depends: see
	// [Trace.Past]. Each is empty where it is not known.
	Visible, Causes []int
}

// Setting is the value that one of the model's settings had.
type Setting struct {
	Name, Value string
}

// State is the whole state at one position.
type State struct {
	// Value is a plain transition system's state, of any Kind. For a
	// message-passing model it is a Record: a field per process, in order,
	// then a field for each observer and for the budgets that are in use.
	Value Value
	// Channels lists the channels that are not empty.
	Channels []Channel
	// Down lists the processes that have crashed.
	Down []int
	// Phases, if set, names each process's phase, or is "" for one at rest.
	Phases []Phase
}

// Phase is a stretch of a process's life that pictures draw as a bar.
type Phase struct {
	Name string
	// Strong marks the phase that matters most, such as the critical section.
	Strong bool
}

// Channel is what is in transit from one process to another, next first.
type Channel struct {
	From, To int
	Messages []Value
}

// StepKind says what sort of event a step is.
type StepKind string

// The kinds of step.
const (
	Action      StepKind = "action"      // an action of a process, or of no process
	Timeout     StepKind = "timeout"     // an action that waits for a quiet network, or fires too early
	Delivery    StepKind = "delivery"    // Process handles Message
	Drop        StepKind = "drop"        // Message reaches Process, which is down
	Loss        StepKind = "loss"        // Message vanishes
	Duplication StepKind = "duplication" // Message gets a copy, which is Sent[0]
	Crash       StepKind = "crash"
	Recovery    StepKind = "recovery"
)

// Step is one step of a run, with the state after it.
type Step struct {
	Kind   StepKind
	Action string
	// Process names who took the step, or is empty. In a message-passing model
	// it is one of Trace.Processes, and is empty for a loss or a duplication.
	Process string
	Message int    // the index in Trace.Messages of the message acted on, or -1
	Sent    []int  // indices in Trace.Messages
	Choices []int  // what each choice inside the step returned
	Note    string // the model's own words on the step
	State   State
}

// Message is one message's life.
type Message struct {
	From, To int
	Value    Value // as it was sent
	Sent     int   // the position just after its sending; 0 if it is in transit from the start
	// Ended is the position just after its delivery, drop or loss (that step's
	// Kind tells which), or 0 if it is still in transit at the end.
	Ended int
	// Copy marks a message that the network made of another, and delivered while that one stayed
	// in transit. It counts as sent in the same step, but comes later in Trace.Messages.
	Copy bool
}

// Operation is a client's call, with its return.
type Operation struct {
	Client, Call, Result string
	// Called and Returned are the positions just after those steps. Returned is -1 if it does not return.
	Called, Returned int
	// Unexplained marks the operation whose result Reason is about.
	Unexplained bool
}

// AbstractStep is what a specification does at one position of a run that should refine it.
type AbstractStep struct {
	Position int
	Action   string // empty at the start, and if it is Unexplained
	State    string // after the step, as text
	// Unexplained marks a step, or a start, that the specification does not have.
	Unexplained bool
}

// Obligation says how a cycle meets one fairness requirement.
type Obligation struct {
	Name   string // such as "p0 enter" or "delivery p0→p1"
	Strong bool
	// Taken is a position in the cycle reached by a step of this action, or 0.
	Taken int
	// Disabled is, for an action that is not taken, a position in the cycle
	// where it is disabled, or -1 if it is disabled all along the cycle.
	Disabled int
}

// Decisive returns the position that the outcome is about.
func (t *Trace) Decisive() int {
	if t.Decided != nil {
		return *t.Decided
	}
	return len(t.Steps)
}

// At returns the state at a position.
func (t *Trace) At(position int) *State {
	if position == 0 {
		return &t.Initial
	}
	return &t.Steps[position-1].State
}
