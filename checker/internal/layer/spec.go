// Package layer has what the modelling layers share: choices, properties and logical times.
package layer

import (
	"fmt"
	"maps"
	"slices"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/internal/base/words"
	"mcheck/properties"
	"mcheck/traces"
)

// Spec collects what is asked of a system with views of type S.
type Spec[S any] struct {
	properties []properties.Property[S]
	named      []model.Condition
	names      map[string]bool // of those
	bounds     []model.Condition
	measures   []model.Measure
	// Annotations add to the trace of a run that is about no property.
	Annotations []func(run []*S, t *traces.Trace)
}

// Require adds properties. One that a library made is placed where the user required it.
func (s *Spec[S]) Require(ps []properties.Property[S]) {
	for _, p := range ps {
		if p.File == "" || guard.InLibrary(p.File) {
			here := guard.Here("")
			p.File, p.Line = here.File, here.Line
		}
		s.properties = append(s.properties, p)
	}
}

// Name adds a named predicate.
func (s *Spec[S]) Name(name string, holds func(*S) bool) {
	if s.names[name] {
		guard.Failf("has two predicates named %q; rename one", name)
	}
	if s.names == nil {
		s.names = map[string]bool{}
	}
	s.names[name] = true
	s.named = append(s.named, erase(guard.Here(fmt.Sprintf("predicate %q", name)), name, holds))
}

// Bound adds a bound.
func (s *Spec[S]) Bound(name string, within func(*S) bool) {
	s.bounds = append(s.bounds, erase(guard.Here(fmt.Sprintf("bound %q", name)), name, within))
}

// Measure adds a measure.
func (s *Spec[S]) Measure(m properties.Measure[S]) {
	if m.From == nil || m.To == nil || m.Count == nil {
		guard.Failf("has a measure %q that lacks From, To or Count", m.Name)
	}
	if slices.ContainsFunc(s.measures, func(other model.Measure) bool { return other.Name == m.Name }) {
		guard.Failf("has two measures named %q; rename one", m.Name)
	}
	mark := func(move model.Move) graph.Mark {
		step := typed[S](move)
		count := m.Count(step)
		if count < 0 {
			guard.Failf("counts %d; a count cannot be negative", count)
		}
		return graph.Mark{Starts: m.From(step), Ends: m.To(step), Count: count}
	}
	s.measures = append(s.measures, model.Measure{
		Site: guard.Here(fmt.Sprintf("measure %q", m.Name)), Name: m.Name, Doc: m.Doc, Inclusive: m.Inclusive, Mark: mark,
	})
}

func erase[S any](site guard.Site, name string, holds func(*S) bool) model.Condition {
	if holds == nil {
		site.Failf("has no condition")
	}
	return model.Condition{Site: site, Name: name, Holds: func(view any) bool { return holds(view.(*S)) }}
}

func typed[S any](m model.Move) properties.Step[S] {
	return properties.Step[S]{Before: m.Before.(*S), After: m.After.(*S), Action: m.Action.Name, Process: m.Action.Actor, Sent: m.Sent}
}

// Fill puts the conditions, properties and measures into a program.
func (s *Spec[S]) Fill(prog *model.Program) {
	for _, c := range s.named {
		prog.Named = append(prog.Named, prog.AddCondition(c))
	}
	for _, c := range s.bounds {
		prog.Bounds = append(prog.Bounds, prog.AddCondition(c))
	}
	prog.Measures = s.measures
	prog.Annotate = annotator(s.Annotations)
	for _, p := range s.properties {
		site := guard.Site{What: fmt.Sprintf("property %q", p.Name), File: p.File, Line: p.Line}
		if p.Name == "" || p.Kind == "" {
			site.Failf("needs a name, and must be made by a function of package properties")
		}
		if slices.ContainsFunc(prog.Properties, func(other model.Property) bool { return other.Name == p.Name }) {
			site.Failf("is declared twice; two properties cannot have one name, so rename one")
		}
		prog.Properties = append(prog.Properties, eraseProperty(prog, site, p))
	}
}

func eraseProperty[S any](prog *model.Program, site guard.Site, p properties.Property[S]) model.Property {
	erased := model.Property{Site: site, Name: p.Name, Doc: p.Doc, Kind: p.Kind, Formula: p.Formula, Annotate: annotator(p.Annotations)}
	if p.Doubt != nil {
		erased.Doubt = func(view any) string { return p.Doubt(view.(*S)) }
	}
	switch p.Kind {
	case properties.KindInvariant, properties.KindDeadlock, properties.KindReachability:
		erased.Condition = prog.AddCondition(erase(site, p.Name, p.State))
	case properties.KindStepInvariant:
		erased.Allows = func(m model.Move) bool { return p.Step(typed[S](m)) }
	case properties.KindStable:
		erased.Condition = prog.AddCondition(erase(site, p.Name, p.State))
		holds := prog.Conditions[erased.Condition].Holds
		erased.Allows = func(m model.Move) bool { return !holds(m.Before) || holds(m.After) }
	case properties.KindLiveness:
		erased.Atoms = prog.NamedAtoms()
		for _, atom := range p.Atoms {
			erased.Atoms[atom.Name] = prog.AddCondition(erase(site, atom.Name, atom.Holds))
			if p.Livelock {
				erased.Livelock = append(erased.Livelock, erased.Atoms[atom.Name])
			}
		}
		for _, atom := range erased.AtomNames() {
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
