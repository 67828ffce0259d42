package symbolic

import (
	"math"
	"math/rand/v2"
	"slices"
)

// order returns the variables from the top level down.
func (r *run) order() []int {
	n := r.learned.Variables()
	if r.shuffle != 0 {
		return rand.New(rand.NewPCG(r.shuffle, uint64(n))).Perm(n)
	}
	var supports [][]int
	for _, g := range r.learned.groups {
		if support := r.learned.support(g); len(support) > 1 {
			supports = append(supports, support)
		}
	}
	slices.SortFunc(supports, slices.Compare)
	a := &arrangement{supports: slices.CompactFunc(supports, slices.Equal), levels: make([]int, n)}
	order := a.anneal(a.greedy(), r.spend)
	// Saturation does best where steps begin low down.
	_, tops := a.weigh(order)
	slices.Reverse(order)
	if _, reversed := a.weigh(order); tops < reversed {
		slices.Reverse(order)
	}
	return order
}

// arrangement looks for an order in which the variables that change together lie close.
type arrangement struct {
	supports [][]int
	levels   []int // by variable, for the order being weighed
}

// greedy takes next the variable that is most closely tied to those just taken.
func (a *arrangement) greedy() (order []int) {
	ties, placed := make([]float64, len(a.levels)), make([]bool, len(a.levels))
	for range a.levels {
		next := -1
		for variable, tie := range ties {
			if !placed[variable] && (next < 0 || tie > ties[next]) {
				next = variable
			}
		}
		placed[next], order = true, append(order, next)
		for _, support := range a.supports {
			if slices.Contains(support, next) {
				for _, variable := range support {
					ties[variable] += float64(len(order)) / float64(len(support))
				}
			}
		}
	}
	return order
}

// weigh returns how many levels the supports span, and how many lie at or below their tops.
func (a *arrangement) weigh(order []int) (spans, tops int) {
	for level, variable := range order {
		a.levels[variable] = level
	}
	for _, support := range a.supports {
		top, bottom := len(order), 0
		for _, variable := range support {
			top, bottom = min(top, a.levels[variable]), max(bottom, a.levels[variable])
		}
		spans, tops = spans+bottom-top, tops+len(order)-top
	}
	return spans, tops
}

// anneal moves one variable at a time, and returns the order with the least spans that it met.
func (a *arrangement) anneal(order []int, spend func(int)) []int {
	random, size := rand.New(rand.NewPCG(0, 2)), len(order)
	for _, support := range a.supports {
		size += len(support)
	}
	cost, _ := a.weigh(order)
	best, least, trial := slices.Clone(order), cost, slices.Clone(order)
	moves := min(30*len(order)*len(order), 20_000_000/size)
	for move := range moves {
		from, to := random.IntN(len(order)), random.IntN(len(order))
		copy(trial, order)
		trial = slices.Insert(slices.Delete(trial, from, from+1), to, order[from])
		spans, _ := a.weigh(trial)
		heat := 0.01 * float64(least) * float64(moves-move) / float64(moves)
		if spans <= cost || random.Float64() < math.Exp(float64(cost-spans)/heat) {
			order, trial, cost = trial, order, spans
		}
		if cost < least {
			least = cost
			copy(best, order)
		}
		spend(size / 16)
	}
	return best
}
