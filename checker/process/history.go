package process

import (
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/history"
	"mcheck/checker/internal/layer/network"
	"mcheck/checker/internal/model"
	"mcheck/properties"
	"mcheck/properties/sequential"
)

// History is the calls that processes make on one object, and their returns. Each
// process is a client, which waits for one operation at a time.
//
// The operation of a client that crashes may take effect at any later time, or never.
// After a recovery the client may still return from it, or else call anew.
type History[S, Op, R any] struct {
	judge    *history.Judge[ID, S, Op, R]
	monitors [history.Criteria]*Monitor[history.Monitor[ID, S, Op, R], history.Event[ID, Op, R]]
	add      func(name string, c history.Criterion)
}

// NewHistory adds a history of an object that is meant to behave as spec does. It
// adds to the state only what the properties that are made from it need.
func NewHistory[S, Op, R, M any](sys *System[M], spec sequential.Spec[S, Op, R]) *History[S, Op, R] {
	h := &History[S, Op, R]{judge: history.NewJudge[ID](spec, &sys.def.Names)}
	h.add = func(name string, c history.Criterion) {
		h.monitors[c] = NewMonitor(sys, name, h.judge.Start(c), func(m *history.Monitor[ID, S, Op, R], e history.Event[ID, Op, R]) {
			h.judge.Update(c, m, e)
		}).Hide()
	}
	sys.def.Restarts = append(sys.def.Restarts, func(c *network.Context) {
		h.tell(&Self[struct{}, M]{context: c}, history.Event[ID, Op, R]{Kind: history.Restart, Client: ID(c.ID)})
	})
	return h
}

// Call says that the process starts an operation in this step.
func (h *History[S, Op, R]) Call(p Process, op Op) {
	h.report(p, history.Event[ID, Op, R]{Kind: history.Call, Op: op})
}

// Return says that the process's operation ends in this step, with a result.
func (h *History[S, Op, R]) Return(p Process, result R) {
	h.report(p, history.Event[ID, Op, R]{Kind: history.Return, Result: result})
}

// Abandon says that the process stops waiting, as after a timeout. Its operation
// may take effect at any later time, or never.
func (h *History[S, Op, R]) Abandon(p Process) {
	h.report(p, history.Event[ID, Op, R]{Kind: history.Abandon})
}

func (h *History[S, Op, R]) report(p Process, e history.Event[ID, Op, R]) {
	e.Client = ID(p.inner().ID)
	p.inner().Chooser.Report(func() model.Report { return h.judge.Describe(e) })
	h.tell(p, e)
}

func (h *History[S, Op, R]) tell(p Process, e history.Event[ID, Op, R]) {
	for _, m := range h.monitors {
		if m != nil {
			m.Report(p, e)
		}
	}
}

// Linearizable is the invariant that every operation seems to take effect at one
// moment between its call and its return. The state holds the linearizations that
// are still possible, and not the history, so clients may go on for ever.
func (h *History[S, Op, R]) Linearizable(name string) properties.Property[World] {
	return h.property(name, history.Linearizable)
}

// SequentiallyConsistent is the invariant that all results so far are those of one order
// of the operations that keeps each client's own order. The state holds each
// client's operations, so their number needs a limit.
func (h *History[S, Op, R]) SequentiallyConsistent(name string) properties.Property[World] {
	return h.property(name, history.SequentiallyConsistent)
}

func (h *History[S, Op, R]) property(name string, c history.Criterion) properties.Property[World] {
	if h.monitors[c] != nil {
		guard.Failf("asks one thing of a history twice, the second time as %q", name)
	}
	h.add(name, c)
	return history.Property(name, h.judge, c, h.monitors[c].State)
}
