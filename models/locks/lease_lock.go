package locks

import (
	"fmt"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

// LeaseLock is a lock service with expiring leases and fencing tokens.
var LeaseLock = checker.Model{
	Name:    "lease-lock",
	Summary: "leases expire under slow clients, and fencing tokens keep the data right",
	Doc: "Each client takes the lock, reads a counter from the store, writes it back one higher, and gives the lock " +
		"up. A lease may expire at any moment, for its holder may be paused, so two clients can both believe that " +
		"they hold the lock. Each lease therefore has a higher token than the last, and the store refuses a token " +
		"lower than one that it has seen.\n" +
		"Try bug=no-fencing, and bug=unfenced-reads, where the store looks at the tokens of writes only.",
	Build: leaseLock,
}

// message is one of the structs below.
type message any

type (
	acquire struct{}
	grant   struct{ Token int }
	release struct{ Token int }
	read    struct{ Token int }
	value   struct{ Token, Counter int }
	write   struct{ Token, Counter int }
	written struct{ Token int }
	refused struct{ Token int }
)

type service struct {
	Holder process.ID
	Token  int // of the latest lease
	Queue  []process.ID
}

type store struct {
	Counter int
	Fence   int // the highest token seen
	Wrote   int // the token of the latest write
	Writes  int // for the property alone
}

type client struct {
	Asked   int
	Waiting bool
	Token   int // of the lease that it believes it holds, or 0
}

func leaseLock(s *checker.Settings) checker.Checkable {
	n := s.Int("n", 2, 1, 32, "the number of clients")
	rounds := s.Int("rounds", 1, 1, 1000, "how many times each client may ask for the lock")
	bug := s.Choice("bug", "which requests the store takes whatever their token", "none", "no-fencing", "unfenced-reads")

	sys := process.New[message](s)
	clients := process.NewRole(sys, "client", n, client{})
	lock := process.NewRole(sys, "lock", 1, service{Holder: process.Nobody})
	storage := process.NewRole(sys, "store", 1, store{})
	useLock(clients, lock.ID(0), storage.ID(0), rounds)
	grantLeases(lock)
	keepCounter(storage, bug)

	busy := func(w *process.World) bool {
		return clients.Count(w, func(c *client) bool { return c.Waiting || c.Token != 0 }) > 0
	}
	data := func(w *process.World) *store { return storage.State(w, storage.ID(0)) }
	sys.Require(
		properties.Invariant("no-lost-update", func(w *process.World) bool { return data(w).Counter == data(w).Writes }).
			Meaning("The counter equals the number of writes that the store has taken.").
			Explain(func(w *process.World) string {
				return fmt.Sprintf("The store has taken %d writes, but the counter is %d.", data(w).Writes, data(w).Counter)
			}),
		properties.LeadsTo("clients-finish", busy, func(w *process.World) bool { return !busy(w) }).
			Meaning("Every client that asks for the lock gets it, and has an answer from the store."),
		properties.Reachable("all-can-write", func(w *process.World) bool { return data(w).Counter == n*rounds }).
			Meaning("Every client's update can succeed."),
	)
	if n > 1 {
		sys.Require(properties.Reachable("two-holders", func(w *process.World) bool {
			return clients.Count(w, func(c *client) bool { return c.Token != 0 }) > 1
		}).Meaning("Two clients can believe at once that they hold the lock, so the lock alone protects nothing."))
	}
	return sys
}

// useLock is the clients' program.
func useLock(clients *process.Role[client, message], lock, storage process.ID, rounds int) {
	type self = process.Self[client, message]
	clients.Action("acquire", process.Optional,
		func(p *self) bool { return !p.State.Waiting && p.State.Token == 0 && p.State.Asked < rounds },
		func(p *self) {
			p.State.Asked++
			p.State.Waiting = true
			p.Send(lock, acquire{})
		})
	finish := func(p *self, token int) {
		if token == p.State.Token {
			p.State.Token = 0
			p.Send(lock, release{token})
		}
	}
	clients.Receive(func(p *self, _ process.ID, m message) {
		switch m := m.(type) {
		case grant:
			if p.State.Waiting {
				p.State.Waiting, p.State.Token = false, m.Token
				p.Send(storage, read(m))
			}
		case value:
			if m.Token == p.State.Token {
				p.Send(storage, write{m.Token, m.Counter + 1})
			}
		case written:
			finish(p, m.Token)
		case refused:
			finish(p, m.Token)
		}
	})
	clients.Durable(func(fresh, old *client) { fresh.Asked = old.Asked })
}

// grantLeases is the lock service's program.
func grantLeases(lock *process.Role[service, message]) {
	type self = process.Self[service, message]
	next := func(p *self) {
		if me := p.State; me.Holder == process.Nobody && len(me.Queue) > 0 {
			me.Holder, me.Queue = me.Queue[0], me.Queue[1:]
			me.Token++
			p.Send(me.Holder, grant{me.Token})
		}
	}
	lock.Receive(func(p *self, from process.ID, m message) {
		switch m := m.(type) {
		case acquire:
			p.State.Queue = append(p.State.Queue, from)
		case release:
			if m.Token == p.State.Token {
				p.State.Holder = process.Nobody
			}
		}
		next(p)
	})
	// The model has no clock: a lease that is not given up expires sooner or later.
	lock.Action("expire", process.Obligatory,
		func(p *self) bool { return p.State.Holder != process.Nobody },
		func(p *self) {
			p.State.Holder = process.Nobody
			next(p)
		})
	lock.Durable(func(fresh, old *service) { *fresh = *old })
}

// keepCounter is the store's program.
func keepCounter(storage *process.Role[store, message], bug string) {
	admit := func(s *store, token int) bool {
		s.Fence = max(s.Fence, token)
		return token == s.Fence || bug == "no-fencing"
	}
	storage.Receive(func(p *process.Self[store, message], from process.ID, m message) {
		switch m := m.(type) {
		case read:
			if bug == "unfenced-reads" || admit(p.State, m.Token) {
				p.Send(from, value{m.Token, p.State.Counter})
			} else {
				p.Send(from, refused(m))
			}
		case write:
			if !admit(p.State, m.Token) {
				p.Send(from, refused{m.Token})
				return
			}
			if m.Token != p.State.Wrote { // or else it is a repeat
				p.State.Counter, p.State.Wrote = m.Counter, m.Token
				p.State.Writes++
			}
			p.Send(from, written{m.Token})
		}
	})
	storage.Durable(func(fresh, old *store) { *fresh = *old })
}
