package clocks

import (
	"fmt"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

// AtMostOnce rejects duplicates by their timestamps.
var AtMostOnce = checker.Model{
	Name:    "at-most-once",
	Summary: "reject duplicates by timestamp, while forgetting old clients and surviving crashes",
	Doc: `A client stamps each message with its clock, and the server accepts only stamps
later than the last. No copy of a message stamped before G = now - lifetime - skew
can still be in transit, so the server may forget a stamp that old. It writes G
to disk every period ticks. After a crash it rejects every stamp that it could
have accepted before: all up to the saved G plus lifetime + 2*skew + period.

The price is that a new message can be rejected too. Nothing goes wrong without
a duplicate, so the runs worth seeing set duplicates=1.

Worth trying:
  duplicates=1 rule=as-written               a copy has an equal stamp, and passes
  duplicates=1 crashes=1                     safe, but new messages are turned away
  duplicates=1 crashes=1 recovery=one-skew   the margin is too small for a fast client
  duplicates=1 crashes=1 recovery=as-written there is no margin at all
  network=unordered                          an overtaken message is rejected`,
	Hint:  "accepts-after-crash needs crashes=1, and at-most-once is only put to the test with duplicates=1.",
	Build: atMostOnce,
}

type stampedCall struct {
	Stamp int // no two messages have the same one, though a copy does
	Age   int // in ticks
}

func (m stampedCall) String() string { return fmt.Sprintf("CALL(%d)", m.Stamp) }

type caller struct {
	Clock, Left int
	JustSent    bool // in this tick
}

type callee struct {
	Now              int
	Last, Floor      *int
	Disk, SinceWrite int

	// The rest is for the properties: the server never reads it, and no crash clears it.
	Crashes            int
	Accepted           map[int]struct{}
	Twice, TurnedAway  *int // a stamp that was accepted again, or rejected though new
	AcceptedAfterCrash bool
}

func atMostOnce(s *checker.Settings) checker.Checkable {
	type (
		asClient = process.Self[caller, stampedCall]
		asServer = process.Self[callee, stampedCall]
	)
	messages := s.Int("messages", 2, 0, 1000, "how many messages the client may send")
	lifetime := s.Int("lifetime", 2, 0, 10_000, "the most ticks that a message stays in transit")
	skew := s.Int("skew", 1, 0, 10_000, "the most that the two clocks differ by")
	period := s.Int("period", 2, 0, 10_000, "the ticks between writes to disk")
	horizon := s.Int("horizon", 6, 0, 100_000, "the time at which the clocks stop")
	rejectEqual := s.Choice("rule", "whether a stamp equal to the last is rejected, or passes", "repaired", "as-written") == "repaired"
	margin := map[string]int{"repaired": lifetime + 2*skew + period, "one-skew": lifetime + skew + period, "as-written": 0}[s.Choice(
		"recovery", "the margin added to the saved G after a crash: in full, one skew short, or none", "repaired", "one-skew", "as-written")]
	crashes := s.Int("crashes", 0, 0, 1000, "how many times the server may crash and reboot")
	g := func(now int) int { return now - lifetime - skew }

	sys := process.New[stampedCall](s, process.Without("the server reboots in the step in which it crashes", process.Crashes, process.Recoveries))
	client := process.NewRole(sys, "client", 1, caller{Left: messages})
	server := process.NewRole(sys, "server", 1, callee{Disk: g(0)})
	client.Start(func(p *asClient) { p.State.Clock = p.Between(-skew, skew) })

	client.Action("send", process.Optional,
		func(p *asClient) bool { return p.State.Left > 0 && !p.State.JustSent },
		func(p *asClient) {
			p.State.Left, p.State.JustSent = p.State.Left-1, true
			p.Send(server.ID(0), stampedCall{Stamp: p.State.Clock})
		})
	server.Action("write", process.Obligatory,
		func(p *asServer) bool { return p.State.SinceWrite == period },
		func(p *asServer) { p.State.Disk, p.State.SinceWrite = g(p.State.Now), 0 })
	sys.Global("tick", process.Obligatory,
		func(w *process.World) bool {
			for m := range sys.InTransit(w) {
				if m.Message.Age == lifetime {
					return false
				}
			}
			v := server.State(w, server.ID(0))
			return v.Now < horizon && v.SinceWrite < period
		},
		func(w *process.World, _ *checker.Step) {
			c, v := client.State(w, client.ID(0)), server.State(w, server.ID(0))
			c.Clock, c.JustSent = c.Clock+1, false
			v.Now, v.SinceWrite = v.Now+1, v.SinceWrite+1
			for m := range sys.InTransit(w) {
				m.Message.Age++
			}
		})
	server.Receive(func(p *asServer, _ process.ID, m stampedCall) {
		v, t := p.State, m.Stamp
		if v.Floor != nil && t <= *v.Floor || v.Last != nil && (t < *v.Last || t == *v.Last && rejectEqual) {
			p.Notef("rejects it")
			v.noteRejected(t)
		} else {
			p.Notef("accepts it")
			v.Last = new(t)
			v.noteAccepted(t)
		}
	})
	server.Action("forget", process.Optional,
		func(p *asServer) bool { return p.State.Last != nil && *p.State.Last < g(p.State.Now) },
		func(p *asServer) { p.State.Last = nil })
	if crashes > 0 {
		server.Action("crash-and-reboot", process.Optional,
			func(p *asServer) bool { return p.State.Crashes < crashes },
			func(p *asServer) {
				p.State.Last, p.State.Floor = nil, new(p.State.Disk+margin)
				p.State.Crashes++
			})
	}

	requireAtMostOnce(sys, func(w *process.World) *callee { return server.State(w, server.ID(0)) })
	return sys
}

func (v *callee) noteAccepted(stamp int) {
	if _, again := v.Accepted[stamp]; again {
		v.Twice = new(stamp)
	}
	v.Accepted[stamp], v.AcceptedAfterCrash = struct{}{}, v.Crashes > 0
}

func (v *callee) noteRejected(stamp int) {
	if _, duplicate := v.Accepted[stamp]; !duplicate {
		v.TurnedAway = new(stamp)
	}
}

func requireAtMostOnce(sys *process.System[stampedCall], server func(*process.World) *callee) {
	sys.Require(
		properties.Invariant("at-most-once", func(w *process.World) bool { return server(w).Twice == nil }).
			Meaning("No message is accepted twice.").
			Explain(func(w *process.World) string {
				return fmt.Sprintf("The server accepted the message stamped %d, and then accepted its copy too.", *server(w).Twice)
			}),
		properties.Invariant("fresh-accepted", func(w *process.World) bool { return server(w).TurnedAway == nil }).
			Meaning("Only a copy of an accepted message is rejected.").
			Explain(func(w *process.World) string {
				v, why := server(w), "a later message overtook it"
				if v.Floor != nil && *v.TurnedAway <= *v.Floor {
					why = fmt.Sprintf("since its crash it distrusts every stamp up to %d", *v.Floor)
				}
				return fmt.Sprintf("The server rejected the message stamped %d, which it had never accepted: %s.", *v.TurnedAway, why)
			}),
		properties.Reachable("accepts-after-crash", func(w *process.World) bool { return server(w).AcceptedAfterCrash }).
			Meaning("The server can accept a message after it has crashed.").
			Explain(func(w *process.World) string {
				return fmt.Sprintf("After its crash the server accepts the stamp %d, which is above its floor of %d.", *server(w).Last, *server(w).Floor)
			}),
	)
}
