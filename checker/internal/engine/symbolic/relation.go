package symbolic

import (
	"cmp"
	"encoding/binary"
	"slices"

	"mcheck/checker/internal/mdd"
	"mcheck/checker/internal/model"
)

// rel is the number of a relation: what some groups do from one level down.
// Relations are unique, so groups that end alike share their ends.
type rel uint32

const (
	never    rel = iota // has no step
	identity            // leaves a set as it is
	closure             // leaves it as it is, and saturates it
)

// relation does something at its level, and nothing above it.
type relation struct {
	level int
	arcs  []arc // sorted, and so the effects come last
	skip  rel   // the groups that leave this level alone

	effects []arc
	rows    []uint32 // by value: where its row is in space.rows, or 0
}

// arc is an operation on a level's value, and what follows it.
type arc struct {
	op
	below rel
}

// op is a kind in 2 bits, its subject in 30, and for a take 1 + the effect that follows it, if one does.
type op uint64

const (
	take  op = iota << 62 // an input, from its source
	learn                 // the outcomes of an input that has been taken above. It has no result.
	own                   // the owner's part in a group
	apply                 // an effect
	kinds = apply
)

func opOf(kind op, subject uint32) op { return kind | op(subject)<<32 }

func (o op) subject() uint32 { return uint32(o &^ kinds >> 32) }

// from returns the arcs from an operation on.
func from(arcs []arc, first op) []arc {
	i, _ := slices.BinarySearchFunc(arcs, first, func(a arc, o op) int { return cmp.Compare(a.op, o) })
	return arcs[i:]
}

// relations holds all relations of one order.
type relations struct {
	all []*relation
	// needs has, for each, a mask that a node must meet if the relation has a step there.
	needs   []mdd.Mask
	numbers map[string]rel
	unions  map[[2]rel]rel
	bits    map[op]mdd.Mask
}

func newRelations(levels int) relations {
	end := &relation{level: levels}
	return relations{
		all: []*relation{end, end, end}, needs: []mdd.Mask{{}, mdd.Always, mdd.Always},
		numbers: map[string]rel{}, unions: map[[2]rel]rel{}, bits: map[op]mdd.Mask{},
	}
}

// bit returns the mark of the values at which an operation is possible.
func (rs *relations) bit(o op) mdd.Mask {
	if _, ok := rs.bits[o]; !ok {
		rs.bits[o] = mdd.Bit(len(rs.bits))
	}
	return rs.bits[o]
}

func (rs *relations) intern(level int, arcs []arc, skip rel, need mdd.Mask) rel {
	name := make([]byte, 0, 8+12*len(arcs))
	name = binary.LittleEndian.AppendUint64(name, uint64(level)<<32|uint64(skip))
	for _, a := range arcs {
		name = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(name, uint64(a.op)), uint32(a.below))
	}
	r, ok := rs.numbers[string(name)]
	if !ok {
		r = rel(len(rs.all))
		rs.all, rs.needs = append(rs.all, &relation{level: level, arcs: arcs, skip: skip, effects: from(arcs, apply)}), append(rs.needs, need)
		rs.numbers[string(name)] = r
	}
	return r
}

// join returns the union of two relations that do not end in both identity and closure.
func (rs *relations) join(a, b rel) rel {
	if a > b {
		a, b = b, a
	}
	if a == never || a == b {
		return b
	}
	union, ok := rs.unions[[2]rel{a, b}]
	if ok {
		return union
	}
	level := min(rs.all[a].level, rs.all[b].level)
	x, skipX := rs.at(level, a)
	y, skipY := rs.at(level, b)
	arcs := make([]arc, 0, len(x)+len(y))
	for len(x) > 0 && len(y) > 0 {
		switch {
		case x[0].op < y[0].op:
			arcs, x = append(arcs, x[0]), x[1:]
		case x[0].op > y[0].op:
			arcs, y = append(arcs, y[0]), y[1:]
		default:
			arcs, x, y = append(arcs, arc{x[0].op, rs.join(x[0].below, y[0].below)}), x[1:], y[1:]
		}
	}
	union = rs.intern(level, append(append(arcs, x...), y...), rs.join(skipX, skipY), rs.needs[a].Or(rs.needs[b]))
	rs.unions[[2]rel{a, b}] = union
	return union
}

