package symbolic

import (
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/mdd"
	"mcheck/checker/internal/model"
)

// moves calls visit for each step of a relation from a value, once saturation has
// applied every effect that can happen. It may visit some steps that no state has.
func (s *space) moves(k int, r rel, number uint32, visit func(next uint32, below rel)) {
	relation := s.all[r]
	if relation.level > k {
		visit(number, r)
		return
	}
	if len(relation.effects) < len(relation.arcs) {
		for _, step := range s.row(relation, number) {
			visit(step.next, step.below)
		}
	}
	if len(relation.effects) > 0 {
		for _, a := range s.value(s.levels[k].variable, number).applied {
			if arcs := from(relation.effects, opOf(apply, a.effect)); len(arcs) > 0 && arcs[0].subject() == a.effect {
				visit(a.result, arcs[0].below)
			}
		}
	}
	if relation.skip != never {
		visit(number, relation.skip)
	}
}

// follower says what is left of a pattern after a step at one level. Terminal fits any steps.
type follower func(k int, pattern mdd.Node, number, next uint32) mdd.Node

func anyStep(int, mdd.Node, uint32, uint32) mdd.Node { return mdd.Terminal }

// sources returns the states from which a transition has a step that fits a pattern.
func (s *space) sources(t transition, pattern mdd.Node, follow follower) mdd.Node {
	known := map[[3]uint32]mdd.Node{}
	var sources func(k int, r rel, n, pattern mdd.Node) mdd.Node
	sources = func(k int, r rel, n, pattern mdd.Node) mdd.Node {
		if pattern == mdd.Empty || !s.needs[r].Meets(s.Mask(n)) {
			return mdd.Empty
		}
		if r == identity && pattern == mdd.Terminal {
			return n
		}
		key := [3]uint32{uint32(r), uint32(n), uint32(pattern)}
		result, ok := known[key]
		if !ok {
			for number, child := range s.Arcs(n) {
				s.moves(k, r, number, func(next uint32, below rel) {
					s.Work++
					s.Add(k, number, sources(k+1, below, child, follow(k, pattern, number, next)))
				})
			}
			result = s.Finish(k)
			known[key] = result
		}
		return result
	}
	return sources(0, t.rel, t.from, pattern)
}

// projection is a transition's steps as a predicate can tell them apart. Its
// forest has a level for each variable that is read, and its values are labels.
type projection struct {
	*mdd.Forest
	space     *space
	predicate model.Predicate
	depths    []int // by level of the space, and one more: how many above it are read
	labellers []labeller
}

// labeller numbers pairs of classes: that of a variable's value before a step, and that after it.
type labeller struct {
	variable int
	classes  []uint32 // by value: 1 + its class, or 0
	numbers  map[string]uint32
	labels   map[[2]uint32]uint32
	still    []uint32    // by class: 1 + the label of a step that stays in it, or 0
	examples [][2]uint32 // by label: a pair of values
}

func (r *run) newProjection(predicate model.Predicate) *projection {
	p := &projection{space: r.space, predicate: predicate, depths: []int{0}}
	for _, l := range r.space.levels {
		if predicate.Reads(l.variable) {
			p.labellers = append(p.labellers, labeller{
				variable: l.variable, classes: make([]uint32, len(l.known)), numbers: map[string]uint32{}, labels: map[[2]uint32]uint32{},
			})
		}
		p.depths = append(p.depths, len(p.labellers))
	}
	p.Forest = r.newForest(len(p.labellers))
	return p
}

func (p *projection) reads(k int) bool { return p.depths[k+1] > p.depths[k] }

func (p *projection) class(l *labeller, number uint32) uint32 {
	l.classes = append(l.classes, make([]uint32, max(0, int(number)+1-len(l.classes)))...)
	if l.classes[number] == 0 {
		name := p.predicate.Class(l.variable, number)
		if l.numbers[name] == 0 {
			l.numbers[name], l.still = uint32(len(l.numbers)+1), append(l.still, 0)
		}
		l.classes[number] = l.numbers[name]
	}
	return l.classes[number] - 1
}

