// An election and a replicated log as a plain system, in which each server has a slice and a map of its own.
package main

import (
	"fmt"
	"slices"

	"mcheck"
	"mcheck/checker"
	"mcheck/properties"
)

const n = 3

type entry struct{ Term, Value int }

type server struct {
	Term, Commit int
	Role         string
	Log          []entry
	Votes        map[int]bool
}

func build(s *checker.Settings) checker.Checkable {
	terms, follower := s.Int("terms", 4, 1, 9, "the last term"), server{Role: "follower"}
	if s.Bool("pointers", false, "keep the servers in a map of pointers, and not in a slice") {
		all := map[int]*server{0: new(follower), 1: new(follower), 2: new(follower)}
		return define(all, terms, func(all *map[int]*server, i int) *server { return (*all)[i] })
	}
	return define(slices.Repeat([]server{follower}, n), terms, func(all *[]server, i int) *server { return &(*all)[i] })
}

func define[S any](initial S, terms int, at func(*S, int) *server) checker.Checkable {
	sys := checker.New(initial)
	for i := range n {
		action := func(name string, j int, when func(me, other *server) bool, do func(me, other *server)) {
			sys.Action(fmt.Sprint(name, " ", j), checker.Optional,
				func(s *S) bool { return when(at(s, i), at(s, j)) },
				func(s *S) { do(at(s, i), at(s, j)) }).By(fmt.Sprint("s", i))
		}
		action("time out", i,
			func(me, _ *server) bool { return me.Role != "leader" && me.Term < terms },
			func(me, _ *server) { me.Term, me.Role, me.Votes = me.Term+1, "candidate", map[int]bool{i: true} })
		action("win", i,
			func(me, _ *server) bool { return me.Role == "candidate" && len(me.Votes) > n/2 },
			func(me, _ *server) { me.Role = "leader" })
		for value := range 2 {
			action(fmt.Sprint("write ", value, " at"), i,
				func(me, _ *server) bool { return me.Role == "leader" && len(me.Log) < 2 },
				func(me, _ *server) { me.Log = append(me.Log, entry{me.Term, value}) })
		}
		for _, j := range []int{(i + 1) % n, (i + 2) % n} {
			action("vote for", j,
				func(me, other *server) bool {
					return other.Role == "candidate" && other.Term > me.Term && len(other.Log) >= len(me.Log)
				},
				func(me, other *server) { me.Term, me.Role, other.Votes[i] = other.Term, "follower", true })
			action("copy", j,
				func(me, other *server) bool { return other.Role == "leader" && other.Term >= me.Term },
				func(me, other *server) { me.Term, me.Role, me.Log = other.Term, "follower", slices.Clone(other.Log) })
			action("commit with", j,
				func(me, other *server) bool { return me.Role == "leader" && slices.Equal(me.Log, other.Log) },
				func(me, _ *server) { me.Commit = len(me.Log) })
		}
	}
	sys.Require(properties.Invariant("one-leader", func(s *S) bool {
		for i := range n {
			if a, b := at(s, i), at(s, (i+1)%n); a.Role == "leader" && b.Role == "leader" && a.Term == b.Term {
				return false
			}
		}
		return true
	}))
	return sys
}

func main() { mcheck.Main(checker.Model{Name: "servers", Build: build}) }
