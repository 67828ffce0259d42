// Package formula gives the atoms of a formula their meaning in a program.
package formula

import (
	"fmt"
	"maps"
	"slices"

	"mcheck/checker/internal/model"
	"mcheck/internal/base/atoms"
	"mcheck/internal/base/words"
)

// Resolve completes a property's Atoms and Steps. named has the program's
// predicates. Each comparison adds a condition to the program.
func Resolve(prog *model.Program, p *model.Property, named map[string]int) error {
	for _, name := range p.AtomNames() {
		if _, own := p.Atoms[name]; own {
			continue
		}
		condition, isNamed := named[name]
		step, stepLength := atoms.StepAt(name)
		var err error
		switch {
		case isNamed:
			p.Atoms[name] = condition
		case !atoms.Is(name):
			return words.Unknown("predicate", name, slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(named)), maps.Keys(p.Atoms)))))
		case stepLength > 0:
			if p.Steps == nil {
				p.Steps = map[string]model.StepAtom{}
			}
			p.Steps[name], err = stepAtom(prog, step)
		default:
			err = addComparison(prog, p, name)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", words.Safe(name), err)
		}
	}
	return nil
}

// Compares reports whether Resolve would add conditions for some atoms.
func Compares(names []string, named map[string]int) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, isNamed := named[name]
		_, length := atoms.ComparisonAt(name)
		return !isNamed && length > 0
	})
}

func stepAtom(prog *model.Program, step atoms.Step) (model.StepAtom, error) {
	atom := model.StepAtom{Enabled: step.Enabled, Actions: make([]bool, len(prog.Actions))}
	var names, owned []string
	for i, a := range prog.Actions {
		atom.Actions[i] = step.Action == a.Name || a.Actor != "" && (step.Action == a.Actor+" "+a.Name || step.Action == a.Actor+"."+a.Name)
		names = append(names, a.Name)
		if a.Actor != "" {
			owned = append(owned, a.Actor+" "+a.Name)
		}
	}
	if slices.Contains(atom.Actions, true) {
		return atom, nil
	}
	if words.Nearest(step.Action, owned) != "" && words.Nearest(step.Action, names) == "" {
		names = owned
	}
	return atom, words.Unknown("action", step.Action, slices.Compact(slices.Sorted(slices.Values(names))))
}
