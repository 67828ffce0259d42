package checker_test

import (
	"fmt"
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/models/agreement"
	"mcheck/properties"
)

func TestPaxosMarksTheAcceptorsSteps(t *testing.T) {
	in, err := agreement.Paxos.Configure(map[string]string{"bug": "own-value"})
	want(t, err, nil)
	r, err := in.Check(t.Context(), checker.Options{Properties: []string{"agreement"}})
	want(t, err, nil)
	var acceptors []int
	for i, step := range r.Trace().Steps {
		if step.Process[0] == 'a' {
			acceptors = append(acceptors, i+1)
		}
	}
	want(t, fmt.Sprint(r.Trace().Visible), fmt.Sprint(acceptors))
	want(t, len(r.Trace().Causes), 14) // a shortest run needs every step
}

func TestMarksOfARunWithSpareSteps(t *testing.T) {
	type self = process.Self[int, int]
	// The run is: p2 idles, p0 tells p1, p2 idles, p1 hears it, p1 acts.
	marks := func(broken func(*process.Role[int, int], *process.World) bool, needsP2 bool) string {
		in := instance(t, func(s *checker.Settings) checker.Checkable {
			sys := process.New[int](s)
			nodes := process.NewRole(sys, "p", 3, 0)
			is := func(id process.ID, n int) func(*self) bool {
				return func(p *self) bool { return p.ID == id && *p.State == n }
			}
			nodes.Action("idle", process.Optional, func(p *self) bool { return p.ID == 2 }, func(p *self) { *p.State++ })
			nodes.Action("tell", process.Optional, is(0, 0), func(p *self) { *p.State = 1; p.Send(1, 0) })
			nodes.Receive(func(p *self, _ process.ID, _ int) { *p.State = 1 })
			act := nodes.Action("act", process.Optional, is(1, 1), func(p *self) { *p.State = 2 })
			if needsP2 {
				act.When(func(w *process.World) bool { return *nodes.State(w, 2) > 0 })
			}
			sys.Require(properties.Invariant("fine", func(w *process.World) bool { return !broken(nodes, w) }))
			return sys
		})
		path := checker.Path{0, 1, 0, 1, 0, 0}
		if needsP2 {
			path[5] = 1 // an action that looks at the world is listed last
		}
		trace, err := in.Trace(t.Context(), path)
		want(t, err, nil)
		return fmt.Sprint(trace.Decisive(), trace.Visible, trace.Causes)
	}
	acted := func(nodes *process.Role[int, int], w *process.World) bool { return *nodes.State(w, 1) == 2 }
	want(t, marks(acted, false), "5 [4 5] [2 4 5]")
	want(t, marks(acted, true), "5 [4 5] []") // no message shows what the guard needs, so nothing is claimed
	want(t, marks(func(nodes *process.Role[int, int], w *process.World) bool {
		return acted(nodes, w) && *nodes.State(w, 2) == 2
	}, false), "5 [1 3 4 5] [1 2 3 4 5]")
	want(t, marks(func(_ *process.Role[int, int], w *process.World) bool { return w.InFlight() > 0 }, false), "2 [2] [2]")
}
