package commit

import (
	"fmt"
	"slices"

	"mcheck/checker"
	"mcheck/checker/sets"
	"mcheck/properties"
)

// Paxos is Gray and Lamport's Paxos Commit.
var Paxos = checker.Model{
	Name:    "paxos-commit",
	Summary: "an instance of Paxos decides each manager's vote, so no coordinator can block the commit",
	Doc: "Paxos Commit as Gray and Lamport give it: the network is the set of all messages ever sent, and a step chooses any that suits it. " +
		"A manager proposes its own vote in ballot 0, and a leader that tires of waiting starts a later ballot, in which it proposes to abort " +
		"unless an acceptor has voted already.\n" +
		"Try n=1 for a quick check, and --symmetry for the acceptors.",
	Build: paxosCommit,
}

type message struct {
	Kind             kind
	Instance, Ballot int8
	Voted            int8 // in a promise: the ballot of the acceptor's last vote, or -1
	Value            decision
	Acceptor         checker.ID // its sender, or Nobody
}

type kind uint8

const (
	phase1a kind = iota
	phase1b
	phase2a
	phase2b
	outcome
)

func (k kind) String() string { return [...]string{"1a", "1b", "2a", "2b", "outcome"}[k] }

type acceptor struct {
	Promised, Voted int8
	Value           decision
}

func (a *acceptor) mayVote(ballot int8) bool { return a.Promised <= ballot && a.Voted < ballot }

type instances struct {
	Managers  []decision
	Acceptors []checker.PerID[acceptor] // by instance
	Sent      sets.Set[message]
}

func paxosCommit(settings *checker.Settings) checker.Checkable {
	type state = instances
	n := settings.Int("n", 2, 1, 4, "the number of resource managers")
	acceptors := settings.Int("acceptors", 3, 1, 5, "the number of acceptors")
	ballots := int8(settings.Int("ballots", 2, 1, 4, "the number of ballots"))

	initial := state{Managers: make([]decision, n)}
	for range n {
		initial.Acceptors = append(initial.Acceptors, slices.Repeat([]acceptor{{Voted: -1}}, acceptors))
	}
	sys := checker.New(initial)
	var majorities []checker.Set
	for some := range checker.Below(acceptors) + 1 {
		if some.Len() == acceptors/2+1 {
			majorities = append(majorities, some)
		}
	}
	announce := func(value decision) message { return message{Kind: outcome, Value: value, Acceptor: checker.Nobody} }

	for rm := range int8(n) {
		manager := fmt.Sprint("rm", rm)
		propose := func(ballot int8, value decision) message {
			return message{Kind: phase2a, Instance: rm, Ballot: ballot, Value: value, Acceptor: checker.Nobody}
		}
		for _, vote := range []decision{prepared, aborted} {
			sys.Action("vote "+vote.String(), checker.Optional,
				func(s *state) bool { return s.Managers[rm] == working },
				func(s *state) { s.Managers[rm] = vote; s.Sent.Add(propose(0, vote)) }).By(manager)
		}
		for _, value := range []decision{committed, aborted} {
			sys.Action("learn "+value.String(), checker.Optional,
				func(s *state) bool { return s.Sent.Has(announce(value)) },
				func(s *state) { s.Managers[rm] = value }).By(manager)
		}
		for ballot := int8(1); ballot < ballots; ballot++ {
			sys.Action(fmt.Sprintf("1a %s ballot %d", manager, ballot), checker.Optional, nil, func(s *state) {
				s.Sent.Add(message{Kind: phase1a, Instance: rm, Ballot: ballot, Acceptor: checker.Nobody})
			}).By("leader")
			sys.ActionWith(fmt.Sprintf("2a %s ballot %d", manager, ballot), checker.Optional,
				func(s *state) bool {
					return !s.Sent.Has(propose(ballot, prepared)) && !s.Sent.Has(propose(ballot, aborted))
				},
				func(s *state, step *checker.Step) {
					majority := majorities[step.Choose(len(majorities))]
					promises := s.Sent.Where(func(m message) bool {
						return m.Kind == phase1b && m.Instance == rm && m.Ballot == ballot && majority.Has(m.Acceptor)
					})
					if promises.Len() < majority.Len() {
						step.Reject()
						return
					}
					s.Sent.Add(propose(ballot, latestVote(promises)))
				}).By("leader")
		}
	}

	sys.ActionWith("decide", checker.Optional, nil, func(s *state, step *checker.Step) {
		switch chosen := s.chosen(acceptors); {
		case chosen[aborted] != 0:
			s.Sent.Add(announce(aborted))
		case chosen[prepared] == 1<<n-1:
			s.Sent.Add(announce(committed))
		default:
			step.Reject()
		}
	}).By("leader")

	var names []string
	for a := range checker.ID(acceptors) {
		names = append(names, fmt.Sprint("a", int(a)))
		sys.ActionWith("1b", checker.Optional, nil, func(s *state, step *checker.Step) {
			if m, ok := s.Sent.Choose(step, func(m message) bool { return m.Kind == phase1a && s.Acceptors[m.Instance][a].Promised < m.Ballot }); ok {
				me := &s.Acceptors[m.Instance][a]
				me.Promised = m.Ballot
				s.Sent.Add(message{phase1b, m.Instance, m.Ballot, me.Voted, me.Value, a})
			}
		}).By(names[a])
		sys.ActionWith("2b", checker.Optional, nil, func(s *state, step *checker.Step) {
			if m, ok := s.Sent.Choose(step, func(m message) bool { return m.Kind == phase2a && s.Acceptors[m.Instance][a].mayVote(m.Ballot) }); ok {
				s.Acceptors[m.Instance][a] = acceptor{m.Ballot, m.Ballot, m.Value}
				s.Sent.Add(message{Kind: phase2b, Instance: m.Instance, Ballot: m.Ballot, Value: m.Value, Acceptor: a})
			}
		}).By(names[a])
	}
	sys.NameIDs(names...)
	sys.Symmetric(checker.Below(acceptors))

	sys.Require(properties.Invariant("consistent", func(s *state) bool { return consistent(s.Managers) }).Meaning(consistency))
	sys.Require(checker.Refines("refines-commit", transactionCommit(n), func(s *state) []decision { return s.Managers }).
		Meaning("Every step is one of transaction commit, or changes no manager."))
	return sys
}

