package cycle

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"mcheck/checker/internal/buchi"
	"mcheck/checker/internal/graph"
)

// pair is a state of the product: a node, and the automaton's state after it
// has read that node.
type pair struct{ node, state uint32 }

type product struct {
	*budget
	part
	g     *graph.Graph
	shift uint // of the node in the number of a pair

	transients bool // some label is transient

	letterOf  []uint16 // by node
	letters   []buchi.Letter
	reactions []reaction // by letter and state, filled in on demand

	canStay bool // some run meets the goal by stopping
	settles bool // some reachable pair accepts whatever follows

	live bitset // reachable pairs that might be on an accepted cycle
	// undecided has every node of a live pair whose status is not final. It is
	// small enough to stay in the cache, and rules out most edges on its own.
	undecided bitset
}

type reaction struct {
	moves   []buchi.Move
	forever bool
}

func newProduct(b *budget, g *graph.Graph, goal part) *product {
	p := &product{budget: b, part: goal, g: g, shift: uint(bits.Len(uint(goal.automaton.States() - 1)))}
	p.transients = slices.ContainsFunc(g.Labels, func(l graph.Label) bool { return l.Transient })
	p.readLetters()
	p.reactions = allocate[reaction](b, len(p.letters)<<p.shift)
	return p
}

func (p *product) id(s pair) uint64 { return uint64(s.node)<<(p.shift&63) | uint64(s.state) }

func (p *product) pair(id uint64) pair {
	return pair{uint32(id >> (p.shift & 63)), uint32(id) & (1<<(p.shift&31) - 1)}
}

func (p *product) newSet() bitset {
	return allocate[uint64](p.budget, int(uint64(len(p.letterOf))<<p.shift/64+1))
}

// readLetters sorts the nodes by what the automaton can tell about them.
func (p *product) readLetters() {
	const cachedAtoms = 12
	p.letterOf = allocate[uint16](p.budget, max(p.g.Nodes(), 0))
	cached := len(p.predicates) <= cachedAtoms
	cache := make([]int, 1<<min(len(p.predicates), cachedAtoms)) // 1 + the letter
	numbers, truth := map[string]int{}, make([]bool, len(p.predicates))
	var letter buchi.Letter
	for node := 0; node < len(p.letterOf) && !p.stopped(); node++ {
		row, key := p.g.Truth[node*p.g.Stride:], 0
		for _, predicate := range p.predicates {
			key = key<<1 | int(row[predicate>>3]>>(predicate&7)&1)
		}
		key &= len(cache) - 1
		if !cached || cache[key] == 0 {
			for i, predicate := range p.predicates {
				truth[i] = p.g.Holds(uint32(node), predicate)
			}
			letter = p.automaton.Read(letter, truth)
			cache[key] = p.number(letter, numbers)
		}
		p.letterOf[node] = uint16(cache[key] - 1)
	}
}

// number counts letters from 1.
func (p *product) number(letter buchi.Letter, numbers map[string]int) int {
	if n := numbers[string(letter)]; n > 0 {
		return n
	}
	if p.charge(int64(2*len(letter)+64)) && len(p.letters) > math.MaxUint16 {
		p.err = fmt.Errorf("%w: the formula tells more than 65,536 kinds of state apart", ErrMemory)
	}
	p.letters = append(p.letters, slices.Clone(letter))
	numbers[string(letter)] = len(p.letters)
	return len(p.letters)
}

// react returns what the automaton does in a state when it reads a node.
func (p *product) react(state, node uint32) *reaction {
	r := &p.reactions[uint32(p.letterOf[node])<<(p.shift&31)|state]
	if r.moves == nil {
		p.learn(r, state, node)
	}
	return r
}

func (p *product) learn(r *reaction, state, node uint32) {
	letter := p.letters[p.letterOf[node]]
	*r = reaction{p.automaton.Moves(state, letter), p.automaton.AcceptsForever(state, letter)}
	p.charge(sizeOf[buchi.Move](cap(r.moves)))
}

func (p *product) class(edge uint32) (uint32, graph.Fairness) {
	class := p.g.Labels[p.g.Label[edge]].Class
	return class, p.g.Classes[class]
}

// stays reports whether a run that has come to s meets the goal by stopping there.
func (p *product) stays(s pair) bool {
	if p.mustMove || !p.react(s.state, p.g.Rest(s.node)).forever {
		return false
	}
	for e := p.g.First[s.node]; e < p.g.First[s.node+1]; e++ {
		if _, fairness := p.class(e); fairness != graph.Optional {
			return false
		}
	}
	return true
}

// follow returns the automaton's moves along an edge from s, if the edge may be
// part of the cycle.
func (p *product) follow(s pair, edge uint32) []buchi.Move {
	target := p.g.Target[edge]
	if target == graph.Outside || p.transients && p.g.Labels[p.g.Label[edge]].Transient {
		return nil
	}
	for _, predicate := range p.progress {
		if p.g.Holds(target, predicate) && !p.g.Holds(s.node, predicate) {
			return nil
		}
	}
	return p.react(s.state, target).moves
}

// explore fills in p.live, and reports whether some run meets the goal by
// stopping. It sweeps the nodes in the order in which they lie in memory, and
// queues only what turns up behind the sweep.
func (p *product) explore() (canStay bool) {
	// An arrival is a node with the automaton's state before it reads that node.
	arrived, reached := p.newSet(), p.newSet()
	p.live, p.undecided = p.newSet(), allocate[uint64](p.budget, len(p.letterOf)/64+1)
	if p.err != nil {
		return false
	}
	for _, node := range p.g.Initial {
		if node != graph.Outside {
			arrived.add(p.id(pair{node, 0}))
		}
	}
	var behind list[uint64]
	for sweep, ok := arrived.next(0); ok; sweep, ok = arrived.next(sweep + 1) {
		for id, more := sweep, true; more; id, more = behind.pop() {
			if p.stopped() {
				return false
			}
			arrival := p.pair(id)
			for _, move := range p.react(arrival.state, arrival.node).moves {
				s := pair{arrival.node, move.Target}
				if reached.has(p.id(s)) {
					continue
				}
				reached.add(p.id(s))
				if p.automaton.Accepting(s.state) {
					p.settles = p.settles || p.automaton.Settled(s.state)
					p.live.add(p.id(s))
					p.undecided.add(uint64(s.node))
				}
				canStay = canStay || p.stays(s)
				p.leave(s, arrived, sweep, &behind)
			}
		}
	}
	return canStay
}

func (p *product) leave(s pair, arrived bitset, sweep uint64, behind *list[uint64]) {
	shift := p.shift & 63
	for _, target := range p.g.Target[p.g.First[s.node]:p.g.First[s.node+1]] {
		if target == graph.Outside {
			continue
		}
		// One test that is rarely true: either half alone is hard to predict.
		id := uint64(target)<<shift | uint64(s.state)
		if isNew, isBehind := ^arrived[id/64]>>(id%64), (id-sweep)>>63; isNew&isBehind != 0 {
			behind.push(p.budget, id)
		}
		arrived.add(id)
	}
}
