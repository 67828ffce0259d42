package transactions

import (
	"fmt"

	"mcheck/checker"
	"mcheck/properties"
	"mcheck/properties/serial"
)

// Schedules interleaves transactions with no concurrency control at all.
var Schedules = checker.Model{
	Name:    "schedules",
	Summary: "a plausible final value does not make a schedule serializable",
	Doc: "Transaction k runs x := 0 and then x := x+k, so a serial order leaves x between 1 and the number of transactions. " +
		"Each finished interleaving is put to three ever stricter tests: that value, view serializability and conflict serializability.\n" +
		"Try schedule=1, which is serial, schedule=2, which ends with a good value by luck, and schedule=3, which ends with x = 5. " +
		"With split=yes some schedules are view- but not conflict-serializable.",
	Build: schedules,
}

type interleaving struct {
	x            int
	Transactions checker.PerID[adder]
	History      serial.History
}

type adder struct {
	Position int // the steps that it has taken
	Private  int // what it read, with split=yes
}

// fixedSchedules gives the transaction that takes each step.
var fixedSchedules = map[string][]int{
	"1": {1, 1, 2, 2, 3, 3},
	"2": {1, 2, 1, 2, 3, 3},
	"3": {1, 2, 1, 3, 2, 3},
}

func schedules(settings *checker.Settings) checker.Checkable {
	type state = interleaving
	n := settings.Int("transactions", 3, 2, 3, "the number of transactions")
	split := settings.Bool("split", false, "whether x := x+k reads in one step and writes in another")
	turns := fixedSchedules[settings.Choice("schedule", "every interleaving, or one of three fixed ones", "all", "1", "2", "3")]
	if turns != nil && (n != 3 || split) {
		settings.Refuse("schedule", "the numbered schedules need transactions=3 and split=no")
	}

	sys := checker.New(state{Transactions: make(checker.PerID[adder], n)})
	sys.NameIDs(names(n)...)
	for id := range checker.ID(n) {
		k := number(id)
		step := func(position int, action string, do func(*state, *adder)) {
			sys.Action(action, checker.Obligatory,
				func(s *state) bool {
					return s.Transactions[id].Position == position && (turns == nil || turns[s.steps()] == k)
				},
				func(s *state) { do(s, &s.Transactions[id]); s.Transactions[id].Position++ }).By(name(id)).FairAs(name(id))
		}
		writeAndCommit := func(s *state, read int) { s.x = read + k; s.History.Write(k, "x"); s.History.Commit(k) }

		step(0, "x := 0", func(s *state, _ *adder) { s.x = 0; s.History.Write(k, "x") })
		if split {
			step(1, "read x", func(s *state, t *adder) { t.Private = s.x; s.History.Read(k, "x") })
			step(2, fmt.Sprint("x := private+", k), func(s *state, t *adder) { writeAndCommit(s, t.Private) })
		} else {
			step(1, fmt.Sprint("x := x+", k), func(s *state, _ *adder) { s.History.Read(k, "x"); writeAndCommit(s, s.x) })
		}
		sys.Predicate(fmt.Sprint("committed", k), func(s *state) bool { return s.History.Committed(k) })
	}
	sys.Predicate("finished", (*state).finished)

	sys.Require(
		never("serial-value", func(s *state) string {
			if !s.finished() || s.serialValue() {
				return ""
			}
			return fmt.Sprintf("x ends as %d, but a serial order leaves it between 1 and %d.", s.x, n)
		}).Meaning("In the end x has a value that some serial order gives."),
		finalHistoryIs(serial.ViewSerializable),
		finalHistoryIs(serial.ConflictSerializable),
		properties.Reachable("view-only", func(s *state) bool {
			return s.finished() && serial.ViewSerializable.Judge(s.History).Verdict == serial.Yes &&
				serial.ConflictSerializable.Judge(s.History).Verdict == serial.No
		}).Meaning("Some finished history is view- but not conflict-serializable.").Explain(func(s *state) string {
			return fmt.Sprintf("The history is view-serializable, since %s, although %s.",
				serial.ViewSerializable.Judge(s.History).Reason(), serial.ConflictSerializable.Judge(s.History).Reason())
		}),
	)
	return sys
}

func finalHistoryIs(c serial.Criterion) properties.Property[interleaving] {
	final := func(s *interleaving) serial.History {
		if !s.finished() {
			return nil
		}
		return s.History
	}
	return serial.Invariant(c.String(), c, final).Meaning(fmt.Sprintf("Every finished history is %v.", c)).Explain(func(s *interleaving) string {
		why := fmt.Sprintf("history is not %v: %s.", c, c.Judge(s.History).Reason())
		if !s.serialValue() {
			return "The " + why
		}
		return fmt.Sprintf("The final x = %d is a value that a serial order gives, but it does not show what each transaction saw on the way. The %s", s.x, why)
	})
}

func (s *interleaving) steps() (taken int) {
	for _, t := range s.Transactions {
		taken += t.Position
	}
	return taken
}

func (s *interleaving) finished() bool {
	for id := range checker.ID(len(s.Transactions)) {
		if !s.History.Committed(number(id)) {
			return false
		}
	}
	return true
}

func (s *interleaving) serialValue() bool { return 1 <= s.x && s.x <= len(s.Transactions) }
