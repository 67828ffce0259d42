package model

// Factored is a system as variables, and groups of steps that change each of a
// few variables without a look at the others. It is for one goroutine, and its
// methods panic when the model is at fault.
//
// A step begins with an Input, which the value of one variable offers. The
// input's owner reacts to it, and the Group of that outcome may have effects on
// further variables. Variables, their values, inputs and groups are each numbered
// from 0 as they are met, in an order that depends only on the calls.
type Factored interface {
	// Variables returns how many have been met. Any other has had one value in every state so far.
	Variables() int
	// Values returns the value of each variable in a state.
	Values(State) []uint32
	// Offers lists the inputs that a value offers. It may list more once there are more variables.
	Offers(variable int, value uint32) []Offer
	Input(input uint32) Input
	// Outcomes runs the user's code on an input and a value of its owner.
	Outcomes(input, value uint32) []Outcome
	Group(group uint32) *Group
	// Apply returns what an effect makes of a value. That may run the user's code too.
	Apply(effect Effect, value uint32) uint32

	// Condition, Allows and Guard return one of Program.Conditions, the step
	// invariant of one of Program.Properties, and the guard of an input that has one.
	Condition(condition int) Predicate
	Allows(property int) Predicate
	Guard(input uint32) Predicate
	// Verify is as for a Machine.
	Verify(all bool)
}

// Offer is an input, with the value that its source has once it is taken.
// That means nothing if the source is also the owner.
type Offer struct{ Input, Rest uint32 }

// Input is a cause of steps, such as a message or an action that a budget allows.
type Input struct {
	Source, Owner int
	// Arrival is set for a message. An input that Waits is taken only while no arrival has an outcome.
	Arrival, Waits bool
	// Guarded says that it is taken only where its Guard holds.
	Guarded bool
}

// Outcome is one result of an input, with the owner's next value.
type Outcome struct{ Group, Next uint32 }

// Group is the outcomes of one input that differ only in the owner's values.
type Group struct {
	Input        uint32
	Action, Sent int
	Failed       []int
	// Effects has at most one for a variable, and none for the owner. One for the source follows the taking.
	Effects []Effect
}

// Effect is a change to one variable that is always possible, such as sending.
type Effect struct {
	Variable int
	Number   uint32 // below 1<<31
}

// Predicate is a function of the user's on states or on steps, which learns what it reads.
type Predicate interface {
	// Judge calls it. On a state, before and after are the same and the action is -1.
	// Unless such a state exists, the call is broken off at a new read, and its result means nothing.
	Judge(before, after []uint32, action, sent int, exists bool) bool
	// Widened reports whether a call since the last Widened read something new, even if it then panicked.
	Widened() bool
	// Reads reports whether any call has read of a variable.
	Reads(variable int) bool
	// Class is the same for two values if no read so far can tell them apart.
	Class(variable int, value uint32) string
}
