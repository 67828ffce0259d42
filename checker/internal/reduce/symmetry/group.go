// Package symmetry searches one state of each class of states that differ only
// by the names of interchangeable IDs.
//
// That is sound only if the model is as symmetric as it says, so the search also
// compares states with renamed copies of themselves, and refuses a model that
// treats the two differently.
package symmetry

import (
	"math/bits"
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/model"
)

// names is a renaming: the new name of each ID, up to the last interchangeable one.
type names []int

func (n names) of(id int) int {
	if id < len(n) {
		return n[id]
	}
	return id
}

// then returns the renaming that applies n and then next.
func (n names) then(next names) names {
	both := make(names, len(n))
	for id, name := range n {
		both[id] = next[name]
	}
	return both
}

func (n names) changes() bool {
	for id, name := range n {
		if id != name {
			return true
		}
	}
	return false
}

// group is all the renamings that a model allows.
type group struct {
	*model.Symmetry
	identity names
	largest  int // the most IDs that are interchangeable with each other
	members  int // how many IDs are in some group
	// all has every renaming that changes something, or is nil if there are too many.
	all []names
}

func newGroup(y *model.Symmetry) *group {
	g := &group{Symmetry: y}
	for _, ids := range y.Groups {
		g.largest, g.members = max(g.largest, len(ids)), g.members+len(ids)
		for len(g.identity) <= slices.Max(ids) {
			g.identity = append(g.identity, len(g.identity))
		}
	}
	all := []names{g.identity}
	for _, ids := range y.Groups {
		for i, id := range ids {
			if len(all)*(i+1) > provable {
				return g
			}
			for _, n := range all {
				for _, other := range ids[:i] {
					all = append(all, n.then(g.swap(id, other)))
				}
			}
		}
	}
	g.all = all[1:]
	return g
}

// rank numbers the renamings of a small group from 0, by their inversions.
func (g *group) rank(n names) (rank int) {
	for _, ids := range g.Groups {
		for i, id := range ids {
			rank *= i + 1
			for _, earlier := range ids[:i] {
				rank += int(uint(n[id]-n[earlier]) >> (bits.UintSize - 1))
			}
		}
	}
	return rank
}

func (g *group) newSketch() codec.Sketch {
	k := codec.Sketch{Groups: make([]uint8, len(g.identity))}
	for i, ids := range g.Groups {
		for _, id := range ids {
			k.Groups[id] = uint8(i + 1)
		}
	}
	return k
}

func (g *group) swap(a, b int) names {
	n := slices.Clone(g.identity)
	n[a], n[b] = b, a
	return n
}

// swaps returns every renaming that exchanges two names.
func (g *group) swaps() (all []names) {
	for _, ids := range g.Groups {
		for i, b := range ids {
			for _, a := range ids[:i] {
				all = append(all, g.swap(a, b))
			}
		}
	}
	return all
}

// generators returns a few renamings of which every other is a product.
func (g *group) generators() (all []names) {
	for _, ids := range g.Groups {
		if len(ids) > 1 {
			all = append(all, g.swap(ids[0], ids[1]))
		}
		if len(ids) > 2 {
			turn := slices.Clone(g.identity)
			for i, id := range ids {
				turn[id] = ids[(i+1)%len(ids)]
			}
			all = append(all, turn)
		}
	}
	return all
}

// shuffle returns a renaming that a seed picks from them all.
func (g *group) shuffle(seed uint64) names {
	n := slices.Clone(g.identity)
	for _, ids := range g.Groups {
		for i, id := range ids {
			seed = codec.Mix(seed, 0)
			other := ids[seed%uint64(i+1)]
			n[id], n[other] = n[other], n[id]
		}
	}
	return n
}

// digest hashes a state, in the same way in every run.
func digest(s model.State) (hash uint64) {
	for part, bytes := range s {
		if bytes != "" {
			hash = codec.Digest(hash+uint64(part), bytes)
		}
	}
	return hash
}
