package model

import "mcheck/checker/internal/graph"

// Expander finds the successors of packed states, for one goroutine. A packed
// state is a key: as many words as the expander was made for.
type Expander interface {
	// Load makes a state the current one.
	Load(key []uint64)
	// Holds judges one of Program.Conditions in the current state.
	Holds(condition int) bool
	// Horizon says that the conditions have so far read only the parts below it.
	Horizon() int
	// Expand adds the current state's successors to out, in the order of
	// Machine.Steps, and reports whether an obligatory step is enabled. Unless
	// out.All is set it may leave out steps that change nothing, and those in
	// sleep: a set of steps that it noted itself when it made this state.
	Expand(sleep uint64, out *Out) (obliged bool)
	// Select makes the i-th step of the last Expand the current one. That had
	// out.All set, and gave the step this edge and this key.
	Select(i int, edge Edge, key []uint64)
	// HoldsAfter judges a condition on the result of the current step.
	HoldsAfter(condition int) bool
	// Allows judges the current step by one of Program.Properties, a step invariant.
	Allows(property int) bool
	// Mark says what the current step is to one of Program.Measures.
	Mark(measure int) graph.Mark
	Pack(s State, key []uint64)
	Unpack(key []uint64) State
	// Verify is as for a Machine.
	Verify(all bool)
}

// Out collects successors.
type Out struct {
	// All asks for every step, with its entry in Edges.
	All bool
	// Records has, for each successor, its key and then its sleep set, of 63 bits.
	Records []uint64
	Edges   []Edge
	// Fired has an entry for each action, set once it has been enabled.
	Fired []bool
	// Learned counts the inputs of handlers and monitors that the expander did not remember.
	Learned int
	// Doubted is set once a handler seems to notice that logical times are renamed.
	Doubted bool
}

// Edge describes the step to one successor.
type Edge struct {
	Action int32
	Class  uint32 // Step.Class, by its number in Space.Classes
	Sent   int32
	Failed int32 // Step.Failed, by its number in Space.Failures
}

// Add appends a record with a copy of key, and returns that copy to be edited.
func (o *Out) Add(key []uint64, sleep uint64) []uint64 {
	at := len(o.Records)
	for _, word := range key { //nolint:staticcheck // most keys are a word or two, too short for a call to copy
		o.Records = append(o.Records, word)
	}
	o.Records = append(o.Records, sleep)
	return o.Records[at : at+len(key)]
}
