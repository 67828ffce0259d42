package clocks

import (
	"fmt"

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

The updates travel by total-order-multicast: DATA from p0 is the deposit, and
DATA from p1 is the interest.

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

type replica struct {
	Balance int
	Applied []update
	Issued  bool
	member
}

func (r *replica) apply(u update) {
	if r.Applied = append(r.Applied, u); u == deposit {
		r.Balance += 100
	} else {
		r.Balance += r.Balance / 100
	}
}

func replicatedAccount(s *checker.Settings) checker.Checkable {
	type self = process.Self[replica, cast]
	n := s.Int("n", 2, 2, 64, "the number of replicas")
	total := s.Choice("order", "whether updates are applied in one total order, or as they arrive", "total", "arrival") == "total"
	updateOf := []update{deposit, interest} // by issuer

	sys := process.New[cast](s, process.Without("the multicast assumes that nothing fails"))
	replicas := process.NewRole(sys, "p", n, replica{Balance: 1000})
	applyDelivered := func(r *replica) {
		for _, data := range r.Delivered {
			r.apply(updateOf[data.Sender])
		}
		r.Delivered = nil
	}
	for issuer, u := range updateOf {
		replicas.Action(string(u), process.Optional,
			func(p *self) bool { return int(p.ID) == issuer && !p.State.Issued },
			func(p *self) {
				if p.State.Issued = true; total {
					ackedByAll.multicast(&p.State.member, seatOf(p))
					applyDelivered(p.State)
				} else {
					p.State.apply(u)
					p.Broadcast(cast{Data: lamportStamp{Sender: p.ID}})
				}
			})
	}
	replicas.Receive(func(p *self, from process.ID, m cast) {
		if total {
			ackedByAll.receive(&p.State.member, seatOf(p), from, m)
			applyDelivered(p.State)
		} else {
			p.State.apply(updateOf[from])
		}
	})

	requireAgreement(replicas)
	return sys
}

func requireAgreement(replicas *process.Role[replica, cast]) {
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
