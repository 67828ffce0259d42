//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"runtime"

	"mcheck/internal/words"
)

const (
	largeAgrawala = "ricart-agrawala --set n=4 --set rounds=2 --property mutual-exclusion"
	smallAgrawala = "ricart-agrawala --set n=4 --property mutual-exclusion"
	withMaps      = "maps --set rounds=2 --property "
	starvation    = "attempt3 --set n=4 --property no-starvation"

	largeStates, smallStates = 53_775_170, 1_470_924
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

func (b *bench) largeRumur() sample { return b.rumur("ricart_agrawala.m", 4, 2, 1e9) }

func (b *bench) peers() {
	t := &table{b, []string{"Check", "States", "Peer", "mcheck", "Peak memory", "Speed", "Target", ""}}
	compare := func(name, args, peer string, measure func() sample, speed, bytes float64) {
		t.row(name, func() []string {
			theirs := measure()
			ours := b.mcheck(args).expect(theirs.states)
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
	compare("ricart-agrawala n=4 rounds=2", largeAgrawala, "Rumur", b.largeRumur, 8, 24)
	compare("ricart-agrawala n=4", smallAgrawala, "Rumur", func() sample { return b.rumur("ricart_agrawala.m", 4, 1, 1e8) }, 4, 64e6)
	compare("two-phase-commit n=9", twoPhase(9), "Rumur", func() sample { return b.rumur("two_phase.m", 9, 1, 4e8) }, 2.5, 20)
	compare("attempt3 n=4, no-starvation", starvation, "SPIN", func() sample { return b.spinStarvation(4) }, 30, 300e6)
	compare("ricart-agrawala n=4 rounds=2, on disk", largeAgrawala+" --max-memory 256MiB --checkpoint DIR", "Rumur", b.largeRumur, 1, 268e6)
}

func (b *bench) ratios() {
	t := &table{b, []string{"Ratio", "Measured", "Figure", "Target", ""}}
	ratio := func(name string, over, under func() sample, scale, least, most float64) {
		t.row(name, func() []string {
			a, b := over(), under()
			ratio, target := a.seconds/b.seconds*scale, "at most "+times(most)
			if least > 0 {
				target = "at least " + times(least)
			}
			return append([]string{a.time() + " to " + b.time()}, against(times(ratio), target, ratio >= least && ratio <= most)...)
		})
	}
	check := func(measure func(string) sample, args string, states int) func() sample {
		return func() sample { return measure(args).expect(states) }
	}
	states9, _ := twoPhaseSize(9)
	for _, c := range []struct {
		name, args string
		states     int
	}{{"ricart-agrawala n=4 rounds=2", largeAgrawala, largeStates}, {"two-phase-commit n=9", twoPhase(9), states9}, {"attempt3 n=4", starvation, 1_816_410}} {
		with := func(workers int) func() sample {
			if workers == runtime.NumCPU() {
				return check(b.mcheck, c.args, c.states)
			}
			return check(b.mcheck, fmt.Sprint(c.args, " --workers ", workers), c.states)
		}
		ratio("1 worker to 2: "+c.name, with(1), with(2), 1, 1.7, math.Inf(1))
		if cores := runtime.NumCPU(); cores > 2 {
			ratio(fmt.Sprintf("1 worker to %d: %s", cores, c.name), with(1), with(cores), 1, 1.7, math.Inf(1))
		}
	}
	states8, transitions8 := twoPhaseSize(8)
	states10, transitions10 := twoPhaseSize(10)
	ratio("time a transition: two-phase-commit n=10 to n=8",
		check(b.mcheck, twoPhase(10), states10), check(b.mcheck, twoPhase(8), states8), transitions8/transitions10, 0, 2)
	maps := check(b.own, withMaps+"mutual-exclusion", largeStates)
	ratio("maps and slices to bit sets: ricart-agrawala n=4 rounds=2", maps, check(b.mcheck, largeAgrawala, largeStates), 1, 0, 1.2)
	ratio("violation at the last level, with its trace, to no violation", func() sample { return b.own(withMaps + "work-left") }, maps, 1, 0, 1.5)
}

func (b *bench) hardCases() {
	t := &table{b, []string{"Check", "States", "Time", "Peak memory"}}
	row := func(name string, measure func(string) sample, args string, states int) {
		t.row(name, func() []string {
			s := measure(args)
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
	row("two-phase-commit n=20 --symmetry", b.mcheck, twoPhase(20)+" --symmetry", 0)
	row("attempt3 n=6 --search random", b.mcheck, "attempt3 --set n=6 --search random --seed 1 --property mutual-exclusion", 0)
	row("attempt4 n=6 --search random", b.mcheck, "attempt4 --set n=6 --search random --seed 1 --property no-deadlock", 0)
	b.smallModels(t)
}

// smallModels checks every catalogue model at its defaults, and shows the slowest.
func (b *bench) smallModels(t *table) {
	const small = 2_000
	t.row("slowest catalogue model of up to 2,000 states", func() []string {
		var list struct{ Models []struct{ Name string } }
		if err := json.Unmarshal([]byte(timed("", "bin/mcheck", "list", "--json").output), &list); err != nil {
			failf("list: %v", err)
		}
		var slowest sample
		var name string
		var peak int64
		for _, m := range list.Models {
			if s := b.mcheck(m.Name); s.states <= small {
				if peak = max(peak, s.bytes); s.seconds > slowest.seconds {
					slowest, name = s, m.Name
				}
			}
		}
		slowest.bytes = peak
		return []string{fmt.Sprintf("%s (%s)", words.Number(slowest.states), name), slowest.time(), slowest.memory()}
	})
}
