package checker

import (
	"fmt"
	"slices"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/engine/search"
	"mcheck/checker/internal/model"
	"mcheck/properties"
)

// spellingStates is the least effort spent on the words of a formula that was decided before its search ended.
const spellingStates = 100_000

// checkSpelling searches for the words that decided formulas compare fields with. A
// bare word that no reachable state has is a mistake, and a holds names any other that is not found.
func (c *check) checkSpelling(whole engine.Job, r *Result) error {
	prog := new(*c.prog)
	prog.Properties = slices.Clone(prog.Properties)
	job := engine.Job{Program: prog, Workers: whole.Workers, MaxMemory: whole.MaxMemory, MaxDepth: whole.MaxDepth}
	if !r.Complete {
		job.MaxStates = max(spellingStates, r.States)
	}
	decided := slices.DeleteFunc(slices.Clone(whole.Properties), func(i int) bool { return c.judgements[i].Verdict == Unknown })
	sought := map[int]int{} // from a word's condition to the property that reaches it
	for _, i := range decided {
		for _, w := range prog.Properties[i].Words {
			if w.Quoted && c.judgements[i].Verdict == Violated {
				continue
			}
			sought[w.Occurs], job.Properties = len(prog.Properties), append(job.Properties, len(prog.Properties))
			prog.Properties = append(prog.Properties, model.Property{Site: prog.Properties[i].Site, Kind: properties.KindReachability, Condition: w.Occurs})
		}
	}
	if len(sought) == 0 {
		return nil
	}
	out, err := search.BreadthFirst{}.Run(c.ctx, job)
	if err != nil {
		return err
	}
	for _, i := range decided {
		p, j := &prog.Properties[i], c.judgements[i]
		for _, w := range p.Words {
			a, assumed := out.Answers[sought[w.Occurs]], fmt.Sprintf("that %q, which was not seen, is spelt right", w.Text)
			switch {
			case a.None && !w.Quoted && p.File == "":
				return w.Unknown()
			case a.None && !w.Quoted:
				return &ModelError{Message: fmt.Sprintf("%s has a mistake in its formula: %v", p.What, w.Unknown()), File: p.File, Line: p.Line}
			case a.Path == nil && j.Verdict == Holds && !slices.Contains(j.Assumes, assumed):
				j.Assumes = append(j.Assumes, assumed)
			}
		}
	}
	return nil
}
