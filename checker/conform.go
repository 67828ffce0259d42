package checker

import (
	"context"
	"errors"

	"mcheck/checker/internal/conformance"
	"mcheck/checker/internal/evidence"
	"mcheck/traces"
)

type (
	// Log is what one part of a program wrote: a Name for messages, and Text in JSON Lines.
	Log = conformance.Log
	// LogError is a mistake in a log, with its File and Line.
	LogError = conformance.LogError
	// ConformOptions has the Hidden steps, the limits MaxStates, MaxHidden and MaxMemory, and whether to make a Trace.
	ConformOptions = conformance.Options
	// Conformance says that some logs Conform, or at which Limit the search gave up, or else
	// where the Mismatch is. It also judges the model's Invariants on the run that explains the most.
	Conformance = conformance.Result
	// RunInvariant says whether that run has Violated the property with a Name, and by which File and Line.
	RunInvariant = conformance.Invariant
)

// longestFaultTrace bounds the steps of the trace that comes with a fault on a run of any length.
const longestFaultTrace = 10_000

// Conform asks whether some run of the model explains a program's logs. Each log
// keeps its own order, and the run may interleave them. A line is one event:
//
//	{"process": "p0", "action": "receive", "from": "p1", "message": "REQ", "state": {"p0": {"Phase": "idle"}}}
//
// The error is a *LogError for a mistake in a log, and a *ModelError if the model is at fault.
// When ctx ends or memory does, the result has a Limit.
func (in *Instance) Conform(ctx context.Context, o ConformOptions, logs ...Log) (*Conformance, error) {
	if min(o.MaxStates, o.MaxHidden) < 0 {
		return nil, errors.New("a limit is negative")
	}
	problem := &conformance.Problem{Options: o}
	r, err := step(ctx, in.prog, o.MaxMemory, func(p *evidence.Player) (*Conformance, error) {
		r, err := problem.Solve(p, logs)
		if fault, ok := errors.AsType[*conformance.Fault](err); ok {
			failure := modelError(fault.Fault)
			if fault.At.Length <= longestFaultTrace {
				failure.Trace = in.wayToFault(p.Trace(fault.At.Run(-1)), fault.Message)
			}
			return nil, failure
		}
		return r, err
	})
	switch {
	case err == nil && r.Trace != nil:
		in.sign(r.Trace)
	case errors.Is(err, ErrMemory):
		return problem.Unfinished(outOfMemory), nil
	case errors.Is(err, context.DeadlineExceeded):
		return problem.Unfinished(outOfTime), nil
	case errors.Is(err, context.Canceled):
		return problem.Unfinished(wasInterrupted), nil
	}
	return r, err
}

func (in *Instance) wayToFault(t *traces.Trace, message string) *traces.Trace {
	evidence.Failure(t, message)
	return in.sign(t)
}
