package causality

import (
	"context"
	"fmt"
	"iter"
	"slices"
)

// Cut is a global state: for each process, how many of its events have happened.
type Cut []int

// Contains reports whether e is inside the cut.
func (c Cut) Contains(e Event) bool { return e.Number <= c[e.Process] }

// Consistent reports whether the cut holds the send of every message that it
// holds the receipt of. Only such a cut could have been observed.
func (x *Execution) Consistent(c Cut) bool { return len(x.Orphans(c)) == 0 }

// Orphans returns the messages that cross the cut backwards: they are received
// inside it but sent outside. They come in the order of [Execution.Messages].
func (x *Execution) Orphans(c Cut) []Message {
	return x.crossing(c, func(m Message) bool { return c.Contains(m.Receive) })
}

// InTransit returns the messages that are sent inside the cut and received
// outside it: the contents of the channels in that global state.
func (x *Execution) InTransit(c Cut) []Message {
	return x.crossing(c, func(m Message) bool { return c.Contains(m.Send) })
}

func (x *Execution) crossing(c Cut, wanted func(Message) bool) []Message {
	x.mustFit(c)
	var found []Message
	for _, m := range x.messages {
		if c.Contains(m.Send) != c.Contains(m.Receive) && wanted(m) {
			found = append(found, m)
		}
	}
	return found
}

// Cuts yields the lattice of consistent cuts level by level, from the empty cut
// to the full one. The lattice can be exponentially large, so stop when you
// have seen enough, or ask [Execution.Count] first.
func (x *Execution) Cuts() iter.Seq[Cut] {
	return func(yield func(Cut) bool) {
		w := walk{Execution: x, visit: func(c Cut) verdict {
			if yield(slices.Clone(c)) {
				return expand
			}
			return halt
		}}
		_ = w.run(context.Background()) // only a limit fails a walk, and there is none
	}
}

// Next yields the edges of the lattice that leave a consistent cut: each event
// that can happen next, with the cut that it leads to.
func (x *Execution) Next(c Cut) iter.Seq2[Event, Cut] {
	x.mustFit(c)
	return func(yield func(Event, Cut) bool) {
		for p := range c {
			if !x.enabled(c, p, c[p]) {
				continue
			}
			next := slices.Clone(c)
			next[p]++
			if !yield(Event{p, next[p]}, next) {
				return
			}
		}
	}
}

// enabled reports whether p has an event after its first done, and c holds the
// send of everything which that event receives.
func (x *Execution) enabled(c Cut, p, done int) bool {
	if done == x.length[p] {
		return false
	}
	for _, m := range x.received(x.first[p] + done) {
		if !c.Contains(m.Send) {
			return false
		}
	}
	return true
}

func (x *Execution) mustFit(c Cut) {
	fits := len(c) == len(x.length)
	for p := 0; fits && p < len(c); p++ {
		fits = c[p] >= 0 && c[p] <= x.length[p]
	}
	if !fits {
		panic(fmt.Sprintf("causality: %v is not a cut of an execution with %v events", c, x.length))
	}
}