// at returns what a relation does at a level that is not below its own.
func (rs *relations) at(level int, r rel) (arcs []arc, skip rel) {
	if rs.all[r].level > level {
		return nil, r
	}
	return rs.all[r].arcs, rs.all[r].skip
}

// chain returns the relation of one group, or of just what enables it if effects is nil.
func (s *space) chain(group uint32, effects []model.Effect, end rel) rel {
	input := s.groups[group].Input
	in := s.inputs[input]
	source, owner := s.levelOf[in.Source], s.levelOf[in.Owner]
	ops := map[int]op{source: opOf(take, input)}
	ops[owner] = opOf(own, group)
	levels := []int{source, owner}
	for _, e := range effects {
		if level := s.levelOf[e.Variable]; level == source {
			ops[level] |= op(e.Number + 1)
		} else {
			ops[level], levels = opOf(apply, e.Number), append(levels, level)
		}
	}
	slices.Sort(levels)
	r := end
	for _, level := range slices.Backward(slices.Compact(levels)) {
		arcs, need := []arc{{ops[level], r}}, s.needs[r]
		switch {
		case level == owner && source < owner:
			// Without this, a cached firing could lack an outcome that is learned later.
			arcs = []arc{{opOf(learn, input), identity}, arcs[0]}
		case level == owner && source == owner && !s.conditional(input):
			need = s.bit(opOf(own, group))
		case level == source:
			need = s.bit(opOf(take, input))
		}
		r = s.intern(level, arcs, never, need)
	}
	return r
}

// learner returns a relation without steps, whose firing shows an input to an owner below its source.
func (s *space) learner(input uint32) rel {
	in := s.inputs[input]
	below := s.intern(s.levelOf[in.Owner], []arc{{opOf(learn, input), identity}}, never, mdd.Always)
	return s.intern(s.levelOf[in.Source], []arc{{opOf(take, input), below}}, never, s.bit(opOf(take, input)))
}

// step is a level's next value, and what goes with it below.
type step struct {
	next  uint32
	below rel
}

// row returns the steps of a relation from a value of its level, but for effects and skip.
// In space.rows it follows a header of its length and the number of moves that were known.
func (s *space) row(r *relation, number uint32) []step {
	if int(number) < len(r.rows) {
		at := r.rows[number]
		if header := s.rows[at]; at != 0 && uint32(header.below) == s.levels[r.level].known[number] {
			return s.rows[at+1 : at+1+header.next]
		}
	}
	return s.makeRow(r, number)
}

func (s *space) makeRow(r *relation, number uint32) []step {
	l := &s.levels[r.level]
	for _, a := range from(r.arcs, learn) {
		if a.op >= own {
			break
		}
		s.show(a.subject(), number)
	}
	steps, v := s.steps[:0], s.value(l.variable, number)
	for _, offer := range v.offers {
		for _, a := range from(r.arcs, opOf(take, offer.Input)) {
			if a.op>>32 != opOf(take, offer.Input)>>32 {
				break
			}
			next := offer.Rest
			if effect := uint32(a.op); effect != 0 {
				next = s.apply(model.Effect{Variable: l.variable, Number: effect - 1}, next)
			}
			steps = append(steps, step{next, a.below})
		}
	}
	owns := from(r.arcs, own)
	for _, move := range v.moves {
		if arcs := from(owns, opOf(own, move.Group)); len(arcs) > 0 && arcs[0].op == opOf(own, move.Group) {
			steps = append(steps, step{move.Next, arcs[0].below})
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.next, b.next) })
	at := len(s.rows)
	s.steps, s.rows = steps, append(s.rows, step{below: rel(l.known[number])})
	for i, next := range steps {
		if last := len(s.rows) - 1; i > 0 && next.next == steps[i-1].next {
			s.rows[last].below = s.join(s.rows[last].below, next.below)
		} else {
			s.rows = append(s.rows, next)
		}
	}
	s.rows[at].next = uint32(len(s.rows) - at - 1)
	r.rows = append(r.rows, make([]uint32, max(0, int(number)+1-len(r.rows)))...)
	r.rows[number] = uint32(at)
	s.Spend(8 + len(v.moves))
	return s.rows[at+1:]
}
