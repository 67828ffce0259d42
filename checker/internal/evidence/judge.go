package evidence

import (
	"cmp"
	"maps"
	"slices"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/question"
	"mcheck/traces"
)

// Decides reports whether a run is a counterexample to a property, or for
// reachability a witness. A safety property is judged at the run's end.
func (p *Player) Decides(run *Run, property int) bool {
	return question.Decides(p.Program, property, played{p, run})
}

// played implements question.Run.
type played struct {
	player *Player
	*Run
}

func (r played) Span() (last, loop int) { return r.Last(), r.Loop }

func (r played) Holds(condition, position int) bool {
	r.player.Check()
	return r.player.Holds(condition, r.Steps[position].To)
}

func (r played) Allows(property int) bool {
	return r.player.Allows(&r.player.Program.Properties[property], r.Steps[r.Last()-1].To, &r.Steps[r.Last()])
}

func (r played) Failed() []int { return r.Steps[r.Last()].Failed }

func (r played) Took(position int) int { return r.Steps[position].Action }

func (r played) Enabled(actions []bool, position int) bool {
	r.player.Check()
	return slices.ContainsFunc(r.player.Steps(r.Steps[position].To), func(s model.Step) bool { return actions[s.Action] })
}

func (r played) Obliged() bool { return r.player.Obliged(r.player.Steps(r.Steps[r.Last()].To)) }

func (r played) IsFairLasso() bool {
	return slices.Equal(r.Steps[r.Loop].To, r.Steps[r.Last()].To) && r.player.Fairness(r.Run).Fair
}

// Doubtful reports whether a renaming keeps a run's cycle from being shown fair.
func (p *Player) Doubtful(run *Run) bool {
	return run.Loop >= 0 && p.Program.Renaming != "" && p.Fairness(run).Doubtful
}

// DoubtfulLasso is Player.Doubtful for a path, on the goroutine of a search.
func DoubtfulLasso(prog *model.Program) func(*guard.Cursor, *graph.Path) bool {
	if prog.Renaming == "" {
		return nil
	}
	return func(cursor *guard.Cursor, path *graph.Path) bool {
		p := &Player{Program: prog, Machine: prog.NewMachine(cursor)}
		return p.Doubtful(p.Follow(path))
	}
}

// Doubt says why the property cannot be worked out at the run's end, or is "".
func (p *Player) Doubt(run *Run, property int) string {
	prop := &p.Program.Properties[property]
	if prop.Doubt == nil {
		return ""
	}
	view := p.View(run.Steps[run.Last()].To, model.Keep)
	p.At = &prop.Site
	return prop.Doubt(view)
}

// Fairness is what a run's cycle does about each obligation.
type Fairness struct {
	Fair bool
	// Doubtful is set if the cycle keeps messages in transit that differ only in
	// their logical times. One of those may be passed over for ever.
	Doubtful    bool
	Obligations []traces.Obligation
}

type class struct {
	number  int
	message string
}

// tally is one class's story on a cycle.
type tally struct {
	traces.Obligation
	enabled int // at how many positions
	next    int // the position after the last one where it was enabled
	message string
	mixed   bool
}

// Fairness judges the cycle of a run whose Loop is set.
func (p *Player) Fairness(run *Run) Fairness {
	if run.Loop == run.Last() {
		return Fairness{Fair: !p.Obliged(p.Steps(run.Steps[run.Loop].To))}
	}
	transient := slices.ContainsFunc(run.Steps[run.Loop+1:], func(s model.Step) bool { return p.Program.Actions[s.Action].Transient })
	tallies, result := p.tally(run), Fairness{Fair: !transient}
	order := func(a, b class) int { return cmp.Or(a.number-b.number, cmp.Compare(a.message, b.message)) }
	for _, c := range slices.SortedFunc(maps.Keys(tallies), order) {
		t := tallies[c]
		always := t.enabled == run.Last()-run.Loop
		switch {
		case t.Taken > 0:
			t.Disabled, result.Doubtful = 0, result.Doubtful || always && t.mixed
		case t.enabled == 0:
			t.Disabled = -1
		case t.Strong || always:
			result.Fair = false
		case t.Disabled < 0:
			t.Disabled = t.next
		}
		result.Obligations = append(result.Obligations, t.Obligation)
	}
	return result
}

func (p *Player) tally(run *Run) map[class]*tally {
	tallies := map[class]*tally{}
	of := func(a *model.Action, step *model.Step) *tally {
		c := class{a.Class, step.Class}
		if tallies[c] == nil {
			name := a.Obligation
			if step.Class != "" {
				name += " of " + p.ShowMessage(step.Message.Bytes).Label()
			}
			tallies[c] = &tally{Obligation: traces.Obligation{Name: name, Strong: a.Fairness == graph.Strong, Disabled: -1}, next: run.Loop}
		}
		return tallies[c]
	}
	for i := range p.Program.Actions {
		if a := &p.Program.Actions[i]; a.Declared && a.Fairness != graph.Optional {
			of(a, &model.Step{})
		}
	}
	for position := run.Loop; position < run.Last(); position++ {
		p.Check()
		for _, step := range p.Steps(run.Steps[position].To) {
			if a := &p.Program.Actions[step.Action]; a.Fairness != graph.Optional {
				of(a, &step).enable(position, &step)
			}
		}
		step := &run.Steps[position+1]
		if a := &p.Program.Actions[step.Action]; a.Fairness != graph.Optional && of(a, step).Taken == 0 {
			of(a, step).Taken = position + 1
		}
	}
	return tallies
}

func (t *tally) enable(position int, step *model.Step) {
	if t.next > position { // a second step of the class at this position
		t.mixed = t.mixed || step.Class != "" && step.Message.Bytes != t.message
		return
	}
	if t.next < position && t.Disabled < 0 {
		t.Disabled = t.next
	}
	t.enabled, t.next = t.enabled+1, position+1
	if step.Class != "" {
		t.message = step.Message.Bytes
	}
}
