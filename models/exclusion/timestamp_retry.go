package exclusion

import (
	"mcheck/checker"
	"mcheck/checker/mutex"
	"mcheck/checker/process"
)

// TimestampRetry is Attempt3Retry with a logical time on each request.
var TimestampRetry = checker.Model{
	Name:    "timestamp-retry",
	Summary: "back off and retry, with a timestamp on each request",
	Doc: `attempt3-retry with logical clocks. A request gets a stamp, and keeps it through
all its retries, so that it grows older than any newcomer.

As written, the stamps travel but no rule reads them, and the livelock is still
there. A tie is broken only when the answer depends on which request is older.

Worth trying:
  rule=repaired            grant the older request, and the livelock is gone
  rule=repaired chats=1    requests are served in causal order too` + fromSlides,
	Build: timestampRetry,
}

func timestampRetry(s *checker.Settings) checker.Checkable {
	type node struct {
		Phase        phase
		Clock, Stamp process.Time
		Answered     process.Set
		Rejected     bool
		Done         int
	}
	type self = process.Self[node, stamped]
	n, requesters := size(s, 64)
	rounds := s.Int("rounds", 1, 1, 1000, "how many times each process may enter")
	repaired := s.Choice("rule", "whether a process compares stamps before it answers", "as-written", "repaired") == "repaired"

	ask := func(p *self) {
		p.State.Phase = waiting
		p.Broadcast(stamped{"REQ", p.State.Stamp})
	}
	grants := func(p *self, from process.ID, stamp process.Time) bool {
		if repaired {
			return p.State.Phase == idle || p.State.Phase != critical && older(stamp, from, p.State.Stamp, p.ID)
		}
		return p.State.Phase == idle || p.State.Phase == backedOff
	}
	answered := func(p *self) bool { return p.State.Phase == waiting && p.State.Answered == p.Others() }

	sys := process.New[stamped](s)
	nodes := process.NewRole(sys, "p", n, node{Phase: idle})
	nodes.Action("request", process.Optional,
		func(p *self) bool { return p.State.Phase == idle && p.ID < requesters && p.State.Done < rounds },
		func(p *self) {
			p.State.Clock++
			p.State.Stamp = p.State.Clock
			ask(p)
		})
	nodes.Action("retry", process.Obligatory, func(p *self) bool { return p.State.Phase == backedOff }, ask)
	nodes.Receive(func(p *self, from process.ID, m stamped) {
		p.State.Clock = max(p.State.Clock, m.Stamp)
		switch m.Kind {
		case "REQ":
			if grants(p, from, m.Stamp) {
				p.Send(from, stamped{Kind: "GRANT"})
			} else {
				p.Send(from, stamped{Kind: "REJECT"})
			}
		case "GRANT":
			p.State.Answered.Add(from)
		case "REJECT":
			p.State.Answered.Add(from)
			p.State.Rejected = true
		}
	})
	nodes.Action("abort", process.Obligatory,
		func(p *self) bool { return answered(p) && p.State.Rejected },
		func(p *self) { p.State.Phase, p.State.Answered, p.State.Rejected = backedOff, 0, false })
	nodes.Action("enter", process.Obligatory,
		func(p *self) bool { return answered(p) && !p.State.Rejected },
		func(p *self) { p.State.Phase = critical })
	nodes.Action("exit", process.Obligatory,
		func(p *self) bool { return p.State.Phase == critical },
		func(p *self) {
			p.State.Phase, p.State.Answered, p.State.Stamp = idle, 0, 0
			p.State.Done++
		})

	mutex.Require(nodes,
		func(v *node) bool { return v.Phase == waiting || v.Phase == backedOff },
		func(v *node) bool { return v.Phase == critical },
	).Chats(s, func(v *node) stamped { return stamped{"CHAT", v.Clock} })
	return sys
}
