package orders

import (
	"context"
	"fmt"
	"math"
	"runtime/pprof"
	"slices"
	"sync"
	"testing"
)

func init() { Enable() }

func upTo(n int) map[int]int {
	m := map[int]int{}
	for i := range n {
		m[i] = i
	}
	return m
}

// keys lists a map's keys as a rewritten loop meets them.
func keys[K comparable](m map[K]int, matters func(K) bool, body func(K)) (all []K) {
	var key K
	var value int
	var filter func() bool
	if matters != nil {
		filter = func() bool { return matters(key) }
	}
	for l := NewLoop(`C:\model.go:7`, m); l.Next(&key, &value, filter); {
		all = append(all, key)
		if body != nil {
			body(key)
		}
	}
	return all
}

// outcomes runs a function under every order that a Control tries.
func outcomes[T any](f func() T) []T {
	var c Control
	c.Begin()
	defer c.End()
	all := []T{f()}
	for c.Next() {
		all = append(all, f())
	}
	return all
}

func distinct[T any](all []T) int {
	seen := map[string]bool{}
	for _, x := range all {
		seen[fmt.Sprint(x)] = true
	}
	return len(seen)
}

func TestASmallMapGetsEveryOrderOnce(t *testing.T) {
	for n, want := range []int{1, 1, 2, 6, 24} {
		all := outcomes(func() []int { return keys(upTo(n), nil, nil) })
		if len(all) != want || distinct(all) != want || !slices.IsSorted(all[0]) {
			t.Errorf("%d entries: %v", n, all)
		}
	}
}

func TestInALargeMapEachEntryIsFirstAndLastAndEachPairIsSwapped(t *testing.T) {
	const n = 70
	all := outcomes(func() []int { return keys(upTo(n), nil, nil) })
	for i := range n {
		if !slices.ContainsFunc(all, func(o []int) bool { return o[0] == i }) || !slices.ContainsFunc(all, func(o []int) bool { return o[n-1] == i }) {
			t.Errorf("%d is never first, or never last", i)
		}
		if !slices.ContainsFunc(all, func(o []int) bool { return slices.Index(o, i) > slices.Index(o, i+1) }) {
			t.Errorf("%d never follows the next", i)
		}
	}
	if distinct(all) != 2*n || !slices.IsSorted(all[0]) {
		t.Errorf("%d orders, from %v", distinct(all), all[0])
	}
}

func TestLoopsAreVariedApart(t *testing.T) {
	for n, want := range map[int]int{3: 9, 20: 3*19 + 1} { // every pair; then each alone, and both together
		all := outcomes(func() [2]int { return [2]int{keys(upTo(n), nil, nil)[0], keys(upTo(n), nil, nil)[0]} })
		if distinct(all) != want {
			t.Errorf("%d entries: %d pairs, want %d", n, distinct(all), want)
		}
	}
}

func TestOnlyEntriesThatMatterAreArranged(t *testing.T) {
	all := outcomes(func() []int { return keys(upTo(50), func(k int) bool { return k == 7 || k == 9 }, nil) })
	if fmt.Sprint(all) != "[[7 9] [9 7]]" {
		t.Error(all)
	}
}

func TestChangesDuringALoopAreAsGoAllows(t *testing.T) {
	added := outcomes(func() []int {
		m := upTo(1)
		return keys(m, nil, func(int) { m[5] = 0 })
	})
	deleted := outcomes(func() []int {
		m := upTo(2)
		return keys(m, nil, func(k int) { delete(m, 1-k) })
	})
	if got := fmt.Sprint(added, deleted, keys(map[float64]int{math.NaN(): 1}, nil, nil)); got != "[[0] [0 5]] [[0] [1]] [NaN]" {
		t.Error(got)
	}
}

func TestAControlGovernsOnlyItsOwnGoroutine(t *testing.T) {
	type key struct {
		up   bool
		name [1]string
		tag  any
	}
	m := map[key]int{{true, [1]string{"a"}, 1}: 0, {false, [1]string{"b"}, nil}: 0, {false, [1]string{"b"}, "x"}: 0}
	run := func() string { return fmt.Sprint(outcomes(func() []key { return keys(m, nil, nil) })) }
	want := run()
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			pprof.Do(t.Context(), pprof.Labels("real", "label"), func(context.Context) {
				for range 200 {
					if got := run(); got != want || governing() != nil {
						t.Errorf("got %s, want %s", got, want)
						return
					}
				}
			})
		})
	}
	workers.Wait()
}

func TestSiteNamesTheLoop(t *testing.T) {
	var c Control
	c.Begin()
	defer c.End()
	keys(upTo(2), nil, nil)
	c.Next()
	if file, line := c.Site(); file != `C:\model.go` || line != 7 {
		t.Error(file, line)
	}
}

// The manual lists this as missed.
func TestNotEveryArrangementOfFiveIsTried(t *testing.T) {
	all := outcomes(func() []int { return keys(upTo(5), nil, nil) })
	if slices.ContainsFunc(all, func(o []int) bool { return o[0] == 0 && o[1] == 2 }) {
		t.Error(all)
	}
}

// The manual lists this as missed.
func TestNotEveryCombinationOfLoopsIsTried(t *testing.T) {
	all := outcomes(func() [2][]int { return [2][]int{keys(upTo(4), nil, nil), keys(upTo(4), nil, nil)} })
	if slices.ContainsFunc(all, func(o [2][]int) bool { return o[0][0] == 1 && o[1][0] == 2 }) {
		t.Error(all)
	}
}
