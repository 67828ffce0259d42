package refinement

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcheck/checker/internal/model"
	"mcheck/internal/base/words"
	"mcheck/traces"
)

// explain gives a trace the specification's run.
func (m *mapping[S, A]) explain(run []*S, t *traces.Trace) {
	var states []string
	for _, s := range run {
		states = append(states, m.bytes(s))
	}
	last := len(run) - 1
	t.Abstract = []traces.AbstractStep{{State: m.show(states[0]), Unexplained: last == 0}}
	if last == 0 {
		t.Reason = fmt.Sprintf("The initial state maps to %v, which is no initial state of the specification.", m.show(states[0]))
		return
	}
	for k := 1; k <= last; k++ {
		if states[k] == states[k-1] {
			continue
		}
		action, allowed := m.successors(states[k-1])[states[k]]
		step := traces.AbstractStep{Position: k, State: m.show(states[k]), Unexplained: !allowed}
		if allowed {
			step.Action = m.actionName(action)
		}
		t.Abstract = append(t.Abstract, step)
	}
	var enabled []string
	for _, action := range slices.Compact(slices.Sorted(maps.Values(m.successors(states[last-1])))) {
		enabled = append(enabled, m.actionName(action))
	}
	others := "It has no step from there"
	if enabled != nil {
		others = "From there it can take only " + words.List(slices.Compact(enabled)) + ", with other results"
	}
	t.Reason = fmt.Sprintf("Step %d takes the specification from %v to %v, which none of its steps does. %s.",
		last, m.show(states[last-1]), m.show(states[last]), others)
}

func (m *mapping[S, A]) actionName(action int) string {
	a := &m.spec.Actions[action]
	return strings.TrimSpace(a.Actor + " " + a.Name)
}

func (m *mapping[S, A]) show(bytes string) (shown string) {
	m.run(func(machine model.Machine) { shown = machine.Show(model.State{bytes}).Value.String() })
	return shown
}
