package clocks

import (
	"fmt"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
	"mcheck/properties/causality"
)

// VectorClocks compares vector stamps with happened-before.
var VectorClocks = checker.Model{
	Name:    "vector-clocks",
	Summary: "a counter per process captures happened-before exactly",
	Doc: `Each process keeps a count of every process's events. It adds 1 to its own at each
event, and on a receipt first takes the greater of its own count and the
message's, entry by entry. An observer works out from the real messages which
events happened before which, and compares.

One stamp is below another exactly when its event happened before the other, so
two stamps that cannot be compared belong to concurrent events.

Worth trying:
  rule=as-written                  merging only the receiver's own entry learns nothing
  n=2 actions=3 network=unordered  the order of delivery does not matter`,
	Build: vectorClocks,
}

func vectorClocks(s *checker.Settings) checker.Checkable {
	type (
		vector  = causality.Vector
		stamped = event[vector]
	)
	x := newExecution(s, func() logicalClock[vector] {
		mergeAll := s.Choice("rule", "whether a receipt merges every entry, or only the receiver's", "repaired", "as-written") == "repaired"
		return logicalClock[vector]{
			zero: func(n int) vector { return make(vector, n) },
			tick: func(clock *vector, self process.ID) { (*clock)[self]++ },
			receive: func(clock *vector, self process.ID, stamp vector) {
				for k := range stamp {
					if mergeAll || k == int(self) {
						(*clock)[k] = max((*clock)[k], stamp[k])
					}
				}
				(*clock)[self]++
			},
		}
	})

	miscounted := func(w *process.World) (*stamped, process.ID) {
		for e := range x.all(w) {
			for k := range process.ID(len(e.Stamp)) {
				if e.Stamp[k] != e.count(k) {
					return e, k
				}
			}
		}
		return nil, process.Nobody
	}
	incomparable := func(w *process.World) (a, b *stamped) {
		return x.find(w, func(a, b *stamped) bool { return !a.Stamp.Before(b.Stamp) && !b.Stamp.Before(a.Stamp) })
	}
	x.Require(
		x.never("clock-condition", func(a, b *stamped) bool { return a.before(b) && !a.Stamp.Before(b.Stamp) },
			"Although %v happened before %v, its stamp is not below the other.").
			Meaning("If a happened before b, then a's stamp is below b's."),
		x.never("converse", func(a, b *stamped) bool { return a.Stamp.Before(b.Stamp) && !a.before(b) },
			"Although %v has a stamp below that of %v, it did not happen before it.").
			Meaning("If a's stamp is below b's, then a happened before b."),
		properties.Invariant("counts-past", func(w *process.World) bool {
			e, _ := miscounted(w)
			return e == nil
		}).
			Meaning("Entry k of a stamp counts the events of pk among the event and its past.").
			Explain(func(w *process.World) string {
				e, k := miscounted(w)
				return fmt.Sprintf("By its past, %v should have %d as its entry for p%d, not %d.", e, e.count(k), k, e.Stamp[k])
			}),
		properties.Reachable("incomparable-pair", func(w *process.World) bool {
			a, _ := incomparable(w)
			return a != nil
		}).
			Meaning("Two events can have stamps of which neither is below the other.").
			Explain(func(w *process.World) string {
				a, b := incomparable(w)
				return fmt.Sprintf("Neither %v nor %v has a stamp below the other's.", a, b)
			}),
	)
	return x.System
}
