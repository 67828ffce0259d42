package checker

import (
	"mcheck/checker/internal/history"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
	"mcheck/properties"
	"mcheck/properties/sequential"
)

// Calls is the field of a plain system's state in which a [History] is kept. The zero value is an empty one.
type Calls struct{ monitors [history.Criteria]any }

// String keeps the field quiet in traces, which show the operations on a time line.
func (Calls) String() string { return "…" }

// History is the calls that the clients of a plain system make on one object, and
// their returns. It is as process.History, but each call names its client.
type History[S, Object, Op, R any] struct {
	judge *history.Judge[ID, Object, Op, R]
	field func(*S) *Calls
	asked [history.Criteria]bool
}

// NewHistory adds a history of an object that is meant to behave as spec does.
// field returns the place in a state where it is kept.
func NewHistory[S, Object, Op, R any](sys *System[S], spec sequential.Spec[Object, Op, R], field func(*S) *Calls) *History[S, Object, Op, R] {
	return &History[S, Object, Op, R]{judge: history.NewJudge[ID](spec, &sys.def.Names), field: field}
}

// Call says that a client starts an operation in this step.
func (h *History[S, Object, Op, R]) Call(s *S, step *Step, client ID, op Op) {
	h.report(s, step, history.Event[ID, Op, R]{Kind: history.Call, Client: client, Op: op})
}

// Return says that a client's operation ends in this step, with a result.
func (h *History[S, Object, Op, R]) Return(s *S, step *Step, client ID, result R) {
	h.report(s, step, history.Event[ID, Op, R]{Kind: history.Return, Client: client, Result: result})
}

// Abandon says that a client stops waiting, or crashes. Its operation may take effect at any later time, or never.
func (h *History[S, Object, Op, R]) Abandon(s *S, step *Step, client ID) {
	h.report(s, step, history.Event[ID, Op, R]{Kind: history.Abandon, Client: client})
}

func (h *History[S, Object, Op, R]) report(s *S, step *Step, e history.Event[ID, Op, R]) {
	(*layer.Chooser)(step).Report(func() model.Report { return h.judge.Describe(e) })
	for c := range history.Criteria {
		if h.asked[c] {
			m := h.monitor(s, c)
			h.judge.Update(c, m, e)
			h.field(s).monitors[c] = m
		}
	}
}

func (h *History[S, Object, Op, R]) monitor(s *S, c history.Criterion) *history.Monitor[ID, Object, Op, R] {
	if m, started := h.field(s).monitors[c].(*history.Monitor[ID, Object, Op, R]); started {
		return m
	}
	return new(h.judge.Start(c))
}

// Linearizable is the invariant that every operation seems to take effect at one moment between its call and its return.
func (h *History[S, Object, Op, R]) Linearizable(name string) properties.Property[S] {
	return h.property(name, history.Linearizable)
}

// SequentiallyConsistent is the invariant that all results so far are those of one
// order of the operations that keeps each client's own order.
func (h *History[S, Object, Op, R]) SequentiallyConsistent(name string) properties.Property[S] {
	return h.property(name, history.SequentiallyConsistent)
}

func (h *History[S, Object, Op, R]) property(name string, c history.Criterion) properties.Property[S] {
	h.asked[c] = true
	return history.Property(name, h.judge, c, func(s *S) *history.Monitor[ID, Object, Op, R] { return h.monitor(s, c) })
}
