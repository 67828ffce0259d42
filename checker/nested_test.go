package checker_test

import (
	"fmt"
	"testing"

	"mcheck/checker"
	"mcheck/checker/sets"
	"mcheck/properties"
)

type member struct {
	Count int
	Votes map[int]bool
}

type roster struct {
	Clock  int
	ByName map[string]*member
	Listed []member
	Leader *member
}

// newRoster has so many members by name, and a clock that runs past the states that are all audited.
func newRoster(members, clock int) *checker.System[roster] {
	first := roster{ByName: map[string]*member{}, Listed: []member{{Votes: map[int]bool{0: true}}, {Votes: map[int]bool{}}}}
	for i := range members {
		first.ByName[fmt.Sprint("m", i)] = &member{}
	}
	sys := checker.New(first)
	sys.Action("tick", checker.Optional, func(r *roster) bool { return r.Clock < clock }, func(r *roster) { r.Clock++ })
	sys.Require(properties.Invariant("true", always[roster]))
	return sys
}

func TestSharingInsideAStateIsRefusedHoweverLate(t *testing.T) {
	const late = 301
	for problem, share := range map[string]func(*roster){
		"roster.Leader is shared with roster.ByName":                 func(r *roster) { r.Leader = r.ByName["m0"] },
		"roster.Leader is shared with roster.Listed":                 func(r *roster) { r.Leader = &r.Listed[1] },
		"roster.Listed[1].Votes is shared with roster.Listed[0].Vot": func(r *roster) { r.Listed[1].Votes = r.Listed[0].Votes },
		"roster.Listed[0].Votes is shared with roster.ByName":        func(r *roster) { r.ByName["m0"].Votes = r.Listed[0].Votes },
	} {
		sys := newRoster(1, late)
		sys.Action("share", checker.Optional, nil, func(r *roster) {
			if r.Clock == late {
				share(r)
			}
		})
		wantText(t, errOf(attempt(just(sys), checker.Options{Workers: 1})), problem)
	}
}

// The runtime keeps a map of 8 entries or more in another way, and one of over a thousand in several tables.
func TestAMapLosesAndRegainsAnyMember(t *testing.T) {
	for _, members := range []int{2, 7, 8, 9, 1100} {
		sys := newRoster(members, 1)
		for _, name := range []string{"m0", "m1"} {
			present := func(r *roster) bool { return r.ByName[name] != nil }
			sys.Action("count", checker.Optional, present, func(r *roster) { r.ByName[name].Count = (r.ByName[name].Count + 1) % 3 })
			sys.Action("renew", checker.Optional, nil, func(r *roster) { r.ByName[name] = &member{} })
			sys.Action("leave", checker.Optional, present, func(r *roster) { delete(r.ByName, name) })
		}
		// Each of the two is absent or has one of three counts, and the clock has two values.
		want(t, check(t, just(sys), checker.Options{}).States, 4*4*2)
	}
}

func TestTimesInTheKeysOfAMapAreRenamed(t *testing.T) {
	type store struct {
		Clock    checker.Time
		Versions map[checker.Time]int
	}
	for _, rename := range []func(*checker.System[store]){(*checker.System[store]).RankTimes, (*checker.System[store]).ShiftTimes} {
		sys := checker.New(store{Clock: 1, Versions: map[checker.Time]int{1: 0}})
		rename(sys)
		current := func(s *store) bool {
			_, ok := s.Versions[s.Clock]
			return ok
		}
		sys.Action("tick", checker.Optional, current, func(s *store) { s.Clock++ })
		sys.Require(properties.Invariant("current", current))
		want(t, check(t, just(sys), checker.Options{}).Property("current").Verdict, checker.Violated)
	}
}

func TestTheTimesOfAnEmptiedValueAreForgotten(t *testing.T) {
	type timed struct {
		Clock checker.Time
		Log   []checker.Time
		Last  *checker.Time
		Heard map[int]checker.Time
	}
	for _, rename := range []func(*checker.System[timed]){(*checker.System[timed]).RankTimes, (*checker.System[timed]).ShiftTimes} {
		for _, at := range []checker.Time{1, 3} {
			for _, first := range []timed{{Log: []checker.Time{at}}, {Last: &at}, {Heard: map[int]checker.Time{0: at}}} {
				first.Clock = 2
				sys := checker.New(first)
				rename(sys)
				sys.Action("empty", checker.Optional, nil, func(s *timed) { *s = timed{Clock: s.Clock + 1} })
				sys.Require(properties.Invariant("true", always[timed]))
				// The first state, and that of a lone clock.
				want(t, check(t, just(sys), checker.Options{MaxDepth: 50}).States, 2)
			}
		}
	}
}

func TestTimesAreRenamedOnceTheFirstStatesSetIsEmptied(t *testing.T) {
	type timed struct {
		Clock checker.Time
		Seen  sets.Set[checker.Time]
	}
	sys := checker.New(timed{Clock: 2, Seen: sets.Of[checker.Time](1)})
	sys.RankTimes()
	sys.Action("forget", checker.Optional, nil, func(s *timed) { s.Seen = sets.Of[checker.Time]() })
	sys.Action("tick", checker.Optional, nil, func(s *timed) { s.Clock++ })
	sys.Require(properties.Invariant("true", always[timed]))
	// The first state, and that of a lone clock.
	want(t, check(t, just(sys), checker.Options{}).States, 2)
}
