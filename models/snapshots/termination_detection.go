package snapshots

import (
	"fmt"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
	"mcheck/traces"
)

// TerminationDetection repeats snapshots until one shows that nothing is going on.
var TerminationDetection = checker.Model{
	Name:    "termination-detection",
	Summary: "repeat snapshots until every process answers DONE",
	Doc: `Active processes send each other work, which wakes a passive process up. The
computation has terminated when all are passive and no work is in transit. To
find out, p0 starts a snapshot. Its markers build a tree, and each process tells
its parent DONE, or CONTINUE if it or a descendant caught work in a channel. p0
announces the end on DONE, and otherwise tries again.

That is only sound if DONE also means "I was passive when I recorded". The model
also shows why one needs a snapshot at all: terminated is a stable predicate,
but all-passive is not, since work may still be on its way.

Worth trying:
  rule=as-written        DONE looks at the channels alone
  rule=passive-at-reply  DONE asks whether the process is passive too late
  network=unordered      a marker overtakes work`,
	Hint:  "all-passive fails by design: work in transit can wake a process up.",
	Build: terminationDetection,
}

type signal string

const (
	work        signal = "WORK"
	plainMarker signal = "MARKER"
	childMarker signal = "MARKER(child)"
	done        signal = "DONE"
	carryOn     signal = "CONTINUE"
)

type worker struct {
	Active    bool
	Left      int // how much work it may still send
	Announced bool
	Round     *round // nil between rounds
}

type round struct {
	Parent                     process.ID
	Dirty                      bool
	Markers, Children, Replies process.Set
}

func terminationDetection(s *checker.Settings) checker.Checkable {
	type self = process.Self[worker, signal]
	n := s.Int("n", 2, 1, 64, "the number of processes")
	messages := s.Int("messages", 1, 0, 1000, "how many work messages each process may send")
	rule := s.Choice("rule", "when a process must be passive to answer DONE: on joining, never, or on answering",
		"repaired", "as-written", "passive-at-reply")

	sys := process.New[signal](s, process.Without("the algorithm assumes that nothing fails"))
	workers := process.NewRole(sys, "p", n, worker{Active: true, Left: messages})
	workers.Phases(func(w *worker) traces.Phase {
		if w.Active {
			return traces.Phase{Name: "active"}
		}
		return traces.Phase{}
	})

	join := func(p *self, parent process.ID) {
		p.State.Round = &round{Parent: parent, Dirty: rule == "repaired" && p.State.Active}
		for id := range p.Others().All() {
			if id == parent {
				p.Send(id, childMarker)
			} else {
				p.Send(id, plainMarker)
			}
		}
	}
	leaveIfFinished := func(p *self) {
		r := p.State.Round
		if r == nil || r.Markers != p.Others() || r.Children&^r.Replies != 0 {
			return
		}
		result := done
		if r.Dirty || rule == "passive-at-reply" && p.State.Active {
			result = carryOn
		}
		p.State.Round = nil
		if r.Parent == process.Nobody {
			p.State.Announced = result == done
		} else {
			p.Send(r.Parent, result)
		}
	}

	workers.Action("rest", process.Optional,
		func(p *self) bool { return p.State.Active },
		func(p *self) { p.State.Active = false })
	workers.Action("send-work", process.Optional,
		func(p *self) bool { return p.State.Active && p.State.Left > 0 && n > 1 },
		func(p *self) {
			p.State.Left--
			p.Send(p.OneOf(p.Others()), work)
		})
	workers.Action("start", process.Obligatory,
		func(p *self) bool { return p.State.Round == nil && !p.State.Announced },
		func(p *self) {
			join(p, process.Nobody)
			leaveIfFinished(p)
		}).Only(checker.SetOf(0))
	workers.Receive(func(p *self, from process.ID, m signal) {
		switch r := p.State.Round; m {
		case work:
			p.State.Active = true
			if r != nil && r.Markers != p.Others() {
				r.Dirty = true
			}
		case plainMarker, childMarker:
			if r == nil {
				join(p, from)
			}
			p.State.Round.Markers.Add(from)
			if m == childMarker {
				p.State.Round.Children.Add(from)
			}
		case done, carryOn:
			r.Replies.Add(from)
			r.Dirty = r.Dirty || m == carryOn
		}
		leaveIfFinished(p)
	})

	requireDetection(workers)
	return sys
}

func requireDetection(workers *process.Role[worker, signal]) {
	sys := workers.System()
	firstActive := func(w *process.World) process.ID {
		for id, p := range workers.All(w) {
			if p.Active {
				return id
			}
		}
		return process.Nobody
	}
	firstWork := func(w *process.World) (from, to process.ID) {
		for m := range sys.InTransit(w) {
			if *m.Message == work {
				return m.From, m.To
			}
		}
		return process.Nobody, process.Nobody
	}
	announced := func(w *process.World) bool { return workers.State(w, 0).Announced }
	allPassive := func(w *process.World) bool { return firstActive(w) == process.Nobody }
	terminated := func(w *process.World) bool {
		from, _ := firstWork(w)
		return allPassive(w) && from == process.Nobody
	}

	sys.Predicate("announced", announced)
	sys.Predicate("all-passive", allPassive)
	sys.Predicate("terminated", terminated)
	sys.Require(
		properties.Invariant("sound", func(w *process.World) bool { return !announced(w) || terminated(w) }).
			Meaning("p0 announces the end only when the computation has terminated.").
			Explain(func(w *process.World) string {
				if from, to := firstWork(w); allPassive(w) {
					return fmt.Sprintf("p0 has announced the end, but work is still in transit from p%d to p%d.", from, to)
				}
				return fmt.Sprintf("p0 has announced the end, but p%d is active.", firstActive(w))
			}),
		properties.LeadsTo("detects", terminated, announced).
			Meaning("Once the computation has terminated, p0 announces it."),
		properties.Stable("terminated", terminated).
			Meaning("Once all are passive and no work is in transit, that stays so."),
		properties.Stable("all-passive", allPassive).
			Meaning("Once all are passive, that stays so.").
			Explain(func(w *process.World) string {
				return fmt.Sprintf("Every process was passive, until work that was still in transit woke p%d.", firstActive(w))
			}),
	)
}
