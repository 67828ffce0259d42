package core

// Expander finds the successors of packed states, for one goroutine. A packed
// state is a key: as many words as the expander was made for.
type Expander interface {
	// Load makes a state the current one, and returns it as Machine.View does.
	Load(key []uint64) (view any)
	// Expand adds the current state's successors to out, in the order of
	// Machine.Steps, and reports whether an obligatory step is enabled. Unless
	// out.All is set it may leave out steps that change nothing, and those in
	// sleep: a set of steps that it noted itself when it made this state.
	Expand(sleep uint64, out *Out) (obliged bool)
	// After returns a view of the result of the i-th step of the last Expand, which has this key.
	After(i int, key []uint64) (view any)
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
