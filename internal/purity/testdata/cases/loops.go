package main

import (
	"fmt"
	. "maps"
	"slices"

	"mcheck/checker"
	"mcheck/internal/purity/testdata/cases/proto"
)

func commuting(*checker.Settings) checker.Checkable {
	odd := func(n int) bool { return n%2 == 1 }
	return declare(
		func(s *state) {
			count, sum, most, least, some := 0, 0, 0, 9, false
			var ids checker.Set
			for k, v := range s.M {
				double := 2 * v
				if !odd(k) || slices.Contains(s.List, k) {
					continue
				}
				count++
				sum += double
				most = max(most, v)
				if v < least {
					least = v
				}
				some = some || odd(v)
				ids.Add(checker.ID(k))
			}
			s.N, s.Set[0], s.IDs = count+sum+most+least, some, ids
		},
		func(s *state) { s.Set[0] = every(s.M, odd) },
		func(s *state) {
			found := false
			for _, v := range s.M {
				if v > 1 {
					found = true
					break
				}
			}
			s.Set[0] = found
		},
		func(s *state) {
			for k, v := range s.M {
				if v > s.Seen[k] {
					s.Seen[k] = v
				}
			}
			for k := range s.M {
				delete(s.M, k)
			}
			for _, v := range s.M {
				s.Set[v] = true
			}
			var keys []int
			for k := range s.M {
				keys = append(keys, k)
			}
			slices.Sort(keys)
			s.List = append(keys, slices.Sorted(Values(s.M))...)
		},
	)
}

func every[K comparable](m map[K]int, ok func(int) bool) bool {
	for _, v := range m {
		if !ok(v) {
			return false
		}
	}
	return true
}

func anyKey[M ~map[K]V, K comparable, V any](m M) (key K) {
	for key = range m { // order
	}
	return key
}

type names map[int]int

func (n names) String() (text string) {
	for k := range n { // order
		text += fmt.Sprint(k)
	}
	return text
}

var chosen int

func doubtful(*checker.Settings) checker.Checkable {
	var first []int
	for k := range map[int]bool{1: true, 2: true} { // order
		first, chosen = append(first, k), k
	}
	return declare(
		func(s *state) { s.N = first[0] + chosen + proto.Leader(s.M) + anyKey(s.Set) },
		func(s *state) { s.List = slices.Collect(Keys(s.M)) },                           // order
		func(s *state) { DeleteFunc(s.M, func(int, int) bool { return len(s.M) > 1 }) }, // order
		func(s *state) { DeleteFunc(s.M, func(_, v int) bool { return v < s.N }) },
		func(s *state) { s.Text = fmt.Sprint(names(s.M)) },
		func(s *state) { s.N = tally(s.M) + firstOrSecond(s.M) + firstValue(s.M) },
		func(s *state) {
			mean, running, flag, count := 0.0, 0, 0, 0
			for _, v := range s.M { // order
				mean += float64(v) / 3
			}
			for k := range s.M { // order
				running++
				s.Seen[k] = running
			}
			for _, v := range s.M { // order
				running += v
				running *= 2
			}
			for _, v := range s.M { // order
				if v > 0 {
					flag = 1
				} else {
					flag = 2
				}
			}
		counting:
			for _, v := range s.M { // order
				count++
				for range v {
					break counting
				}
			}
			for range s.M { // order
				if count < 2 {
					count++
				}
			}
			s.N = int(mean) + flag + count
		},
		func(s *state) {
			for k, v := range s.M { // order
				s.List[v] = k
			}
			for k := range s.M { // order
				s.M[k+1] = 0
			}
			for k := range s.M { // order
				s.Seen[k] = s.Seen[k+1]
			}
			for k := range s.Set { // order
				delete(s.Set, k+1)
			}
			for k := range s.M { // order
				s.Seen[k] = len(s.Seen)
			}
			last := 0
			note := func(k int) bool { last = k; return false }
			for k := range s.M { // order
				if note(k) {
					return
				}
			}
			total := 0
			full := func() bool { return total > 3 }
			for _, v := range // order
			s.M {
				if !full() {
					total += v
				}
			}
			s.N = last
		},
	)
}

func tally(votes map[int]int) (winner int) {
	best := 0
	for v, n := range votes { // order
		if n > best {
			best, winner = n, v
		}
	}
	for v, n := range votes { // filtered order
		if n < 2 ||
			v == 0 {
			continue
		}
		winner = v
	}
	return winner
}

func firstOrSecond(m map[int]int) int {
	for _, v := range m { // order
		if v == 1 {
			return 1
		}
		if v == 2 {
			return 2
		}
	}
	return 0
}

func firstValue(m map[int]int) int {
	for k, v := range m { // filtered order
		if k > 0 {
			return v
		}
	}
	return 0
}
