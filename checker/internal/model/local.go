package model

import (
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/tables"
)

// Locality takes a system of processes apart, so that one process can be studied alone.
type Locality interface {
	// Obstacle names what lets a step depend on more than its own process, its message,
	// the budgets, who is down and whether the network is quiet. If it is not "", the rest must not be used.
	Obstacle() string
	// Unordered reports whether a channel forgets the order of its messages.
	Unordered() bool
	// Spontaneous lists what a process can do without a message, faults included.
	Spontaneous(process int) []Spontaneous
	Rename(Event, codec.Renaming) Event

	NewReactor(*guard.Cursor) Reactor
	NewStepper(space *tables.Space, cursor *guard.Cursor, words int, guide Guide) Stepper
}

// Event is a cause of steps of one process.
type Event struct {
	Process int
	// Action is in Program.Actions. Each channel has its own for deliveries.
	Action  int
	Message string
}

// Spontaneous is an action, a crash or a recovery.
type Spontaneous struct {
	Action int
	// Free says that it is no fault and needs no budget, and Waits that it needs a quiet network.
	Free, Waits bool
}

// Situation is all that a process's reaction can depend on, as the bytes of three parts.
type Situation struct{ Local, Down, Spent string }

// Reactor runs handlers on inputs that may never arise, for one goroutine.
type Reactor interface {
	// React returns what can come of an event that the budgets allow. It panics if the handler fails.
	React(local, down string, e Event) (effects []Reaction, asksUp bool)
	// Spend returns the budgets after an action, unless they do not allow it.
	Spend(spent string, action int) (after string, ok bool)
	// Threats reports whether a message can still be lost or copied, and a process crash or recover.
	Threats(spent string) (toMessages, toProcesses bool)
	// Passes puts a local state to the test of a Read. It may panic.
	Passes(process int, local string, test int) bool
}

// Reaction is one outcome of an event.
type Reaction struct {
	Local, Down string
	Sent        []Message
	Recorded    string // stands for all that it adds to logs and monitors
	Failed      []int
}

// Read is something that a condition has looked at, apart from records and who is down.
type Read struct {
	Condition int
	Process   int // or Channels
	Test      int // or Whole
}

// These stand for no one process, and for no one test.
const (
	Channels = -1
	Whole    = -1
)

// Guide tells a Stepper which steps to take, and hears what it meets. Goroutines share it.
type Guide interface {
	// Hear is told of each message that may be delivered next, and Note of each read, at least once.
	Hear(Event)
	Note(Read)
	// Picks must be a function. It may pick only an event that has one outcome and records nothing.
	Picks(Situation, Event) bool
}

// Stepper takes chosen steps on packed states, for one goroutine. Its methods panic when the model is at fault.
type Stepper interface {
	// Load makes a state the current one, and Holds judges a condition there.
	Load(key []uint64)
	Holds(condition int) bool
	// Survey looks at all the events of the current state, and reports whether the guide picks one.
	Survey(out *Out) bool
	// Take changes a key by the first step that the guide picks, again and again, and returns
	// how many it took. It comes after Survey, and is quickest for a key that is near the current one.
	Take(key []uint64, most int, out *Out) int
	Verify(all bool)
}

// Representer is an Expander that replaces its successors by representatives.
type Representer interface {
	// Represent does that to any key. Some state must have been loaded.
	Represent(key []uint64)
}
