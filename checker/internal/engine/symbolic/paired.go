package symbolic

import (
	"encoding/binary"
	"fmt"
	"slices"

	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
)

// fewValues is the most values that walks may have shown of a channel that is to be paired.
const fewValues = 40

// pairs finds the channels that run both ways between two processes and have few values.
// Such a pair is best at one level, since a message on one is mostly answered on the other.
func (l *learned) pairs() (pairs [][2]int) {
	users := make([][]int, len(l.values))
	for _, g := range l.groups {
		for _, variable := range l.support(g) {
			if owner := l.inputs[g.Input].Owner; owner != variable && !slices.Contains(users[variable], owner) {
				users[variable] = append(users[variable], owner)
			}
		}
	}
	single := map[string]int{}
	for variable, values := range l.values {
		isChannel := slices.ContainsFunc(l.inputs, func(in model.Input) bool { return in.Arrival && in.Source == variable })
		if !isChannel || len(values) > fewValues {
			continue
		}
		ends := fmt.Sprint(slices.Sorted(slices.Values(users[variable])))
		if other, ok := single[ends]; ok {
			pairs = append(pairs, [2]int{other, variable})
			delete(single, ends)
		} else {
			single[ends] = variable
		}
	}
	return pairs
}

// paired is a system in which some pairs of channels are one variable. Its inputs and groups keep their numbers.
type paired struct {
	model.Factored
	members [][]int // by variable: one or two of the inner system
	places  []place // by variable of the inner system

	values  []tables.Numbering[[2]uint32]     // by variable, if it is a pair
	effects tables.Numbering[[2]model.Effect] // on the members of a pair; the zero Effect is none, and the others count from 1
}

type place struct{ variable, member int }

// pairUp returns what is known of the system once some variables are paired.
func (l *learned) pairUp(pairs [][2]int) *learned {
	p := &paired{Factored: l.Factored, places: make([]place, len(l.values))}
	for inner := range p.places {
		if i := slices.IndexFunc(pairs, func(pair [2]int) bool { return pair[1] == inner }); i >= 0 {
			variable := p.places[pairs[i][0]].variable
			p.places[inner], p.members[variable] = place{variable, 1}, pairs[i][:]
		} else {
			p.places[inner], p.members = place{len(p.members), 0}, append(p.members, []int{inner})
		}
	}
	p.values = make([]tables.Numbering[[2]uint32], len(p.members))
	fresh := &learned{Factored: p, cursor: l.cursor}
	for input := range l.inputs {
		fresh.inputs = append(fresh.inputs, p.Input(uint32(input)))
	}
	for group := range l.groups {
		fresh.groups = append(fresh.groups, p.Group(uint32(group)))
	}
	return fresh
}

func (p *paired) Variables() int {
	for inner := len(p.places); inner < p.Factored.Variables(); inner++ {
		p.places, p.members = append(p.places, place{len(p.members), 0}), append(p.members, []int{inner})
	}
	return len(p.members)
}

func (p *paired) placeOf(inner int) place {
	p.Variables()
	return p.places[inner]
}

func (p *paired) isPair(variable int) bool { return len(p.members[variable]) == 2 }

// get returns the value of one member.
func (p *paired) get(at place, value uint32) uint32 {
	if !p.isPair(at.variable) {
		return value
	}
	return p.values[at.variable].Values[value][at.member]
}

// set returns a value with that of one member replaced.
func (p *paired) set(at place, value, inner uint32) uint32 {
	if !p.isPair(at.variable) {
		return inner
	}
	pair := p.values[at.variable].Values[value]
	pair[at.member] = inner
	return p.values[at.variable].Number(pair)
}

func (p *paired) Values(s model.State) []uint32 {
	inner := p.Factored.Values(s)
	values := make([]uint32, p.Variables())
	for variable, members := range p.members {
		values[variable] = inner[members[0]]
		if p.isPair(variable) {
			values[variable] = p.values[variable].Number([2]uint32{inner[members[0]], inner[members[1]]})
		}
	}
	return values
}

