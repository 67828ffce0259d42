package checker_test

import (
	"fmt"
	"slices"
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/models/exclusion"
	"mcheck/properties"
)

func ExampleCursor() {
	in, _ := exclusion.Attempt3.Configure(nil)
	initial, _ := checker.Start[process.World](in)
	c := initial[0]
	for range 3 {
		next, _ := c.Next()
		c = next[len(next)-1]
		e := c.Event()
		fmt.Printf("%s %s %q; %d in flight\n", e.Process, e.Action, e.Message, c.State().InFlight())
	}
	// Output:
	// p1 request ""; 1 in flight
	// p0 receive "REQ"; 1 in flight
	// p1 receive "OK"; 0 in flight
}

func TestACursorIsTypedAndNeverChanges(t *testing.T) {
	sys := drawn("a 0>1>2", "b 0>3")
	sys.Action("c", checker.Optional, is(1), func(*int) { panic("boom") })
	sys.Require(properties.Invariant("small", func(s *int) bool { return *s < 2 }))
	in := instance(t, just(sys))
	_, err := checker.Start[process.World](in)
	wantText(t, err, "have type int, not process.World")

	initial, err := checker.Start[int](in)
	want(t, err, nil)
	*initial[0].State() = 7
	next, err := initial[0].Next()
	want(t, err, nil)
	want(t, fmt.Sprint(*initial[0].State(), *next[0].State(), *next[1].State(), next[1].Path(), next[1].Event().Action), "0 1 3 [0 1]b")
	violated, err := next[1].Violated()
	want(t, fmt.Sprint(violated, err), "[small] <nil>")

	last, err := next[0].Next()
	wantText(t, err, `action "c" panicked`)
	want(t, len(last), 1)
}

func TestACursorGivesMessagesAndLocalStatesWithTheirTypes(t *testing.T) {
	initial, err := checker.Start[process.World](instance(t, adder))
	want(t, err, nil)
	sent, _ := initial[0].Next()
	want(t, *process.Sent[int](sent[0])[0].Message, 1)
	_, received := process.Received[int](sent[0])
	want(t, received, false)
	next, _ := sent[0].Next()
	got := next[slices.IndexFunc(next, func(c process.Cursor) bool { return c.Event().Action == "receive" })]
	m, _ := process.Received[int](got)
	want(t, fmt.Sprint(m.From, m.To, *m.Message, *process.StateAt[int](got, "p1")), "0 1 1 1")
}

// adder has p0 send 1 and 2 to p1, which adds them up.
func adder(s *checker.Settings) checker.Checkable {
	sys := process.New[int](s)
	nodes := process.NewRole(sys, "p", 2, 0)
	nodes.Action("send", process.Optional, func(p *process.Self[int, int]) bool { return *p.State < 2 }, func(p *process.Self[int, int]) {
		*p.State++
		p.Send(1, *p.State)
	}).Only(checker.SetOf(0))
	nodes.Receive(func(p *process.Self[int, int], _ process.ID, m int) { *p.State += m })
	return sys
}

// Allocations stand for time, which a test cannot measure.
func TestAStepOfACursorCostsTheSameOnALongRun(t *testing.T) {
	initial, _ := checker.Start[int](instance(t, just(drawn("a 0>1>0"))))
	c := initial[0]
	step := func() {
		next, _ := c.Next()
		c = next[0]
		_, _ = c.Violated()
	}
	early := testing.AllocsPerRun(10, step)
	for range 2000 {
		step()
	}
	if late := testing.AllocsPerRun(10, step); late > early {
		t.Errorf("a step takes %v allocations at first, and %v later", early, late)
	}
}
