package process_test

import (
	"errors"
	"sync"
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/internal/ranks"
	"mcheck/properties"
)

type relayRunner struct{ Lane, Step int }

var errBaton = errors.New("baton")

// relayRace begins with many runs, which then become one. That ends, too deep for a walk, with a sentinel
// for the first runner. Its early steps are eager only for a process that can try that message out.
var relayRace = checker.Model{Name: "relay", Build: func(s *checker.Settings) checker.Checkable {
	const lanes, firstLeg, secondLeg = 300, 4, 400
	type self = process.Self[relayRunner, any]
	sys := process.New[any](s)
	first, second := process.NewRole(sys, "first", 1, relayRunner{}), process.NewRole(sys, "second", 1, relayRunner{})
	first.Action("run", process.Obligatory, func(p *self) bool { return p.State.Step < firstLeg }, func(p *self) {
		p.State.Step++
		switch p.State.Step {
		case 1:
			p.State.Lane = p.Between(1, lanes)
		case firstLeg:
			p.State.Lane = 0
			p.Send(second.ID(0), p.Between(1, 2))
		}
	})
	first.Receive(func(*self, process.ID, any) {})
	second.Receive(func(p *self, _ process.ID, _ any) { p.State.Step = 1 })
	second.Action("run", process.Obligatory, func(p *self) bool { return p.State.Step > 0 && p.State.Step < secondLeg }, func(p *self) {
		p.State.Step++
		if p.State.Step == secondLeg {
			p.Send(first.ID(0), errBaton)
		}
	})
	sys.Require(properties.Invariant("true", func(*process.World) bool { return true }))
	return sys
}}

func TestTryingOutAMessageThatOnlyAnotherProcessHasMade(t *testing.T) {
	o := checker.Options{Search: checker.Reduced, Workers: 1, Fingerprint: "relay", Checkpoint: t.TempDir()}
	want, err := configure(t, relayRace, "").Check(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	resumed, err := configure(t, relayRace, "").Check(t.Context(), o)
	if err != nil || resumed.Resumed == 0 || resumed.States != want.States {
		t.Errorf("resuming gives %+v, %v; want %d states", resumed, err, want.States)
	}
	o.Checkpoint = ""
	holdsOnRanks(t, relayRace, "", o, "true", want.States)
}

// A rank rebuilds the objects that others have made from the histories that they publish.
func TestObjectsOnRanks(t *testing.T) {
	const settings = "crashes=1 recoveries=1"
	for _, search := range []checker.Search{checker.BreadthFirst, checker.Reduced} {
		o := checker.Options{Search: search, Workers: 2, Fingerprint: "election"}
		want, err := configure(t, election, settings).Check(t.Context(), o)
		if err != nil {
			t.Fatal(err)
		}
		holdsOnRanks(t, election, settings+" objects=true", o, "one-leader", want.States)
	}
}

func holdsOnRanks(t *testing.T, m checker.Model, settings string, o checker.Options, property string, states int) {
	var running sync.WaitGroup
	for _, g := range ranks.InProcess(3) {
		in := configure(t, m, settings)
		running.Go(func() {
			got, err := in.Check(ranks.With(t.Context(), g), o)
			_, err = g.Close(err)
			if err != nil {
				t.Error(err)
			} else if got.States != states || got.Property(property).Verdict != checker.Holds {
				t.Errorf("by %s, rank %d has %d states and is %s; want %d and holds", o.Search, g.Rank, got.States, got.Verdict(), states)
			}
		})
	}
	running.Wait()
}
