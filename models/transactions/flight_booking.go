package transactions

import (
	"fmt"
	"slices"

	"mcheck/checker"
	"mcheck/properties"
)

// FlightBooking books a trip of three legs as one transaction.
var FlightBooking = checker.Model{
	Name:    "flight-booking",
	Summary: "a trip of three legs is booked whole or not at all",
	Doc: "Each customer reserves a seat on three legs in turn, and gives up at a leg that is full. " +
		"A transaction has to leave nothing behind when it aborts, and show nothing before it commits. " +
		"A private workspace does both, provided that the commit looks at the table again.\n" +
		"Try undo=none customers=1 last-seats=0 for a trip that strands two seats, undo=rollback for " +
		"one that cleans up but is seen meanwhile, and commit=blind for a seat that is sold twice.",
	Build: flightBooking,
}

const legs = 3

type airline struct {
	Seats     seating
	Customers checker.PerID[customer]
}

// seating says who holds a seat on each leg.
type seating struct{ Leg1, Leg2, Leg3 checker.Set }

func (t *seating) on(leg int) *checker.Set {
	return [...]*checker.Set{&t.Leg1, &t.Leg2, &t.Leg3}[leg-1]
}

func (t *seating) heldBy(id checker.ID) (held int) {
	for leg := 1; leg <= legs; leg++ {
		if t.on(leg).Has(id) {
			held++
		}
	}
	return held
}

// customer has reserved the legs before NextLeg, in the table or in private.
type customer struct {
	Status  status
	NextLeg int
}

func flightBooking(settings *checker.Settings) checker.Checkable {
	type state = airline
	n := settings.Int("customers", 2, 1, mostTransactions, "the number of customers")
	seats := settings.Int("seats", 2, 0, 1000, "the seats on each of legs 1 and 2")
	capacity := map[int]int{1: seats, 2: seats, 3: settings.Int("last-seats", 1, 0, 1000, "the seats on leg 3")}
	undo := settings.Choice("undo", "keep reservations private until the commit, take them back on abort, or leave them", "workspace", "rollback", "none")
	checked := settings.Choice("commit", "whether a workspace's commit first checks that no leg has filled up", "checked", "blind") == "checked"

	full := func(s *state, leg int) bool { return s.Seats.on(leg).Len() >= capacity[leg] }
	// blocked reports whether a customer's next step, to reserve or to commit, finds a full leg.
	blocked := func(s *state, c customer) bool {
		if c.NextLeg <= legs {
			return full(s, c.NextLeg)
		}
		return undo == "workspace" && checked && (full(s, 1) || full(s, 2) || full(s, 3))
	}

	sys := checker.New(state{Customers: slices.Repeat([]customer{{NextLeg: 1}}, n)})
	sys.NameIDs(names(n)...)
	for id := range checker.ID(n) {
		step := func(action string, when func(*state, customer) bool, do func(*state, *customer)) {
			sys.Action(action, checker.Obligatory,
				func(s *state) bool { return s.Customers[id].Status == running && when(s, s.Customers[id]) },
				func(s *state) { do(s, &s.Customers[id]) }).By(name(id)).FairAs(name(id))
		}
		for leg := 1; leg <= legs; leg++ {
			step(fmt.Sprint("reserve leg ", leg), func(s *state, c customer) bool { return c.NextLeg == leg && !blocked(s, c) }, func(s *state, c *customer) {
				c.NextLeg++
				if undo != "workspace" {
					s.Seats.on(leg).Add(id)
				}
			})
		}
		step("abort", blocked, func(s *state, c *customer) {
			c.Status = aborted
			for leg := 1; leg <= legs && undo == "rollback"; leg++ {
				s.Seats.on(leg).Remove(id)
			}
		})
		step("commit", func(s *state, c customer) bool { return c.NextLeg > legs && !blocked(s, c) }, func(s *state, c *customer) {
			c.Status = committed
			for leg := 1; leg <= legs && undo == "workspace"; leg++ {
				s.Seats.on(leg).Add(id)
			}
		})
		sys.Predicate(fmt.Sprint("committed", number(id)), func(s *state) bool { return s.Customers[id].Status == committed })
		sys.Predicate(fmt.Sprint("aborted", number(id)), func(s *state) bool { return s.Customers[id].Status == aborted })
	}

	sys.Require(
		never("atomic", func(s *state) string { return s.wrongSeats(committed, legs) + s.wrongSeats(aborted, 0) }).
			Meaning("A customer who has committed holds every leg, and one who has aborted holds none."),
		never("isolated", func(s *state) string { return s.wrongSeats(running, 0) }).
			Meaning("The table shows no seat of a customer who is still booking."),
		never("no-overbooking", func(s *state) string {
			for leg := 1; leg <= legs; leg++ {
				if sold := s.Seats.on(leg).Len(); sold > capacity[leg] {
					return fmt.Sprintf("Leg %d is sold to %d customers, but has room for %d.", leg, sold, capacity[leg])
				}
			}
			return ""
		}).Meaning("No leg is sold to more customers than it has seats."),
		properties.Reachable("can-commit", func(s *state) bool {
			return slices.ContainsFunc(s.Customers, func(c customer) bool { return c.Status == committed })
		}).Meaning("Some customer can get the whole trip.").
			Explain(func(*state) string { return "A customer has booked all three legs and committed." }),
	)
	return sys
}

// wrongSeats describes a customer of this status who does not hold so many seats.
func (s *airline) wrongSeats(when status, seats int) string {
	for id, c := range s.Customers {
		if held := s.Seats.heldBy(checker.ID(id)); c.Status == when && held != seats {
			state := map[status]string{running: "has not committed", committed: "has committed", aborted: "has aborted"}[when]
			return fmt.Sprintf("%s %s, yet everyone can see it in the table on %d of the %d legs.", name(checker.ID(id)), state, held, legs)
		}
	}
	return ""
}
