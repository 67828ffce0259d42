package symbolic

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"mcheck/checker/internal/model"
)

const mostWalked = 30_000

// walk takes random steps, until they have long ceased to show new sets of variables
// that change together. That is what the order is chosen by. It leaves conditional inputs alone.
func (r *run) walk() {
	l, random := r.learned, rand.New(rand.NewPCG(1, 1))
	starts, supports := r.starts(), map[string]bool{}
	var state []uint32
	groups, depth, lastNews := 0, 0, 0
	for step := 0; step < min(mostWalked, 3*lastNews+20*l.Variables()); step++ { //nolint:intrange // the limit grows
		if state == nil {
			state, depth = slices.Clone(starts[random.IntN(len(starts))]), 0
		}
		state = l.randomStep(state, random)
		depth++
		if depth > 100+10*l.Variables() {
			state = nil
		}
		for ; groups < len(l.groups); groups++ {
			if support := fmt.Sprint(l.support(l.groups[groups])); !supports[support] {
				supports[support], lastNews = true, step
			}
		}
		r.spend(2 * l.Variables())
	}
}

// randomStep changes a state into a successor, or returns nil if it has none.
func (l *learned) randomStep(state []uint32, random *rand.Rand) []uint32 {
	widen := func() {
		l.refresh()
		state = append(state, make([]uint32, l.Variables()-len(state))...)
	}
	widen()
	offers := make([]model.Offer, 0, 64)
	for variable, value := range state {
		offers = append(offers, l.offers(variable, value)...)
	}
	for len(offers) > 0 {
		i := random.IntN(len(offers))
		offer, in := offers[i], l.inputs[offers[i].Input]
		offers[i], offers = offers[len(offers)-1], offers[:len(offers)-1]
		if l.conditional(offer.Input) {
			continue
		}
		l.learn(offer.Input, state[in.Owner])
		var outcomes []model.Outcome
		for _, o := range l.value(in.Owner, state[in.Owner]).moves {
			if l.groups[o.Group].Input == offer.Input {
				outcomes = append(outcomes, o)
			}
		}
		if outcomes == nil {
			continue
		}
		widen()
		outcome := outcomes[random.IntN(len(outcomes))]
		state[in.Source] = offer.Rest
		state[in.Owner] = outcome.Next
		for _, e := range l.groups[outcome.Group].Effects {
			state[e.Variable] = l.apply(e, state[e.Variable])
		}
		return state
	}
	return nil
}
