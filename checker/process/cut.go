package process

import (
	"fmt"
	"slices"

	"mcheck/checker"
	"mcheck/checker/internal/layer/network"
	"mcheck/properties"
	"mcheck/traces"
)

// Cut follows the points at which processes record their states, as they do in
// a snapshot algorithm. It watches the real messages, so an algorithm that is
// wrong cannot vouch for itself.
//
// A process is taken to record first thing in a step: the message that it
// handles in that step, such as a marker, and all that it sends then lie outside
// the cut. If yours saves its state after handling, call [Cut.AfterHandling].
type Cut[M any] struct {
	hasRecorded   *network.Predicate
	ignored       []func(M) bool
	afterHandling bool
	lower         func(e *Event[M, int], to ID, by int)
	observer      *Observer[cutHistory]
}

type cutHistory struct {
	// Progress is nil while every entry would be zero. Rounds that everyone has
	// recorded are subtracted, which keeps repeated snapshots finite.
	Progress checker.PerID[cutProgress]
	Broken   bool
}

type cutProgress struct {
	Rounds  int  // how many times the process has recorded
	Holding bool // it has not yet let go of the latest
}

// NewCut adds an observer that follows a cut. recorded says whether a process
// has recorded its state. If that turns false and then true again, the process
// has recorded for the next snapshot, and each snapshot is judged on its own. A
// crash does not undo a recording.
func NewCut[M any](sys *System[M], recorded func(w *World, id ID) bool) *Cut[M] {
	c := &Cut[M]{hasRecorded: sys.def.NewPredicate(func(w *network.World, id int) bool { return recorded((*World)(w), ID(id)) })}
	c.lower = Retagging[M](func(tag, by int) int { return max(0, tag-by) })
	c.observer = Observe(sys, fmt.Sprint("cut", len(sys.def.Records)), cutHistory{}, c.watch).Hide()
	sys.spec.Annotations = append(sys.spec.Annotations, c.Draw)
	return c
}

func (c *Cut[M]) recorded(w *World, id ID) bool { return w.inner().Holds(c.hasRecorded, int(id)) }

// AfterHandling says that a process saves the state that it has at the end of
// the step, so that what it receives and sends in that step lies inside the cut.
func (c *Cut[M]) AfterHandling() *Cut[M] {
	c.afterHandling = true
	return c
}

// Ignore exempts messages that have no effect on the recorded states, such as
// reports to a collector. Markers that make their receiver record need no exemption.
func (c *Cut[M]) Ignore(exempt func(M) bool) *Cut[M] {
	c.ignored = append(c.ignored, exempt)
	return c
}

// Consistent is the invariant that no message sent after its sender recorded is
// received before its receiver records. Its counterexample marks that message,
// and carries the cut.
func (c *Cut[M]) Consistent(name string) properties.Property[World] {
	return properties.Invariant(name, func(w *World) bool { return !c.observer.State(w).Broken }).
		Meaning("No message is sent after its sender records its state, yet received before its receiver does.").
		Annotate(c.explain)
}

// Draw gives a trace the cut of the latest snapshot in it. Pass it to the
// Annotate method of any property. A run taken by hand gets it unasked.
func (c *Cut[M]) Draw(run []*World, t *traces.Trace) {
	recordings, latest := c.recordings(run, t), 0
	for _, positions := range recordings {
		latest = max(latest, len(positions))
	}
	if latest > 0 {
		t.Cut = c.line(recordings, latest-1)
	}
}

// watch tags each message with the number of its sender's recordings, which
// must not be more than its receiver's when it arrives.
func (c *Cut[M]) watch(h *cutHistory, e *Event[M, int]) {
	now := h.Progress
	if len(now) == 0 {
		now = make([]cutProgress, e.After.N())
	}
	c.advance(now, nil, e.Before, e.Kind) // a process may have recorded from the very start
	rounds := 0
	if e.Process != Nobody {
		rounds = now[e.Process].Rounds
	}
	c.advance(now, e.Before, e.After, e.Kind)
	if e.Process != Nobody {
		if !c.afterHandling {
			rounds = now[e.Process].Rounds
		}
		h.Broken = h.Broken || e.Kind == traces.Delivery && *e.Message.Tag > rounds
		for _, sent := range e.Sent {
			if !slices.ContainsFunc(c.ignored, func(exempt func(M) bool) bool { return exempt(*sent.Message) }) {
				*sent.Tag = rounds
			}
		}
	}
	h.Progress = now
	if !slices.ContainsFunc(now, func(p cutProgress) bool { return p.Rounds == 0 }) {
		for id := range now {
			now[id].Rounds--
			c.lower(e, ID(id), 1)
		}
	}
	if !slices.ContainsFunc(now, func(p cutProgress) bool { return p != cutProgress{} }) {
		h.Progress = nil
	}
}

// advance brings each process's progress up to the world after a step. before may be nil.
func (c *Cut[M]) advance(progress []cutProgress, before, after *World, kind traces.StepKind) {
	for id := range ID(len(progress)) {
		p := &progress[id]
		if p.Holding && before == nil {
			continue
		}
		switch recorded := c.recorded(after, id); {
		case recorded && !p.Holding:
			p.Rounds, p.Holding = p.Rounds+1, true
		case !recorded && p.Holding && kind != traces.Crash && c.recorded(before, id):
			p.Holding = false
		}
	}
}

// recordings lists, for each process, the positions just after it recorded.
func (c *Cut[M]) recordings(run []*World, t *traces.Trace) [][]int {
	progress, positions := make([]cutProgress, run[0].N()), make([][]int, run[0].N())
	for k, w := range run {
		if k == 0 {
			c.advance(progress, nil, w, traces.Action)
		} else {
			c.advance(progress, run[k-1], w, t.Steps[k-1].Kind)
		}
		for id, p := range progress {
			if p.Rounds > len(positions[id]) {
				positions[id] = append(positions[id], k)
			}
		}
	}
	return positions
}

// line returns the cut of one snapshot, counted from 0, in the form of a trace's.
func (c *Cut[M]) line(recordings [][]int, round int) []int {
	cut := make([]int, len(recordings))
	for id, positions := range recordings {
		switch {
		case round >= len(positions):
			cut[id] = -1
		case c.afterHandling:
			cut[id] = positions[round]
		default:
			cut[id] = max(0, positions[round]-1)
		}
	}
	return cut
}

func (c *Cut[M]) explain(run []*World, t *traces.Trace) {
	received := slices.IndexFunc(run, func(w *World) bool { return c.observer.State(w).Broken })
	t.Marked = []int{t.Steps[received-1].Message}
	m := t.Messages[t.Marked[0]]
	for m.Sent > 0 && t.Steps[m.Sent-1].Kind == traces.Duplication {
		m = t.Messages[t.Steps[m.Sent-1].Message]
	}
	// The snapshot at fault is the first that the receiver had not recorded.
	recordings, round := c.recordings(run, t), 0
	for _, position := range recordings[m.To] {
		if position < received || position == received && !c.afterHandling {
			round++
		}
	}
	t.Cut = c.line(recordings, round)
	when := func(position int) string {
		if position == 0 {
			return "at the start"
		}
		return fmt.Sprint("in step ", position)
	}
	t.Reason = fmt.Sprintf("%s recorded its state %s and sent %s %s, but %s received that %s, before recording its own: "+
		"the snapshot holds the receipt and not the sending.",
		t.Processes[m.From], when(recordings[m.From][round]), m.Value.Label(), when(m.Sent), t.Processes[m.To], when(received))
}
