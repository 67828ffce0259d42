//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"

	"mcheck/internal/base/words"
)

const (
	largeAgrawala = "ricart-agrawala --set n=4 --set rounds=2 --property mutual-exclusion"
	smallAgrawala = "ricart-agrawala --set n=4 --property mutual-exclusion"
	withMaps      = "maps --set rounds=2 --property "
	starvation    = "attempt3 --set n=4 --property no-starvation"

	largeStates = 53_775_170
)

func twoPhase(n int) string {
	return fmt.Sprintf("two-phase-commit --set n=%d --property consistent", n)
}

// twoPhaseSize counts the states and transitions of two-phase commit, by the
// coordinator's decision: none yet, abort, and commit.
func twoPhaseSize(managers int) (states int, transitions float64) {
	n := float64(managers)
	working, aborted, committed := math.Pow(4, n), math.Pow(6, n), math.Pow(2, n)
	return int(working + aborted + committed), working*(n+1) + 1 + aborted*n*4/3 + committed*n
}

func times(ratio float64) string { return fmt.Sprintf("%.3g×", ratio) }

// against is a row of cells for a figure and the target that it should reach or stay below.
func against(figure, target string, met bool) []string {
	return []string{figure, target, map[bool]string{true: "met", false: "**missed**"}[met]}
}

func (b *bench) peers() {
	t := &table{b, []string{"Check", "States", "Peer", "mcheck", "Peak memory", "Speed", "Target", ""}}
	// A limit of under 1,000 bytes is for each state.
	compare := func(name, args, peer string, build func() func() sample, speed, bytes float64) {
		t.row(name, func() []string {
			both := medians(build(), b.mcheck(args))
			theirs, ours := both[0], both[1].expect(both[0].states)
			memory, limit := ours.memory(), bytes
			target := fmt.Sprintf("%g×, %g MB", speed, bytes/1e6)
			if bytes < 1e3 {
				memory, limit, target = ours.perState(), bytes*float64(ours.states), fmt.Sprintf("%g×, %g bytes", speed, bytes)
			}
			ratio := theirs.seconds / ours.seconds
			b.bars = append(b.bars, bar{name, peer, theirs, ours})
			return append([]string{words.Number(ours.states), fmt.Sprintf("%s %s, %s", peer, theirs.time(), theirs.memory()), ours.time(), memory},
				against(times(ratio), target, ratio >= speed && float64(ours.bytes) <= limit)...)
		})
	}
	rumur := func(model string, n, rounds, capacity int) func() func() sample {
		return func() func() sample { return b.rumur(model, n, rounds, capacity) }
	}
	// Two rows share the longest run.
	large := sync.OnceValue(func() func() sample { return sync.OnceValue(b.rumur("ricart_agrawala.m", 4, 2, 1e9)) })
	compare("ricart-agrawala n=4 rounds=2", largeAgrawala, "Rumur", large, 8, 24)
	compare("the same on disk, in 256 MiB", largeAgrawala+" --max-memory 256MiB --checkpoint DIR", "Rumur", large, 1, 268e6)
	compare("ricart-agrawala n=4", smallAgrawala, "Rumur", rumur("ricart_agrawala.m", 4, 1, 1e8), 4, 64e6)
	compare("two-phase-commit n=9", twoPhase(9), "Rumur", rumur("two_phase.m", 9, 1, 4e8), 2.5, 20)
	compare("attempt3 n=4, no-starvation", starvation, "SPIN", func() func() sample { return b.spinStarvation(4) }, 30, 300e6)
}

// counting makes a measuring fail unless it counts so many states.
func counting(states int, measure func() sample) func() sample {
	return func() sample { return measure().expect(states) }
}

