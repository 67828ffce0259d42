// Package history judges calls and returns against a sequential specification,
// one event at a time, in a state that a model can store. The type of a client
// is a parameter so that it can be the public one, which renamings know.
package history

import (
	"maps"
	"reflect"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/sets"
	"mcheck/properties/sequential"
)

// Kind is what a client does.
type Kind uint8

// The kinds of event.
const (
	Call Kind = iota
	Return
	Abandon // it stops waiting, and the operation may still take effect at any time
	Restart // after a crash; if it calls again before it returns, it has abandoned its operation
)

// Event is one thing that a client does.
type Event[ID ~int, Op, R any] struct {
	Kind   Kind
	Client ID
	Op     Op // of a call
	Result R  // of a return
}

// Criterion is what is asked of a history.
type Criterion uint8

// The criteria.
const (
	Linearizable Criterion = iota
	SequentiallyConsistent
	Criteria
)

// Monitor is all that one criterion needs of the events so far.
type Monitor[ID ~int, S, Op, R any] struct {
	Waiting map[ID]waiting[Op]
	// Orders is for linearizability, and Past for sequential consistency. Both are dropped once a result is Unexplained.
	Orders      sets.Set[order[ID, S, Op, R]]
	Past        map[ID][]operation[Op, R]
	Unexplained *unexplained[ID, Op, R]
}

type waiting[Op any] struct {
	Op        Op
	Restarted bool
}

// unexplained is the first return that breaks the criterion.
type unexplained[ID ~int, Op, R any] struct {
	Client  ID
	Op      Op
	Result  R
	Allowed sets.Set[R]
}

// Judge is a specification, with the names of the clients.
type Judge[ID ~int, S, Op, R any] struct {
	spec              sequential.Spec[S, Op, R]
	names             *codec.Names
	state, op, result *codec.Type
}

// NewJudge returns a judge. The names may still be added to.
func NewJudge[ID ~int, S, Op, R any](spec sequential.Spec[S, Op, R], names *codec.Names) *Judge[ID, S, Op, R] {
	if spec.Apply == nil {
		guard.Failf("has a sequential specification without an Apply function")
	}
	return &Judge[ID, S, Op, R]{spec, names, typeOf[S]("state"), typeOf[Op]("operation"), typeOf[R]("result")}
}

func typeOf[T any](what string) *codec.Type {
	t, err := codec.Of(reflect.TypeFor[T]())
	if err != nil {
		guard.Failf("has a sequential specification whose %s cannot be stored: %v", what, err)
	}
	return t
}

func bytesOf[T any](t *codec.Type, value T) string {
	return string(new(codec.Encoder).Encode(t, codec.Pointer(&value)))
}

// with returns a copy of a map, with one entry set.
func with[K comparable, V any](m map[K]V, key K, value V) map[K]V {
	changed := map[K]V{}
	maps.Copy(changed, m)
	changed[key] = value
	return changed
}

// Start returns the monitor of an empty history.
func (j *Judge[ID, S, Op, R]) Start(c Criterion) (m Monitor[ID, S, Op, R]) {
	if c == Linearizable {
		m.Orders.Add(order[ID, S, Op, R]{State: j.spec.Initial})
	}
	return m
}

// Update adds an event. The model is at fault if the client's calls and returns do not alternate.
func (j *Judge[ID, S, Op, R]) Update(c Criterion, m *Monitor[ID, S, Op, R], e Event[ID, Op, R]) {
	w, waits := m.Waiting[e.Client]
	switch {
	case e.Kind == Restart && waits:
		m.Waiting[e.Client] = waiting[Op]{w.Op, true}
	case e.Kind == Restart:
	case e.Kind == Call && waits && !w.Restarted:
		guard.Failf("is told that %s calls %s while it still waits for %s; mark a Return or an Abandon first",
			j.name(e.Client), show(j.names, j.op, e.Op), show(j.names, j.op, w.Op))
	case e.Kind == Call:
		if waits {
			j.end(c, m, Event[ID, Op, R]{Kind: Abandon, Client: e.Client})
		}
		m.Waiting = with(m.Waiting, e.Client, waiting[Op]{Op: e.Op})
		j.extendOrders(m)
	case !waits:
		guard.Failf("is told that %s %s without a call; mark the Call first", j.name(e.Client), j.Describe(e).Note())
	default:
		j.end(c, m, e)
	}
}

// end ends the wait of a client that returns or abandons.
func (j *Judge[ID, S, Op, R]) end(c Criterion, m *Monitor[ID, S, Op, R], e Event[ID, Op, R]) {
	e.Op = m.Waiting[e.Client].Op
	delete(m.Waiting, e.Client)
	if m.Unexplained != nil {
		return
	}
	judge := j.narrowOrders
	if c == SequentiallyConsistent {
		judge = j.extendPast
	}
	if allowed, explained := judge(m, e); !explained {
		*m = Monitor[ID, S, Op, R]{Waiting: m.Waiting, Unexplained: &unexplained[ID, Op, R]{e.Client, e.Op, e.Result, allowed}}
	}
}
