package symbolic

import (
	"slices"

	"mcheck/checker/internal/mdd"
	"mcheck/checker/internal/model"
)

// space is the states of a system under one order of its variables.
//
// A node is saturated if it is closed under every group that touches no level
// above it. Each pair of an input and its owner's value is learned when the node
// that first holds both is saturated. So a group that is learned later has no step
// in a node that is already saturated, and cached firings stay true.
type space struct {
	*mdd.Forest
	*learned
	relations
	levels  []level
	levelOf []int // by variable

	registered int             // how many groups are in the levels' relations
	shown      map[uint32]bool // the inputs that their owners are sure to be shown
	rows       []step
	steps      []step // the row that is being made
	sets       inputSets

	// start and reached are the initial and the reachable states.
	start, reached mdd.Node
	// enabling has, for each conditional input, the reachable states in which it is taken.
	enabling map[uint32]mdd.Node
	held     []mdd.Node // further sets that a collection must keep
}

// level is the state of the saturation at one level.
type level struct {
	variable int
	// top is the groups that touch this level and none above, but for conditional ones.
	top rel
	// sources lists the lower levels that offer inputs to this one.
	sources []int
	// inbound has the marks of those inputs, and shown those that each value has been shown.
	inbound mdd.Mask
	shown   []mdd.Mask
	// known has, for each value, 1 + the number of its moves, or 0 if it has not been met.
	known []uint32

	queue  []uint32 // the values whose children have grown
	queued []bool

	// These are in use, and so are roots in a collection.
	operand, child mdd.Node
	effects        []uint32
	results        []mdd.Node
}

func newSpace(l *learned, order []int, forest *mdd.Forest) *space {
	s := &space{
		Forest: forest, learned: l, relations: newRelations(len(order)), levels: make([]level, len(order)), levelOf: make([]int, len(order)),
		shown: map[uint32]bool{}, rows: make([]step, 1), sets: newInputSets(), enabling: map[uint32]mdd.Node{},
	}
	for k, variable := range order {
		s.levels[k].variable, s.levelOf[variable] = variable, k
	}
	s.register()
	return s
}

// register adds the groups that have been learned to the relations of their levels.
func (s *space) register() {
	if s.Variables() > len(s.levels) {
		panic(newVariable{})
	}
	for ; s.registered < len(s.groups); s.registered++ {
		if g := s.groups[s.registered]; !s.conditional(g.Input) {
			s.addToTop(s.chain(uint32(s.registered), g.Effects, identity))
		}
	}
}

func (s *space) addToTop(r rel) {
	l := &s.levels[s.all[r].level]
	l.top = s.join(l.top, r)
}

// show learns the outcomes of an input at a value that its owner has in the same reachable state.
func (s *space) show(input, number uint32) {
	if s.learn(input, number) {
		owner := s.inputs[input].Owner
		s.levels[s.levelOf[owner]].known[number] = 1 + uint32(len(s.value(owner, number).moves))
		s.register()
		s.Spend(learningCost)
	}
}

// learningCost is the work of a call of the user's code, in arcs.
const learningCost = 200

// meet prepares for a value that a level has in a reachable state.
func (s *space) meet(k int, number uint32) {
	l := &s.levels[k]
	if more := int(number) + 1 - len(l.known); more > 0 {
		l.known, l.queued = append(l.known, make([]uint32, more)...), append(l.queued, make([]bool, more)...)
		l.shown = append(l.shown, make([]mdd.Mask, more)...)
	}
	v := s.value(l.variable, number)
	l.known[number] = 1 + uint32(len(v.moves))
	var mark mdd.Mask
	for _, offer := range s.offers(l.variable, number) {
		owner := s.levelOf[s.inputs[offer.Input].Owner]
		if owner == k && !s.conditional(offer.Input) {
			s.show(offer.Input, number)
			continue
		}
		mark = mark.Or(s.bit(opOf(take, offer.Input)))
		switch {
		case s.conditional(offer.Input) || s.shown[offer.Input]:
		case owner > k:
			s.addToTop(s.learner(offer.Input))
		default:
			s.levels[owner].listen(k, s.bit(opOf(take, offer.Input)))
		}
		s.shown[offer.Input] = true
	}
	for _, move := range v.moves {
		if input := s.groups[move.Group].Input; s.inputs[input].Source == l.variable && !s.conditional(input) {
			mark = mark.Or(s.bit(opOf(own, move.Group)))
		}
	}
	s.Levels[k].Mark(number, mark)
	s.Spend(learningCost / 4)
}

// listen notes an input that a lower level offers.
func (l *level) listen(source int, mark mdd.Mask) {
	l.inbound = l.inbound.Or(mark)
	if !slices.Contains(l.sources, source) {
		l.sources = append(l.sources, source)
	}
}

