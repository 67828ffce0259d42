package refinement

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcheck/checker/internal/model"
	"mcheck/internal/base/words"
	"mcheck/traces"
	"mcheck/traces/story"
)

// explain puts beside each step what the specification does meanwhile.
func (m *mapping[S, A]) explain(run []*S, t *traces.Trace) {
	var states []string
	for _, s := range run {
		states = append(states, m.bytes(s))
	}
	last := len(run) - 1
	if last == 0 {
		t.Reason = fmt.Sprintf("The initial state maps to %v, which is no initial state of the specification.", m.show(states[0]).Value)
		return
	}
	for k := 1; k <= last; k++ {
		if states[k] == states[k-1] {
			continue
		}
		did := "has no step for"
		if action, ok := m.successors(states[k-1])[states[k]]; ok {
			did = "takes " + m.actionName(action) + ","
		}
		change := story.Of(&traces.Trace{Initial: m.show(states[k-1]), Steps: []traces.Step{{State: m.show(states[k])}}})
		note := &t.Steps[k-1].Note
		if *note != "" {
			*note += "; "
		}
		*note += "the specification " + did + " " + strings.Join(change.Changes(1), ", ")
	}
	var enabled []string
	for _, action := range slices.Compact(slices.Sorted(maps.Values(m.successors(states[last-1])))) {
		enabled = append(enabled, m.actionName(action))
	}
	others := "It has no step from there"
	if enabled != nil {
		others = "From there it can take only " + words.List(slices.Compact(enabled)) + ", with other results"
	}
	t.Reason = fmt.Sprintf("Step %d takes the specification from %v to %v, which none of its steps does. %s. It started in %v.",
		last, m.show(states[last-1]).Value, m.show(states[last]).Value, others, m.show(states[0]).Value)
}

func (m *mapping[S, A]) actionName(action int) string {
	a := &m.spec.Actions[action]
	return strings.TrimSpace(a.Actor + " " + a.Name)
}

func (m *mapping[S, A]) show(bytes string) (shown traces.State) {
	m.run(func(machine model.Machine) { shown = machine.Show(model.State{bytes}) })
	return shown
}
