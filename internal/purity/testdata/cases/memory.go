package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"mcheck/checker"
)

type shape interface{ grow() }

type square struct{ side int }

var grown int

func (square) grow() { grown++ } // refused: changes grown

type table struct{ rows map[int]int }

func (t *table) put(s *state) { t.rows[s.N] = 1 } // refused: which every state shares

func (s state) clone() state {
	s.M = maps.Clone(s.M)
	return s
}

func mark(m map[int]int) map[int]int {
	m[0] = 1
	return m
}

func same[T any](x T) T { return x }

func erase[K comparable](m map[K]int, k K) { delete(m, k) } // refused: changes base

func walk(l *link, visit func(*link)) {
	if l != nil {
		visit(l)
		walk(l.Next, visit)
	}
}

func writes(*checker.Settings) checker.Checkable {
	base, nested, list := map[int]int{}, map[int]map[int]int{0: {}}, []int{2, 1}
	roomy, template, chain := make([]int, 0, 8), state{M: map[int]int{}}, &link{&link{}}
	words := strings.Fields("b a")
	var count int
	var hits atomic.Int64
	var memo sync.Map
	var ids checker.Set
	handlers := map[string]func(){"a": func() { count = 1 }} // refused: changes count
	sys := declare(
		func(s *state) { count++ },                                    // refused: changes count
		func(s *state) { base[s.N] = 1 },                              // refused: changes base
		func(s *state) { list[0] = s.N },                              // refused: changes list
		func(s *state) { clear(base) },                                // refused: changes base
		func(s *state) { copy(list, s.List) },                         // refused: changes list
		func(s *state) { slices.Sort(words) },                         // refused: changes words
		func(s *state) { sort.Sort(sort.IntSlice(list)) },             // refused: changes list
		func(s *state) { s.List = slices.Delete(list, 0, 1) },         // refused: changes list
		func(s *state) { s.List = append(list[:1], 5) },               // refused: changes list
		func(s *state) { s.List = append(roomy, 5) },                  // refused: changes roomy
		func(s *state) { maps.Copy(base, s.M) },                       // refused: changes base
		func(s *state) { maps.Clone(nested)[0][1] = 1 },               // refused: changes nested
		func(s *state) { *s = template; s.M[0]++ },                    // refused: changes template
		func(s *state) { s.Nested[0] = base; s.Nested[0][1] = 1 },     // refused: changes base
		func(s *state) { same(base)[1] = 1 },                          // refused: changes base
		func(s *state) { any(base).(map[int]int)[1] = 1 },             // refused: changes base
		func(s *state) { hits.Add(1) },                                // refused: changes hits
		func(s *state) { memo.Store(s.N, 1) },                         // refused: changes memo
		func(s *state) { ids.Add(1) },                                 // refused: changes ids
		func(s *state) { walk(chain, func(l *link) { *l = link{} }) }, // refused: changes chain
		func(s *state) { defer func() { count-- }() },                 // refused: changes count
		func(s *state) { handlers[s.Text]() },
		func(s *state) { erase(base, 1) },
		func(s *state) { s.Shape = square{} },
		func(s *state) { s.Shape.grow() },
		func(s *state) {
			for _, inner := range slices.Collect(slices.Values([]map[int]int{base})) {
				inner[0] = 1 // refused: changes base
			}
		},
		func(s *state) {
			for range 2 {
				s.M[0] = 1 // refused: changes base
				s.M = base
			}
		},
		func(s *state) { _ = slices.ContainsFunc(s.List, func(int) bool { count++; return false }) }, // refused: changes count
		(&table{map[int]int{}}).put,
	)
	return sys
}

// copies shares memory with its steps, and none of them changes it.
func copies(*checker.Settings) checker.Checkable {
	base, list, template := mark(map[int]int{}), []int{2, 1}, state{M: map[int]int{}}
	roomy := make([]int, 0, 8)
	var once sync.Once
	var lazy []int
	var lock sync.Mutex
	return declare(
		func(s *state) { s.M, s.List = base, list },
		func(s *state) { s.M[0], s.List[0] = base[0], list[0] },
		func(s *state) { s.M[0]++; s.M = base },
		func(s *state) { s.M = base; s.Seen[0] = 1 },
		func(s *state) { s.M = mark(maps.Clone(base)) },
		func(s *state) { s.M = base; s.M = maps.Clone(s.M); s.M[0] = 1 },
		func(s *state) { *s = template.clone(); s.M[0] = 1 },
		func(s *state) {
			for range 2 {
				next := template
				next.M = maps.Clone(next.M)
				next.M[0] = 1
			}
		},
		func(s *state) { s.N = same(base)[0]; same(s.M)[0] = 1 },
		func(s *state) { s.List = append(list, 3) },
		func(s *state) { s.List = append(slices.Clip(roomy), 3) },
		func(s *state) { s.List = append(list[:1:1], 3) },
		func(s *state) { s.List = append(s.List, list...); slices.Sort(s.List) },
		func(s *state) {
			sorted := slices.Clone(list)
			slices.Sort(sorted)
			s.List = slices.Delete(sorted, 0, 1)
		},
		func(s *state) { s.List = slices.Sorted(maps.Keys(base)); s.List[0] = 1 },
		func(s *state) { once.Do(func() { lazy = []int{1} }); s.N = lazy[0] },
		func(s *state) { lock.Lock(); defer lock.Unlock(); fmt.Println(s, base) },
		func(s *state) { var b strings.Builder; b.WriteString("x"); s.Text = b.String(); s.IDs.Add(1) },
		func(s *state) { walk(s.Link, func(l *link) { l.Next = nil; s.N++ }) },
	)
}

var errBusy = errors.New("busy")

func identity(*checker.Settings) checker.Checkable {
	none, epoch := &link{}, time.Unix(0, 0)
	return declare(
		func(s *state) { s.Set[0] = s.Link == none },                         // refused: never equal
		func(s *state) { s.N = cap(s.List) },                                 // refused: cap of a slice
		func(s *state) { s.Set[0] = *s.Link == link{none} },                  // refused: never equal
		func(s *state) { s.Set[0] = slices.Contains([]*link{none}, s.Link) }, // refused: never equal
		func(s *state) { s.Set[0] = *s.Link == link{} || s.When == epoch },
		func(s *state) { s.Set[0] = s.Link == nil || s.Err == errBusy },
		func(s *state) { s.N = cap(make([]int, 0, s.N)) },
		func(s *state) { walk(s.Link, func(l *link) { s.Set[0] = l == s.Link }) },
		func(s *state) { made := &link{}; s.Link.Next = made; s.Set[0] = s.Link.Next == made },
		func(s *state) { p := &s.List[s.N]; s.Set[0] = p == &s.List[0] },
	)
}
