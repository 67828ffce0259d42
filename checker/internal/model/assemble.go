package model

import (
	"slices"

	"mcheck/checker/internal/guard"
	"mcheck/internal/base/hidden"
)

// Compiler is what a system embeds, to say how it becomes a Program. Any system is a Source.
type (
	Compiler = hidden.Value[func() *Program]
	Source   = hidden.Holder[func() *Program]
)

// Compile returns a system's program.
func Compile(system Source) *Program {
	compile := hidden.Reveal(system)
	if compile == nil {
		guard.Failf("has a system that was not made by New")
	}
	return compile()
}

// AddCondition appends a condition, and returns its index.
func (p *Program) AddCondition(c Condition) int {
	p.Conditions = append(p.Conditions, c)
	return len(p.Conditions) - 1
}

// NamedAtoms maps the names of the model's predicates to their Conditions.
func (p *Program) NamedAtoms() map[string]int {
	atoms := map[string]int{}
	for _, c := range p.Named {
		atoms[p.Conditions[c].Name] = c
	}
	return atoms
}

// AtomNames lists the atoms of a liveness property's formula.
func (p *Property) AtomNames() []string {
	if p.Livelock != nil {
		return nil
	}
	return p.Formula.Atoms()
}

// Uses lists the Conditions that a liveness property depends on.
func (p *Property) Uses() []int {
	used := slices.Clone(p.Livelock)
	for _, atom := range p.AtomNames() {
		if condition, ok := p.Atoms[atom]; ok {
			used = append(used, condition)
		}
	}
	return used
}

// AddAction appends an action, sharing the fairness of any earlier one with the
// same Obligation. classes maps each obligation to its first action.
func (p *Program) AddAction(a Action, classes map[string]int) int {
	a.Class = len(classes)
	if first, ok := classes[a.Obligation]; ok {
		a.Class = p.Actions[first].Class
		if p.Actions[first].Fairness != a.Fairness {
			a.Failf("gives %q a second kind of fairness; one action can have only one", a.Obligation)
		}
	} else {
		classes[a.Obligation] = len(p.Actions)
	}
	p.Actions = append(p.Actions, a)
	return len(p.Actions) - 1
}
