// Package mutex asks the standard questions of a mutual-exclusion algorithm.
package mutex

import (
	"cmp"
	"fmt"
	"slices"

	"mcheck/checker/process"
	"mcheck/internal/base/words"
	"mcheck/properties"
	"mcheck/properties/ltl"
	"mcheck/traces"
)

// Section is a critical section that a role's processes compete for.
type Section[L, M any] struct {
	role            *process.Role[L, M]
	wants, holds    func(*L) bool
	waiting, inside process.Local
	ordered         bool // whether request-order has been added
	// untell takes requests out of the tags of the messages to a process.
	untell func(e *process.Event[M, process.Set], to process.ID, requests process.Set)
}

// Require adds the properties mutual-exclusion, no-deadlock, no-livelock and
// no-starvation; [Section.RequestOrder] adds the fifth. A process wants the
// section from its request until it enters, and then holds it. One that is down
// does neither.
//
// It also adds the measures messages-before-entry, messages-per-entry and
// synchronization-delay, the predicates wants0, critical0, wants1 and so on, and
// the role's phases.
func Require[L, M any](role *process.Role[L, M], wants, holds func(*L) bool) *Section[L, M] {
	waiting, inside := role.Local(wants), role.Local(holds)
	s, sys := &Section[L, M]{role: role, wants: wants, holds: holds, waiting: waiting, inside: inside}, role.System()
	s.untell = process.Retagging[M](func(tag, requests process.Set) process.Set { return tag &^ requests })
	var served []ltl.Formula
	var entered []func(*process.World) bool
	for i := range role.Len() {
		id := role.ID(i)
		name := fmt.Sprint("wants", int(id))
		isInside := func(w *process.World) bool { return inside.At(w, id) }
		sys.Predicate(name, func(w *process.World) bool { return waiting.At(w, id) })
		sys.Predicate(fmt.Sprint("critical", int(id)), isInside)
		served, entered = append(served, ltl.LeadsTo(ltl.Atom(name), ltl.Not(ltl.Atom(name)))), append(entered, isInside)
	}
	sys.Require(
		properties.Invariant("mutual-exclusion", func(w *process.World) bool { return inside.Count(w) <= 1 }).
			Meaning("At most one process is in the critical section.").
			Explain(func(w *process.World) string {
				return words.List(s.names(holds, w)) + " are in the critical section at the same time."
			}),
		properties.NoDeadlock("no-deadlock", func(w *process.World) bool { return waiting.Count(w) == 0 }).
			Meaning("Whenever a process wants the section, some step has to happen.").
			Explain(func(w *process.World) string {
				return "Nothing more has to happen, which leaves " + words.List(s.names(wants, w)) + " waiting for the section."
			}),
		properties.NoLivelock("no-livelock", func(w *process.World) bool { return waiting.Count(w) > 0 }, entered...).
			Meaning("No fair run goes on for ever while a process wants the section and none enters.").
			Annotate(func(run []*process.World, t *traces.Trace) {
				left := cmp.Or(words.List(s.names(wants, run[*t.Loop:]...)), "one process or another")
				t.Reason = "The cycle repeats for ever and nobody enters, which leaves " + left + " waiting for the section."
			}),
		properties.LTL[process.World]("no-starvation", ltl.And(served...)).
			Meaning("No process waits for the section for ever.").
			Annotate(func(run []*process.World, t *traces.Trace) {
				t.Reason = "The section never comes to " + words.List(s.names(wants, run[*t.Loop:]...)) + s.meanwhile(run[*t.Loop:]) + "."
			}),
	)
	s.addMeasures()
	role.Phases(s.phase)
	return s
}

// at returns the condition that a process is up and in a certain kind of state.
func (s *Section[L, M]) at(id process.ID, is func(*L) bool) func(*process.World) bool {
	return func(w *process.World) bool { return w.IsUp(id) && is(s.role.State(w, id)) }
}

// names lists the processes that are in a certain kind of state in all these worlds.
func (s *Section[L, M]) names(is func(*L) bool, worlds ...*process.World) (names []string) {
	for i := range s.role.Len() {
		if always(s.at(s.role.ID(i), is), worlds) {
			names = append(names, worlds[0].Name(s.role.ID(i)))
		}
	}
	return names
}

// meanwhile says who enters during a cycle, as the end of a sentence.
func (s *Section[L, M]) meanwhile(cycle []*process.World) string {
	var names []string
	for i := range s.role.Len() {
		id := s.role.ID(i)
		if holds := s.at(id, s.holds); slices.ContainsFunc(cycle, holds) && !always(holds, cycle) {
			names = append(names, cycle[0].Name(id))
		}
	}
	if names == nil {
		return ""
	}
	return ", although it goes to " + words.List(names) + " again and again"
}

func always(is func(*process.World) bool, worlds []*process.World) bool {
	return !slices.ContainsFunc(worlds, func(w *process.World) bool { return !is(w) })
}

func (s *Section[L, M]) phase(state *L) traces.Phase {
	switch {
	case s.holds(state):
		return traces.Phase{Name: "critical", Strong: true}
	case s.wants(state):
		return traces.Phase{Name: "waiting"}
	}
	return traces.Phase{}
}
