package history

import (
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/sets"
)

func clone[T any](r *codec.Reader, t *codec.Type, value T) T {
	r.Rest = bytesOf(t, value)
	return *r.New(t).(*T)
}

// apply leaves its arguments alone, and the result shares nothing with the state.
// The model is at fault if its specification needs what copies do not keep.
func (j *Judge[ID, S, Op, R]) apply(state S, op Op) (after S, result R, done bool) {
	if !j.state.Flat || !j.op.Flat {
		sets.Of(state) // which refuses an error
		sets.Of(op)
	}
	var plain codec.Reader
	after, result, done = j.applyToCopies(&plain, state, op)
	if plain.Empties > 0 {
		same := false
		failure := codec.Attempt(func() {
			otherState, otherResult, otherDone := j.applyToCopies(&codec.Reader{Copies: codec.FlippedBare()}, state, op)
			same = otherDone == done && bytesOf(j.state, otherState) == bytesOf(j.state, after) && bytesOf(j.result, otherResult) == bytesOf(j.result, result)
		})
		if !same && !codec.IsNilMapWrite(failure) {
			guard.Failf("has a sequential specification that tells nil from empty, which are one state; " +
				"test len(x) == 0, or keep a bool that says whether it is set")
		}
	}
	return after, result, done
}

func (j *Judge[ID, S, Op, R]) applyToCopies(r *codec.Reader, state S, op Op) (after S, result R, done bool) {
	after = clone(r, j.state, state)
	result, done = j.spec.Apply(&after, clone(r, j.op, op))
	return after, clone(new(codec.Reader), j.result, result), done
}
