// Package conformance asks whether some run of a model explains a program's
// logs. It calls the model's own functions, with none of the engine's shortcuts.
package conformance

import (
	"cmp"
	"errors"
	"slices"
	"sync/atomic"

	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/stepping"
	"mcheck/traces"
)

// Options adjusts the search. A limit of zero is the default.
type Options struct {
	// Hidden names the steps that the program need not log: "receive", or "p0 receive" for one process's.
	Hidden []string
	// MaxStates bounds the pairs of a state and a position in the logs: by default 500,000, and 50 for each event.
	MaxStates int
	// MaxHidden bounds the hidden steps in a row: by default 1,000.
	MaxHidden int
	// MaxMemory is in bytes: by default what the machine can spare.
	MaxMemory int64
	// Trace asks for Result.Trace.
	Trace bool
}

const baseStates, statesPerEvent, defaultHidden = 500_000, 50, 1_000

// Result says how far a model explains some logs.
type Result struct {
	// Conforms says that a run explains every event. If not, and Limit is empty, no run does.
	Conforms bool
	// Limit says what kept the search from an answer.
	Limit string
	// Explained is how many of the Events the best run explains. Skipped counts the lines with no action.
	Events, Explained, Skipped int
	// Steps is the length of that run, with its hidden steps.
	Steps int
	// Invariants judges that run by each safety property but deadlock. Where several
	// runs explain all the events, it is one that breaks none if the search finds any.
	Invariants []Invariant
	// Mismatch says where the run ends, unless it conforms or time or memory ran out.
	Mismatch *Mismatch
	Trace    *traces.Trace
}

// Fault is a mistake in the model, with the run that leads to it.
type Fault struct {
	*guard.Fault
	At stepping.Cursor
}

// Problem is one question about some logs.
type Problem struct {
	Options
	hidden map[stepName]bool
	logs   [][]event
	events int
	// These say that some event describes a message, and a state.
	hasMessages, hasStates bool
	// lacked has each field that some value in an interface has lacked, where it was first named.
	lacked []lackedField
	// progress has the counts so far, for a Solve that is broken off or left behind.
	progress struct{ events, explained, skipped atomic.Int64 }
}

func (pr *Problem) read(p *evidence.Player, logs []Log) (err error) {
	if len(logs) == 0 {
		return errors.New("there is no log")
	}
	r := &reader{vocabulary: vocabularyOf(p.Program), patterns: map[string]*traces.Value{}, check: p.Check}
	pr.hidden, err = r.hidden(pr.Hidden)
	if err != nil {
		return err
	}
	for _, log := range logs {
		events, err := r.read(log)
		if err != nil {
			return err
		}
		pr.logs, pr.events = append(pr.logs, events), pr.events+len(events)
		pr.hasMessages = pr.hasMessages || slices.ContainsFunc(events, func(e event) bool { return e.message != nil })
		pr.hasStates = pr.hasStates || slices.ContainsFunc(events, func(e event) bool { return e.state != nil })
	}
	if pr.events == 0 { // a process may have logged nothing, as long as another has
		return &LogError{Place{logs[0].Name, 1}, "the log is empty"}
	}
	pr.progress.events.Store(int64(pr.events))
	pr.progress.skipped.Store(int64(r.skipped))
	pr.MaxStates, pr.MaxHidden = cmp.Or(pr.MaxStates, baseStates+statesPerEvent*pr.events), cmp.Or(pr.MaxHidden, defaultHidden)
	return nil
}

// Unfinished is the result of a Solve that a limit has broken off.
func (pr *Problem) Unfinished(limit string) *Result {
	counts := &pr.progress
	return &Result{Limit: limit, Events: int(counts.events.Load()), Explained: int(counts.explained.Load()), Skipped: int(counts.skipped.Load())}
}

// Solve reads the logs, and searches for a run. A mistake in a log is a *LogError, and one in the model a *Fault or a *guard.Fault.
func (pr *Problem) Solve(p *evidence.Player, logs []Log) (*Result, error) {
	if err := pr.read(p, logs); err != nil {
		return nil, err
	}
	if err := pr.checkFields(p); err != nil {
		return nil, err
	}
	s, err := pr.bestSearch(p)
	if err != nil {
		return nil, err
	}
	if !s.found() {
		if err := pr.checkLacked(p); err != nil {
			return nil, err
		}
	}
	r := &Result{Conforms: s.found(), Events: pr.events, Explained: s.best.explained, Skipped: int(pr.progress.skipped.Load())}
	end := s.best
	r.Invariants, err = judge(end)
	if err != nil {
		return nil, err
	}
	if !r.Conforms {
		r.Limit, r.Mismatch = s.limit, s.mismatch()
	} else if slices.ContainsFunc(r.Invariants, func(i Invariant) bool { return i.Violated }) {
		safe := pr.newSearch(p)
		safe.avoids = breaksInvariant
		err = safe.run()
		if err == nil && safe.found() {
			end = safe.best
			r.Invariants, err = judge(end)
		}
	}
	r.Steps = end.Length
	if pr.Trace {
		r.Trace = end.Trace()
	}
	return r, err
}

// bestSearch takes the logs' values for those of a trace, in which logical times
// may be renamed, and failing that for the program's own, in which they are not.
func (pr *Problem) bestSearch(p *evidence.Player) (*search, error) {
	renamed := pr.newSearch(p)
	err := renamed.run()
	// The model's own renaming, which rules out liveness, may change any value.
	mayMatter := renamed.timesDiffer || p.Program.NoLiveness != "" && (pr.hasMessages || pr.hasStates)
	if err != nil || renamed.found() || p.Program.Renaming == "" || !mayMatter {
		return renamed, err
	}
	p.Unrenamed = true
	best := pr.newSearch(p)
	err = best.run()
	limit := cmp.Or(best.limit, renamed.limit)
	if renamed.best.explained > best.best.explained {
		best, p.Unrenamed = renamed, false
	}
	best.limit = limit
	return best, err
}
