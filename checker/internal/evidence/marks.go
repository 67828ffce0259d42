package evidence

import (
	"slices"

	"mcheck/checker/internal/model"
	"mcheck/checker/internal/question"
	"mcheck/traces"
)

// mostMarked is the longest run that gets marks, since they cost another replay.
const mostMarked = 1000

// mark says in the trace of a run which steps change what its property reads at the
// end, or anywhere in a lasso, and on which steps the outcome depends. It needs a machine that records what is read.
func (p *Player) mark(run *Run, property int, t *traces.Trace) {
	recorder, ok := p.Machine.(model.Recorder)
	prop := &p.Program.Properties[property]
	if !ok || run.Last() > mostMarked || question.ScopeOf(prop.Kind) == question.End { // a deadlock rests on every guard
		return
	}
	first := run.Last()
	whole := question.IsLiveness(prop.Kind)
	if whole {
		first = 0
	}
	read := recorder.Reads(func(view func(model.State) any) {
		for k := first; k <= run.Last(); k++ {
			p.Check()
			p.call(prop, run, k, view)
		}
	})
	for k := 1; k <= run.Last(); k++ {
		if changesAny(run.Steps[k-1].To, run.Steps[k].Result(), read) {
			t.Visible = append(t.Visible, k)
		}
	}
	if whole || run.Last() == 0 {
		return
	}
	if causes := t.Past(append([]int{run.Last()}, t.Visible...)...); len(causes) == run.Last() || p.suffice(causes, t, property) {
		t.Causes = causes
	}
}

// call calls a property's functions on a position of a run.
func (p *Player) call(prop *model.Property, run *Run, k int, view func(model.State) any) {
	step := &run.Steps[k]
	p.At = &prop.Site
	switch scope := question.ScopeOf(prop.Kind); {
	case scope == question.State:
		p.Program.Conditions[prop.Condition].Holds(view(step.To))
	case scope == question.Lasso:
		for _, condition := range prop.Uses() {
			p.Program.Conditions[condition].Holds(view(step.To))
		}
	case prop.Allows != nil && k > 0:
		prop.Allows(p.Program.Move(view(run.Steps[k-1].To), view(step.Result()), step))
	}
}

func changesAny(before, after model.State, parts []bool) bool {
	for part, read := range parts {
		if read && before[part] != after[part] {
			return true
		}
	}
	return false
}

// suffice reports whether some steps of a trace decide a property without the others.
// They may not, since a guard can look at processes that sent it nothing.
func (p *Player) suffice(steps []int, t *traces.Trace, property int) (decides bool) {
	fewer := *t
	fewer.Steps = nil
	for _, k := range steps {
		fewer.Steps = append(fewer.Steps, t.Steps[k-1])
	}
	_ = p.Catch(func() { // a fault on this other run is not the trace's
		trails := []*Trail{nil}
		for position := range len(steps) + 1 {
			trails, _ = p.Match(trails, &fewer, position)
			trails = slices.DeleteFunc(trails, func(trail *Trail) bool { return !p.Within(trail.Step.To) })
		}
		decides = slices.ContainsFunc(trails, func(trail *Trail) bool { return p.Decides(trail.End(), property) })
	})
	return decides
}
