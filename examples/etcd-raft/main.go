// Three of etcd's own Raft nodes, each with the storage and the loop that an application gives it.
package main

import (
	"io"
	"log"
	"slices"

	"go.etcd.io/raft/v3"
	pb "go.etcd.io/raft/v3/raftpb"

	"mcheck"
	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

type self = process.Self[node, *pb.Message]

type node struct {
	raft    *raft.RawNode
	storage *raft.MemoryStorage
}

// view is what guards, properties and traces see of a node.
type view struct {
	Role         raft.StateType
	Term, Commit uint64
	Log          []uint64 // the term of each entry
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newNode returns a member of a cluster of three, whose log begins after a snapshot at index 1.
func newNode(id process.ID) *node {
	n := &node{storage: raft.NewMemoryStorage()}
	members := &pb.ConfState{Voters: []uint64{1, 2, 3}}
	must(0, n.storage.ApplySnapshot(&pb.Snapshot{Metadata: &pb.SnapshotMetadata{Index: new(uint64(1)), Term: new(uint64(1)), ConfState: members}}))
	must(0, n.storage.SetHardState(&pb.HardState{Term: new(uint64(1)), Commit: new(uint64(1))}))
	n.boot(uint64(id) + 1)
	return n
}

var quiet = &raft.DefaultLogger{Logger: log.New(io.Discard, "", 0)}

func (n *node) boot(id uint64) {
	n.raft = must(raft.NewRawNode(&raft.Config{
		ID: id, Storage: n.storage, Logger: quiet, ElectionTick: 10, HeartbeatTick: 1, MaxInflightMsgs: 8, MaxSizePerMsg: 1 << 20,
	}))
}

func (n *node) view() view {
	status := n.raft.BasicStatus()
	v := view{Role: status.RaftState, Term: status.GetTerm(), Commit: status.GetCommit() - 1}
	for index := uint64(2); index <= must(n.storage.LastIndex()); index++ {
		v.Log = append(v.Log, must(n.storage.Term(index)))
	}
	return v
}

func build(s *checker.Settings) checker.Checkable {
	campaigns := s.Int("campaigns", 2, 1, 9, "how many elections may begin")
	proposals := s.Int("proposals", 1, 0, 9, "how many commands may be proposed")
	loseVote := s.Bool("lose-vote", false, "the application does not persist its vote")

	// ready is the application's loop: it stores what the node asks it to, and then sends.
	// The call before it may fail, as when a proposal is dropped, and that is no fault.
	ready := func(p *self, _ error) {
		for n := p.State; n.raft.HasReady(); {
			rd := n.raft.Ready()
			if !raft.IsEmptyHardState(rd.HardState) {
				stored := &pb.HardState{Term: new(rd.GetTerm()), Vote: new(rd.GetVote()), Commit: new(rd.GetCommit())}
				if loseVote {
					stored.Vote = nil
				}
				must(0, n.storage.SetHardState(stored))
			}
			must(0, n.storage.Append(rd.Entries))
			for _, m := range rd.Messages {
				p.Send(process.ID(m.GetTo()-1), m)
			}
			n.raft.Advance(rd)
		}
	}
	leads := func(v *view) bool { return v.Role == raft.StateLeader }

	sys := process.New[*pb.Message](s)
	// No node is ever ticked, so its random timeout decides nothing.
	nodes := process.NewObjects(sys, "n", 3, newNode, (*node).view, "raft.randomizedElectionTimeout", "MemoryStorage.callStats")
	nodes.Action("campaign", process.Optional,
		func(v *view) bool { return !leads(v) },
		func(p *self) { ready(p, p.State.raft.Campaign()) }).AtMost(campaigns)
	nodes.Action("propose", process.Optional, leads,
		func(p *self) { ready(p, p.State.raft.Propose([]byte("x"))) }).AtMost(proposals)
	nodes.Receive(func(p *self, _ process.ID, m *pb.Message) { ready(p, p.State.raft.Step(m)) })
	nodes.Durable(func(fresh, old *node) {
		fresh.storage = old.storage
		fresh.boot(old.raft.BasicStatus().ID)
	})
	nodes.Recover(func(p *self) { ready(p, nil) })

	everyPair := func(agree func(a, b *view) bool) func(*process.World) bool {
		return func(w *process.World) bool {
			for i, a := range nodes.All(w) {
				for j, b := range nodes.All(w) {
					if i < j && !agree(a, b) {
						return false
					}
				}
			}
			return true
		}
	}
	sys.Require(
		properties.Invariant("one-leader-a-term", everyPair(func(a, b *view) bool { return !leads(a) || !leads(b) || a.Term != b.Term })),
		properties.Invariant("commits-agree", everyPair(func(a, b *view) bool {
			both := min(a.Commit, b.Commit)
			return slices.Equal(a.Log[:both], b.Log[:both])
		})),
		properties.Reachable("all-commit", func(w *process.World) bool { return nodes.Count(w, func(v *view) bool { return v.Commit > 0 }) == 3 }),
	)
	return sys
}

var model = checker.Model{Name: "etcd-raft", Build: build}

func main() { mcheck.Main(model) }
