package checker

import (
	"context"
	"fmt"
	"slices"

	"mcheck/checker/internal/replay"
	"mcheck/internal/base/words"
	"mcheck/properties"
	"mcheck/traces"
	"mcheck/traces/story"
)

// Rerun is what became of a saved trace in the model as it is now.
type Rerun struct {
	// Stands says that the run still breaks the trace's property, or still witnesses it.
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
	Path  Path
	Trace *traces.Trace
}

// A cycle that no longer closes at once is repeated so many times, within so many steps, to see if it does later.
const mostLaps, mostLapSteps = 64, 100_000

// Replay takes the steps of a saved trace again. It matches them by action,
// process, message and choices, so the model may have been edited since. The
// error is a *ModelError if the model is at fault, as it is while the trace of
// a failure still leads to one.
func (in *Instance) Replay(ctx context.Context, saved *traces.Trace) (*Rerun, error) {
	if err := saved.Validate(); err != nil {
		return nil, fmt.Errorf("the trace is not valid: %w", err)
	}
	var o Options
	if saved.Property == formulaName {
		o.LTL = saved.Formula
	}
	prog, _, err := in.withFormula(o)
	if err != nil {
		return nil, err
	}
	r := &rerun{Rerun: Rerun{Impossible: -1, Diverges: -1}, saved: saved, property: -1, trails: []*replay.Trail{nil}}
	if saved.Outcome == traces.Counterexample || saved.Outcome == traces.Witness {
		if r.property, err = propertyNamed(prog, saved.Property); err != nil {
			return nil, fmt.Errorf("the trace is about a property that the model does not have: %w", err)
		}
		kind := prog.Properties[r.property].Kind
		if r.lasso = saved.Loop != nil; r.lasso != (kind == properties.KindLiveness) || (saved.Outcome == traces.Witness) != (kind == properties.KindReachability) {
			return nil, fmt.Errorf("%s is now a property of the kind %q, which this trace cannot decide", words.Safe(saved.Property), kind)
		}
	}
	return stepping(ctx, prog, func(p *replay.Player) (*Rerun, error) {
		r.Player = p
		if r.run(); r.trails[0] != nil && !r.Stands {
			r.Path, r.Rerun.Trace = pathOf(r.trails[0]), p.Trace(r.trails[0].Run(-1))
		}
		if r.Rerun.Trace != nil {
			in.sign(r.Rerun.Trace)
		}
		return &r.Rerun, nil
	})
}

type rerun struct {
	Rerun
	*replay.Player
	saved    *traces.Trace
	property int // or -1
	lasso    bool
	// trails are the runs that the trace may stand for so far. It does not show all that tells steps apart.
	trails []*replay.Trail
}

func (r *rerun) run() {
	for position := range len(r.saved.Steps) + 1 {
		if !r.take(position) {
			return
		}
		for _, trail := range r.trails {
			if r.property >= 0 && !r.lasso && r.settles(trail, trail.End()) {
				return
			}
		}
	}
	switch {
	case r.lasso:
		r.goRound(*r.saved.Loop)
	case r.saved.Outcome == traces.Failure:
		all := make([]int, len(r.Program.Properties))
		for i := range all {
			all[i] = i
		}
		for _, trail := range r.trails {
			r.Examine(trail.Step.To, all)
		}
		r.Reason = "every step is still possible, and the model does not fail at the end"
	case r.property < 0:
		r.Reason = "every step is still possible"
	case r.Unsure:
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
		if r.trails = longer; !same && r.Diverges < 0 {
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
func (r *rerun) settles(trail *replay.Trail, run *replay.Run) bool {
	stands, doubt := bearsOut(r.Player, run, r.property)
	if stands {
		r.Stands, r.Unsure, r.Reason = true, false, ""
		r.Path, r.Rerun.Trace = pathOf(trail), r.Evidence(trail.Run(run.Loop), r.property)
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
		if closed = true; r.settles(trail, run) {
			break
		}
		if !r.Unsure {
			r.Reason = "every step is still possible, but " + r.acquittal(run)
		}
	}
	return closed
}

// acquittal says why a lasso is no counterexample.
func (r *rerun) acquittal(run *replay.Run) string {
	switch {
	case r.Fairness(run).Fair:
		return "the property is true of the run"
	case run.Loop == run.Last():
		return "the run cannot stop at its end, where an obligatory step is enabled"
	}
	return "the cycle is not fair: it neglects an obligatory action"
}
