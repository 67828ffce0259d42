package replication

import (
	"cmp"
	"slices"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

// raftProperties begins with those of Figure 3.
func raftProperties(servers *process.Role[server, rpc], terms, commands int) []properties.Property[process.World] {
	lastLeader := func(meets func(*server) bool) func(*process.World) bool {
		local := servers.Local(func(s *server) bool { return s.Role == leader && s.Term == terms && meets(s) })
		return func(w *process.World) bool { return local.Count(w) > 0 }
	}
	finished := servers.Local(func(s *server) bool { return s.Term == terms && s.Commit == commands })
	return []properties.Property[process.World]{
		properties.Invariant("election-safety", servers.EveryPair(func(a, b *server) bool {
			return a.Role != leader || b.Role != leader || a.Term != b.Term
		})).Meaning("No term has two leaders."),
		properties.Invariant("log-matching", servers.EveryPair(func(a, b *server) bool {
			index := min(len(a.Log), len(b.Log))
			for a.termAt(index) != b.termAt(index) {
				index--
			}
			return slices.Equal(a.Log[:index], b.Log[:index])
		})).Meaning("Logs that have an entry in common agree on all before it."),
		properties.Invariant("leader-completeness", servers.EveryPair(func(a, b *server) bool {
			return a.Role != leader || a.Term < b.Term || len(a.Log) >= b.Commit && slices.Equal(a.Log[:b.Commit], b.Log[:b.Commit])
		})).Meaning("A leader has every entry that was committed by its term."),
		properties.Invariant("state-machine-safety", servers.EveryPair(func(a, b *server) bool {
			both := min(a.Commit, b.Commit)
			return slices.Equal(a.Log[:both], b.Log[:both])
		})).Meaning("No two servers commit different entries at one index."),
		properties.Assertion[process.World]("committed-never-overwritten").Meaning("No server replaces an entry that it has committed."),
		properties.Reachable("all-commit", func(w *process.World) bool { return finished.Count(w) == servers.Len() }).
			Meaning("Every server can reach the last term with every command committed."),
		properties.LeadsTo("commands-commit",
			lastLeader(func(s *server) bool { return s.lastTerm() == terms }),
			lastLeader(func(s *server) bool { return s.Commit == len(s.Log) }),
		).Meaning("What the last term's leader accepts is committed. A crash, or two losses, breaks it."),
		checker.Refines("refines-log", appendOnly(servers.Len(), terms, commands), func(w *process.World) sharedLog {
			shared := sharedLog{Down: servers.Len()}
			for _, s := range servers.All(w) {
				shared.Down--
				if committed := s.Log[:s.Commit]; cmp.Or(len(committed)-len(shared.Entries), slices.CompareFunc(committed, shared.Entries, byTerm)) > 0 {
					shared.Entries = committed
				}
			}
			return shared
		}).Meaning("The longest committed log only grows at its end, but for what a crashed server alone knew to be committed."),
	}
}

func byTerm(a, b entry) int { return a.Term - b.Term }

// sharedLog is what clients see of Raft.
type sharedLog struct {
	Entries []entry
	Down    int // how many servers are
}

// appendOnly specifies a log. A commit index is not durable, so a crash may hide the log's end for a while.
func appendOnly(n, terms, commands int) *checker.System[sharedLog] {
	spec := checker.New(sharedLog{})
	spec.ActionWith("append", checker.Optional, nil, func(l *sharedLog, step *checker.Step) {
		for len(l.Entries) < commands && step.Either() {
			least := 1
			if len(l.Entries) > 0 {
				least = l.Entries[len(l.Entries)-1].Term
			}
			l.Entries = append(l.Entries, entry{step.Between(least, terms)})
		}
	})
	spec.ActionWith("crash", checker.Optional, func(l *sharedLog) bool { return l.Down < n }, func(l *sharedLog, step *checker.Step) {
		l.Entries, l.Down = l.Entries[:step.Between(0, len(l.Entries))], l.Down+1
	})
	spec.Action("recover", checker.Optional, func(l *sharedLog) bool { return l.Down > 0 }, func(l *sharedLog) { l.Down-- })
	return spec
}
