package checker_test

import (
	"testing"

	"mcheck/checker"
	"mcheck/checker/sets"
)

// The manual lists these as missed. Each model breaks its invariant in Go.

func TestCapacityThatMattersInOneLateStateIsMissed(t *testing.T) {
	for late, missed := range map[int]bool{3: false, 9001: true} {
		counting := ordinary[lazy]{initial: lazy{List: make([]int, 1, 2)}, bad: isBad, steps: []func(*lazy){func(s *lazy) {
			s.Bad = s.List[0] == late && cap(s.List) > len(s.List)
			s.List[0] = min(s.List[0]+1, 9002)
		}}}
		r, err := attempt(counting.plain, checker.Options{})
		want(t, err == nil && r.Verdict() == checker.Holds, missed)
	}
}

func TestAWriteToACapturedMapIsMissedWithoutTheSource(t *testing.T) {
	all := map[int]bool{0: true, 1: true}
	taking := ordinary[lazy]{bad: isBad, steps: []func(*lazy){func(s *lazy) {
		delete(all, 0)
		s.Bad = all[0]
	}, func(s *lazy) { s.Bad = all[0] }}}
	want(t, check(t, taking.plain, checker.Options{Workers: 1}).Verdict(), checker.Holds)
}

func TestNilInAMemberOfASetIsMissed(t *testing.T) {
	storing := ordinary[lazy]{bad: isBad, steps: []func(*lazy){func(s *lazy) {
		for member := range sets.Of(map[int]bool(nil)).All() {
			s.Bad = member == nil
		}
	}}}
	storing.holdsIn(t, 1)
}
