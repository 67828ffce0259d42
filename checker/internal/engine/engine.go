// Package engine is the contract between a check and its ways of searching,
// which are the packages below this one.
package engine

import (
	"context"
	"math"
	"math/big"
	"time"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/measure"
	"mcheck/checker/internal/mem"
	"mcheck/checker/internal/model"
)

// Grace is how long the work on what a search has found may go on once time is up.
const Grace = 400 * time.Millisecond

// Engine is a way of searching.
type Engine interface {
	// Run returns soon after ctx ends, whatever the model does. A limit or a fault
	// of the model is part of the outcome; an error means that the job cannot be done at all.
	Run(ctx context.Context, job Job) (Outcome, error)
}

// Method names a way of searching, as the user does.
type Method string

// The methods that an outcome or a refusal may name.
const (
	BreadthFirst Method = "bfs"
	Reduced      Method = "reduced"
	Symbolic     Method = "symbolic"
)

// Refusal is the error of an engine that cannot take a model.
type Refusal struct {
	Method Method
	// Reason names what is in the way, as in "it has the observer causality".
	Reason string
}

func (r *Refusal) Error() string {
	return "--search " + string(r.Method) + " cannot take this model: " + r.Reason
}

// Job says what to search for, and how far. A limit of 0 is none.
type Job struct {
	Program *model.Program
	// With no properties and no measures, the search goes as far as it can.
	Properties, Measures []int

	Workers             int
	FailFast            bool
	Stats               bool // take a large census, however the search ends
	MaxStates, MaxDepth int
	MaxMemory           int64

	// Turn and Account are set if the search shares the machine with others.
	Turn    *Turn
	Account *mem.Account

	Progress func(Progress) // or nil
	// Found, if set, is told of an answer with a Path at once, if the search goes on after it.
	// An engine may also tell it of one with None, and later of a better path.
	Found func(property int, a Answer)
}

// Progress is how far a search has come.
type Progress struct {
	States, Waiting, Depth int
	Memory                 int64
	Cycles                 bool   // it is looking for cycles
	Method                 Method // if it is not the search that was asked for, or that auto begins with
}

// Stop is why a search ended.
type Stop uint8

// The reasons to stop.
const (
	Running     Stop = iota
	Complete         // every reachable state was visited
	Decided          // every property was decided first
	Failed           // at the first violation, as asked
	Faulty           // the model is at fault
	Sampled          // it has seen as much as it was asked to, and never sees everything
	Unsupported      // in a Gap: the method cannot judge such a property
	MaxStates        // from here on, a limit left states waiting
	MaxDepth
	Bounded
	MaxMemory
	Cancelled // by the context
)

// StopAt returns the stop that goes with a limit of a watch.
func StopAt(limit guard.Limit) Stop {
	return [...]Stop{guard.NoLimit: Running, guard.Time: Cancelled, guard.Memory: MaxMemory}[limit]
}

// Outcome is what a search found.
type Outcome struct {
	// Method is the search that States and Stop describe, if it is not the one that was asked for.
	Method        Method
	States, Depth int
	Huge          *big.Int // the number of states, if States cannot hold it; see SetStates
	Stop          Stop

	Answers  map[int]Answer   // by property
	Measured map[int]Measured // by measure

	// Assumes has short phrases for what every answer of None rests on, beside Program.Assumes.
	Assumes []string
	// Resumed is how many states came from a checkpoint. Restarted says that one was of no use.
	Resumed   int
	Restarted bool
	// Inherited says that the first states came from a checkpoint of format 1.
	Inherited bool

	Fired    []bool          // by action, if the search was complete
	Bounds   []int           // those reached, as indices in Program.Conditions
	Samples  [][]model.State // of ever deeper levels, if a limit stopped the search
	Census   Census          // if a limit stopped the search, or the job asks for one
	Declined []Refusal       // the methods that auto went on without
	Stuck    *guard.Site     // a function that was still running at the end

	Fault      *guard.Fault
	FaultPath  *graph.Path // to the state where the fault happened, if there is one
	FaultShort bool        // as Answer.Short
}

// Census is every so manyth of the states that a search has stored.
type Census struct {
	States     []Arrival
	Stride, Of int
}

// Arrival is a state, with the action that found it first, or -1, and its depth.
type Arrival struct {
	State         model.State
	Action, Depth int
}

// SetStates sets the number of states, however large.
func (out *Outcome) SetStates(n *big.Int) {
	out.States, out.Huge = math.MaxInt, n
	if n.Cmp(big.NewInt(math.MaxInt)) <= 0 {
		out.States, out.Huge = int(n.Int64()), nil
	}
}

// Answer is what is known of one property. The zero value is nothing, because of the outcome's Stop.
type Answer struct {
	// Path is a counterexample or a witness, which has still to be replayed.
	Path *graph.Path
	// Short says that it comes from a search of all steps that went breadth first,
	// so that no path is shorter unless it has a cycle.
	Short bool
	// Method is the search that gave the answer, if it is not the outcome's.
	Method Method
	// None says that there is no such path, and Vacuous that this is because a premise is never true.
	None, Vacuous bool
	Assumes       []string // for this None alone
	Gap
}

// Measured is what is known of one measure.
type Measured struct {
	Range *measure.Range // or nil
	Gap
}

// Gap says why something is not known, where the outcome's Stop does not.
type Gap struct {
	Stop   Stop
	Reason string // in place of the usual words for Stop, if set
}
