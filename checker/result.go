package checker

import (
	"math/big"
	"slices"
	"time"

	"mcheck/traces"
)

// Verdict is the answer to a property.
type Verdict string

// The verdicts.
const (
	Holds    Verdict = "holds"
	Violated Verdict = "violated"
	Unknown  Verdict = "unknown"
)

// Cause is why a search did not visit every state, or why a verdict is Unknown.
type Cause string

// The causes.
const (
	AllDecided  Cause = "decided"     // every property had its verdict
	FailedFast  Cause = "fail-fast"   // another property was violated first
	StateLimit  Cause = "max-states"  // Options.MaxStates
	DepthLimit  Cause = "max-depth"   // Options.MaxDepth
	ModelBound  Cause = "bound"       // a bound that the model declares
	MemoryLimit Cause = "max-memory"  // Options.MaxMemory, or all that there is
	TimeLimit   Cause = "timeout"     // Options.Timeout, or the context's deadline
	Interrupted Cause = "interrupted" // the context was cancelled
	Sampled     Cause = "random"      // random search never sees everything
	Renamed     Cause = "renaming"    // fairness cannot be followed through the model's representatives
	GaveUp      Cause = "gave-up"     // the property's own condition could not be worked out in some state
	Unsupported Cause = "unsupported" // the search that was asked for cannot judge such a property
)

// Deliberate reports whether a search stopped where its author meant it to, and not for want of time or memory.
func (c Cause) Deliberate() bool {
	return c == ModelBound || c == DepthLimit || c == StateLimit || c == Sampled
}

// Result is what a check found.
type Result struct {
	// Method is the search that Complete, States and Depth describe.
	Method Search
	// Complete says that every reachable state was accounted for. If not, Cause says why.
	Complete bool
	Cause    Cause
	States   int      // or the largest int, if there are more; see Count
	Huge     *big.Int // the number of states if there are more, and else nil
	Depth    int      // the most steps from an initial state to one that was expanded
	Elapsed  time.Duration

	// Under Options.Symmetry, Reduced says that States counts classes, and Unreduced
	// is the number of states that were searched for liveness and measures.
	Reduced   bool
	Unreduced int

	// Resumed is how many states were taken up from Options.Checkpoint. Restarted says
	// that an earlier release had made it, and that it could not be used for this model.
	Resumed   int
	Restarted bool

	Properties []Judgement
	Measures   []Measurement

	// NeverFired names, after a complete search, the actions that were never enabled.
	NeverFired []string
	// Growing names, when a limit stopped the search, the fields and channels that kept growing.
	Growing []string
	// Stats is set if Options.Stats asks for it, and from a small sample if a limit stopped the search.
	Stats *Stats
}

// Judgement is the verdict on one property.
type Judgement struct {
	PropertyInfo
	Verdict Verdict
	// Cause and Reason say why the verdict is Unknown. A verdict that lacks its trace
	// has a Reason too: a state is unreachable, or a limit kept the trace from being made.
	Cause  Cause
	Reason string
	// Trace is the counterexample, or the witness of a reachability property.
	Trace *traces.Trace
	// Shortest says that no trace that decides the property has fewer steps.
	Shortest bool
	// Method is the search that decided it, unless it is Unknown.
	Method Search
	// Vacuous is set if a leads-to holds only because its premise is never true.
	Vacuous bool
	// Assumes has a short phrase for each thing that the verdict rests on, and that was not proved.
	Assumes []string
}

// Measurement is the value of one measure.
type Measurement struct {
	Name string
	// Reason is set if the value is unknown, and says why.
	Reason string
	// Found is false if no interval finishes, so that there is no value.
	Found           bool
	Least, Greatest int
	Unbounded       bool // in place of Greatest
}

// Count returns the number of states, however large.
func (r *Result) Count() *big.Int {
	if r.Huge != nil {
		return r.Huge
	}
	return big.NewInt(int64(r.States))
}

// Verdict sums up: Violated if any property is, or else Unknown if any property
// or measure is, or else Holds.
func (r *Result) Verdict() Verdict {
	has := func(v Verdict) bool {
		return slices.ContainsFunc(r.Properties, func(j Judgement) bool { return j.Verdict == v })
	}
	switch {
	case has(Violated):
		return Violated
	case has(Unknown), slices.ContainsFunc(r.Measures, func(m Measurement) bool { return m.Reason != "" }):
		return Unknown
	}
	return Holds
}

// Property returns the judgement of the named property, or nil if it was not judged.
func (r *Result) Property(name string) *Judgement {
	if i := slices.IndexFunc(r.Properties, func(j Judgement) bool { return j.Name == name }); i >= 0 {
		return &r.Properties[i]
	}
	return nil
}

// Trace returns the first counterexample, or else the first witness, or else nil.
func (r *Result) Trace() (witness *traces.Trace) {
	for _, j := range r.Properties {
		if j.Trace != nil && j.Verdict == Violated {
			return j.Trace
		}
		if witness == nil {
			witness = j.Trace
		}
	}
	return witness
}
