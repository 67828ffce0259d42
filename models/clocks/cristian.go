package clocks

import (
	"cmp"
	"fmt"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

// Cristian sets a clock by asking a time server.
var Cristian = checker.Model{
	Name:    "cristian",
	Summary: "ask a time server, and allow half the round trip for its reply",
	Doc: `A client asks a server for the time, and adds half the round trip to the answer.
It cannot know how the trip was divided, so it may be wrong by half the trip
less the shortest possible delay. It then runs fast or slow until it has made up
the difference, because setting a clock can move it backwards.

A tick is 2 units on a clock, which makes halving exact. If the server takes a
known time to answer, the client leaves that out of the trip. If it asks several
times, it believes the answer with the shortest trip.

Worth trying:
  adjust=set offset=0      even a perfect clock gets set back
  estimate=none            the client lags by the whole delay of the reply
  min-delay=2 max-delay=2  equal delays make the result exact
  handling=2 samples=3     a slow server, and the best of three samples`,
	Hint:  "exact needs equal delays both ways; error-bounded is what the algorithm promises.",
	Build: cristian,
}

const unitsPerTick = 2

type timeMessage struct {
	Reply bool
	Stamp int
	Age   int // in ticks
}

func (m timeMessage) String() string {
	if m.Reply {
		return fmt.Sprintf("TIME(%d)", m.Stamp)
	}
	return "ASK"
}

type timeClient struct {
	Clock, Pending int
	AskedAt        *int // its clock when it asked, while it waits
	Replies        int
	Best           *timeSample
}

type timeSample struct{ Trip, Correction int }

type timeServer struct {
	Clock int
	Busy  *int // the ticks until it answers the request that it holds
}

func cristian(s *checker.Settings) checker.Checkable {
	type (
		asClient = process.Self[timeClient, timeMessage]
		asServer = process.Self[timeServer, timeMessage]
	)
	minDelay := s.Int("min-delay", 1, 0, 10_000, "the fewest ticks that a message takes")
	maxDelay := s.Int("max-delay", 3, minDelay, 10_000, "the most ticks that a message takes")
	offset := s.Int("offset", 4, 0, 10_000, "how far off the client's clock may be at the start")
	halfTrip := s.Choice("estimate", "what the client allows for the reply's delay", "half-trip", "none") == "half-trip"
	slew := s.Choice("adjust", "whether the clock is corrected gradually or at once", "slew", "set") == "slew"
	handling := s.Int("handling", 0, 0, 10_000, "the ticks that the server is known to take before it answers")
	samples := s.Int("samples", 1, 1, 1000, "how many times the client asks, to use the shortest trip")

	sys := process.New[timeMessage](s, process.Without("the model is about delay alone"))
	client := process.NewRole(sys, "client", 1, timeClient{})
	server := process.NewRole(sys, "server", 1, timeServer{})
	client.Start(func(p *asClient) { p.State.Clock = p.Between(-offset, offset) })

	client.Action("ask", process.Obligatory,
		func(p *asClient) bool { return p.State.AskedAt == nil && p.State.Replies < samples },
		func(p *asClient) {
			p.State.AskedAt = new(p.State.Clock)
			p.Send(server.ID(0), timeMessage{})
		})
	client.Accept(func(_ *asClient, _ process.ID, m timeMessage) bool { return m.Age >= minDelay })
	server.Accept(func(_ *asServer, _ process.ID, m timeMessage) bool { return m.Age >= minDelay })

	answer := func(p *asServer) {
		p.State.Busy = nil
		p.Send(client.ID(0), timeMessage{Reply: true, Stamp: p.State.Clock})
	}
	server.Receive(func(p *asServer, _ process.ID, _ timeMessage) {
		p.State.Busy = new(handling)
		if handling == 0 {
			answer(p)
		}
	})
	if handling > 0 {
		server.Action("answer", process.Obligatory, func(p *asServer) bool { return p.State.Busy != nil && *p.State.Busy == 0 }, answer)
	}

	client.Receive(func(p *asClient, _ process.ID, m timeMessage) {
		c := p.State
		trip, target := c.Clock-*c.AskedAt-handling*unitsPerTick, m.Stamp
		if halfTrip {
			target += trip / 2
		}
		if c.Best == nil || trip < c.Best.Trip {
			c.Best = &timeSample{trip, target - c.Clock}
		}
		c.AskedAt, c.Replies = nil, c.Replies+1
		switch {
		case c.Replies < samples:
		case slew:
			c.Pending = c.Best.Correction
		default:
			c.Clock += c.Best.Correction
		}
	})

	both := func(w *process.World) (*timeClient, *timeServer) {
		return client.State(w, client.ID(0)), server.State(w, server.ID(0))
	}
	sys.Global("tick", process.Obligatory,
		func(w *process.World) bool {
			for m := range sys.InTransit(w) { // there is at most one
				return m.Message.Age < maxDelay
			}
			c, t := both(w)
			return c.Pending != 0 || t.Busy != nil && *t.Busy > 0
		},
		func(w *process.World, _ *checker.Step) {
			c, t := both(w)
			d := cmp.Compare(c.Pending, 0)
			t.Clock += unitsPerTick
			c.Clock += unitsPerTick + d
			c.Pending -= d
			if t.Busy != nil {
				*t.Busy--
			}
			for m := range sys.InTransit(w) {
				m.Message.Age++
			}
		})

	requireCristian(sys, both, samples, minDelay)
	return sys
}

func requireCristian(sys *process.System[timeMessage], both func(*process.World) (*timeClient, *timeServer), samples, minDelay int) {
	client := func(w *process.World) *timeClient {
		c, _ := both(w)
		return c
	}
	// wrongBy is the error that is left once the pending correction is made.
	wrongBy := func(w *process.World) int {
		c, t := both(w)
		return c.Clock + c.Pending - t.Clock
	}
	allowed := func(w *process.World) int { return client(w).Best.Trip/2 - minDelay*unitsPerTick }
	corrected := func(w *process.World) bool { return client(w).Replies == samples }
	settled := func(w *process.World) bool { return corrected(w) && client(w).Pending == 0 }
	setBack := process.Observe(sys, "set-back", 0, func(by *int, e *process.Event[timeMessage, struct{}]) {
		if e.Action != "start" {
			*by = max(*by, client(e.Before).Clock-client(e.After).Clock)
		}
	}).Hide()

	sys.Predicate("corrected", corrected)
	sys.Predicate("settled", settled)
	sys.Require(
		properties.Invariant("error-bounded", func(w *process.World) bool { return !corrected(w) || max(wrongBy(w), -wrongBy(w)) <= allowed(w) }).
			Meaning("The corrected clock is off by at most half the round trip less the shortest delay.").
			Explain(func(w *process.World) string {
				return fmt.Sprintf("The corrected clock is %s the server's, but a round trip of %d allows an error of only %d.",
					aheadOrBehind(wrongBy(w)), client(w).Best.Trip, allowed(w))
			}),
		properties.Invariant("exact", func(w *process.World) bool { return !corrected(w) || wrongBy(w) == 0 }).
			Meaning("The corrected clock equals the server's.").
			Explain(func(w *process.World) string {
				return fmt.Sprintf("The corrected clock is %s the server's, since the reply did not take the time that the client allowed for it.",
					aheadOrBehind(wrongBy(w)))
			}),
		properties.Invariant("monotonic", func(w *process.World) bool { return *setBack.State(w) == 0 }).
			Meaning("The client's clock never goes backwards.").
			Explain(func(w *process.World) string {
				return fmt.Sprintf("The client set its clock back by %d, so it will show the same times twice.", *setBack.State(w))
			}),
		properties.Eventually("settles", settled).
			Meaning("The client gets its answer, and finishes correcting its clock."),
	)
}