func (b *bench) ratios() {
	t := &table{b, []string{"Ratio", "Times", "Figure", "Target", ""}}
	ratio := func(name string, over, under func() sample, scale, least, most float64) {
		t.row(name, func() []string {
			both := medians(over, under)
			ratio, target := both[0].seconds/both[1].seconds*scale, "at most "+times(most)
			if least > 0 {
				target = "at least " + times(least)
			}
			return append([]string{both[0].time() + " to " + both[1].time()}, against(times(ratio), target, ratio >= least && ratio <= most)...)
		})
	}
	scaling := func(name, args string, states int) {
		with := func(workers int) func() sample {
			return counting(states, b.mcheck(fmt.Sprint(args, " --workers ", workers)))
		}
		for _, workers := range slices.Compact([]int{2, max(2, runtime.NumCPU())}) {
			ratio(fmt.Sprintf("1 worker to %d: %s", workers, name), with(1), with(workers), 1, 1.7, math.Inf(1))
		}
	}
	states8, transitions8 := twoPhaseSize(8)
	states9, _ := twoPhaseSize(9)
	states10, transitions10 := twoPhaseSize(10)
	scaling("ricart-agrawala n=4 rounds=2", largeAgrawala, largeStates)
	scaling("two-phase-commit n=9", twoPhase(9), states9)
	scaling("attempt3 n=4, no-starvation", starvation, 1_816_410)
	ratio("time a transition: two-phase-commit n=10 to n=8",
		counting(states10, b.mcheck(twoPhase(10))), counting(states8, b.mcheck(twoPhase(8))), transitions8/transitions10, 0, 2)
	maps := counting(largeStates, b.own(withMaps+"mutual-exclusion"))
	ratio("maps and slices to bit sets: ricart-agrawala n=4 rounds=2", maps, counting(largeStates, b.mcheck(largeAgrawala)), 1, 0, 1.2)
	ratio("a violation at its last level, with the trace, to none", b.own(withMaps+"work-left"), maps, 1, 0, 1.5)
}

func (b *bench) hardCases() {
	t := &table{b, []string{"Check", "States", "Time", "Peak memory"}}
	row := func(name string, measuring func(string) func() sample, args string, states int) {
		t.row(name, func() []string {
			s := medians(measuring(args))[0]
			if states > 0 {
				s.expect(states)
			}
			return []string{words.Number(s.states), s.time(), s.memory()}
		})
	}
	row("paxos proposers=3", b.mcheck, "paxos --set proposers=3 --property agreement", 0)
	row("wide: a state of 384 bits", b.own, "wide", 13*13*13*13*13*13)
	row("distinct: no local state recurs", b.own, "distinct", 1<<21-1)
	row("deep: a million levels", b.own, "deep", 1_000_001)
	row("attempt3 n=6 --search random", b.mcheck, "attempt3 --set n=6 --search random --seed 1 --property mutual-exclusion", 0)
	row("attempt4 n=6 --search random", b.mcheck, "attempt4 --set n=6 --search random --seed 1 --property no-deadlock", 0)
	b.smallModels(t)
}

// smallModels checks every catalogue model at its defaults, and shows the slowest of each size.
func (b *bench) smallModels(t *table) {
	all := sync.OnceValue(func() map[string]sample {
		var list struct{ Models []struct{ Name string } }
		if err := json.Unmarshal([]byte(timed("", "bin/mcheck", "list", "--json").output), &list); err != nil {
			failf("list: %v", err)
		}
		samples := map[string]sample{}
		for _, m := range list.Models {
			samples[m.Name] = medians(b.mcheck(m.Name))[0]
		}
		return samples
	})
	for _, most := range []int{500, 2_000, 50_000} {
		t.row(fmt.Sprintf("slowest catalogue model of up to %s states", words.Number(most)), func() []string {
			var slowest sample
			var name string
			var peak int64
			var count, quick int
			for model, s := range all() {
				if s.states > most {
					continue
				}
				peak, count = max(peak, s.bytes), count+1
				if s.seconds < 0.02 {
					quick++
				}
				if s.seconds > slowest.seconds {
					slowest, name = s, model
				}
			}
			slowest.bytes = peak
			return []string{
				fmt.Sprintf("%s (%s)", words.Number(slowest.states), name),
				fmt.Sprintf("%s; %d of %d under 20 ms", slowest.time(), quick, count), slowest.memory(),
			}
		})
	}
}
