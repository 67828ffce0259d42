package clocks

import (
	"fmt"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

// Berkeley makes clocks agree on their average.
var Berkeley = checker.Model{
	Name:    "berkeley",
	Summary: "a daemon polls every clock and moves them all to the average",
	Doc: `p0 polls the other clocks, averages them with its own, and tells each how much to
add. No one knows UTC, so the clocks end up near each other, not near the truth.

A reading ages on its way to p0, which leaves a skew of up to delay. A
correction that says "add 2" is as good late as early; one that says "it is now
5" is not.

Worth trying:
  correction=absolute  the corrections go stale in transit
  delay=0              the clocks agree exactly, and are still wrong`,
	Hint:  "exact needs delay=0, and on-utc fails by design: averaging gives agreement, not the right time.",
	Build: berkeley,
}

type pollKind string

const (
	poll    pollKind = "POLL"
	reading pollKind = "READING"
	addThis pollKind = "ADD"
	setTo   pollKind = "SET"
)

type pollMessage struct {
	Kind  pollKind
	Value int
	Age   int // in ticks
}

func (m pollMessage) String() string {
	if m.Kind == poll {
		return string(poll)
	}
	return fmt.Sprintf("%s(%d)", m.Kind, m.Value)
}

type polledClock struct {
	Clock     int
	Corrected bool
	// Only the daemon uses these.
	Polled bool
	Diff   map[process.ID]int
}

func berkeley(s *checker.Settings) checker.Checkable {
	type self = process.Self[polledClock, pollMessage]
	n := s.Int("n", 3, 2, 64, "the number of processes; p0 is the daemon")
	spread := s.Int("spread", 2, 0, 10_000, "the most that a clock is ahead of real time at the start")
	delay := s.Int("delay", 1, 0, 10_000, "the most ticks that a poll or a reading takes")
	correctionDelay := s.Int("correction-delay", 2, 0, 10_000, "the most ticks that a correction takes")
	relative := s.Choice("correction", "whether a correction is an amount to add or a time to adopt", "relative", "absolute") == "relative"

	sys := process.New[pollMessage](s, process.Without("the model is about delay alone"))
	nodes := process.NewRole(sys, "p", n, polledClock{})
	nodes.Start(func(p *self) { p.State.Clock = p.Between(0, spread) })
	nodes.Action("poll", process.Obligatory,
		func(p *self) bool { return !p.State.Polled },
		func(p *self) {
			p.State.Polled = true
			p.Broadcast(pollMessage{Kind: poll})
		}).Only(checker.SetOf(0))

	limit := map[pollKind]int{poll: delay, reading: delay, addThis: correctionDelay, setTo: correctionDelay}
	sys.Global("tick", process.Obligatory,
		func(w *process.World) bool {
			for m := range sys.InTransit(w) {
				if m.Message.Age == limit[m.Message.Kind] {
					return false
				}
			}
			return w.InFlight() > 0
		},
		func(w *process.World, _ *checker.Step) {
			for _, p := range nodes.All(w) {
				p.Clock++
			}
			for m := range sys.InTransit(w) {
				m.Message.Age++
			}
		})

	average := func(p *self) {
		sum := 0
		for id := range p.Others().All() {
			sum += p.State.Diff[id]
		}
		mean := sum / n
		if sum%n < 0 {
			mean-- // round down, not towards zero
		}
		p.Notef("the mean difference is %d", mean)
		p.State.Clock += mean
		for id := range p.Others().All() {
			if relative {
				p.Send(id, pollMessage{Kind: addThis, Value: mean - p.State.Diff[id]})
			} else {
				p.Send(id, pollMessage{Kind: setTo, Value: p.State.Clock})
			}
		}
		p.State.Corrected = true
	}
	nodes.Receive(func(p *self, from process.ID, m pollMessage) {
		switch m.Kind {
		case poll:
			p.Send(from, pollMessage{Kind: reading, Value: p.State.Clock})
		case reading:
			p.State.Diff[from] = m.Value - p.State.Clock
			if len(p.State.Diff) == n-1 {
				average(p)
			}
		case addThis:
			p.State.Clock, p.State.Corrected = p.State.Clock+m.Value, true
		case setTo:
			p.State.Clock, p.State.Corrected = m.Value, true
		}
	})

	requireBerkeley(nodes, delay)
	return sys
}

func requireBerkeley(nodes *process.Role[polledClock, pollMessage], delay int) {
	sys := nodes.System()
	utc := process.Observe(sys, "utc", 0, func(now *int, e *process.Event[pollMessage, struct{}]) {
		if e.Action == "tick" {
			*now++
		}
	})
	finished := func(w *process.World) bool {
		return nodes.Count(w, func(p *polledClock) bool { return !p.Corrected }) == 0
	}
	clocks := func(w *process.World) (all []int) {
		for _, p := range nodes.All(w) {
			all = append(all, p.Clock)
		}
		return all
	}

	sys.Predicate("finished", finished)
	sys.Require(
		properties.Invariant("agree", func(w *process.World) bool { return !finished(w) || spreadOf(clocks(w)) <= delay }).
			Meaning("After the round, no two clocks differ by more than delay.").
			Explain(func(w *process.World) string {
				return fmt.Sprintf("After the round %s, and the delay of a reading explains at most %d.", furthestApart(clocks(w)), delay)
			}),
		properties.Invariant("exact", func(w *process.World) bool { return !finished(w) || spreadOf(clocks(w)) == 0 }).
			Meaning("After the round, all clocks are equal.").
			Explain(func(w *process.World) string {
				return fmt.Sprintf("After the round %s, since a time grew old in transit.", furthestApart(clocks(w)))
			}),
		properties.Invariant("on-utc", func(w *process.World) bool {
			return !finished(w) || nodes.Count(w, func(p *polledClock) bool { return p.Clock != *utc.State(w) }) == 0
		}).
			Meaning("After the round, every clock shows real time.").
			Explain(func(w *process.World) string {
				return fmt.Sprintf("After the round the clocks read %v, but the real time is %d.", clocks(w), *utc.State(w))
			}),
		properties.Eventually("finishes", finished).Meaning("Every clock gets its correction."),
	)
}
