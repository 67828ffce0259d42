package snapshots

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
	"mcheck/traces"
)

// ChandyLamport takes a snapshot of a bank while money moves.
var ChandyLamport = checker.Model{
	Name:    "chandy-lamport",
	Summary: "markers record a consistent global state while the application runs on",
	Doc: `Processes pay each other one coin at a time. To take a snapshot, a process saves
its own state and sends a marker down every channel; the first marker to reach a
process makes it do the same. Coins that arrive between a process's recording
and a channel's marker are saved as that channel's contents.

The snapshot is consistent and loses no money, yet the system may never have been
in that state: the witness of never-occurred shows such a run. It is still
useful, because it lies on some path from the state in which the snapshot began
to the one in which it ended.

Worth trying:
  network=unordered  coins and markers overtake each other, and the proof fails
  channels=ignored   money in transit vanishes from the snapshot
  initiators=2       two processes may start the same snapshot
  n=3 transfers=1    three processes; with more transfers the search is long
  n=3 topology=ring  each process has a channel only to the next`,
	Build: chandyLamport,
}

type bankMessage string

const (
	transfer bankMessage = "TRANSFER"
	marker   bankMessage = "MARKER"
)

type account struct{ Balance, Left int }

type branch struct {
	Balance, Left int // Left counts the payments that it may still make

	Saved     *account           // nil until it records
	Closed    process.Set        // the channels on which the marker has come
	InChannel checker.PerID[int] // the saved contents of each channel to it
}

// bank is the system, with what its properties need to know.
type bank struct {
	*process.System[bankMessage]
	branches *process.Role[branch, bankMessage]
	saved    process.Local // a process has recorded
	n, total int
	ring     bool
}

// to returns the processes to which id has a channel.
func (b bank) to(id process.ID) process.Set {
	if b.ring {
		return checker.SetOf((id + 1) % process.ID(b.n))
	}
	return checker.Below(b.n) &^ checker.SetOf(id)
}

func chandyLamport(s *checker.Settings) checker.Checkable {
	b := newBank(s)
	b.require()
	return b.System
}

func newBank(s *checker.Settings) bank {
	type self = process.Self[branch, bankMessage]
	n := s.Int("n", 2, 2, 64, "the number of processes")
	money := s.Int("money", 2, 0, 1_000_000, "each process's balance at the start")
	transfers := s.Int("transfers", 2, 0, 1000, "how many coins each process may pay")
	initiators := s.Int("initiators", 1, 0, n, "how many processes, from p0 on, may start the snapshot")
	recordChannels := s.Choice("channels", "whether coins in transit are saved", "recorded", "ignored") == "recorded"
	ring := s.Choice("topology", "channels between all processes, or from each to the next", "complete", "ring") == "ring"

	sys := process.New[bankMessage](s, process.Without("the algorithm assumes that nothing fails"))
	branches := process.NewRole(sys, "p", n, branch{Balance: money, Left: transfers, InChannel: make([]int, n)})
	b := bank{sys, branches, branches.Local(func(p *branch) bool { return p.Saved != nil }), n, n * money, ring}

	record := func(p *self) {
		p.State.Saved = &account{p.State.Balance, p.State.Left}
		p.Multicast(b.to(p.ID), marker)
	}
	branches.Action("pay", process.Optional,
		func(p *self) bool { return p.State.Balance > 0 && p.State.Left > 0 },
		func(p *self) {
			p.State.Balance--
			p.State.Left--
			p.Send(p.OneOf(b.to(p.ID)), transfer)
		})
	branches.Action("start", process.Optional,
		func(p *self) bool { return p.State.Saved == nil },
		record).Only(checker.Below(initiators))
	branches.Receive(func(p *self, from process.ID, m bankMessage) {
		switch m {
		case marker:
			if p.State.Saved == nil {
				record(p)
			}
			p.State.Closed.Add(from)
		case transfer:
			p.State.Balance++
			if recordChannels && p.State.Saved != nil && !p.State.Closed.Has(from) {
				p.State.InChannel[from]++
			}
		}
	})
	sys.StopWhen(b.complete)
	return b
}

