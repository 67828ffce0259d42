package conformance

import (
	"slices"

	"mcheck/checker/internal/model"
	"mcheck/checker/internal/question"
	"mcheck/checker/internal/stepping"
)

// Invariant is how a safety property stands on a run.
type Invariant struct {
	Name     string
	Violated bool
	// Doubt says why it could not be worked out somewhere, unless it is violated.
	Doubt string
	// Place is the last event up to the first step that violates it.
	Place
}

// invariants lists the safety properties that say nothing of how a run ends.
func invariants(prog *model.Program) []int {
	return slices.DeleteFunc(stepping.Safety(prog), func(i int) bool { return question.ScopeOf(prog.Properties[i].Kind) == question.End })
}

func breaksInvariant(c stepping.Cursor) bool {
	return slices.ContainsFunc(invariants(c.Player.Program), func(property int) bool {
		broken, doubt, _ := c.Decides(property)
		return broken || doubt != ""
	})
}

// nodes lists the nodes of a run, from its initial state on, or only the last so many.
func nodes(end *node, most int) (run []*node) {
	for n := end; n.Trail != nil && len(run) < most; n = n.earlier {
		run = append(run, n)
	}
	slices.Reverse(run)
	return run
}

// judge judges every state and step of a run.
func judge(end *node) ([]Invariant, error) {
	prog := end.Player.Program
	properties := invariants(prog)
	all := make([]Invariant, len(properties))
	for i, property := range properties {
		all[i].Name = prog.Properties[property].Name
	}
	var last Place
	for _, n := range nodes(end, end.Length+1) {
		if n.event != nil {
			last = n.event.Place
		}
		for i, property := range properties {
			if all[i].Violated {
				continue
			}
			switch broken, doubt, fault := n.Decides(property); {
			case fault != nil:
				return nil, &Fault{fault, n.Cursor}
			case broken:
				all[i] = Invariant{Name: all[i].Name, Violated: true, Place: last}
			case doubt != "":
				all[i].Doubt = doubt
			}
		}
	}
	return all, nil
}