// latestVote is what a leader must propose, given the promises of a majority.
func latestVote(promises sets.Set[message]) decision {
	latest := message{Voted: -1, Value: aborted}
	for m := range promises.All() {
		if m.Voted > latest.Voted {
			latest = m
		}
	}
	return latest.Value
}

// chosen gives, for each value, a bit for each instance in which a majority has voted for it in one ballot.
func (s *instances) chosen(acceptors int) (chosen [4]uint) {
	var votes [4][4][4]uint8
	for m := range s.Sent.Where(func(m message) bool { return m.Kind == phase2b }).All() {
		count := &votes[m.Instance][m.Ballot][m.Value]
		*count++
		if int(*count) > acceptors/2 {
			chosen[m.Value] |= 1 << m.Instance
		}
	}
	return chosen
}

// transactionCommit is Gray and Lamport's specification, in which each manager sees all the others.
func transactionCommit(n int) *checker.System[[]decision] {
	spec := checker.New(make([]decision, n))
	for rm := range n {
		move := func(name string, to decision, when func(all []decision) bool) {
			spec.Action(name, checker.Optional, func(s *[]decision) bool { return when(*s) }, func(s *[]decision) { (*s)[rm] = to }).By(fmt.Sprint("rm", rm))
		}
		move("prepare", prepared, func(all []decision) bool { return all[rm] == working })
		move("commit", committed, func(all []decision) bool {
			return all[rm] == prepared && !slices.Contains(all, working) && !slices.Contains(all, aborted)
		})
		move("abort", aborted, func(all []decision) bool { return all[rm] != aborted && !slices.Contains(all, committed) })
	}
	return spec
}
