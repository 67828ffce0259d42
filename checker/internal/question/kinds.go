// Package question says what each kind of property asks. It is the only place
// that tells the kinds apart: on packed states for the engines (judge.go), as
// goals for the search for cycles (open.go), and on a real run (run.go).
package question

import "mcheck/properties"

// Scope is what it takes to decide a property.
type Scope uint8

// The scopes.
const (
	State Scope = iota // a run's last state
	End                // a last state in which the run may stop
	Step               // a run's last step
	Lasso              // a whole endless run
)

// ScopeOf returns the scope of a kind of property.
func ScopeOf(kind properties.Kind) Scope {
	switch kind {
	case properties.KindInvariant, properties.KindReachability:
		return State
	case properties.KindDeadlock:
		return End
	case properties.KindStepInvariant, properties.KindStable, properties.KindAssertion:
		return Step
	}
	return Lasso
}

// IsLiveness reports whether only an endless run can decide a kind of property.
func IsLiveness(kind properties.Kind) bool { return ScopeOf(kind) == Lasso }

// IsWitnessed reports whether a run that decides a kind of property shows it to
// hold. For the other kinds it is a counterexample.
func IsWitnessed(kind properties.Kind) bool { return kind == properties.KindReachability }

// NeedsAllOrders reports whether a kind of property can tell in which order two steps
// are taken that commute, and that change no condition on states.
func NeedsAllOrders(kind properties.Kind) bool {
	return ScopeOf(kind) >= Step && kind != properties.KindAssertion
}
