package elections

import (
	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/traces"
)

// Ring takes a roll call round a ring, and then announces the highest name on it.
var Ring = checker.Model{
	Name:    "ring-election",
	Summary: "take a roll call round a ring, and announce the highest",
	Doc: `The coordinator, the highest process, is down. Whoever notices sends ELECTION
round the ring, past the dead, to collect the names of the living. When it comes
home, COORDINATOR goes round with the highest of them.

Two elections at once waste messages and do no harm. The danger is a message that
only its origin may take off the ring, because the origin can die first. The
repaired rule lets any process stop a message that it has seen before.

Worth trying:
  n=8 starter=2 second=5      the classroom example, with two elections
  rule=as-written crashes=1   an orphaned ELECTION circles for ever
  losses=1                    a timeout makes up for the lost message
  recoveries=1                the old coordinator returns, and an election that
                              missed it is announced last`,
	Build: ring,
}

func ring(s *checker.Settings) checker.Checkable {
	type node struct{ Leader process.ID }
	type ELECTION struct {
		Origin  process.ID
		Visited process.Set
	}
	type COORDINATOR struct {
		Origin, Winner process.ID
		Visited        process.Set
	}
	type self = process.Self[node, any]
	n, starters := size(s)
	top := process.ID(n - 1)
	repaired := s.Choice("rule", "who stops a message: anyone who has seen it, or only its origin", "repaired", "as-written") == "repaired"

	pass := func(p *self, m any) {
		next := (p.ID + 1) % process.ID(n)
		for !p.IsUp(next) {
			next = (next + 1) % process.ID(n)
		}
		p.Send(next, m)
	}
	elect := func(p *self) {
		p.State.Leader = process.Nobody
		pass(p, ELECTION{p.ID, checker.SetOf(p.ID)})
	}
	home := func(p *self, origin process.ID, visited process.Set) bool {
		if repaired {
			return visited.Has(p.ID)
		}
		return origin == p.ID
	}

	sys := process.New[any](s)
	nodes := process.NewRole(sys, "p", n, node{process.Nobody})
	nodes.StartDown(top)
	nodes.Start(func(p *self) {
		p.State.Leader = top
		if starters.Has(p.ID) {
			elect(p)
		}
	})
	nodes.Recover(elect)
	nodes.Receive(func(p *self, _ process.ID, message any) {
		switch m := message.(type) {
		case ELECTION:
			if !home(p, m.Origin, m.Visited) {
				m.Visited.Add(p.ID)
				pass(p, m)
				return
			}
			p.State.Leader = m.Visited.Max()
			pass(p, COORDINATOR{p.ID, p.State.Leader, checker.SetOf(p.ID)})
		case COORDINATOR:
			if !home(p, m.Origin, m.Visited) {
				p.State.Leader = m.Winner
				m.Visited.Add(p.ID)
				pass(p, m)
			}
		}
	})
	nodes.Timeout("elect", func(p *self) bool { return p.State.Leader == process.Nobody || !p.IsUp(p.State.Leader) }, elect).Accurate()

	requireElection(nodes, func(v *node) process.ID { return v.Leader })
	nodes.Phases(func(v *node) traces.Phase {
		if v.Leader == process.Nobody {
			return traces.Phase{Name: "electing"}
		}
		return traces.Phase{}
	})
	return sys
}
