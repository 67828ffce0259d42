package symbolic

import (
	"slices"

	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
)

// learned is all that is known of a system's steps, whatever the order of variables.
//
// The user's code is only ever given what a reachable state gives it, so a
// group exists only if it is taken, and a panic is a real fault.
type learned struct {
	model.Factored
	cursor *guard.Cursor

	values [][]*value // by variable
	inputs []model.Input
	groups []*model.Group
	fault  *fault // the first
}

// value is what is known of one value of one variable.
type value struct {
	offers  []model.Offer
	offered bool
	taken   []uint32        // the inputs whose outcomes are known, sorted
	moves   []model.Outcome // those outcomes
	applied []applied
}

type applied struct{ effect, result uint32 }

// fault is a failure at a value: of an effect, which then changes nothing, or else of an input, which has no outcome.
type fault struct {
	*guard.Fault
	effect       *model.Effect
	input, value uint32
}

// refresh catches up with new variables.
func (l *learned) refresh() {
	if len(l.values) == l.Variables() {
		return
	}
	for _, values := range l.values {
		for _, v := range values {
			v.offered = false
		}
	}
	l.values = append(l.values, make([][]*value, l.Variables()-len(l.values))...)
}

func (l *learned) value(variable int, number uint32) *value {
	for int(number) >= len(l.values[variable]) {
		l.values[variable] = append(l.values[variable], &value{})
	}
	return l.values[variable][number]
}

func (l *learned) offers(variable int, number uint32) []model.Offer {
	v := l.value(variable, number)
	if !v.offered {
		v.offers, v.offered = l.Offers(variable, number), true
		for _, offer := range v.offers {
			for int(offer.Input) >= len(l.inputs) {
				l.inputs = append(l.inputs, l.Input(uint32(len(l.inputs))))
			}
		}
	}
	return v.offers
}

// learn finds the outcomes of an input at a value of its owner, and reports whether they are news.
func (l *learned) learn(input, number uint32) bool {
	v := l.value(l.inputs[input].Owner, number)
	at, known := slices.BinarySearch(v.taken, input)
	if known {
		return false
	}
	v.taken = slices.Insert(v.taken, at, input)
	var outcomes []model.Outcome
	if failure := l.cursor.Catch(func() { outcomes = l.Outcomes(input, number) }); failure != nil && l.fault == nil {
		l.fault = &fault{Fault: failure, input: input, value: number}
	}
	for _, o := range outcomes {
		for int(o.Group) >= len(l.groups) {
			l.groups = append(l.groups, l.Group(uint32(len(l.groups))))
		}
	}
	v.moves = append(v.moves, outcomes...)
	return true
}

func (l *learned) apply(e model.Effect, number uint32) uint32 {
	v := l.value(e.Variable, number)
	for _, a := range v.applied {
		if a.effect == e.Number {
			return a.result
		}
	}
	return l.learnEffect(e, number)
}

func (l *learned) learnEffect(e model.Effect, number uint32) uint32 {
	v, result := l.value(e.Variable, number), number
	if failure := l.cursor.Catch(func() { result = l.Apply(e, number) }); failure != nil && l.fault == nil {
		l.fault = &fault{Fault: failure, effect: &e, value: number}
	}
	v.applied = append(v.applied, applied{e.Number, result})
	return result
}

// conditional reports whether more than its source decides if an input is taken.
func (l *learned) conditional(input uint32) bool {
	return l.inputs[input].Waits || l.inputs[input].Guarded
}

// support lists the variables that a group reads or writes, in order.
func (l *learned) support(g *model.Group) []int {
	variables := []int{l.inputs[g.Input].Source, l.inputs[g.Input].Owner}
	for _, e := range g.Effects {
		variables = append(variables, e.Variable)
	}
	slices.Sort(variables)
	return slices.Compact(variables)
}
