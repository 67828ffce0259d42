package evidence

import (
	"strings"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/question"
	"mcheck/traces"
)

// Trace shows a run, as a walk.
func (p *Player) Trace(run *Run) *traces.Trace {
	t := &traces.Trace{Outcome: traces.Walk, Processes: p.Program.Processes, Renaming: p.Program.Renaming, Operations: operations(run)}
	if p.Unrenamed {
		t.Renaming = ""
	}
	t.Steps = make([]traces.Step, run.Last())
	transit := map[[2]int][]int{} // for each channel, the indices of its messages in t.Messages
	for position := range run.Steps {
		p.Check()
		step := &run.Steps[position]
		shown := traces.Step{Kind: step.Kind, Message: -1, Choices: step.Choices, Note: step.Note, State: p.Show(step.To)}
		p.followMessages(t, transit, position, step, &shown)
		if position == 0 {
			t.Initial = shown.State
			continue
		}
		shown.Process, shown.Action = p.Names(step)
		t.Steps[position-1] = shown
	}
	if run.Loop >= 0 {
		t.Loop, t.Fairness = new(run.Loop), p.Fairness(run).Obligations
	}
	return t
}

// Names returns who takes a step and its action, as traces name them.
func (p *Player) Names(step *model.Step) (process, action string) {
	a := &p.Program.Actions[step.Action]
	if step.Kind == traces.Drop {
		return a.Actor, string(traces.Drop)
	}
	return a.Actor, a.Name
}

func (p *Player) followMessages(t *traces.Trace, transit map[[2]int][]int, position int, step *model.Step, shown *traces.Step) {
	if m := step.Message; m != nil {
		shown.Message = transit[[2]int{m.From, m.To}][m.Position]
		if p.stays(step) {
			shown.Message, shown.Note = copyMessage(t, shown.Message), strings.TrimSuffix("a copy stays in transit; "+shown.Note, "; ")
		}
		if step.Kind != traces.Duplication {
			t.Messages[shown.Message].Ended = position
		}
	}
	for _, m := range step.Sent {
		shown.Sent = append(shown.Sent, len(t.Messages))
		t.Messages = append(t.Messages, traces.Message{From: m.From, To: m.To, Value: p.ShowMessage(m.Bytes), Sent: position})
	}
	for _, origins := range step.Origins {
		channel, after := [2]int{origins.From, origins.To}, make([]int, len(origins.Of))
		for i, origin := range origins.Of {
			if origin < 0 {
				after[i] = shown.Sent[^origin]
			} else {
				after[i] = transit[channel][origin]
			}
		}
		transit[channel] = after
	}
}

// stays reports whether a step is the arrival of a message that stays in its channel.
func (p *Player) stays(step *model.Step) bool {
	a := &p.Program.Actions[step.Action]
	return a.Kind == traces.Delivery && a.Fairness == graph.Optional
}

// copyMessage adds a message that was sent together with another, and returns its index.
func copyMessage(t *traces.Trace, original int) int {
	m := t.Messages[original]
	m.Copy = true
	if m.Sent > 0 {
		t.Steps[m.Sent-1].Sent = append(t.Steps[m.Sent-1].Sent, len(t.Messages))
	}
	t.Messages = append(t.Messages, m)
	return len(t.Messages) - 1
}

// Evidence shows a run that Decides a property, with the reason.
func (p *Player) Evidence(run *Run, property int) *traces.Trace {
	prop, t := &p.Program.Properties[property], p.Trace(run)
	t.Outcome, t.Property, t.Kind, t.Reason = traces.Counterexample, prop.Name, string(prop.Kind), question.Reason(prop, run.Last(), run.Loop)
	if question.IsWitnessed(prop.Kind) {
		t.Outcome = traces.Witness
	}
	p.mark(run, property, t)
	p.annotateAt(&prop.Site, run, t, prop.Annotate)
	return t
}

// Annotate lets the model add to the trace of a run that is about no property.
func (p *Player) Annotate(run *Run, t *traces.Trace) {
	p.annotateAt(&guard.Showing, run, t, p.Program.Annotate)
}

func (p *Player) annotateAt(site *guard.Site, run *Run, t *traces.Trace, annotate func([]any, *traces.Trace)) {
	if annotate == nil {
		return
	}
	views := make([]any, len(run.Steps))
	for i := range views {
		p.Check()
		views[i] = p.View(run.Steps[i].To, model.Keep)
	}
	p.At = site
	annotate(views, t)
}
