package evidence

import (
	"iter"
	"maps"
	"slices"
)

const (
	// A repair looks around a state until it has done this much work.
	repairBudget = 20_000
	// nearby is how many states a detour may be sought through.
	nearby = 24
)

// shorten removes steps until no pass finds any more. thorough adds the passes
// that search, which gain nothing after a breadth-first search.
func (e *editor) shorten(thorough bool) {
	if thorough && e.run.loop < 0 && e.repairFrom(-1) {
		return
	}
	for before := e.run.last() + 1; e.run.last() < before && !e.exhausted(); {
		before = e.run.last()
		if e.run.loop >= 0 {
			e.cutLoops()
		}
		if thorough {
			e.straighten(1)
		}
		e.dropActions()
		e.dropSteps(sameShape)
		if e.run.last() == before {
			e.dropSteps(sameAction)
		}
		if thorough && e.run.loop < 0 && e.run.last() == before {
			e.repair()
		}
		if thorough && e.run.last() == before {
			e.straighten(nearby)
		}
	}
}

// cutLoops tries, wherever a lasso meets a state again, to make that its cycle
// or to leave out what lies between.
func (e *editor) cutLoops() {
	seen := map[*node]int{}
	for j := 0; j <= e.run.last() && !e.exhausted(); j++ {
		moves, loop, last := e.run.moves, e.run.loop, e.run.last()
		i, again := seen[moves[j].to]
		seen[moves[j].to] = j
		switch {
		case !again || i == loop && j == last:
		case (j < last || i < loop) && e.offer(draft{moves[:j+1], i}),
			(j <= loop || i >= loop) && e.offer(e.spliced(i, j, nil)),
			i < loop && loop < j && e.offer(draft{slices.Concat(moves[:i+1], moves[j+1:], moves[loop+1:j+1]), i}):
			e.spent, j = e.spent+j, -1
			clear(seen)
		}
	}
}

// straighten takes every shortcut that leads through at most so many other states.
func (e *editor) straighten(reach int) {
	var try func(from, to int)
	try = func(from, to int) {
		if to <= from || e.exhausted() {
			return
		}
		moves := e.shortcuts(e.run.moves[from:to+1], reach)
		if len(moves) < to-from && !e.offer(e.spliced(from, to, moves)) && to-from > 1 {
			try((from+to)/2, to) // the later half first, so that the earlier keeps its positions
			try(from, (from+to)/2)
		}
	}
	for _, segment := range e.segments() {
		try(segment[0], segment[1])
	}
	for end := 1; e.run.loop < 0 && end <= e.run.last(); end++ {
		if e.ends(e.run.moves[:end]) { // a shortcut has passed through an end of its own
			e.offer(draft{e.run.moves[:end], -1})
		}
	}
}

// shortcuts returns moves from the state after the first of these to that after the last.
func (e *editor) shortcuts(moves []*move, reach int) (short []*move) {
	latest := make(map[*node]int, len(moves))
	for i, m := range moves {
		latest[m.to] = i
	}
	for at := latest[moves[0].to]; at < len(moves)-1; {
		best, to := []*move{moves[at+1]}, latest[moves[at+1].to]
		looked := 0
		for way := range e.around(moves[at].to) {
			looked++
			if e.exhausted() {
				break
			}
			steps := e.onward(way.at)
			for i := range steps {
				if j := latest[e.known(steps[i].To)]; j-way.length-1 > to-len(best) {
					best, to = append(way.moves(), e.take(way.at, i)), j
				}
			}
			e.spent += len(steps)
			if looked == reach {
				break
			}
		}
		short, at = append(short, best...), to
	}
	return short
}

// way is a shortest path to a node, by its last move.
type way struct {
	at      *node
	move    *move
	earlier *way
	length  int
}

func (w *way) moves() []*move {
	moves := make([]*move, w.length)
	for ; w.length > 0; w = w.earlier {
		moves[w.length-1] = w.move
	}
	return moves
}

// around yields the nodes that can be reached from one, nearest first.
func (e *editor) around(start *node) iter.Seq[*way] {
	return func(yield func(*way) bool) {
		queue, seen := []*way{{at: start}}, map[*node]bool{start: true}
		for ; len(queue) > 0 && yield(queue[0]); queue = queue[1:] {
			w := queue[0]
			for i := range e.onward(w.at) {
				if m := e.take(w.at, i); !seen[m.to] {
					seen[m.to], queue = true, append(queue, &way{m.to, m, w, w.length + 1})
				}
			}
		}
	}
}

// repair searches for a nearer end from ever earlier positions, until that is too much work.
func (e *editor) repair() {
	for back := 2; back <= e.run.last() && e.repairFrom(e.run.last()-back); back *= 2 {
	}
}

// repairFrom searches breadth first from a position, or from -1 for all the
// initial states. It reports whether the rest of the run is now as short as can be.
func (e *editor) repairFrom(position int) bool {
	start, stem, limit := e.root, e.run.moves[:position+1], e.spent+repairBudget
	if position >= 0 {
		start = stem[position].to
	}
	for w := range e.around(start) {
		if position+w.length+1 >= e.run.last() {
			break
		}
		if e.spent > limit {
			return false
		}
		var before []*move
		if w.move != nil {
			before = []*move{w.move}
		} else if position >= 0 {
			before = []*move{stem[position]}
		}
		for i := range e.onward(w.at) {
			if m := e.take(w.at, i); e.ends(append(before, m)) {
				return e.offer(draft{slices.Concat(stem, w.moves(), []*move{m}), -1})
			}
		}
	}
	return true
}

// dropActions tries the run without each action in turn, which takes out a bystander at once.
func (e *editor) dropActions() {
	used := map[int]int{}
	for _, m := range e.run.moves[1:] {
		used[m.Action]++
	}
	for _, action := range slices.Sorted(maps.Keys(used)) {
		if used[action] > 1 && e.Program.Actions[action].Declared && !e.exhausted() {
			moves := e.run.moves
			e.drop(1, sameShape, func(i int) bool { return moves[i].Action == action })
		}
	}
}

// dropSteps tries the run without ever smaller stretches of it.
func (e *editor) dropSteps(enough likeness) {
	for size := max(1, e.run.last()/2); size > 0; size /= 2 {
		for from := 1; from <= e.run.last() && !e.exhausted(); {
			if !e.drop(from, enough, func(i int) bool { return i < from+size }) {
				from += size
			}
		}
	}
}

// drop takes the run's steps again from one on, but for the unwanted ones and
// those that are then not possible. It reports whether that made the run shorter.
func (e *editor) drop(from int, enough likeness, unwanted func(step int) bool) bool {
	old := e.run
	d := draft{slices.Clone(old.moves[:from]), old.loop}
	e.spent += from / 32
	for i := from; i <= old.last(); i++ {
		var m *move
		if !unwanted(i) {
			m = e.again(d.moves[d.last()].to, old.moves[i], enough)
		}
		if m != nil {
			d.moves = append(d.moves, m)
			if old.loop < 0 && e.ends(d.moves) {
				break
			}
		}
		if i == old.loop {
			d.loop = d.last()
		}
	}
	// From another state the cycle may need a round or two to settle.
	for lap := 0; lap < 2 && old.loop >= 0 && d.last() < old.last() && d.moves[d.loop].to != d.moves[d.last()].to; lap++ {
		cycle := d.moves[d.loop+1:]
		d.loop = d.last()
		for _, m := range cycle {
			m = e.again(d.moves[d.last()].to, m, enough)
			if m != nil {
				d.moves = append(d.moves, m)
			}
		}
	}
	return d.last() < old.last() && e.offer(d)
}