func (p *paired) Offers(variable int, value uint32) (offers []model.Offer) {
	for _, inner := range p.members[variable] {
		for _, offer := range p.Factored.Offers(inner, p.get(p.places[inner], value)) {
			offers = append(offers, model.Offer{Input: offer.Input, Rest: p.set(p.places[inner], value, offer.Rest)})
		}
	}
	return offers
}

func (p *paired) Input(input uint32) model.Input {
	in := p.Factored.Input(input)
	in.Source, in.Owner = p.placeOf(in.Source).variable, p.placeOf(in.Owner).variable
	return in
}

func (p *paired) Outcomes(input, value uint32) []model.Outcome {
	owner := p.placeOf(p.Factored.Input(input).Owner)
	outcomes := p.Factored.Outcomes(input, p.get(owner, value))
	for i := range outcomes {
		outcomes[i].Next = p.set(owner, value, outcomes[i].Next)
	}
	return outcomes
}

func (p *paired) Group(group uint32) *model.Group {
	g := *p.Factored.Group(group)
	inner := g.Effects
	g.Effects = nil
	for _, e := range inner {
		variable := p.placeOf(e.Variable).variable
		if slices.ContainsFunc(g.Effects, func(done model.Effect) bool { return done.Variable == variable }) {
			continue
		}
		if p.isPair(variable) {
			var both [2]model.Effect
			for _, e := range inner {
				if at := p.placeOf(e.Variable); at.variable == variable {
					both[at.member] = model.Effect{Variable: e.Variable, Number: e.Number + 1}
				}
			}
			e.Number = p.effects.Number(both)
		}
		g.Effects = append(g.Effects, model.Effect{Variable: variable, Number: e.Number})
	}
	return &g
}

func (p *paired) Apply(e model.Effect, value uint32) uint32 {
	if !p.isPair(e.Variable) {
		return p.Factored.Apply(model.Effect{Variable: p.members[e.Variable][0], Number: e.Number}, value)
	}
	pair := p.values[e.Variable].Values[value]
	for member, inner := range p.effects.Values[e.Number] {
		if inner.Number != 0 {
			pair[member] = p.Factored.Apply(model.Effect{Variable: inner.Variable, Number: inner.Number - 1}, pair[member])
		}
	}
	return p.values[e.Variable].Number(pair)
}

func (p *paired) Condition(condition int) model.Predicate {
	return &pairedPredicate{Predicate: p.Factored.Condition(condition), system: p}
}

func (p *paired) Allows(property int) model.Predicate {
	return &pairedPredicate{Predicate: p.Factored.Allows(property), system: p}
}

func (p *paired) Guard(input uint32) model.Predicate {
	return &pairedPredicate{Predicate: p.Factored.Guard(input), system: p}
}

type pairedPredicate struct {
	model.Predicate
	system        *paired
	before, after []uint32
}

func (q *pairedPredicate) Judge(before, after []uint32, action, sent int, exists bool) bool {
	q.before, q.after = q.before[:0], q.after[:0]
	for _, at := range q.system.places {
		q.before, q.after = append(q.before, q.system.get(at, before[at.variable])), append(q.after, q.system.get(at, after[at.variable]))
	}
	return q.Predicate.Judge(q.before, q.after, action, sent, exists)
}

func (q *pairedPredicate) Reads(variable int) bool {
	return slices.ContainsFunc(q.system.members[variable], q.Predicate.Reads)
}

func (q *pairedPredicate) Class(variable int, value uint32) string {
	var classes []byte
	for _, inner := range q.system.members[variable] {
		if q.Predicate.Reads(inner) {
			class := q.Predicate.Class(inner, q.system.get(q.system.places[inner], value))
			classes = append(binary.AppendUvarint(classes, uint64(len(class))), class...)
		}
	}
	return string(classes)
}
