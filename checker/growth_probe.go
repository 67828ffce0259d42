package checker

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/model"
	"mcheck/traces"
)

const (
	probeSteps  = 256 // in one walk
	probeWalks  = 48
	probeBudget = 12 * probeSteps
	probeTime   = 2 * time.Second
)

// probe walks far beyond the edge of a search, to see which parts of the state go on growing.
type probe struct {
	*evidence.Player
	dice  *rand.Rand
	steps int
}

// stillGrowing returns the suspects that grow all along some walk. early has their sizes near the start.
func (c *check) stillGrowing(suspects []string, early sizes) (names []string) {
	brief := *c
	tracing, cancel := context.WithTimeout(c.tracing, probeTime)
	defer cancel()
	brief.tracing = tracing
	starts := c.found.Samples[len(c.found.Samples)-1]
	var tried atomic.Bool // atomic, since play may leave a stuck step behind
	grows := make([]atomic.Bool, len(suspects))
	_, _ = brief.play(func(player *evidence.Player) { // it is only for advice
		p := &probe{Player: player, dice: rand.New(rand.NewPCG(1, 1))}
		open := slices.Clone(suspects)
		for walk := 0; len(open) > 0 && walk < probeWalks && p.steps < probeBudget; walk++ {
			halves, inside := p.walk(starts[p.dice.IntN(len(starts))], open[walk%len(open)], walk)
			if !inside {
				tried.Store(false) // what lies past a bound is not for running, so the suspicions stand
				return
			}
			open = slices.DeleteFunc(open, func(name string) bool {
				gain := halves[1][name] - halves[0][name]
				grew := gain > 0 && gain >= (halves[0][name]-early[name])/4
				grows[slices.Index(suspects, name)].Store(grew)
				return grew
			})
			tried.Store(true)
		}
	})
	for i, name := range suspects {
		if grows[i].Load() || !tried.Load() {
			names = append(names, name)
		}
	}
	return names
}

// walk favours steps that enlarge one part, and returns the sizes in its first
// and second half, which are empty if the run ends. Any step may be the one
// that ends growth, so each walk but the first shuns some, and most shun faults.
func (p *probe) walk(s model.State, favourite string, number int) (halves [2]sizes, inside bool) {
	shunned := make([]bool, len(p.Program.Actions))
	for i := range shunned {
		shunned[i] = number > 0 && p.dice.IntN(4) == 0
	}
	unwanted := func(step model.Step) bool {
		fault := step.Kind == traces.Crash || step.Kind == traces.Loss
		return shunned[step.Action] || fault && number%4 != 3
	}
	halves = [2]sizes{{}, {}}
	for i := range probeSteps {
		if p.Check(); !p.Within(s) {
			return halves, false
		}
		p.steps++
		steps := p.Steps(s)
		if len(steps) == 0 {
			return [2]sizes{}, true
		}
		if wanted := slices.DeleteFunc(slices.Clone(steps), unwanted); len(wanted) > 0 {
			steps = wanted
		}
		var seen sizes
		s, seen = p.pick(steps, favourite)
		for name, size := range seen {
			halves[2*i/probeSteps].note(name, size)
		}
	}
	return halves, true
}

// pick returns the state with the largest favourite, after one of up to three random steps.
func (p *probe) pick(steps []model.Step, favourite string) (best model.State, most sizes) {
	for _, i := range p.dice.Perm(len(steps))[:1+p.dice.IntN(min(3, len(steps)))] {
		seen := sizes{}
		if seen.state(p.Show(steps[i].To), p.Program.Processes); most == nil || seen[favourite] > most[favourite] {
			best, most = steps[i].To, seen
		}
	}
	return best, most
}