func (b bank) recorded(w *process.World, id process.ID) bool { return b.saved.At(w, id) }

func (b bank) started(w *process.World) bool { return b.saved.Count(w) > 0 }

// complete reports whether every channel is closed. Each process has as many
// channels in as out.
func (b bank) complete(w *process.World) bool {
	return b.branches.Count(w, func(p *branch) bool { return p.Closed.Len() == b.to(0).Len() }) == b.n
}

func (b bank) require() {
	cut := process.NewCut(b.System, b.recorded)
	history := process.Observe(b.System, "history", bankHistory{}, b.remember).Hide()
	between := func(w *process.World) (fromInit, toFinal bool) {
		snapshot := b.snapshot(w)
		return b.leadsTo(*history.State(w).Init, snapshot), b.leadsTo(snapshot, b.current(w))
	}

	b.Predicate("started", b.started)
	b.Predicate("complete", b.complete)
	b.Require(
		cut.Consistent("consistent-cut"),

		properties.Invariant("conserves-money", func(w *process.World) bool { return !b.complete(w) || b.snapshot(w).money() == b.total }).
			Meaning("A complete snapshot holds all the money, no more and no less.").
			Annotate(cut.Draw).
			Explain(func(w *process.World) string {
				return fmt.Sprintf("The snapshot (%v) adds up to %d, but the bank holds %d.", b.snapshot(w), b.snapshot(w).money(), b.total)
			}),

		properties.LeadsTo("terminates", b.started, b.complete).
			Meaning("Once a process has recorded, the snapshot completes."),

		properties.Invariant("between-init-and-final", func(w *process.World) bool {
			if !b.complete(w) {
				return true
			}
			fromInit, toFinal := between(w)
			return fromInit && toFinal
		}).
			Meaning("Payments alone can lead from the state at the first recording to the snapshot, and on to the state at its completion.").
			Annotate(cut.Draw).
			Explain(func(w *process.World) string {
				if fromInit, _ := between(w); !fromInit {
					return fmt.Sprintf("No payments lead from the state at the first recording (%v) to the snapshot (%v).", history.State(w).Init, b.snapshot(w))
				}
				return fmt.Sprintf("No payments lead from the snapshot (%v) to the state at its completion (%v).", b.snapshot(w), b.current(w))
			}),

		properties.Reachable("never-occurred", func(w *process.World) bool { return b.complete(w) && !b.occurred(history.State(w), w) }).
			Meaning("The snapshot can be a state that the system was never in while it was being taken.").
			Annotate(cut.Draw).
			Annotate(func(run []*process.World, t *traces.Trace) {
				var states []string
				for _, w := range run[slices.IndexFunc(run, b.started):] {
					states = append(states, fmt.Sprintf("(%v)", b.current(w)))
				}
				t.Reason = fmt.Sprintf("The snapshot is (%v), but while it was being taken the system was only ever in %s.",
					b.snapshot(run[len(run)-1]), strings.Join(slices.Compact(states), ", then "))
			}),
	)
}

// bankHistory is all that the properties need of the past.
//
// A process is in its saved state only from its last payment or receipt before
// recording until its first one after. So just one state of the run can equal
// the snapshot: the one in which, for the first time, a process that has
// recorded is about to pay or be paid. And even that one cannot, if a process
// that has not recorded pays or is paid later.
type bankHistory struct {
	Init      *ledger // the state at the first recording
	Candidate *ledger // that one state, once it is past
	Missed    bool    // no state can equal the snapshot
}

