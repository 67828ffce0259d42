package evidence

import (
	"fmt"
	"strings"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/model"
	"mcheck/internal/base/words"
	"mcheck/traces"
)

// Proof is what became of a path in the model's own functions.
type Proof struct {
	// Run decides the property. If it is nil that cannot be shown, and Doubt says why.
	Run   *Run
	Doubt string
	// Renamed says that the doubt comes from a renaming, and not from the property.
	Renamed bool
}

// Prove replays a path that a search has found. The model is at fault if the run does not bear it out.
func (p *Player) Prove(path *graph.Path, property int) Proof {
	run := p.Follow(path)
	if p.Doubtful(run) {
		return Proof{Renamed: true, Doubt: "a cycle breaks it, but once logical times are renamed it cannot be shown to deliver every message"}
	}
	if doubt := p.Doubt(run, property); doubt != "" {
		return Proof{Doubt: fmt.Sprintf("after %s, %s", words.Count(run.Last(), "step"), doubt)}
	}
	if !p.Decides(run, property) {
		p.Mismatch("the run does not decide " + p.Program.Properties[property].Name)
	}
	return Proof{Run: run}
}

// Failure makes a trace that of the way to a fault.
func Failure(t *traces.Trace, message string) {
	t.Outcome = traces.Failure
	t.Reason, _, _ = strings.Cut("In this state, "+message, "\n")
}

// NeverFired names each action that nobody took, and then who never took one that others did.
func NeverFired(prog *model.Program, fired []bool) (names []string) {
	taken := map[string]bool{}
	for i, a := range prog.Actions {
		if fired[i] && a.Declared {
			taken[a.Name], taken[a.Actor+" "+a.Name] = true, true
		}
	}
	var partly []string
	listed := map[string]bool{}
	for _, a := range prog.Actions {
		name := a.Name
		if taken[name] {
			name = a.Actor + " " + name
		}
		if !a.Declared || taken[name] || listed[name] {
			continue
		}
		listed[name] = true
		if name == a.Name {
			names = append(names, name)
		} else {
			partly = append(partly, strings.TrimSpace(name))
		}
	}
	return append(names, partly...)
}
