package commit

import (
	"fmt"
	"slices"

	"mcheck/checker"
	"mcheck/properties"
)

// TwoPhase is Gray and Lamport's two-phase commit.
var TwoPhase = checker.Model{
	Name:    "two-phase-commit",
	Summary: "a coordinator commits only if every resource manager has prepared",
	Doc: "Two-phase commit as Gray and Lamport give it: a plain transition system, in which a message once sent " +
		"can be received any number of times. It is the usual benchmark for model checkers, with 6^n + 4^n + 2^n states.\n" +
		"Try n=9 for speed, and n=20 with --symmetry.",
	Build: twoPhaseCommit,
}

type transaction struct {
	Managers              checker.PerID[decision]
	Heard, SentPrepared   checker.Set
	Coordinator           decision
	SentCommit, SentAbort bool
}

func twoPhaseCommit(settings *checker.Settings) checker.Checkable {
	type state = transaction
	n := settings.Int("n", 3, 1, 64, "the number of resource managers")
	everyone := checker.Below(n)

	sys := checker.New(state{Managers: make(checker.PerID[decision], n)})
	sys.Action("commit", checker.Obligatory,
		func(s *state) bool { return s.Coordinator == working && s.Heard == everyone },
		func(s *state) { s.Coordinator, s.SentCommit = committed, true }).By("coordinator")
	sys.Action("abort", checker.Obligatory,
		func(s *state) bool { return s.Coordinator == working },
		func(s *state) { s.Coordinator, s.SentAbort = aborted, true }).By("coordinator")
	var names []string
	for i := range checker.ID(n) {
		name := fmt.Sprint("rm", int(i))
		names = append(names, name)
		isWorking := func(s *state) bool { return s.Managers[i] == working }
		sys.Action("prepare", checker.Obligatory, isWorking, func(s *state) { s.Managers[i] = prepared; s.SentPrepared.Add(i) }).By(name)
		sys.Action("abort", checker.Optional, isWorking, func(s *state) { s.Managers[i] = aborted }).By(name)
		sys.Action("hear "+name, checker.Obligatory,
			func(s *state) bool { return s.Coordinator == working && s.SentPrepared.Has(i) },
			func(s *state) { s.Heard.Add(i) }).By("coordinator")
		sys.Action("learn commit", checker.Obligatory, func(s *state) bool { return s.SentCommit }, func(s *state) { s.Managers[i] = committed }).By(name)
		sys.Action("learn abort", checker.Obligatory, func(s *state) bool { return s.SentAbort }, func(s *state) { s.Managers[i] = aborted }).By(name)
	}
	sys.NameIDs(names...)
	sys.Symmetric(everyone)

	all := func(d decision) func(*state) bool {
		return func(s *state) bool { return !slices.ContainsFunc(s.Managers, func(m decision) bool { return m != d }) }
	}
	sys.Require(
		properties.Invariant("consistent", func(s *state) bool { return consistent(s.Managers) }).Meaning(consistency),
		properties.Reachable("can-commit", all(committed)).Meaning("Every manager can end up committed."),
		properties.Reachable("can-abort", all(aborted)).Meaning("Every manager can end up aborted."),
	)
	return sys
}
