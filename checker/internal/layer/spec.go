// Package layer has what the modelling layers share: choices, properties and logical times.
package layer

import (
	"fmt"
	"slices"

	"mcheck/checker/internal/formula"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/internal/base/hidden"
	"mcheck/properties"
	"mcheck/traces"
)

// Spec collects what is asked of a system with views of type S.
type Spec[S any] struct {
	properties []properties.Property[S]
	sites      []guard.Site // of those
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
		d := hidden.Reveal(p)
		site := guard.Site{What: fmt.Sprintf("property %q", p.Name), File: d.File, Line: d.Line}
		if d.File == "" || guard.InLibrary(d.File) {
			site = guard.Here(site.What)
		}
		s.properties, s.sites = append(s.properties, p), append(s.sites, site)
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
	site := guard.Here(fmt.Sprintf("measure %q", m.Name))
	s.measures = append(s.measures, model.Measure{Site: site, Name: m.Name, Doc: m.Doc, Inclusive: m.Inclusive, Mark: guard.Steady(site.What, mark)})
}

func erase[S any](site guard.Site, name string, holds func(*S) bool) model.Condition {
	if holds == nil {
		site.Failf("has no condition")
	}
	holds = guard.Steady(site.What, holds)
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
	declared, named := map[string]bool{}, prog.NamedAtoms()
	for i, p := range s.properties {
		site := s.sites[i]
		if p.Name == "" || hidden.Reveal(p).File == "" {
			site.Failf("needs a name, and must be made by a function of package properties")
		}
		if declared[p.Name] {
			site.Failf("is declared twice; two properties cannot have one name, so rename one")
		}
		declared[p.Name] = true
		prog.Properties = append(prog.Properties, eraseProperty(prog, site, p, named))
	}
}

// eraseProperty adds a property's conditions to a program, whose predicates are named.
func eraseProperty[S any](prog *model.Program, site guard.Site, p properties.Property[S], named map[string]int) model.Property {
	d := hidden.Reveal(p)
	erased := model.Property{Site: site, Name: p.Name, Doc: p.Doc, Kind: p.Kind, Annotate: annotator(d.Annotations)}
	if d.Doubt != nil {
		erased.Doubt = func(view any) string { return d.Doubt(view.(*S)) }
	}
	if d.State != nil || d.Lacking {
		erased.Condition = prog.AddCondition(erase(site, p.Name, d.State))
	}
	if d.Step != nil {
		erased.Allows = guard.Steady(site.What, func(m model.Move) bool { return d.Step(typed[S](m)) })
	}
	if d.Initially != nil {
		if p.Kind != properties.KindStepInvariant {
			site.Failf("has a condition on initial states, which only a step invariant can have")
		}
		erased.Initially = new(prog.AddCondition(erase(site, p.Name, d.Initially)))
	}
	erased.Atoms = map[string]int{}
	for _, atom := range d.Atoms {
		erased.Atoms[atom.Name] = prog.AddCondition(erase(site, atom.Name, atom.Holds))
		if d.Livelock {
			erased.Livelock = append(erased.Livelock, erased.Atoms[atom.Name])
		}
	}
	if d.Formula == nil {
		return erased
	}
	erased.Formula = *d.Formula
	if err := formula.Resolve(prog, &erased, named); err != nil {
		site.Failf("has a mistake in its formula: %v", err)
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
