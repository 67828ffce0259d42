package transactions

import (
	"fmt"
	"slices"

	"mcheck/checker"
	"mcheck/properties"
	"mcheck/properties/serial"
)

// SnapshotIsolation is multiversion concurrency control as many databases offer it.
var SnapshotIsolation = checker.Model{
	Name:    "snapshot-isolation",
	Summary: "reading from a snapshot prevents lost updates, but not write skew",
	Doc: "Each transaction takes a snapshot of what is committed, reads x and y from it, adds 1 to either of them in private, " +
		"and installs that write when it commits. It aborts instead if another has installed the same variable since its snapshot: " +
		"the first committer wins. Reads name their version, as in r1(x@2), and the history is judged on the multiversion graph.\n" +
		"Even by default it is not serializable, since two transactions that write different variables never notice each other. " +
		"Try first-committer-wins=no to lose an update as well.",
	Build: snapshotIsolation,
}

type version struct {
	Value  int
	Writer int // a transaction's number, or serial.Initial
}

func (v version) String() string {
	if v.Writer == serial.Initial {
		return fmt.Sprint(v.Value)
	}
	return fmt.Sprintf("%d by T%d", v.Value, v.Writer)
}

type versionStore struct {
	Latest       both[version] // of those that are committed
	Transactions checker.PerID[snapshotter]
	History      serial.History
}

type snapshotter struct {
	Next     stage
	Snapshot both[version]
	Sees     checker.Set // the transactions that had committed when it began
	Writes   variable    // in its workspace
}

func snapshotIsolation(settings *checker.Settings) checker.Checkable {
	type state = versionStore
	n := settings.Int("transactions", 2, 1, mostTransactions, "the number of transactions")
	firstWins := settings.Bool("first-committer-wins", true, "whether a transaction aborts if its variable was written since its snapshot")

	initial := both[version]{version{Writer: serial.Initial}, version{Writer: serial.Initial}}
	sys := checker.New(state{Latest: initial, Transactions: slices.Repeat([]snapshotter{{Next: toBegin, Snapshot: initial, Writes: "none"}}, n)})
	sys.NameIDs(names(n)...)
	for id := range checker.ID(n) {
		k := number(id)
		step := func(at stage, action string, when func(*state, *snapshotter) bool, next stage, do func(*state, *snapshotter)) {
			sys.Action(action, checker.Obligatory,
				func(s *state) bool {
					return s.Transactions[id].Next == at && (when == nil || when(s, &s.Transactions[id]))
				},
				func(s *state) { do(s, &s.Transactions[id]); s.Transactions[id].Next = next }).By(name(id)).FairAs(name(id))
		}
		mayCommit := func(s *state, t *snapshotter) bool {
			return !firstWins || *s.Latest.of(t.Writes) == *t.Snapshot.of(t.Writes)
		}

		step(toBegin, "take snapshot", nil, toRead, func(s *state, t *snapshotter) { t.Snapshot, t.Sees = s.Latest, s.committed() })
		step(toRead, "read x and y", nil, toWrite, func(s *state, t *snapshotter) {
			s.History.ReadVersion(k, "x", t.Snapshot.x.Writer)
			s.History.ReadVersion(k, "y", t.Snapshot.y.Writer)
		})
		for _, v := range []variable{"x", "y"} {
			step(toWrite, "add 1 to "+string(v), nil, toCommit, func(_ *state, t *snapshotter) { t.Writes = v })
		}
		step(toCommit, "commit", mayCommit, ended, func(s *state, t *snapshotter) {
			*s.Latest.of(t.Writes) = version{t.Snapshot.of(t.Writes).Value + 1, k}
			s.History.Write(k, string(t.Writes))
			s.History.Commit(k)
		})
		if firstWins {
			step(toCommit, "abort", func(s *state, t *snapshotter) bool { return !mayCommit(s, t) }, ended,
				func(s *state, _ *snapshotter) { s.History.Abort(k) })
		}
		sys.Predicate(fmt.Sprint("committed", k), func(s *state) bool { return s.History.Committed(k) })
		sys.Predicate(fmt.Sprint("aborted", k), func(s *state) bool { return s.History.Aborted(k) })
	}

	history := func(s *state) serial.History { return s.History }
	finished := func(s *state) bool {
		return !slices.ContainsFunc(s.Transactions, func(t snapshotter) bool { return t.Next != ended })
	}
	sys.Predicate("finished", finished)
	sys.Require(
		serial.Invariant("serializable", serial.ConflictSerializable, history),
		never("no-write-skew", (*state).writeSkew).Meaning("No two transactions commit different variables without either seeing the other."),
		never("no-lost-update", (*state).lostUpdate).Meaning("Each variable counts all the committed transactions that added to it."),
		serial.Invariant("recoverable", serial.Recoverable, history),
		properties.Eventually("finishes", finished).Meaning("Every transaction commits or aborts in the end."),
	)
	return sys
}

func (s *versionStore) committed() (ids checker.Set) {
	for id := range checker.ID(len(s.Transactions)) {
		if s.History.Committed(number(id)) {
			ids.Add(id)
		}
	}
	return ids
}

func (s *versionStore) writeSkew() string {
	ids := s.committed()
	for i := range ids.All() {
		for j := range ids.All() {
			if t, u := s.Transactions[i], s.Transactions[j]; i < j && t.Writes != u.Writes && !t.Sees.Has(j) && !u.Sees.Has(i) {
				return fmt.Sprintf("This is write skew: %s wrote %s and %s wrote %s, each after reading an older version of what the other wrote. "+
					"In a serial order, one would have seen the other's write.", name(i), t.Writes, name(j), u.Writes)
			}
		}
	}
	return ""
}

func (s *versionStore) lostUpdate() string {
	var additions both[int]
	for id := range s.committed().All() {
		*additions.of(s.Transactions[id].Writes)++
	}
	for _, v := range []variable{"x", "y"} {
		if latest := s.Latest.of(v); latest.Value != *additions.of(v) {
			return fmt.Sprintf("An update is lost: %d committed transactions added 1 to %s, but it is %d, because T%d overwrote a version that it had not seen.",
				*additions.of(v), v, latest.Value, latest.Writer)
		}
	}
	return ""
}
