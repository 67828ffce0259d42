package conformance

import (
	"fmt"
	"slices"
	"strings"

	"mcheck/checker/internal/model"
	"mcheck/internal/base/words"
	"mcheck/traces"
)

// vocabulary is the names that a log may use.
type vocabulary struct {
	actions, processes []string
	steps              map[stepName]bool
	// These say of an action that some process takes it, and that it acts on a message.
	ofProcess, hasMessage map[string]bool
}

// stepName is who takes a step, or "", and its action.
type stepName struct{ process, action string }

func vocabularyOf(prog *model.Program) *vocabulary {
	v := &vocabulary{steps: map[stepName]bool{}, ofProcess: map[string]bool{}, hasMessage: map[string]bool{}}
	add := func(a *model.Action, action string) {
		if _, known := v.ofProcess[action]; !known {
			v.actions = append(v.actions, action)
		}
		if !v.steps[stepName{a.Actor, action}] && a.Actor != "" && !slices.Contains(v.processes, a.Actor) {
			v.processes = append(v.processes, a.Actor)
		}
		v.steps[stepName{a.Actor, action}] = true
		v.ofProcess[action] = v.ofProcess[action] || a.Actor != ""
		v.hasMessage[action] = v.hasMessage[action] || a.Kind.HasMessage()
	}
	for i := range prog.Actions {
		a := &prog.Actions[i]
		add(a, a.Name)
		if a.Kind == traces.Delivery {
			add(a, string(traces.Drop))
		}
	}
	return v
}

// index finds a name, in another case if only one fits that way, or returns -1.
func index(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	fits := func(known string) bool { return strings.EqualFold(known, name) }
	if i := slices.IndexFunc(names, fits); i >= 0 && !slices.ContainsFunc(names[i+1:], fits) {
		return i
	}
	return -1
}

// spell gives a name the model's spelling.
func spell(what string, name *string, known []string) error {
	i := index(known, *name)
	if i < 0 {
		return words.Unknown(what, *name, known)
	}
	*name = known[i]
	return nil
}

// resolve checks an event's names, and gives them the model's spelling.
func (v *vocabulary) resolve(e *event) error {
	if err := spell("action", &e.action, v.actions); err != nil {
		return err
	}
	switch {
	case e.process == "" && !v.steps[stepName{"", e.action}]:
		return fmt.Errorf(`"process" is missing: it must say who takes the step %q`, e.action)
	case e.process != "" && !v.ofProcess[e.action]:
		return fmt.Errorf(`%q is a step of no process, so leave out "process"`, e.action)
	case (e.from != "" || e.message != nil) && !v.hasMessage[e.action]:
		return fmt.Errorf(`%q acts on no message, so leave out "from" and "message", which describe the one that arrives`, e.action)
	}
	for _, process := range []*string{&e.process, &e.from} {
		if *process == "" {
			continue
		}
		if err := spell("process", process, v.processes); err != nil {
			return err
		}
	}
	return nil
}

// hidden returns the steps that some names stand for: an action, or a process and its action.
func (v *vocabulary) hidden(names []string) (map[stepName]bool, error) {
	hidden := map[stepName]bool{}
	for _, name := range names {
		unknown, found := spell("action", &name, v.actions), false
		for step := range v.steps {
			if step.action == name || unknown != nil && strings.EqualFold(step.process+" "+step.action, name) {
				hidden[step], found = true, true
			}
		}
		if !found {
			return nil, fmt.Errorf("cannot hide an %w", unknown)
		}
	}
	return hidden, nil
}
