// Package engine is the contract between a check and its ways of searching,
// which are the packages below this one.
package engine

import (
	"context"
	"time"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/measure"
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

// Job says what to search for, and how far. A limit of 0 is none.
type Job struct {
	Program *model.Program
	// With no properties and no measures, the search goes as far as it can.
	Properties, Measures []int

	Workers             int
	FailFast            bool
	MaxStates, MaxDepth int
	MaxMemory           int64

	Progress func(Progress) // or nil
	// Found, if set, is told of an answer with a Path at once, if the search goes on after it.
	Found func(property int, a Answer)
}

// Progress is how far a search has come.
type Progress struct {
	States, Waiting, Depth int
	Memory                 int64
	Cycles                 bool // it is looking for cycles
}

// Stop is why a search ended.
type Stop uint8

// The reasons to stop.
const (
	Running   Stop = iota
	Complete       // every reachable state was visited
	Decided        // every property was decided first
	Failed         // at the first violation, as asked
	Faulty         // the model is at fault
	Sampled        // it has seen as much as it was asked to, and never sees everything
	MaxStates      // from here on, a limit left states waiting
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
	States, Depth int
	Stop          Stop

	Answers  map[int]Answer   // by property
	Measured map[int]Measured // by measure

	Fired   []bool          // by action, if the search was complete
	Bounds  []int           // those reached, as indices in Program.Conditions
	Samples [][]model.State // of ever deeper levels, if a limit stopped the search
	Stuck   *guard.Site     // a function that was still running at the end

	Fault      *guard.Fault
	FaultPath  *graph.Path // to the state where the fault happened, if there is one
	FaultShort bool        // as Answer.Short
}

// Answer is what is known of one property. The zero value is nothing, because of the outcome's Stop.
type Answer struct {
	// Path is a counterexample or a witness, which has still to be replayed.
	Path *graph.Path
	// Short says that it comes from a search that went breadth first.
	Short bool
	// None says that there is no such path, and Vacuous that this is because a premise is never true.
	None, Vacuous bool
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
