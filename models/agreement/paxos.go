// Package agreement holds the algorithms for consensus.
package agreement

import (
	"maps"
	"slices"
	"strings"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

// Paxos is Lamport's single-decree Paxos.
var Paxos = checker.Model{
	Name:    "paxos",
	Summary: "competing proposers get a majority of acceptors to choose one value",
	Doc: "A proposer asks the acceptors to promise that they will ignore lower ballots. Once a majority has, it asks " +
		"them to accept the value of the latest vote that they reported, or its own if there is none. A value is " +
		"chosen when a majority has voted for it in one ballot.\n" +
		"Try bug=own-value and bug=broken-promise, and durable=no with crashes=1 and recoveries=1. " +
		"acceptors=4 with network=unordered has 2 million states, and proposers=3 has 13 million.",
	Build: paxos,
}

// proposal is a value in a ballot. Ballots count from 1, so the zero proposal is none.
type proposal struct {
	Ballot int
	Value  string
}

// message is one of the four structs below.
type message any

type (
	prepare struct{ Ballot int }
	promise struct {
		Ballot int
		Last   proposal // the acceptor's latest vote
	}
	accept   proposal
	accepted struct{ Ballot int }
)

type acceptor struct {
	Promised int
	// Votes is every proposal that it has accepted. The algorithm needs only the last.
	Votes []proposal
}

func (a *acceptor) last() proposal {
	if len(a.Votes) == 0 {
		return proposal{}
	}
	return a.Votes[len(a.Votes)-1]
}

type proposer struct {
	Attempts int
	Proposal proposal // has no value until a majority has promised
	Promises map[process.ID]proposal
	Accepted map[process.ID]bool
	Learnt   string
}

// latest returns the vote with the highest ballot among the promises.
func (p *proposer) latest() (vote proposal) {
	for _, id := range slices.Sorted(maps.Keys(p.Promises)) {
		if p.Promises[id].Ballot > vote.Ballot {
			vote = p.Promises[id]
		}
	}
	return vote
}

// synod is the system's processes and settings.
type synod struct {
	acceptors *process.Role[acceptor, message]
	proposers *process.Role[proposer, message]
	majority  int
	bug       string
}

func paxos(s *checker.Settings) checker.Checkable {
	acceptors := s.Int("acceptors", 3, 1, 15, "the number of acceptors")
	proposers := s.Int("proposers", 2, 1, 26, "the number of proposers, each with a value of its own")
	attempts := s.Int("attempts", 1, 1, 1000, "how many ballots each proposer may start")
	bug := s.Choice("bug", "own-value ignores the votes in promises; broken-promise accepts any ballot", "none", "own-value", "broken-promise")
	durable := s.Bool("durable", true, "whether an acceptor's promise survives a crash")

	sys := process.New[message](s)
	y := &synod{
		acceptors: process.NewRole(sys, "acceptor", acceptors, acceptor{}),
		proposers: process.NewRole(sys, "proposer", proposers, proposer{}),
		majority:  acceptors/2 + 1,
		bug:       bug,
	}
	y.proposers.Action("propose", process.Optional,
		func(p *process.Self[proposer, message]) bool {
			return p.State.Attempts < attempts && p.State.Learnt == ""
		},
		y.propose)
	y.proposers.Receive(y.lead)
	y.proposers.Durable(func(fresh, old *proposer) { fresh.Attempts = old.Attempts }) // a ballot is never used twice
	y.acceptors.Symmetric()
	y.acceptors.Receive(y.vote)
	y.acceptors.Durable(func(fresh, old *acceptor) {
		fresh.Votes = old.Votes
		if durable {
			fresh.Promised = old.Promised
		}
	})

	sys.Require(
		properties.Invariant("agreement", func(w *process.World) bool { return len(y.chosen(w)) <= 1 }).
			Meaning("At most one value is ever chosen.").
			Explain(func(w *process.World) string {
				return "Majorities have chosen " + strings.Join(y.chosen(w), " and ") + "."
			}),
		properties.Invariant("learnt-is-chosen", func(w *process.World) bool {
			return y.proposers.Count(w, func(p *proposer) bool { return p.Learnt != "" && !slices.Contains(y.chosen(w), p.Learnt) }) == 0
		}).Meaning("A proposer learns only a value that has been chosen."),
		properties.Reachable("value-chosen", func(w *process.World) bool { return len(y.chosen(w)) > 0 }).
			Meaning("Some value can be chosen."),
	)
	return sys
}

// rank numbers the proposers from 0.
func (y *synod) rank(id process.ID) int { return int(id - y.proposers.ID(0)) }

// propose starts a ballot that no other proposer uses.
func (y *synod) propose(p *process.Self[proposer, message]) {
	ballot := p.State.Attempts*y.proposers.Len() + y.rank(p.ID) + 1
	*p.State = proposer{Attempts: p.State.Attempts + 1, Proposal: proposal{Ballot: ballot}}
	p.Multicast(y.acceptors.IDs(), prepare{ballot})
}

// lead is how a proposer handles answers. It ignores those that come too late.
func (y *synod) lead(p *process.Self[proposer, message], from process.ID, m message) {
	me := p.State
	switch m := m.(type) {
	case promise:
		if m.Ballot != me.Proposal.Ballot || me.Proposal.Value != "" {
			return
		}
		me.Promises[from] = m.Last
		if len(me.Promises) < y.majority {
			return
		}
		me.Proposal.Value = me.latest().Value
		if me.Proposal.Value == "" || y.bug == "own-value" {
			me.Proposal.Value = string(rune('A' + y.rank(p.ID)))
		}
		clear(me.Promises)
		p.Multicast(y.acceptors.IDs(), accept(me.Proposal))
	case accepted:
		if m.Ballot != me.Proposal.Ballot {
			return
		}
		me.Accepted[from] = true
		if len(me.Accepted) == y.majority {
			*me = proposer{Attempts: me.Attempts, Learnt: me.Proposal.Value}
		}
	}
}

// vote is how an acceptor handles requests. It ignores those of a ballot that it has left behind.
func (y *synod) vote(p *process.Self[acceptor, message], from process.ID, m message) {
	me := p.State
	switch m := m.(type) {
	case prepare:
		if m.Ballot > me.Promised {
			me.Promised = m.Ballot
			p.Send(from, promise{m.Ballot, me.last()})
		}
	case accept:
		if m.Ballot < me.Promised && y.bug != "broken-promise" {
			return
		}
		me.Promised = max(me.Promised, m.Ballot)
		if !slices.Contains(me.Votes, proposal(m)) {
			me.Votes = append(me.Votes, proposal(m))
		}
		p.Send(from, accepted{m.Ballot})
	}
}

// chosen returns the values that a majority, up or down, has voted for in one ballot.
func (y *synod) chosen(w *process.World) (values []string) {
	var all []proposal
	for id := range y.acceptors.IDs().All() {
		all = append(all, y.acceptors.State(w, id).Votes...)
	}
	for _, vote := range all {
		count := 0
		for _, other := range all {
			if other == vote {
				count++
			}
		}
		if count >= y.majority && !slices.Contains(values, vote.Value) {
			values = append(values, vote.Value)
		}
	}
	return values
}
