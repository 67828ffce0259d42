package stepping

import (
	"fmt"
	"slices"

	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/question"
	"mcheck/internal/base/words"
	"mcheck/traces"
	"mcheck/traces/story"
)

// Rerun is what became of a saved trace in the model as it is now.
type Rerun struct {
	// Stands says that the run still breaks the trace's property, or still witnesses
	// it. A walk has no property, and stands if it breaks any: the one of Trace.
	Stands bool
	// Unsure is set instead if that cannot be told.
	Unsure bool
	// Reason says why the run does not stand.
	Reason string
	// Impossible is the first step that can no longer be taken, 0 for the
	// initial state, or -1 if all can be.
	Impossible int
	// Diverges is the first position whose state is not the saved one, or -1.
	Diverges int
	// Path and Trace are the run as far as it goes now. Trace is nil if it cannot start.
	Path  []int
	Trace *traces.Trace
}

// A cycle that no longer closes at once is repeated so many times, within so many steps, to see if it does later.
const mostLaps, mostLapSteps = 64, 100_000

// Replay takes the steps of a valid saved trace again. property is the one that
// the trace is about, or -1. The fault is set if a failure's run still leads to one.
func Replay(p *evidence.Player, saved *traces.Trace, property int) (*Rerun, *guard.Fault) {
	r := &rerun{Rerun: Rerun{Impossible: -1, Diverges: -1}, Player: p, saved: saved, property: property, trails: []*evidence.Trail{nil}}
	r.lasso = property >= 0 && saved.Loop != nil
	r.run()
	if r.trails[0] != nil && !r.Stands {
		end := Cursor{p, r.trails[0]}
		r.Path, r.Rerun.Trace = end.Path(), end.Trace()
	}
	return &r.Rerun, r.fault
}

type rerun struct {
	Rerun
	*evidence.Player
	saved    *traces.Trace
	property int // or -1
	lasso    bool
	fault    *guard.Fault
	// trails are the runs that the trace may stand for so far. It does not show all that tells steps apart.
	trails []*evidence.Trail
}

// judgedEachStep lists the properties that any position of the run may decide.
func (r *rerun) judgedEachStep() []int {
	switch {
	case r.saved.Outcome == traces.Walk:
		return Safety(r.Program)
	case r.property >= 0 && !question.IsLiveness(r.Program.Properties[r.property].Kind):
		return []int{r.property}
	}
	return nil
}

func (r *rerun) run() {
	judged := r.judgedEachStep()
	for position := range len(r.saved.Steps) + 1 {
		if !r.take(position) {
			return
		}
		for _, trail := range r.trails {
			if slices.ContainsFunc(judged, func(property int) bool { return r.settles(trail, trail.End(), property) }) {
				return
			}
		}
	}
	switch {
	case r.lasso:
		r.goRound(*r.saved.Loop)
	case r.property >= 0 && judged == nil: // a formula, which the whole run must break
		if !slices.ContainsFunc(r.trails, func(trail *evidence.Trail) bool { return r.settles(trail, trail.Run(-1), r.property) }) && !r.Unsure {
			r.Reason = "every step is still possible, but the run can go on so that the property is true of it"
		}
	case r.saved.Outcome == traces.Failure:
		all := make([]int, len(r.Program.Properties))
		for i := range all {
			all[i] = i
		}
		for _, trail := range r.trails {
			r.fault = r.Catch(func() { r.Examine(trail.Step.To, all) })
			if r.fault != nil {
				r.trails = []*evidence.Trail{trail}
				return
			}
		}
		r.Reason = "every step is still possible, and the model does not fail at the end"
	case r.Unsure:
	case r.property < 0:
		r.Reason = "every step is still possible"
	case r.saved.Outcome == traces.Witness:
		r.Reason = "every step is still possible, but the condition is never true"
	default:
		r.Reason = "every step is still possible, but the property holds all along"
	}
}

// take takes the step that leads to a position of the saved trace.
func (r *rerun) take(position int) bool {
	longer, same := r.Match(r.trails, r.saved, position)
	switch {
	case len(longer) > 0:
		r.trails = longer
		if !same && r.Diverges < 0 {
			r.Diverges = position
		}
		return true
	case r.Unsure:
	case position == 0:
		r.Reason = "the model no longer starts in its initial state"
	default:
		r.Reason = fmt.Sprintf("step %d is no longer possible (%s)", position, story.Of(r.saved).Sentence(position))
	}
	r.Impossible = position
	return false
}

// settles reports whether a run, which is a trail or its end, is still the evidence.
func (r *rerun) settles(trail *evidence.Trail, run *evidence.Run, property int) bool {
	stands, doubt := Decides(r.Player, run, property)
	if stands {
		r.Stands, r.Unsure, r.Reason = true, false, ""
		r.Path, r.Rerun.Trace = Cursor{r.Player, trail}.Path(), r.Evidence(trail.Run(run.Loop), property)
	} else if doubt != "" {
		r.Unsure, r.Reason = true, doubt
	}
	return stands
}

// goRound repeats the cycle until it closes, and judges it.
func (r *rerun) goRound(loop int) {
	length := len(r.saved.Steps) - loop
	for lap := 1; ; lap++ {
		if r.closes(loop, length) {
			return
		}
		if lap == mostLaps || lap*length > mostLapSteps {
			r.Unsure, r.Reason = true, fmt.Sprintf("its cycle can be repeated, but does not return to an earlier state in %s", words.Count(lap, "round"))
			return
		}
		for position := loop + 1; position <= len(r.saved.Steps); position++ {
			if !r.take(position) {
				r.Reason += fmt.Sprintf(" in round %d of the cycle", lap+1)
				return
			}
		}
	}
}

// closes reports whether some run is back where an earlier round began, and then gives the verdict.
func (r *rerun) closes(loop, length int) (closed bool) {
	for _, trail := range r.trails {
		run := trail.Run(trail.Length - length)
		for run.Loop >= loop && !slices.Equal(run.Steps[run.Loop].To, trail.Step.To) {
			run.Loop -= length
		}
		if run.Loop < loop {
			continue
		}
		closed = true
		if r.settles(trail, run, r.property) {
			break
		}
		if !r.Unsure {
			r.Reason = "every step is still possible, but " + r.acquittal(run)
		}
	}
	return closed
}

// acquittal says why a lasso is no counterexample.
func (r *rerun) acquittal(run *evidence.Run) string {
	switch {
	case r.Fairness(run).Fair:
		return "the property is true of the run"
	case run.Loop == run.Last():
		return "the run cannot stop at its end, where an obligatory step is enabled"
	}
	return "the cycle is not fair: it neglects an obligatory action"
}
