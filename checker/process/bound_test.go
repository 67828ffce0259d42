package process_test

import (
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

// Two channels fill without end. With a bound of 3 the search stores every pair of
// lengths up to 3, and goes no further than the states in which one is 4.
func TestBoundChannelsCountsEachChannelOnItsOwn(t *testing.T) {
	result := mustCheck(checker.Model{Name: "flood", Build: func(s *checker.Settings) checker.Checkable {
		sys := process.New[int](s)
		nodes := process.NewRole(sys, "p", 2, 0)
		nodes.Action("send", process.Optional, nil, func(p *process.Self[int, int]) { p.Broadcast(0) })
		nodes.Receive(func(*process.Self[int, int], process.ID, int) {})
		sys.BoundChannels(3)
		sys.Require(
			properties.Reachable("seven", func(w *process.World) bool { return w.InFlight() == 7 }),
			properties.Invariant("under-eight", func(w *process.World) bool { return w.InFlight() < 8 }),
		)
		return sys
	}}, nil)
	if result.States != 4*4+2*4 || result.Cause != checker.ModelBound {
		t.Errorf("got %d states and the cause %q", result.States, result.Cause)
	}
	if seven, eight := result.Property("seven").Verdict, result.Property("under-eight").Verdict; seven != checker.Holds || eight != checker.Unknown {
		t.Errorf("seven is %s, and under-eight %s", seven, eight)
	}
}
