// Package refinement judges a model's steps by those of another system, its specification.
package refinement

import (
	"fmt"
	"sync"
	"sync/atomic"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/properties"
)

// mapping takes states of type S to those of a plain system, of type A. Goroutines may share it.
type mapping[S, A any] struct {
	name     string
	spec     *model.Program
	state    *codec.Type // of A
	abstract func(*S) A

	workers sync.Pool
	initial func() map[string]bool
	// steps has, for the bytes of a state, the first action that leads to each successor.
	steps sync.Map
	known atomic.Int64 // how many steps that holds
}

// mostKnown bounds the steps that are remembered.
const mostKnown = 1 << 20

type worker[A any] struct {
	cursor      guard.Cursor
	machine     model.Machine
	first, next codec.Encoder
	mapped      A
}

// Property returns the step invariant that each step maps to one of the specification's, or changes nothing there.
func Property[S, A any](name string, spec *model.Program, state *codec.Type, abstract func(*S) A) properties.Property[S] {
	m := &mapping[S, A]{name: name, spec: spec, state: state, abstract: abstract}
	m.initial = sync.OnceValue(m.listInitial)
	starts := func(s *S) bool { return m.initial()[m.bytes(s)] }
	return properties.StepInvariant(name, m.allows).Initially(starts).
		Meaning("Every step is one of the specification's, or changes nothing that it sees.").
		Annotate(m.explain)
}

func (m *mapping[S, A]) worker() *worker[A] {
	w, ok := m.workers.Get().(*worker[A])
	if !ok {
		w = &worker[A]{}
		w.machine = m.spec.NewMachine(&w.cursor)
	}
	return w
}

// encode returns bytes that are good until the encoder's next use.
func (m *mapping[S, A]) encode(w *worker[A], e *codec.Encoder, s *S) []byte {
	w.mapped = m.abstract(s)
	return e.Encode(m.state, codec.Pointer(&w.mapped))
}

func (m *mapping[S, A]) bytes(s *S) string {
	w := m.worker()
	bytes := string(m.encode(w, &w.first, s))
	m.workers.Put(w)
	return bytes
}

func (m *mapping[S, A]) allows(step properties.Step[S]) bool {
	w := m.worker()
	before, after := m.encode(w, &w.first, step.Before), m.encode(w, &w.next, step.After)
	allowed := string(before) == string(after)
	if !allowed {
		_, allowed = m.successors(string(before))[string(after)]
	}
	m.workers.Put(w)
	return allowed
}

// run calls the specification's functions, and says so if one fails.
func (m *mapping[S, A]) run(f func(model.Machine)) {
	w := m.worker()
	if fault := w.cursor.Catch(func() { f(w.machine) }); fault != nil {
		fault.Message = fmt.Sprintf("in the specification of %q, %s", m.name, fault.Message)
		panic(fault)
	}
	m.workers.Put(w)
}

func (m *mapping[S, A]) listInitial() map[string]bool {
	initial := map[string]bool{}
	m.run(func(machine model.Machine) {
		for step := range machine.Initial() {
			initial[step.Result()[0]] = true
		}
	})
	return initial
}

func (m *mapping[S, A]) successors(from string) map[string]int {
	if known, ok := m.steps.Load(from); ok {
		return known.(map[string]int)
	}
	actions := map[string]int{}
	m.run(func(machine model.Machine) {
		for _, step := range machine.Steps(model.State{from}) {
			if _, met := actions[step.Result()[0]]; !met {
				actions[step.Result()[0]] = step.Action
			}
		}
	})
	if m.known.Add(int64(1+len(actions))) > mostKnown {
		m.steps.Clear()
		m.known.Store(0)
	}
	m.steps.Store(from, actions)
	return actions
}
