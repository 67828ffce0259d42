// Package sequential has sequential specifications: what an object does when
// its operations happen one at a time. A history is judged against one, for
// linearizability or sequential consistency; see process.NewHistory and checker.NewHistory.
package sequential

import "fmt"

// Spec is an object with states of type S, operations of type Op and results of type R.
// All three are plain data, as a model's states are. Traces use their String methods.
type Spec[S, Op, R any] struct {
	Initial S
	// Apply does an operation, changing the state in place, and returns its result. If
	// the operation has to wait in this state, it returns false. It must depend on its arguments alone.
	Apply func(state *S, op Op) (result R, done bool)
}

// Outcome says how an operation ended.
type Outcome uint8

// The outcomes, one for each constructor of a [Result].
const (
	Succeeded Outcome = iota
	Failed
	Found
)

// Result is what an operation on a register, a map or a queue returns.
type Result[V any] struct {
	Outcome Outcome
	Value   V
}

// OK is the result of an operation that has no value to return.
func OK[V any]() Result[V] { return Result[V]{} }

// None is the result of an operation that does not find what it looks for.
func None[V any]() Result[V] { return Result[V]{Outcome: Failed} }

// Value is the result of an operation that finds a value.
func Value[V any](v V) Result[V] { return Result[V]{Found, v} }

func (r Result[V]) String() string {
	switch r.Outcome {
	case Succeeded:
		return "ok"
	case Failed:
		return "none"
	default:
		return fmt.Sprint(r.Value)
	}
}
