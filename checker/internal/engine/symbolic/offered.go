package symbolic

import (
	"encoding/binary"
	"slices"

	"mcheck/checker/internal/mdd"
	"mcheck/checker/internal/tables"
)

// inputSets numbers sets of inputs. The empty set is 0.
type inputSets struct {
	all     [][]uint32
	numbers map[string]uint32
	unions  tables.Cache[uint32]
	// shown has the pairs of a set and an owner's level and value that need no more learning.
	shown tables.Cache[struct{}]
}

func newInputSets() inputSets {
	return inputSets{all: [][]uint32{nil}, numbers: map[string]uint32{"": 0}, unions: tables.NewCache[uint32](), shown: tables.NewCache[struct{}]()}
}

// with returns the number of a set with some more inputs.
func (sets *inputSets) with(set uint32, more ...uint32) uint32 {
	inputs := slices.Concat(sets.all[set], more)
	slices.Sort(inputs)
	inputs = slices.Compact(inputs)
	var name []byte
	for _, input := range inputs {
		name = binary.AppendUvarint(name, uint64(input))
	}
	number, ok := sets.numbers[string(name)]
	if !ok {
		number = uint32(len(sets.all))
		sets.numbers[string(name)], sets.all = number, append(sets.all, inputs)
	}
	return number
}

func (sets *inputSets) union(a, b uint32) uint32 {
	if a == 0 || a == b {
		return b
	}
	if b == 0 {
		return a
	}
	if known := sets.unions.Find(uint64(a), uint64(b)); known != nil {
		return *known
	}
	return *sets.unions.Put(uint64(a), uint64(b), sets.with(a, sets.all[b]...))
}

// showFromBelow shows a value the inputs that are offered to it anywhere in its child.
func (s *space) showFromBelow(k int, number uint32, child mdd.Node) {
	l, owner := &s.levels[k], uint64(k)<<32|uint64(number)
	if len(s.bits) <= mdd.Bits { // so the child's mask says exactly what it offers
		fresh := s.Mask(child).And(l.inbound).Without(l.shown[number])
		if fresh == (mdd.Mask{}) {
			return
		}
		l.shown[number] = l.shown[number].Or(fresh)
	}
	for _, source := range l.sources {
		set := s.offered(k+1, source, child)
		if set == 0 || s.sets.shown.Find(uint64(set), owner) != nil {
			continue
		}
		for _, input := range s.sets.all[set] {
			if s.inputs[input].Owner == l.variable && !s.conditional(input) {
				s.show(input, number)
			}
		}
		s.sets.shown.Put(uint64(set), owner, struct{}{})
	}
}

// offered returns the set of inputs that one level offers in a node.
func (s *space) offered(k, source int, n mdd.Node) (set uint32) {
	if known, ok := s.Levels[k].Numbers.Find(n, uint32(source)); ok {
		return known
	}
	for number, child := range s.Arcs(n) {
		if k < source {
			set = s.sets.union(set, s.offered(k+1, source, child))
			continue
		}
		for _, offer := range s.value(s.levels[k].variable, number).offers {
			if _, ok := slices.BinarySearch(s.sets.all[set], offer.Input); !ok {
				set = s.sets.with(set, offer.Input)
			}
		}
	}
	s.Levels[k].Numbers.Put(n, uint32(source), set)
	return set
}
