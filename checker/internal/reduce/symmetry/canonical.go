package symmetry

import (
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/model"
)

// labeller finds the one state that stands for a whole class, for one goroutine.
//
// Each ID gets a colour, a hash of where it occurs, and IDs are named in order of
// colour. That is all it takes unless IDs refer to each other. Then colours are
// refined by the colours of the IDs referred to, and a tie that matters is broken
// in every way, of which the least result wins. The result is always a renaming
// of the state, so a collision of hashes could split a class but not join two.
type labeller[P comparable] struct {
	*group
	form form[P]

	sketch  codec.Sketch
	order   [][]int // each group's IDs, by colour
	colours []uint64
	names   names

	// The rest is for a state with links.
	state  []P
	linked uint64 // the IDs in links
	twins  []int  // for each ID, the least that it is known to swap with to no effect
	leaves []leaf[P]
	best   int
}

// leaf is the result of breaking all ties, by singling out some IDs in turn.
type leaf[P comparable] struct {
	state  []P
	names  names
	chosen []int
}

// form is a way of holding states, as a slice of parts of type P.
type form[P comparable] interface {
	sketch([]P, *codec.Sketch)
	rename([]P, names) []P
	compare(a, b []P) int
}

// encoded is the form of states that are the bytes of their parts.
type encoded struct{ renamer model.Renamer }

func (f encoded) sketch(s model.State, k *codec.Sketch) { f.renamer.Sketch(s, k) }

func (f encoded) rename(s model.State, n names) model.State {
	return f.renamer.Rename(s, codec.Permutation(n))
}

func (encoded) compare(a, b model.State) int { return slices.Compare(a, b) }

func newLabeller[P comparable](g *group, f form[P]) *labeller[P] {
	l := &labeller[P]{group: g, form: f, sketch: g.newSketch(), colours: make([]uint64, len(g.identity)), names: slices.Clone(g.identity)}
	for _, ids := range g.Groups {
		l.order = append(l.order, slices.Clone(ids))
	}
	return l
}

// colour adds a sketch's mentions to the colours of their IDs.
func colour(colours []uint64, k *codec.Sketch) {
	hash, mixed := uint64(0), codec.Mix(0, 0)
	for _, m := range k.Mentions {
		if m.Hash != hash {
			hash, mixed = m.Hash, codec.Mix(m.Hash, 0)
		}
		colours[m.ID] += mixed
	}
}

// canonical returns the representative of a state's class, and a renaming that
// leads there, which is good until the next call.
func (l *labeller[P]) canonical(s []P) ([]P, names) {
	k := &l.sketch
	k.Mentions, k.Links = k.Mentions[:0], k.Links[:0]
	l.form.sketch(s, k)
	clear(l.colours)
	colour(l.colours, k)
	if len(k.Links) == 0 {
		l.sort(l.colours)
		return l.apply(s), l.names
	}
	l.state, l.linked, l.twins, l.leaves, l.best = s, 0, append(l.twins[:0], l.identity...), l.leaves[:0], 0
	for _, link := range k.Links {
		for _, m := range k.Mentions[link.Start:link.End] {
			l.linked |= 1 << m.ID
		}
	}
	l.descend(l.colours, nil)
	return l.leaves[l.best].state, l.leaves[l.best].names
}

// sort orders each group by colour, and returns how many colours there are. It
// inserts, since a step leaves a representative almost in order.
func (l *labeller[P]) sort(colours []uint64) (count int) {
	for g, order := range l.order {
		for i, id := range l.Groups[g] {
			for ; i > 0 && colours[order[i-1]] > colours[id]; i-- {
				order[i] = order[i-1]
			}
			order[i] = id
			if i == 0 || colours[order[i-1]] != colours[id] {
				count++
			}
		}
	}
	return count
}

// name names the IDs in their sorted order.
func (l *labeller[P]) name() names {
	for g, order := range l.order {
		for i, id := range order {
			l.names[id] = l.Groups[g][i]
		}
	}
	return l.names
}

func (l *labeller[P]) apply(s []P) []P {
	if !l.name().changes() {
		return s
	}
	return l.form.rename(s, l.names)
}

// refine spreads colours along links until that splits no more, and leaves the IDs sorted.
func (l *labeller[P]) refine(colours []uint64) {
	for before, count := 0, l.sort(colours); count > before && count < len(colours); before, count = count, l.sort(colours) {
		var old [64]uint64
		copy(old[:], colours)
		spread(colours, &old, &l.sketch)
	}
}

// spread adds to the colour of each ID in a link the old colours of all that are in it.
func spread(colours []uint64, old *[64]uint64, k *codec.Sketch) {
	for _, link := range k.Links {
		mentions, all := k.Mentions[link.Start:link.End], uint64(0)
		for _, m := range mentions {
			all += codec.Mix(m.Hash, old[m.ID])
		}
		for _, m := range mentions {
			colours[m.ID] += codec.Mix(all, m.Hash)
		}
	}
}

// descend breaks the remaining ties in every way. It returns the depth at which
// to go on, which is less than its own if the rest could only repeat earlier leaves.
func (l *labeller[P]) descend(colours []uint64, chosen []int) int {
	l.refine(colours)
	tied := l.tie(colours)
	if tied == nil {
		return l.finish(chosen)
	}
	depth := len(chosen)
	for _, id := range tied {
		split := slices.Clone(colours)
		split[id] = codec.Mix(split[id], uint64(depth))
		if resume := l.descend(split, append(chosen, id)); resume < depth {
			return resume
		}
	}
	return depth
}

// tie returns the first IDs of one colour whose order matters.
func (l *labeller[P]) tie(colours []uint64) []int {
	for _, order := range l.order {
		for start, end := 0, 0; start < len(order); start = end {
			matters := false
			for end = start + 1; end < len(order) && colours[order[end]] == colours[order[start]]; end++ {
				matters = matters || !l.alike(order[start], order[end])
			}
			if matters {
				return slices.Clone(order[start:end])
			}
		}
	}
	return nil
}

// alike reports whether two IDs of one colour can swap names without changing the state.
func (l *labeller[P]) alike(a, b int) bool {
	if l.linked&(1<<a|1<<b) == 0 || l.twins[a] == l.twins[b] {
		return true
	}
	if !slices.Equal(l.form.rename(l.state, l.swap(a, b)), l.state) {
		return false
	}
	low, high := min(l.twins[a], l.twins[b]), max(l.twins[a], l.twins[b])
	for id, twin := range l.twins {
		if twin == high {
			l.twins[id] = low
		}
	}
	return true
}

// finish records a leaf. One that equals an earlier leaf shows a symmetry of the
// state itself. If that maps the choice at which the two parted to the earlier
// choice, all that follows from it has been seen.
func (l *labeller[P]) finish(chosen []int) int {
	state := l.apply(l.state)
	for _, old := range l.leaves {
		if !slices.Equal(old.state, state) {
			continue
		}
		for depth, id := range chosen[:min(len(chosen), len(old.chosen))] {
			if l.names[id] != old.names[old.chosen[depth]] {
				break
			}
			if id != old.chosen[depth] {
				return depth
			}
		}
	}
	l.leaves = append(l.leaves, leaf[P]{state, slices.Clone(l.names), slices.Clone(chosen)})
	if l.form.compare(state, l.leaves[l.best].state) < 0 {
		l.best = len(l.leaves) - 1
	}
	return len(chosen)
}
