package transactions

import (
	"fmt"
	"slices"
	"strings"

	"mcheck/checker"
	"mcheck/properties"
	"mcheck/properties/serial"
)

// TwoPhaseLocking compares four ways to lock, and two remedies for deadlock.
var TwoPhaseLocking = checker.Model{
	Name:    "two-phase-locking",
	Summary: "take every lock before releasing any, and histories are serializable",
	Doc: "Odd transactions read x and write y, and even ones read y and write x, under shared (S) and exclusive (X) locks. " +
		"Taking no lock after the first release is enough for serializability, and for nothing else: " +
		"safe aborts need the locks held until the commit, and deadlock needs a remedy of its own.\n" +
		"Try locking=early for a cycle in spite of locks, locking=basic for a read of an uncommitted write, " +
		"remedy=none for a deadlock, and remedy=wait-die transactions=3 for the other way out of it.",
	Build: twoPhaseLocking,
}

type lock uint8

const (
	unlocked lock = iota
	shared
	exclusive
)

func (l lock) String() string { return [...]string{"none", "S", "X"}[l] }

// instruction is one step of a program.
type instruction struct {
	verb     string // lock, unlock, read, write or commit
	variable variable
	lock     lock
}

func (in instruction) String() string {
	if in.verb == "lock" {
		return fmt.Sprintf("%v-lock %s", in.lock, in.variable)
	}
	return strings.TrimSpace(in.verb + " " + string(in.variable))
}

func lockingProgram(id checker.ID, locking, remedy string) []instruction {
	a, b := crossed(id)
	lockA, read, unlockA := instruction{"lock", a, shared}, instruction{verb: "read", variable: a}, instruction{verb: "unlock", variable: a}
	lockB, write, unlockB := instruction{"lock", b, exclusive}, instruction{verb: "write", variable: b}, instruction{verb: "unlock", variable: b}
	commit := instruction{verb: "commit"}
	program := map[string][]instruction{
		"none":   {read, write, commit},
		"early":  {lockA, read, unlockA, lockB, write, unlockB, commit},
		"basic":  {lockA, read, lockB, unlockA, write, unlockB, commit},
		"strict": {lockA, read, lockB, write, commit},
	}[locking]
	if i := slices.Index(program, lockB); remedy == "ordered" && b == "x" && i >= 0 {
		return slices.Concat([]instruction{lockB}, program[:i], program[i+1:])
	}
	return program
}

type lockTable struct {
	Transactions checker.PerID[locker]
	History      serial.History
	Aborts       int
}

type locker struct {
	Position int // the steps of its program that it has taken
	Status   status
	Locks    both[lock]
	Died     bool // and so waits for all older transactions to end
}

func twoPhaseLocking(settings *checker.Settings) checker.Checkable {
	type state = lockTable
	n := settings.Int("transactions", 2, 1, mostTransactions, "the number of transactions")
	locking := settings.Choice("locking", "hold locks to the commit, take none, release each after its use, or release after the last is taken", "strict", "none", "early", "basic")
	remedy := settings.Choice("remedy", "against deadlock: lock x before y, nothing, or restart rather than wait for an older transaction", "ordered", "none", "wait-die")
	aborts := settings.Int("aborts", 1, 0, 1000, "the most aborts in a run")

	sys := checker.New(state{Transactions: make(checker.PerID[locker], n)})
	sys.NameIDs(names(n)...)
	steps := scheduler[state]{sys: sys}
	programs := make([][]instruction, n)
	for id := range checker.ID(n) {
		k, program := number(id), lockingProgram(id, locking, remedy)
		programs[id] = program
		older := checker.Below(int(id))
		ready := func(s *state) bool {
			return s.unfinished().Has(id) && (!s.Transactions[id].Died || s.unfinished()&older == 0)
		}
		for position, in := range program {
			steps.step(id, in.String(),
				func(s *state) bool {
					return s.Transactions[id].Position == position && ready(s) && s.blockers(id, in) == 0
				},
				func(s *state) { s.execute(id, in) })
		}
		if remedy == "wait-die" && locking != "none" && older != 0 {
			steps.step(id, "die",
				func(s *state) bool {
					return ready(s) && s.blockers(id, program[s.Transactions[id].Position])&older != 0
				},
				func(s *state) { s.Transactions[id] = locker{Died: true}; s.History.Erase(k) })
		}
		if aborts > 0 {
			sys.Action("abort", checker.Optional,
				func(s *state) bool { return s.unfinished().Has(id) && s.Aborts < aborts },
				func(s *state) { s.Transactions[id].end(aborted); s.History.Abort(k); s.Aborts++ }).By(name(id))
		}
		sys.Predicate(fmt.Sprint("committed", k), func(s *state) bool { return s.Transactions[id].Status == committed })
		sys.Predicate(fmt.Sprint("aborted", k), func(s *state) bool { return s.Transactions[id].Status == aborted })
	}

	history := func(s *state) serial.History { return s.History }
	finished := func(s *state) bool { return s.unfinished() == 0 }
	waiting := func(s *state) string { return s.whoWaits(programs) }
	sys.Predicate("finished", finished)
	sys.Require(
		serial.Invariant("serializable", serial.ConflictSerializable, history),
		serial.Invariant("recoverable", serial.Recoverable, history),
		never("no-cascading-abort", (*state).cascadingAbort).Meaning("No transaction has read from one that went on to abort."),
		steps.noDeadlock(finished).Explain(waiting),
		properties.Eventually("finishes", finished).Meaning("Every transaction commits or aborts in the end.").Explain(waiting),
	)
	return sys
}

func (s *lockTable) execute(id checker.ID, in instruction) {
	t := &s.Transactions[id]
	t.Position++
	switch in.verb {
	case "lock", "unlock":
		*t.Locks.of(in.variable) = in.lock
	case "read":
		s.History.Read(number(id), string(in.variable))
	case "write":
		s.History.Write(number(id), string(in.variable))
	case "commit":
		t.end(committed)
		s.History.Commit(number(id))
	}
}

func (t *locker) end(how status) { t.Status, t.Locks = how, both[lock]{} }

// blockers are the other transactions whose locks keep an instruction from running.
func (s *lockTable) blockers(id checker.ID, in instruction) (ids checker.Set) {
	for other := range checker.ID(len(s.Transactions)) {
		held := *s.Transactions[other].Locks.of(in.variable)
		if other != id && (in.lock == shared && held == exclusive || in.lock == exclusive && held != unlocked) {
			ids.Add(other)
		}
	}
	return ids
}

func (s *lockTable) unfinished() (ids checker.Set) {
	for id, t := range s.Transactions {
		if t.Status == running {
			ids.Add(checker.ID(id))
		}
	}
	return ids
}

func (s *lockTable) cascadingAbort() string {
	if s.Aborts == 0 {
		return ""
	}
	for _, e := range s.History.ReadsFrom() {
		if write, read := s.History[e.From], s.History[e.To]; s.History.Aborted(write.Txn) {
			return fmt.Sprintf("%v read from %v, and now T%d has aborted, so T%d would have to be undone too.", read, write, write.Txn, read.Txn)
		}
	}
	return ""
}

func (s *lockTable) whoWaits(programs [][]instruction) string {
	var waits []string
	for id := range s.unfinished().All() {
		in := programs[id][s.Transactions[id].Position]
		for other := range s.blockers(id, in).All() {
			waits = append(waits, fmt.Sprintf("%s waits to %v, on which %s holds %v", name(id), in, name(other), *s.Transactions[other].Locks.of(in.variable)))
		}
	}
	return "No transaction can go on: " + strings.Join(waits, "; ") + "."
}
