package clocks

import (
	"fmt"
	"strings"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

// ReplicatedAccount applies two updates that do not commute.
var ReplicatedAccount = checker.Model{
	Name:    "replicated-account",
	Summary: "replicas stay equal only if they apply updates in one order",
	Doc: `Every process holds a copy of a balance of 1000. p0 may deposit 100, and p1 may add
1% interest. The deposit first gives 1111 and the interest first gives 1110.
Either is right, provided that every replica picks the same.

The updates travel by total-order-multicast, with stamps such as 1.p0, and each
replica applies an update when it delivers it.

Worth trying:
  order=arrival      each replica applies updates as they come, and they diverge
  network=unordered  the multicast itself needs FIFO channels`,
	Build: replicatedAccount,
}

type update string

const (
	deposit  update = "deposit"
	interest update = "interest"
)

// updateOf gives each issuer's update.
var updateOf = [...]update{deposit, interest}

// notice is a message about an update. With order=arrival it has no stamps.
type notice struct {
	Update update
	cast
}

func (m notice) String() string {
	switch name := strings.ToUpper(string(m.Update)); {
	case m.Ack:
		return fmt.Sprintf("ACK(%s, at %d)", m.Update, m.Counter)
	case m.Counter > 0:
		return fmt.Sprintf("%s(%v)", name, m.Data)
	default:
		return name
	}
}

type replica struct {
	Balance int
	Applied []update
	Issued  bool
	Order   *member // nil with order=arrival
}

func (r *replica) apply(u update) {
	r.Applied = append(r.Applied, u)
	if u == deposit {
		r.Balance += 100
	} else {
		r.Balance += r.Balance / 100
	}
}

func (r *replica) applyDelivered() {
	for _, data := range r.Order.Delivered {
		r.apply(updateOf[data.Sender])
	}
	r.Order.Delivered = nil
}

func replicatedAccount(s *checker.Settings) checker.Checkable {
	type self = process.Self[replica, notice]
	n := s.Int("n", 2, 2, 64, "the number of replicas")
	total := s.Choice("order", "whether updates are applied in one total order, or as they arrive", "total", "arrival") == "total"

	initial := replica{Balance: 1000}
	if total {
		initial.Order = &member{}
	}
	sys := process.New[notice](s, process.Without("the multicast assumes that nothing fails"))
	replicas := process.NewRole(sys, "p", n, initial)
	seatOf := func(p *self) seat {
		return seat{p.ID, p.Others(), func(c cast) { p.Broadcast(notice{updateOf[c.Data.Sender], c}) }}
	}
	for issuer, u := range updateOf {
		replicas.Action(string(u), process.Optional,
			func(p *self) bool { return !p.State.Issued },
			func(p *self) {
				p.State.Issued = true
				if total {
					ackedByAll.multicast(p.State.Order, seatOf(p))
					p.State.applyDelivered()
				} else {
					p.State.apply(u)
					p.Broadcast(notice{Update: u})
				}
			}).Only(checker.SetOf(process.ID(issuer)))
	}
	replicas.Receive(func(p *self, from process.ID, m notice) {
		if total {
			ackedByAll.receive(p.State.Order, seatOf(p), from, m.cast)
			p.State.applyDelivered()
		} else {
			p.State.apply(m.Update)
		}
	})

	requireAgreement(replicas)
	return sys
}

func requireAgreement(replicas *process.Role[replica, notice]) {
	// ending returns a replica that has applied both updates and holds this balance.
	ending := func(w *process.World, balance int) process.ID {
		for id, r := range replicas.All(w) {
			if len(r.Applied) == 2 && r.Balance == balance {
				return id
			}
		}
		return process.Nobody
	}
	allEnd := func(balance int, first update) properties.Property[process.World] {
		return properties.Reachable(fmt.Sprint("ends-", balance), func(w *process.World) bool {
			return replicas.Count(w, func(r *replica) bool { return len(r.Applied) == 2 && r.Balance == balance }) == replicas.Len()
		}).
			Meaning(fmt.Sprintf("Every replica can end with %d.", balance)).
			Explain(func(*process.World) string {
				return fmt.Sprintf("Every replica applied the %s first, and holds %d.", first, balance)
			})
	}
	caughtUp := func(w *process.World) bool {
		issued := replicas.Count(w, func(r *replica) bool { return r.Issued })
		return replicas.Count(w, func(r *replica) bool { return len(r.Applied) < issued }) == 0
	}

	sys := replicas.System()
	sys.Predicate("caught-up", caughtUp)
	sys.Require(
		properties.Invariant("replicas-agree", func(w *process.World) bool {
			return ending(w, 1111) == process.Nobody || ending(w, 1110) == process.Nobody
		}).
			Meaning("Replicas that have applied both updates hold the same balance.").
			Explain(func(w *process.World) string {
				return fmt.Sprintf("p%d applied the deposit first and holds 1111, but p%d applied the interest first and holds 1110.",
					ending(w, 1111), ending(w, 1110))
			}),
		allEnd(1111, deposit),
		allEnd(1110, interest),
		properties.LeadsTo("all-applied", func(w *process.World) bool { return !caughtUp(w) }, caughtUp).
			Meaning("Every replica applies every update that is issued."),
	)
}