// add adds saturated states to the node that is being built at a level.
func (s *space) add(k int, number uint32, child mdd.Node) {
	if child == mdd.Empty {
		return
	}
	l := &s.levels[k]
	if int(number) >= len(l.known) || l.known[number] == 0 {
		s.meet(k, number)
	}
	if s.Add(k, number, child) && !l.queued[number] {
		l.queued[number], l.queue = true, append(l.queue, number)
	}
}

// saturate closes the node that is being built at a level, and returns it.
func (s *space) saturate(k int) mdd.Node {
	l := &s.levels[k]
	for len(l.queue) > 0 {
		if s.Crowded() {
			s.collect()
		}
		round := len(l.queue)
		for i := range round {
			number := l.queue[i]
			l.queued[number] = false
			child := s.Levels[k].Pending(number)
			if l.sources != nil {
				s.showFromBelow(k, number, child)
			}
			// Firing may show an input to an owner below, whose new groups then start here.
			for top := never; top != l.top; {
				top = l.top
				s.fireValue(k, top, number, child)
			}
		}
		s.Spend(round)
		l.queue = append(l.queue[:0], l.queue[round:]...)
	}
	return s.Finish(k)
}

// fire returns the saturated successors of a node under a relation.
func (s *space) fire(k int, r rel, n mdd.Node) mdd.Node {
	if r == identity {
		return n
	}
	if !s.needs[r].Meets(s.Mask(n)) {
		return mdd.Empty
	}
	if n == mdd.Terminal {
		return n
	}
	if known, ok := s.Levels[k].Results.Find(n, uint32(r)); ok {
		return mdd.Node(known)
	}
	s.levels[k].operand = n
	first, end := s.Span(n)
	s.Spend(end - first)
	passes := s.all[r].level > k
	if passes && end-first > 2 && k+1 < len(s.levels) {
		s.Prefetch(k, n, uint32(r))
	}
	for place := first; place < end; place++ {
		if number, child := s.Arc(place); passes {
			s.add(k, number, s.fire(k+1, r, child))
		} else {
			s.fireValue(k, r, number, child)
		}
	}
	result := s.saturate(k)
	s.levels[k].operand = mdd.Empty
	s.Levels[k].Results.Put(n, uint32(r), uint32(result))
	return result
}

// fireValue adds the successors of one value and its child under a relation of their level.
func (s *space) fireValue(k int, r rel, number uint32, child mdd.Node) {
	l, relation := &s.levels[k], s.all[r]
	l.child = child
	if len(relation.effects) < len(relation.arcs) {
		row := s.row(relation, number)
		s.Work += len(row)
		for _, step := range row {
			s.add(k, step.next, s.fire(k+1, step.below, child))
		}
	}
	if len(relation.effects) > 0 {
		first, end := s.Span(s.fireBelowEffects(k, r, child))
		s.Work += end - first
		for place := first; place < end; place++ {
			effect, result := s.Arc(place)
			s.add(k, s.apply(model.Effect{Variable: l.variable, Number: effect &^ mdd.ListKey}, number), result)
		}
	}
	if relation.skip != never {
		s.add(k, number, s.fire(k+1, relation.skip, child))
	}
	l.child = mdd.Empty
}

// fireBelowEffects lists a relation's effects that really happen, each with the
// successors of a child. They are the same for any value, and no other effect is ever applied.
func (s *space) fireBelowEffects(k int, r rel, child mdd.Node) mdd.Node {
	if known, ok := s.Levels[k].Hints.Find(child, uint32(r)); ok {
		return mdd.Node(known)
	}
	l, mask := &s.levels[k], s.Mask(child)
	for _, a := range s.all[r].effects {
		if !s.needs[a.below].Meets(mask) {
			continue
		}
		if result := s.fire(k+1, a.below, child); result != mdd.Empty {
			l.effects, l.results = append(l.effects, a.subject()), append(l.results, result)
		}
	}
	list := s.List(k, l.effects, l.results)
	l.effects, l.results = l.effects[:0], l.results[:0]
	s.Levels[k].Hints.Put(child, uint32(r), uint32(list))
	return list
}

// collect frees the nodes that neither the space nor its caller uses.
func (s *space) collect(roots ...mdd.Node) {
	roots = append(append(roots, s.start, s.reached), s.held...)
	for _, states := range s.enabling {
		roots = append(roots, states)
	}
	for k := range s.levels {
		l := &s.levels[k]
		roots = append(append(roots, l.operand, l.child), l.results...)
	}
	s.Collect(roots)
}
