package core

import (
	"fmt"
	"maps"
	"slices"

	"mcheck/checker/internal/graph"
	"mcheck/internal/base/words"
	"mcheck/properties"
	"mcheck/traces"
)

// Spec collects what is asked of a system with views of type S.
type Spec[S any] struct {
	properties []properties.Property[S]
	named      []Condition
	names      map[string]bool // of those
	bounds     []Condition
	measures   []Measure
	// Annotations add to the trace of a run that is about no property.
	Annotations []func(run []*S, t *traces.Trace)
}

// Require adds properties. One that a library made is placed where the user required it.
func (s *Spec[S]) Require(ps []properties.Property[S]) {
	for _, p := range ps {
		if p.File == "" || inLibrary(p.File) {
			p.File, p.Line = userFrame()
		}
		s.properties = append(s.properties, p)
	}
}

// Name adds a named predicate.
func (s *Spec[S]) Name(name string, holds func(*S) bool) {
	if s.names[name] {
		Failf("has two predicates named %q; rename one", name)
	}
	if s.names == nil {
		s.names = map[string]bool{}
	}
	s.names[name] = true
	s.named = append(s.named, erase(Here(fmt.Sprintf("predicate %q", name)), name, holds))
}

// Bound adds a bound.
func (s *Spec[S]) Bound(name string, within func(*S) bool) {
	s.bounds = append(s.bounds, erase(Here(fmt.Sprintf("bound %q", name)), name, within))
}

// Measure adds a measure.
func (s *Spec[S]) Measure(m properties.Measure[S]) {
	if m.From == nil || m.To == nil || m.Count == nil {
		Failf("has a measure %q that lacks From, To or Count", m.Name)
	}
	if slices.ContainsFunc(s.measures, func(other Measure) bool { return other.Name == m.Name }) {
		Failf("has two measures named %q; rename one", m.Name)
	}
	mark := func(move Move) graph.Mark {
		step := typed[S](move)
		count := m.Count(step)
		if count < 0 {
			Failf("counts %d; a count cannot be negative", count)
		}
		return graph.Mark{Starts: m.From(step), Ends: m.To(step), Count: count}
	}
	s.measures = append(s.measures, Measure{Here(fmt.Sprintf("measure %q", m.Name)), m.Name, m.Doc, m.Inclusive, mark})
}

func erase[S any](site Site, name string, holds func(*S) bool) Condition {
	if holds == nil {
		site.Failf("has no condition")
	}
	return Condition{site, name, func(view any) bool { return holds(view.(*S)) }}
}

func typed[S any](m Move) properties.Step[S] {
	return properties.Step[S]{Before: m.Before.(*S), After: m.After.(*S), Action: m.Action.Name, Process: m.Action.Actor, Sent: m.Sent}
}

func (p *Program) add(c Condition) int {
	p.Conditions = append(p.Conditions, c)
	return len(p.Conditions) - 1
}

// Fill puts the conditions, properties and measures into a program.
func (s *Spec[S]) Fill(prog *Program) {
	for _, c := range s.named {
		prog.Named = append(prog.Named, prog.add(c))
	}
	for _, c := range s.bounds {
		prog.Bounds = append(prog.Bounds, prog.add(c))
	}
	prog.Measures = s.measures
	prog.Annotate = annotator(s.Annotations)
	for _, p := range s.properties {
		site := Site{fmt.Sprintf("property %q", p.Name), p.File, p.Line}
		if p.Name == "" || p.Kind == "" {
			site.Failf("needs a name, and must be made by a function of package properties")
		}
		if slices.ContainsFunc(prog.Properties, func(other Property) bool { return other.Name == p.Name }) {
			site.Failf("is declared twice; two properties cannot have one name, so rename one")
		}
		prog.Properties = append(prog.Properties, eraseProperty(prog, site, p))
	}
}

func eraseProperty[S any](prog *Program, site Site, p properties.Property[S]) Property {
	erased := Property{Site: site, Name: p.Name, Doc: p.Doc, Kind: p.Kind, Formula: p.Formula, Annotate: annotator(p.Annotations)}
	if p.Doubt != nil {
		erased.Doubt = func(view any) string { return p.Doubt(view.(*S)) }
	}
	switch p.Kind {
	case properties.KindInvariant, properties.KindDeadlock, properties.KindReachability:
		erased.Condition = prog.add(erase(site, p.Name, p.State))
	case properties.KindStepInvariant:
		erased.Allows = func(m Move) bool { return p.Step(typed[S](m)) }
	case properties.KindStable:
		holds := erase(site, p.Name, p.State).Holds
		erased.Allows = func(m Move) bool { return !holds(m.Before) || holds(m.After) }
	case properties.KindLiveness:
		erased.Atoms = prog.NamedAtoms()
		for _, atom := range p.Atoms {
			erased.Atoms[atom.Name] = prog.add(erase(site, atom.Name, atom.Holds))
			if p.Livelock {
				erased.Livelock = append(erased.Livelock, erased.Atoms[atom.Name])
			}
		}
		for _, atom := range erased.atomNames() {
			if _, ok := erased.Atoms[atom]; !ok {
				site.Failf("uses an %v", words.Unknown("predicate", atom, slices.Sorted(maps.Keys(erased.Atoms))))
			}
		}
	}
	return erased
}

func annotator[S any](annotations []func([]*S, *traces.Trace)) func([]any, *traces.Trace) {
	if len(annotations) == 0 {
		return nil
	}
	return func(views []any, t *traces.Trace) {
		run := make([]*S, len(views))
		for i, view := range views {
			run[i] = view.(*S)
		}
		for _, annotate := range annotations {
			annotate(run, t)
		}
	}
}

// NamedAtoms maps the names of the model's predicates to their Conditions.
func (p *Program) NamedAtoms() map[string]int {
	atoms := map[string]int{}
	for _, c := range p.Named {
		atoms[p.Conditions[c].Name] = c
	}
	return atoms
}

func (p *Property) atomNames() []string {
	if p.Livelock != nil {
		return nil
	}
	return p.Formula.Atoms()
}

// Uses lists the Conditions that a liveness property depends on.
func (p *Property) Uses() []int {
	used := slices.Clone(p.Livelock)
	for _, atom := range p.atomNames() {
		used = append(used, p.Atoms[atom])
	}
	return used
}

// AddAction appends an action, sharing the fairness of any earlier one with the
// same Obligation. classes maps each obligation to its first action.
func (p *Program) AddAction(a Action, classes map[string]int) int {
	a.Class = len(classes)
	if first, ok := classes[a.Obligation]; !ok {
		classes[a.Obligation] = len(p.Actions)
	} else if a.Class = p.Actions[first].Class; p.Actions[first].Fairness != a.Fairness {
		a.Failf("gives %q a second kind of fairness; one action can have only one", a.Obligation)
	}
	p.Actions = append(p.Actions, a)
	return len(p.Actions) - 1
}
