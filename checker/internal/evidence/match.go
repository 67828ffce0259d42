package evidence

import (
	"slices"

	"mcheck/checker/internal/model"
	"mcheck/traces"
)

// Trail is a run by its last step. Trails share their beginnings, and never change.
type Trail struct {
	Step    model.Step
	Index   int    // the step's place among those that were enabled
	Earlier *Trail // nil for a step that makes an initial state
	Length  int    // its last position
}

// Then returns a trail, which may be nil, with the i-th of these steps added.
func (t *Trail) Then(steps []model.Step, i int) *Trail {
	next := &Trail{Step: steps[i], Index: i, Earlier: t}
	if t != nil {
		next.Length = t.Length + 1
	}
	return next
}

// Run returns the trail as a run with this Loop.
func (t *Trail) Run(loop int) *Run {
	run := &Run{Steps: make([]model.Step, t.Length+1), Loop: loop}
	for ; t != nil; t = t.Earlier {
		run.Steps[t.Length] = t.Step
	}
	return run
}

// End returns as much of the trail as it takes to judge a safety property.
func (t *Trail) End() *Run {
	if t.Earlier == nil {
		return t.Run(-1)
	}
	return &Run{Steps: []model.Step{t.Earlier.Step, t.Step}, Loop: -1}
}

// After returns the steps that can extend a trail. For nil they make the initial states.
func (p *Player) After(t *Trail) []model.Step {
	p.Check()
	if t == nil {
		return slices.Collect(p.Initial())
	}
	return p.Steps(t.Step.To)
}

// mostTrails bounds the runs that are kept in mind while a saved trace cannot tell them apart.
const mostTrails = 256

// resemblance ranks how well something fits what was saved.
type resemblance int

const (
	differs resemblance = iota
	akin                // a message of the same kind
	agrees              // on the fields that both have
	equal
)

// Match extends each trail by the steps that best fit the one that leads to a
// position of a saved trace. It goes by names and values, not by numbers, since
// the model may have changed. same says that the state is still the saved one.
func (p *Player) Match(trails []*Trail, saved *traces.Trace, position int) (longer []*Trail, same bool) {
	var best []resemblance
	for _, trail := range trails {
		steps := p.After(trail)
		for i := range steps {
			fit := p.fit(&steps[i], saved, position)
			order := slices.Compare(fit, best)
			if order > 0 {
				best, longer = fit, longer[:0]
			}
			twin := func(t *Trail) bool {
				return slices.Equal(t.Step.To, steps[i].To) && t.Step.Action == steps[i].Action && slices.Equal(t.Step.Failed, steps[i].Failed)
			}
			if fit != nil && order >= 0 && len(longer) < mostTrails && !slices.ContainsFunc(longer, twin) {
				longer = append(longer, trail.Then(steps, i))
			}
		}
	}
	return longer, best != nil && best[1] >= agrees
}

// fit rates a step by its message, its result and its choices, or returns nil if it cannot be the saved one.
func (p *Player) fit(step *model.Step, saved *traces.Trace, position int) []resemblance {
	message, choices := equal, agrees
	if position > 0 {
		was, action := &saved.Steps[position-1], &p.Program.Actions[step.Action]
		if action.Actor != was.Process || (step.Message != nil) != was.Kind.HasMessage() {
			return nil
		}
		// A message may now find its receiver down, or up; an action may have become a timeout.
		arrives := was.Kind == traces.Delivery || was.Kind == traces.Drop
		if arrives != (action.Kind == traces.Delivery) || !arrives && action.Name != was.Action {
			return nil
		}
		if step.Message != nil {
			message = p.fitMessage(step.Message, saved, &saved.Messages[was.Message], saved.At(position-1))
		}
		if slices.Equal(step.Choices, was.Choices) {
			choices = equal
		} else if len(step.Choices) > 0 && len(was.Choices) > 0 && !prefixed(step.Choices, was.Choices) {
			choices = differs
		}
	}
	if message == differs {
		return nil
	}
	now, then := p.Show(step.To), saved.At(position)
	state := compareStates(&now, then)
	named := now.Value.Kind == traces.Name && then.Value.Kind == traces.Name // as the nodes of a drawn graph are
	if state == differs && (choices == differs || named) {
		return nil
	}
	return []resemblance{message, state, choices}
}

