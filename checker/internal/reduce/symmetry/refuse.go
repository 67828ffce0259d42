package symmetry

import (
	"fmt"
	"slices"
	"strings"

	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/internal/base/words"
)

const advice = "Interchangeable IDs may be compared only for equality, and kept only in an ID, a Set, a PerID or a map's keys; " +
	"use Nobody for no ID. If they really differ, check without --symmetry"

// Obstacle, if set as the program starts, is what its source shows against any use of symmetry.
var Obstacle *guard.Fault

// side is a state with its steps, one of which may be to blame.
type side struct {
	state  model.State
	steps  []model.Step
	blamed int // or -1
}

func (a *auditor) name(id int) string {
	if id < len(a.Names) {
		return a.Names[id]
	}
	return fmt.Sprint("ID ", id)
}

// once says what a renaming does.
func (a *auditor) once(n names) string {
	var changes []string
	var last int
	for id, name := range n {
		if id != name {
			changes, last = append(changes, a.name(id)+" to "+a.name(name)), id
		}
	}
	if len(changes) == 2 {
		return fmt.Sprintf("once %s and %s swap names", a.name(n[last]), a.name(last))
	}
	return "after renaming " + words.List(changes)
}

func (a *auditor) show(s model.State) string {
	state := a.machine.Show(s)
	parts := []string{state.Value.String()}
	for _, c := range state.Channels {
		for _, m := range c.Messages {
			parts = append(parts, fmt.Sprintf("%s→%s %s", a.name(c.From), a.name(c.To), m.Label()))
		}
	}
	for _, id := range state.Down {
		parts = append(parts, a.name(id)+" is down")
	}
	return strings.Join(parts, ", ")
}

// refuse stops the model. Each detail is a line below the two states.
func (a *auditor) refuse(site guard.Site, problem string, s model.State, n names, details ...string) {
	a.machine.Verify(false) // a property that changes what it sees is a better explanation
	if site.File == "" {
		site.File, site.Line = a.File, a.Line
	}
	lines := append([]string{"state:   " + a.show(s), "renamed: " + a.show(a.image(s, n))}, details...)
	site.Failf("is not symmetric: %s.\n  %s\n%s", problem, strings.Join(lines, "\n  "), advice)
}

func (said answer) String() string { return [...]string{"is false", "is true", "panics"}[said] }

func (a *auditor) refuseCondition(c *model.Condition, s model.State, n names, here, there answer) {
	a.refuse(c.Site, fmt.Sprintf("its condition %s, but %s %s", here, there, a.once(n)), s, n)
}

func (a *auditor) refuseStart(s model.State, n names) {
	a.refuse(guard.Site{What: "the set of initial states"}, fmt.Sprintf("this one has no counterpart %s", a.once(n)), s, n)
}

func (a *auditor) refuseFault(fault *guard.Fault, s model.State, n names) {
	a.refuse(guard.Site{What: "the model", File: fault.File, Line: fault.Line}, fmt.Sprintf("only %s, %s", a.once(n), fault.Message), s, n)
}

func (a *auditor) refuseFairness(n names, here, there side) {
	if here.blamed >= 0 {
		a.refuse(a.siteOf(&here.steps[here.blamed]), "it has to happen, but no step has to "+a.once(n), here.state, n)
	}
	a.refuse(a.siteOf(&there.steps[there.blamed]), "no step has to happen, but this one has to "+a.once(n), here.state, n)
}

// refuseStep blames a step that has no counterpart, or else the property that tells the two apart.
func (a *auditor) refuseStep(n names, here, there side) {
	problem := "its step has no counterpart " + a.once(n)
	lonely, other, wanted := here, there, func(step, other *model.Step) bool { return slices.Equal(a.image(step.To, n), other.To) }
	if here.blamed < 0 {
		problem = a.once(n) + ", it has a step that had no counterpart before"
		lonely, other, wanted = there, here, func(step, other *model.Step) bool { return slices.Equal(a.image(other.To, n), step.To) }
	}
	step := &lonely.steps[lonely.blamed]
	result := "step to: " + a.show(step.To)
	if i := slices.IndexFunc(other.steps, func(s model.Step) bool { return wanted(step, &s) }); i >= 0 {
		twin := &other.steps[i]
		for i := range a.prog.Properties {
			p := &a.prog.Properties[i]
			if slices.Contains(a.assertions, i) && slices.Contains(step.Failed, i) != slices.Contains(twin.Failed, i) ||
				slices.Contains(a.moves, i) && a.allows(i, lonely.state, step) != a.allows(i, other.state, twin) {
				a.refuse(p.Site, fmt.Sprintf("it judges %s differently %s", a.siteOf(step).What, a.once(n)), here.state, n, result)
			}
		}
	}
	a.refuse(a.siteOf(step), problem, here.state, n, result)
}

// siteOf describes a step.
func (a *auditor) siteOf(step *model.Step) guard.Site {
	action := &a.prog.Actions[step.Action]
	site := action.Site
	switch m := step.Message; {
	case m != nil:
		site.What = fmt.Sprintf("the %s of %s from %s to %s", step.Kind, a.machine.ShowMessage(m.Bytes).Label(), a.name(m.From), a.name(m.To))
	case action.Actor == "":
		site.What = fmt.Sprintf("action %q", action.Name)
	default:
		site.What = fmt.Sprintf("action %q of %s", action.Name, action.Actor)
	}
	return site
}
