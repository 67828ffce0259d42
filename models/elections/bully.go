package elections

import (
	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/traces"
)

// Bully lets the highest live process silence all the others.
var Bully = checker.Model{
	Name:    "bully",
	Summary: "challenge the higher numbers, and win if none answers",
	Doc: `The coordinator, the highest process, is down. Whoever notices sends ELECTION to
the higher numbers. Any that is alive says OK and takes the election over, and the
one that hears no OK announces itself.

Silence is all the evidence that a winner has, so the algorithm is only as good as
its timeouts. A process that was told OK needs one too, in case the bully dies,
and it has to be the longer one. Even then, a restart can undo an election.

Worth trying:
  n=8 starter=4               the classroom example
  rule=as-written crashes=1   the bully says OK and dies; the rest wait for ever
  rule=impatient              retries drown out the rightful winner's timeout
  timeouts=premature          two winners, and the lower one may prevail
  recoveries=1                the old coordinator returns, and a stale
                              announcement arrives after its own`,
	Build: bully,
}

func bully(s *checker.Settings) checker.Checkable {
	type phase string
	const (
		idle     phase = "idle"
		electing phase = "electing" // it has heard no OK yet
		waiting  phase = "waiting"  // it has, and expects an announcement
	)
	type node struct {
		Phase  phase
		Leader process.ID
	}
	type message string
	type self = process.Self[node, message]
	n, starters := size(s)
	top := process.ID(n - 1)
	rule := s.Choice("rule", "when a process that was told OK tries again: after a long timeout, never, or after a short one",
		"repaired", "as-written", "impatient")

	win := func(p *self) {
		*p.State = node{idle, p.ID}
		p.Broadcast("COORDINATOR")
	}
	elect := func(p *self) {
		if p.ID == top {
			win(p)
			return
		}
		*p.State = node{electing, process.Nobody}
		for higher := p.ID + 1; higher <= top; higher++ {
			p.Send(higher, "ELECTION")
		}
	}

	sys := process.New[message](s, process.AccurateTimeouts())
	nodes := process.NewRole(sys, "p", n, node{idle, process.Nobody})
	nodes.StartDown(top)
	nodes.Start(func(p *self) {
		p.State.Leader = top
		if starters.Has(p.ID) {
			elect(p)
		}
	})
	nodes.Recover(elect)
	nodes.Receive(func(p *self, from process.ID, m message) {
		switch m {
		case "ELECTION":
			p.Send(from, "OK")
			if p.State.Phase != electing {
				elect(p)
			}
		case "OK":
			if p.State.Phase == electing {
				p.State.Phase = waiting
			}
		case "COORDINATOR":
			*p.State = node{idle, from}
		}
	})
	nodes.Timeout("win", func(p *self) bool { return p.State.Phase == electing }, win)

	// A long timeout outlasts every short one.
	long := func(w *process.World) bool {
		return nodes.Count(w, func(v *node) bool { return v.Phase == electing }) == 0
	}
	leaderIsDown := func(p *self) bool { return p.State.Phase == idle && !p.IsUp(p.State.Leader) }
	nodes.Timeout("replace-leader", leaderIsDown, elect).Accurate().When(long)
	if rule != "as-written" {
		retry := nodes.Timeout("retry", func(p *self) bool { return p.State.Phase == waiting }, elect).Accurate()
		if rule == "repaired" {
			retry.When(long)
		}
	}

	requireElection(nodes, func(v *node) process.ID { return v.Leader })
	nodes.Phases(func(v *node) traces.Phase {
		if v.Phase == idle {
			return traces.Phase{}
		}
		return traces.Phase{Name: string(v.Phase), Strong: v.Phase == electing}
	})
	return sys
}