func prefixed(a, b []int) bool {
	n := min(len(a), len(b))
	return slices.Equal(a[:n], b[:n])
}

func (p *Player) fitMessage(m *model.Message, saved *traces.Trace, was *traces.Message, before *traces.State) resemblance {
	if p.Program.Processes[m.From] != saved.Processes[was.From] || p.Program.Processes[m.To] != saved.Processes[was.To] {
		return differs
	}
	now := p.ShowMessage(m.Bytes)
	if r := compare(now, was.Value); r != differs {
		return r
	}
	if now.Kind == traces.Record && was.Value.Kind == traces.Record && now.Text == was.Value.Text && sameTag(now, was.Value) {
		return akin
	}
	// A step may have changed the message on its way, or renamed its times.
	for _, c := range before.Channels {
		inTransit := func(v traces.Value) bool { return v.Equal(was.Value) }
		if c.From == was.From && c.To == was.To && !slices.ContainsFunc(c.Messages, inTransit) && slices.ContainsFunc(c.Messages, now.Equal) {
			return akin
		}
	}
	return differs
}

// sameTag reports whether two records begin with the same word, if they begin with one.
func sameTag(a, b traces.Value) bool {
	if len(a.Items) == 0 || len(b.Items) == 0 {
		return true
	}
	tag := a.Items[0]
	return tag.Kind != traces.Name && tag.Kind != traces.String || tag.Equal(b.Items[0])
}

func compareStates(a, b *traces.State) resemblance {
	if len(a.Channels) != len(b.Channels) || !slices.Equal(a.Down, b.Down) {
		return differs
	}
	r := compare(a.Value, b.Value)
	for i, c := range a.Channels {
		if c.From != b.Channels[i].From || c.To != b.Channels[i].To {
			return differs
		}
		r = min(r, compareAll(c.Messages, b.Channels[i].Messages))
	}
	return r
}

// compare lets records gain, lose and reorder fields.
func compare(a, b traces.Value) resemblance {
	switch {
	case a.Equal(b):
		return equal
	case a.Kind != b.Kind || a.Text != b.Text:
		return differs
	case a.Kind != traces.Record:
		return compareAll(a.Items, b.Items)
	}
	r := differs
	for _, field := range a.Items {
		if i := slices.IndexFunc(b.Items, func(other traces.Value) bool { return other.Field == field.Field }); i >= 0 {
			r = min(agrees, compare(field, b.Items[i]))
			if r == differs {
				break
			}
		}
	}
	return r
}

func compareAll(a, b []traces.Value) resemblance {
	if len(a) != len(b) {
		return differs
	}
	r := equal
	for i := range a {
		r = min(r, compare(a[i], b[i]))
	}
	return r
}

// Preview shows one step from a state, as a trace that starts there.
func (p *Player) Preview(from traces.State, step *model.Step) *traces.Trace {
	a := &p.Program.Actions[step.Action]
	t := &traces.Trace{Outcome: traces.Walk, Processes: p.Program.Processes, Initial: from}
	shown := traces.Step{Kind: step.Kind, Action: a.Name, Process: a.Actor, Message: -1, Choices: step.Choices, Note: step.Note, State: p.Show(step.To)}
	if m := step.Message; m != nil {
		shown.Message, t.Messages = 0, []traces.Message{{From: m.From, To: m.To, Value: p.ShowMessage(m.Bytes)}}
	}
	for _, m := range step.Sent {
		shown.Sent = append(shown.Sent, len(t.Messages))
		t.Messages = append(t.Messages, traces.Message{From: m.From, To: m.To, Value: p.ShowMessage(m.Bytes), Sent: 1})
	}
	t.Steps = []traces.Step{shown}
	return t
}