func (p *projection) label(k int, number, next uint32) uint32 {
	l := &p.labellers[p.depths[k]]
	classes := [2]uint32{p.class(l, number), p.class(l, next)}
	if classes[0] == classes[1] && l.still[classes[0]] != 0 {
		return l.still[classes[0]] - 1
	}
	label, ok := l.labels[classes]
	if !ok {
		label = uint32(len(l.examples))
		l.labels[classes], l.examples = label, append(l.examples, [2]uint32{number, next})
	}
	if classes[0] == classes[1] {
		l.still[classes[0]] = label + 1
	}
	return label
}

// of returns the labels of a transition's steps.
func (p *projection) of(t transition) mdd.Node {
	s, known := p.space, map[uint64]mdd.Node{}
	var project func(k int, r rel, n mdd.Node) mdd.Node
	project = func(k int, r rel, n mdd.Node) mdd.Node {
		if !s.needs[r].Meets(s.Mask(n)) {
			return mdd.Empty
		}
		depth := p.depths[k]
		if r == identity && depth == len(p.labellers) {
			return mdd.Terminal
		}
		result, ok := known[uint64(r)<<32|uint64(n)]
		if ok {
			return result
		}
		for number, child := range s.Arcs(n) {
			s.moves(k, r, number, func(next uint32, below rel) {
				if rest := project(k+1, below, child); !p.reads(k) {
					result = p.Union(depth, result, rest)
				} else if rest != mdd.Empty {
					p.Add(depth, p.label(k, number, next), rest)
				}
			})
		}
		if p.reads(k) {
			result = p.Finish(depth)
		}
		known[uint64(r)<<32|uint64(n)] = result
		return result
	}
	return project(0, t.rel, t.from)
}

func (p *projection) follow(k int, pattern mdd.Node, number, next uint32) mdd.Node {
	if !p.reads(k) {
		return pattern
	}
	return p.Child(pattern, p.label(k, number, next))
}

// query looks for the steps of a transition on which a predicate has the wanted
// value. For states the relation is the identity, and the action is -1.
type query struct {
	transition
	predicate    model.Predicate
	action, sent int
	wanted       bool
	// patience is how many calls may follow the first that has the wanted value.
	patience int
}

// finding is the states from which there are such steps.
type finding struct {
	states  mdd.Node
	partial bool // there may be more
}

// callCost is the work of a call of a predicate, in arcs.
const callCost = 30

// find calls the predicate once for each combination of classes that some step has, and
// begins again whenever it reads something new. The last pass thus speaks for every step.
func (r *run) find(q query) finding {
	if q.from == mdd.Empty {
		return finding{}
	}
	for {
		if found, ok := r.findByKnownReads(q); ok {
			return found
		}
	}
}

func (r *run) findByKnownReads(q query) (found finding, ok bool) {
	s, p := r.space, r.newProjection(q.predicate)
	defer p.Close()
	before, after := make([]uint32, len(s.levels)), make([]uint32, len(s.levels))
	for k, number := range s.First(q.from) {
		before[s.levels[k].variable], after[s.levels[k].variable] = number, number
	}
	labels, widened, hit := make([]uint32, len(p.labellers)), false, false
	exists := len(labels) == 0 && q.action < 0 // otherwise the values that are not read are only filler
	var fault *guard.Fault
	var sift func(depth int, n mdd.Node) mdd.Node
	sift = func(depth int, n mdd.Node) mdd.Node {
		if n == mdd.Terminal {
			var holds bool
			fault = r.cursor.Catch(func() { holds = q.predicate.Judge(before, after, q.action, q.sent, exists) })
			widened = q.predicate.Widened()
			p.Spend(callCost)
			if hit {
				q.patience--
			}
			if holds != q.wanted {
				return mdd.Empty
			}
			hit = true
			return n
		}
		for label, child := range p.Arcs(n) {
			found.partial = q.patience < 0
			if found.partial || widened || fault != nil {
				break
			}
			l := &p.labellers[depth]
			labels[depth], before[l.variable], after[l.variable] = label, l.examples[label][0], l.examples[label][1]
			p.Add(depth, label, sift(depth+1, child))
		}
		return p.Finish(depth)
	}
	all := p.of(q.transition)
	if all == mdd.Empty {
		return found, true
	}
	pattern := sift(0, all)
	if widened {
		return found, false
	}
	if fault != nil {
		r.blame(fault, s.sources(q.transition, p.Single(labels), p.follow))
		panic(fault)
	}
	found.states = s.sources(q.transition, pattern, p.follow)
	return found, true
}
