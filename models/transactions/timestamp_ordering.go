package transactions

import (
	"fmt"
	"slices"

	"mcheck/checker"
	"mcheck/properties"
	"mcheck/properties/serial"
)

// TimestampOrdering rejects an operation that comes too late for its transaction's stamp.
var TimestampOrdering = checker.Model{
	Name:    "timestamp-ordering",
	Summary: "operations that come too late for their stamp are rejected, and nobody waits",
	Doc: "Odd transactions read x and write y, and even ones read y and write x. Each gets a stamp when it begins, " +
		"and starts again if a younger one has already used the variable in a conflicting way. " +
		"Histories are serializable and there is no deadlock, but uncommitted writes can be read, so recoverable is violated even by default.\n" +
		"Try restart=at-once for two transactions that reject each other for ever, and read-stamps=no to see what the read stamps are for.",
	Build: timestampOrdering,
}

type stage string

const (
	toBegin  stage = "begin"
	toRead   stage = "read"
	toWrite  stage = "write"
	toCommit stage = "commit"
	ended    stage = "nothing"
)

type stampTable struct {
	ReadStamp, WriteStamp both[checker.Time]
	Transactions          checker.PerID[stamped]
	History               serial.History
}

type stamped struct {
	Next     stage
	Stamp    checker.Time // 0 unless it is active
	Rejected bool         // at any time so far
}

func timestampOrdering(settings *checker.Settings) checker.Checkable {
	type state = stampTable
	n := settings.Int("transactions", 2, 1, mostTransactions, "the number of transactions")
	deferred := settings.Choice("restart", "whether a rejected transaction waits until none is active", "deferred", "at-once") == "deferred"
	readStamps := settings.Bool("read-stamps", true, "whether a write is rejected after a younger transaction's read")

	sys := checker.New(state{Transactions: slices.Repeat([]stamped{{Next: toBegin}}, n)})
	sys.NameIDs(names(n)...)
	steps := scheduler[state]{sys: sys}
	sys.RankTimes()
	for id := range checker.ID(n) {
		k := number(id)
		a, b := crossed(id)
		step := func(at stage, action string, when func(*state, stamped) bool, do func(*state, *stamped)) {
			steps.step(id, action,
				func(s *state) bool {
					return s.Transactions[id].Next == at && (when == nil || when(s, s.Transactions[id]))
				},
				func(s *state) { do(s, &s.Transactions[id]) })
		}
		mayBegin := func(s *state, t stamped) bool {
			return !deferred || !t.Rejected || !slices.ContainsFunc(s.Transactions, func(u stamped) bool { return u.Stamp != 0 })
		}
		mayRead := func(s *state, t stamped) bool { return t.Stamp >= *s.WriteStamp.of(a) }
		mayWrite := func(s *state, t stamped) bool {
			return t.Stamp >= *s.WriteStamp.of(b) && (!readStamps || t.Stamp >= *s.ReadStamp.of(b))
		}
		reject := func(s *state, t *stamped) { *t = stamped{Next: toBegin, Rejected: true}; s.History.Erase(k) }

		step(toBegin, "begin", mayBegin, func(s *state, t *stamped) { t.Next, t.Stamp = toRead, s.largestStamp()+1 })
		step(toRead, "read "+string(a), mayRead, func(s *state, t *stamped) {
			t.Next, *s.ReadStamp.of(a) = toWrite, max(*s.ReadStamp.of(a), t.Stamp)
			s.History.Read(k, string(a))
		})
		step(toWrite, "write "+string(b), mayWrite, func(s *state, t *stamped) {
			t.Next, *s.WriteStamp.of(b) = toCommit, t.Stamp
			s.History.Write(k, string(b))
		})
		step(toCommit, "commit", nil, func(s *state, t *stamped) { t.Next, t.Stamp = ended, 0; s.History.Commit(k) })
		step(toRead, "too late to read "+string(a), func(s *state, t stamped) bool { return !mayRead(s, t) }, reject)
		step(toWrite, "too late to write "+string(b), func(s *state, t stamped) bool { return !mayWrite(s, t) }, reject)

		sys.Predicate(fmt.Sprint("committed", k), func(s *state) bool { return s.Transactions[id].Next == ended })
		sys.Predicate(fmt.Sprint("rejected", k), func(s *state) bool { return s.Transactions[id].Rejected })
	}

	history := func(s *state) serial.History { return s.History }
	finished := func(s *state) bool {
		return !slices.ContainsFunc(s.Transactions, func(t stamped) bool { return t.Next != ended })
	}
	sys.Predicate("finished", finished)
	sys.Require(
		serial.Invariant("serializable", serial.ConflictSerializable, history),
		serial.Invariant("recoverable", serial.Recoverable, history),
		steps.noDeadlock(finished),
		properties.Eventually("finishes", finished).Meaning("Every transaction commits in the end.").
			Explain(func(*state) string {
				return "The transactions restart for ever: each comes back with the newest stamp, and its read makes another's write too late."
			}),
	)
	return sys
}

func (s *stampTable) largestStamp() checker.Time {
	largest := max(s.ReadStamp.x, s.ReadStamp.y, s.WriteStamp.x, s.WriteStamp.y)
	for _, t := range s.Transactions {
		largest = max(largest, t.Stamp)
	}
	return largest
}
