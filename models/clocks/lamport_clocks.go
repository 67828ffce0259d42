package clocks

import (
	"mcheck/checker"
	"mcheck/checker/process"
)

// LamportClocks compares Lamport stamps with happened-before.
var LamportClocks = checker.Model{
	Name:    "lamport-clocks",
	Summary: "a counter that respects happened-before, but does not reveal it",
	Doc: `Each process counts its events, and on a receipt first catches up with the stamp
of the message. An observer works out from the real messages which events
happened before which, and compares.

A cause always has a smaller stamp than its effect. The converse is false, and
two events can share a stamp; breaking ties by process number gives one order of
all events that no cause contradicts.

Worth trying:
  receive=ignore  without catching up, a receipt is stamped no later than its send
  n=2 actions=3   longer histories`,
	Hint:  "converse and distinct-stamps fail by design: Lamport clocks promise neither.",
	Build: lamportClocks,
}

func lamportClocks(s *checker.Settings) checker.Checkable {
	x := newExecution(s, func() logicalClock[int] {
		catchUp := s.Choice("receive", "whether a receipt catches up with the message's stamp", "max", "ignore") == "max"
		return logicalClock[int]{
			zero: func(int) int { return 0 },
			tick: func(clock *int, _ process.ID) { *clock++ },
			receive: func(clock *int, _ process.ID, stamp int) {
				if catchUp {
					*clock = max(*clock, stamp)
				}
				*clock++
			},
		}
	})

	x.Require(
		x.never("clock-condition", func(a, b *event[int]) bool { return a.before(b) && a.Stamp >= b.Stamp },
			"Although %v happened before %v, its stamp is not smaller.").
			Meaning("If a happened before b, then a has the smaller stamp."),
		x.never("converse", func(a, b *event[int]) bool { return a.Stamp < b.Stamp && !a.before(b) },
			"Although %v has a smaller stamp than %v, it did not happen before it.").
			Meaning("If a has a smaller stamp than b, then a happened before b."),
		x.never("distinct-stamps", func(a, b *event[int]) bool { return a.Stamp == b.Stamp },
			"Two events share a stamp: %v and %v.").
			Meaning("No two events have the same stamp."),
		x.never("total-order", func(a, b *event[int]) bool {
			first, second := lamportStamp{a.Stamp, a.Process}, lamportStamp{b.Stamp, b.Process}
			return first == second || a.before(b) && first.compare(second) > 0
		}, "Although %v happened before %v, it does not come first by stamp and process number.").
			Meaning("Sorting by stamp, then by process number, has no ties and puts every cause before its effect."),
	)
	return x.System
}