func (b bank) remember(h *bankHistory, e *process.Event[bankMessage, struct{}]) {
	if h.Init == nil && b.started(e.After) {
		h.Init = new(b.current(e.After))
	}
	switch movesMoney := e.Action == "pay" || e.Message != nil && *e.Message.Message == transfer; {
	case !movesMoney || h.Missed:
	case h.Candidate == nil && b.recorded(e.Before, e.Process):
		h.Candidate = new(b.current(e.Before))
	case h.Candidate != nil && !b.recorded(e.Before, e.Process):
		h.Candidate, h.Missed = nil, true
	}
}

func (b bank) occurred(h *bankHistory, final *process.World) bool {
	if h.Candidate != nil {
		return h.Candidate.key() == b.snapshot(final).key()
	}
	return !h.Missed && b.current(final).key() == b.snapshot(final).key()
}

// ledger is a state of the application: everything but the markers and what is saved.
type ledger struct {
	Accounts []account
	Coins    []int // in transit, at from*n + to
}

func (b bank) current(w *process.World) ledger {
	l := ledger{Coins: make([]int, b.n*b.n)}
	for _, p := range b.branches.All(w) {
		l.Accounts = append(l.Accounts, account{p.Balance, p.Left})
	}
	for m := range b.InTransit(w) {
		if *m.Message == transfer {
			l.Coins[int(m.From)*b.n+int(m.To)]++
		}
	}
	return l
}

func (b bank) snapshot(complete *process.World) ledger {
	l := ledger{Coins: make([]int, b.n*b.n)}
	for to, p := range b.branches.All(complete) {
		l.Accounts = append(l.Accounts, *p.Saved)
		for from, coins := range p.InChannel {
			l.Coins[from*b.n+int(to)] = coins
		}
	}
	return l
}

// leadsTo searches for payments and receipts that turn one ledger into another.
func (b bank) leadsTo(start, goal ledger) bool {
	l := ledger{slices.Clone(start.Accounts), slices.Clone(start.Coins)}
	seen, wanted := map[string]bool{}, goal.key()
	var search func() bool
	try := func(a *account, coins *int, balance, left int) bool {
		a.Balance, a.Left, *coins = a.Balance+balance, a.Left+left, *coins-balance
		found := search()
		a.Balance, a.Left, *coins = a.Balance-balance, a.Left-left, *coins+balance
		return found
	}
	search = func() bool {
		key := l.key()
		if key == wanted || seen[key] {
			return key == wanted
		}
		seen[key] = true
		for from := range b.n {
			for to := range b.to(process.ID(from)).All() {
				payer, channel := &l.Accounts[from], from*b.n+int(to)
				// A receipt is worth trying only while the payee has less than it needs.
				payee, needs := &l.Accounts[to], goal.Accounts[to]
				if l.Coins[channel] > 0 && payee.Balance-payee.Left < needs.Balance-needs.Left && try(payee, &l.Coins[channel], +1, 0) ||
					payer.Balance > 0 && payer.Left > goal.Accounts[from].Left && try(payer, &l.Coins[channel], -1, -1) {
					return true
				}
			}
		}
		return false
	}
	return start.money() == goal.money() && search()
}

func (l ledger) money() (sum int) {
	for _, a := range l.Accounts {
		sum += a.Balance
	}
	for _, coins := range l.Coins {
		sum += coins
	}
	return sum
}

func (l ledger) key() string {
	var key []byte
	for _, a := range l.Accounts {
		key = binary.AppendVarint(binary.AppendVarint(key, int64(a.Balance)), int64(a.Left))
	}
	for _, coins := range l.Coins {
		key = binary.AppendVarint(key, int64(coins))
	}
	return string(key)
}

func (l ledger) String() string {
	var parts []string
	for id, a := range l.Accounts {
		parts = append(parts, fmt.Sprintf("p%d has %d", id, a.Balance))
	}
	for channel, coins := range l.Coins {
		if n := len(l.Accounts); coins > 0 {
			parts = append(parts, fmt.Sprintf("%d on p%d→p%d", coins, channel/n, channel%n))
		}
	}
	return strings.Join(parts, ", ")
}
