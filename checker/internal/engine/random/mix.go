package random

import (
	"math/bits"
	"math/rand/v2"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/model"
)

// mix is one walk's taste in steps. With equal chances every walk would stay
// among the same typical states. So each makes some actors, kinds of action and
// channels fast and others slow, and all but leaves out some optional actions.
type mix struct {
	source rand.PCG
	prog   *model.Program
	// kinds and actors number each action's name and actor.
	kinds, actors []uint64

	salt                           uint64
	kindSpan, actorSpan, ownSpan   uint64 // weights differ by up to 2 to the power of these
	kindsOff, actorsOff, actionOff uint64 // eighths of the optional actions
	// weights holds those worked out since the last redraw, whose actions are in drawn.
	weights []uint64
	drawn   []int32
	sums    []uint64
}

func newMix(prog *model.Program) *mix {
	m := &mix{prog: prog, weights: make([]uint64, len(prog.Actions))}
	numbers := map[string]uint64{}
	number := func(name string) uint64 {
		if numbers[name] == 0 {
			numbers[name] = uint64(len(numbers) + 1)
		}
		return numbers[name]
	}
	for i := range prog.Actions {
		m.kinds = append(m.kinds, number("kind "+prog.Actions[i].Name))
		m.actors = append(m.actors, number("actor "+prog.Actions[i].Actor))
	}
	return m
}

// scramble is a hash in which every bit of x affects every bit of the result.
func scramble(x uint64) uint64 {
	for range 2 {
		high, low := bits.Mul64(x^0x2d358dccaa6c78a5, 0x9e3779b97f4a7c15)
		x = high ^ low
	}
	return x
}

// begin starts a walk. Neighbouring seeds share no walks.
func (m *mix) begin(seed uint64, walk int) {
	m.source.Seed(scramble(seed), scramble(uint64(walk)))
	m.redraw()
}

func (m *mix) below(n uint64) uint64 {
	high, _ := bits.Mul64(m.source.Uint64(), n)
	return high
}

func (m *mix) oneOf(values ...uint64) uint64 { return values[m.below(uint64(len(values)))] }

func (m *mix) redraw() {
	m.salt = m.source.Uint64()
	m.kindSpan, m.actorSpan, m.ownSpan = m.oneOf(0, 2, 5, 9), m.oneOf(0, 0, 2, 5), m.oneOf(0, 0, 3, 7)
	m.kindsOff, m.actorsOff, m.actionOff = m.oneOf(0, 0, 0, 3), m.oneOf(0, 0, 3, 5), m.oneOf(0, 0, 0, 3)
	for _, action := range m.drawn {
		m.weights[action] = 0
	}
	m.drawn = m.drawn[:0]
}

// weigh works out an action's weight, which is never 0.
func (m *mix) weigh(action int32) uint64 {
	kind, actor, own := scramble(m.salt+m.kinds[action]), scramble(m.salt+m.actors[action]), scramble(m.salt-uint64(action))
	weight := uint64(1)
	off := kind>>61 < m.kindsOff || actor>>61 < m.actorsOff || own>>61 < m.actionOff
	if !off || m.prog.Actions[action].Fairness != graph.Optional {
		weight <<= 12 + kind%(m.kindSpan+1) + actor%(m.actorSpan+1) + own%(m.ownSpan+1)
	}
	m.weights[action], m.drawn = weight, append(m.drawn, action)
	return weight
}

// pick chooses one of a state's steps.
func (m *mix) pick(edges []model.Edge) int {
	if len(edges) == 1 {
		return 0
	}
	sums, total := m.sums[:0], uint64(0)
	for i := range edges {
		weight := m.weights[edges[i].Action]
		if weight == 0 {
			weight = m.weigh(edges[i].Action)
		}
		total += weight
		sums = append(sums, total)
	}
	m.sums = sums
	point, i := m.below(total), 0
	for sums[i] <= point {
		i++
	}
	return i
}
