package clocks

import (
	"cmp"
	"fmt"
	"slices"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

// TotalOrderMulticast delivers multicasts in the order of their Lamport stamps.
var TotalOrderMulticast = checker.Model{
	Name:    "total-order-multicast",
	Summary: "Lamport stamps and acknowledgements make all deliver in one order",
	Doc: `A multicast carries a Lamport stamp, written 2.p1 for counter 2 at p1. Everyone
queues it by stamp, and those who receive it acknowledge it to all. The head of
a queue is delivered once everyone but its sender has acknowledged it: on FIFO
channels, nothing with an earlier stamp can then be on its way.

A rule that is often taught waits instead for a later message from every other
process. That is safe, but a sender with nothing more to say blocks everyone.

Worth trying:
  rule=as-written    a lone multicast is never delivered
  rule=data-only     the same, when acknowledgements do not count as later messages
  network=unordered  an acknowledgement overtakes earlier data, and the orders differ
  losses=1           one lost message stops delivery for good`,
	Build: totalOrderMulticast,
}

// lamportStamp is a counter, with the process's number to break ties.
type lamportStamp struct {
	Counter int
	Sender  process.ID
}

func (a lamportStamp) compare(b lamportStamp) int {
	return cmp.Or(cmp.Compare(a.Counter, b.Counter), cmp.Compare(a.Sender, b.Sender))
}

func (a lamportStamp) String() string { return fmt.Sprintf("%d.p%d", a.Counter, a.Sender) }

// cast is data or an acknowledgement.
type cast struct {
	Ack     bool
	Counter int          // its sender's clock
	Data    lamportStamp // the multicast that it is, or that it acknowledges
}

func (m cast) String() string {
	if m.Ack {
		return fmt.Sprintf("ACK(%v, at %d)", m.Data, m.Counter)
	}
	return fmt.Sprintf("DATA(%v)", m.Data)
}

// deliveryRule says when the head of a queue is delivered.
type deliveryRule string

const (
	ackedByAll      deliveryRule = "repaired"
	laterFromAll    deliveryRule = "as-written"
	laterDataOfEach deliveryRule = "data-only"
)

// member is a process of the group.
type member struct {
	Clock     int
	Sent      int                          // its own multicasts
	Queue     []lamportStamp               // sorted
	Acks      map[lamportStamp]process.Set // for the repaired rule
	Latest    map[process.ID]int           // for the others: the highest counter from each process
	Delivered []lamportStamp
}

// seat is what a member's steps need to know of its process.
type seat struct {
	id        process.ID
	others    process.Set
	broadcast func(cast)
}

func (r deliveryRule) multicast(m *member, at seat) {
	m.Clock, m.Sent = m.Clock+1, m.Sent+1
	data := lamportStamp{m.Clock, at.id}
	m.Queue = append(m.Queue, data)
	at.broadcast(cast{Counter: m.Clock, Data: data})
	r.deliver(m, at)
}

func (r deliveryRule) receive(m *member, at seat, from process.ID, c cast) {
	m.Clock = max(m.Clock, c.Counter) + 1
	if !c.Ack {
		m.Queue = append(m.Queue, c.Data)
		at.broadcast(cast{Ack: true, Counter: m.Clock, Data: c.Data})
	}
	switch {
	case r == ackedByAll && c.Ack:
		m.Acks[c.Data] |= checker.SetOf(from)
	case r == laterFromAll, r == laterDataOfEach && !c.Ack:
		m.Latest[from] = max(m.Latest[from], c.Counter)
	}
	r.deliver(m, at)
}

func (r deliveryRule) deliver(m *member, at seat) {
	slices.SortFunc(m.Queue, lamportStamp.compare)
	for len(m.Queue) > 0 && r.awaited(m, at.others) == 0 {
		delete(m.Acks, m.Queue[0])
		m.Delivered, m.Queue = append(m.Delivered, m.Queue[0]), m.Queue[1:]
	}
}

// awaited returns the processes that the head of the queue still waits to hear from.
func (r deliveryRule) awaited(m *member, others process.Set) (silent process.Set) {
	head := m.Queue[0]
	if r == ackedByAll {
		return others &^ checker.SetOf(head.Sender) &^ m.Acks[head]
	}
	for id := range others.All() {
		if (lamportStamp{m.Latest[id], id}).compare(head) <= 0 {
			silent.Add(id)
		}
	}
	return silent
}

func totalOrderMulticast(s *checker.Settings) checker.Checkable {
	type self = process.Self[member, cast]
	n := s.Int("n", 3, 1, 64, "the number of processes")
	senders := s.Int("senders", min(2, n), 0, n, "how many processes, from p0 on, may multicast")
	messages := s.Int("messages", 1, 0, 1000, "how many multicasts each sender may make")
	rule := deliveryRule(s.Choice("rule", "what delivery waits for: acknowledgements, any later messages, or later data",
		string(ackedByAll), string(laterFromAll), string(laterDataOfEach)))

	sys := process.New[cast](s, process.Without("the algorithm has no answer to it; try losses", process.Duplicates, process.Crashes, process.Recoveries))
	nodes := process.NewRole(sys, "p", n, member{})
	seatOf := func(p *self) seat { return seat{p.ID, p.Others(), p.Broadcast} }
	nodes.Action("multicast", process.Optional,
		func(p *self) bool { return p.State.Sent < messages },
		func(p *self) { rule.multicast(p.State, seatOf(p)) }).Only(checker.Below(senders))
	nodes.Receive(func(p *self, from process.ID, m cast) { rule.receive(p.State, seatOf(p), from, m) })

	requireTotalOrder(nodes, rule)
	return sys
}

func requireTotalOrder(nodes *process.Role[member, cast], rule deliveryRule) {
	disagreeing := func(w *process.World) (_, _ process.ID) {
		for i, a := range nodes.All(w) {
			for j, b := range nodes.All(w) {
				if k := min(len(a.Delivered), len(b.Delivered)); i < j && !slices.Equal(a.Delivered[:k], b.Delivered[:k]) {
					return i, j
				}
			}
		}
		return process.Nobody, process.Nobody
	}
	// lagging returns a process that has not delivered all that has been multicast.
	lagging := func(w *process.World) process.ID {
		sent := 0
		for _, p := range nodes.All(w) {
			sent += p.Sent
		}
		for id, p := range nodes.All(w) {
			if len(p.Delivered) < sent {
				return id
			}
		}
		return process.Nobody
	}
	caughtUp := func(w *process.World) bool { return lagging(w) == process.Nobody }

	sys := nodes.System()
	sys.Predicate("caught-up", caughtUp)
	sys.Require(
		properties.Invariant("same-order", func(w *process.World) bool {
			i, _ := disagreeing(w)
			return i == process.Nobody
		}).
			Meaning("All processes deliver in the same order, though some may be further along.").
			Explain(func(w *process.World) string {
				i, j := disagreeing(w)
				return fmt.Sprintf("p%d has delivered %v, but p%d has delivered %v.", i, nodes.State(w, i).Delivered, j, nodes.State(w, j).Delivered)
			}),
		// There are only so many multicasts, so each is delivered if all are in the end.
		properties.LeadsTo("all-delivered", func(w *process.World) bool { return !caughtUp(w) }, caughtUp).
			Meaning("Every process delivers every multicast.").
			Explain(func(w *process.World) string {
				id := lagging(w)
				p := nodes.State(w, id)
				if len(p.Queue) == 0 {
					return fmt.Sprintf("A multicast never reaches p%d, and nobody will send it again.", id)
				}
				return fmt.Sprintf("p%d never delivers %v: it waits to hear from p%d, which does not have to send anything more.",
					id, p.Queue[0], rule.awaited(p, nodes.IDs()&^checker.SetOf(id)).Max())
			}),
		properties.Reachable("delivers", func(w *process.World) bool {
			return nodes.Count(w, func(p *member) bool { return len(p.Delivered) == 0 }) == 0
		}).
			Meaning("It is possible for every process to deliver something.").
			Explain(func(*process.World) string { return "Every process has delivered a multicast." }),
	)
}
