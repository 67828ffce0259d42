package search

import (
	"runtime/debug"
	"sync"

	"mcheck/checker/internal/store"
)

// On disk, the search goes in batches. A scout first runs ahead, without
// knowing any old state, and sees which keys the next states lead to. One pass
// over the journal then recalls, into an empty set, every old state that may be
// among those. With that set the real search does the batch exactly as it would
// have in memory.

type disk struct {
	scout *search
	// The set is good for the states before covered, and then for so many more
	// generations: each is all the states that have been found by its turn.
	covered, generations int
}

const (
	// roomy is the share of the memory limit that the search fills before it turns to disk.
	roomy = 0.85
	// window is how many parents are read from the journal at a time.
	window = 1 << 14
)

// crowded reports whether so many more bytes would leave too little room.
func (s *search) crowded(more int64) bool {
	return s.MaxMemory > 0 && float64(s.memory()+more) > roomy*float64(s.MaxMemory)
}

// squeezed reports whether the rest of the program has grown so far that the pool must give memory back.
func (s *search) squeezed() bool {
	last := s.disk.scout
	return last != nil && s.crowded(filterBytes*int64(last.count)-s.MaxMemory/16)
}

// overCapacity stands in for crowded in tests; see package strain.
func (s *search) overCapacity() bool { return s.capacity > 0 && s.count > s.capacity }

// makeRoom is called between rounds, and returns how many of the next n states may be expanded.
func (s *search) makeRoom(n int) int {
	if s.disk == nil && (s.gauges.crowded || s.overCapacity()) {
		s.save()
		if s.edges != nil {
			s.lastLook()
		}
		s.spill()
	}
	d := s.disk
	if d == nil || s.out.Stop != Finished {
		return n
	}
	if s.expanded == d.covered && d.generations > 0 {
		d.covered, d.generations = s.count, d.generations-1
	} else if s.expanded == d.covered {
		s.nextBatch()
	}
	s.queue.forget(s.count)
	return s.readParents(s.keeper, s.expanded, min(n, d.covered-s.expanded))
}

// readParents has up to n states from first on ready to be expanded, and returns how many.
func (s *search) readParents(k *keeper, first, n int) int {
	if s.parents == s.queue || s.parentsEnd <= first {
		if s.parents != s.queue {
			s.parents.close()
		}
		s.parents, s.parentsEnd = newQueue(&s.pool, s.words+1, first), min(first+max(1, 4*window/(s.words+1)), k.count)
		k.fill(s.parents, first, s.parentsEnd)
	}
	return min(n, s.parentsEnd-first)
}

// spill gives up the set and the queue, whose states are all in the journal.
func (s *search) spill() {
	if s.edges != nil {
		if s.giveUpGraph(); s.out.Stop != Finished {
			return
		}
	}
	s.pool.Close()
	s.set, s.queue = store.New(&s.pool, false), newQueue(&s.pool, s.words+1, s.count)
	s.parents, s.disk = s.queue, &disk{covered: s.expanded}
	debug.FreeOSMemory()
}

// giveUpGraph leaves liveness and measures unknown, and stops if nothing else is open.
func (s *search) giveUpGraph() {
	for _, goal := range s.cycles.goals {
		s.out.Unjudged[goal.property] = MaxMemory
	}
	if s.open.count() == 0 && s.out.Stop == Finished {
		s.out.Stop, s.keeper.sealed = MaxMemory, true // more memory can take it up from here
	}
	s.edges.close()
	s.edges, s.cycles.goals, s.Measures = nil, nil, nil
	s.gauges.vectors.Store(0)
}

// nextBatch fills the set with the old states that the next ones may lead to.
func (s *search) nextBatch() {
	for _, c := range s.tree.columns() {
		c.drop()
	}
	s.gauges.vectors.Store(0)
	if s.empty(s.set); s.squeezed() {
		s.pool.Close()
		s.queue = newQueue(&s.pool, s.words+1, s.count)
		s.parents = s.queue
	}
	scout := s.scoutAhead()
	if s.out.Stop != Finished {
		return
	}
	s.empty(scout.set)
	s.forgetRecent()
	wanted := newFilter(scout.count)
	defer wanted.words.Close()
	for state := range scout.count {
		wanted.add(store.Hash(scout.queue.from(state)[:scout.words]))
	}
	scout.queue.close()
	if scout.words > s.words {
		s.widenTo(scout.words)
	}
	s.set.Widen(s.space.Layout.Bits(), s.eachShard)
	recallers, block := make([]*recaller, s.Workers), max(1, window/(s.words+1))
	var inserting sync.Mutex
	s.crew.each((s.count+block-1)/block, func(member, i int) {
		if recallers[member] == nil {
			recallers[member] = s.newRecaller(wanted)
			recallers[member].inserting = &inserting
		}
		if !s.halted.Load() {
			recallers[member].recall(i*block, min((i+1)*block, s.count))
		}
	})
}

// empty clears a set. It leaves wide keys as garbage, which would count as memory in use.
func (s *search) empty(set *store.Set) {
	if set.Clear(); s.words > 2 {
		s.sweep()
	}
}

// scoutAhead expands as many of the waiting states as memory allows and, if they are few, their descendants.
func (s *search) scoutAhead() *search {
	d, scout := s.disk, s.resetScout()
	// The filter is made while the scout's queue is still there.
	full := func() bool {
		spare := min(s.pool.Idle(), s.MaxMemory/12) // idle pages still count against the limit
		return scout.overCapacity() || scout.count*scout.words > minBatch && s.crowded(filterBytes*int64(scout.count)-spare)
	}
	for end := s.stored(); d.covered < end && (d.covered == s.expanded || !full()) && !s.halted.Load(); {
		d.covered += scout.round(d.covered, scout.readParents(s.keeper, d.covered, end-d.covered))
		if scout.out.Stop == Faulty {
			end = s.scoutFault(scout)
		}
	}
	if scout.parents != scout.queue {
		scout.parents.close()
	}
	scout.parents, scout.sleepMask = scout.queue, 0
	if d.covered < s.count || s.MaxMemory < int64(scout.count)*wideLevel {
		return scout
	}
	for next, end, check := 0, scout.count, 0; next < end && scout.out.Stop == Finished && !s.halted.Load(); {
		if scout.count >= check || scout.overCapacity() {
			if check = scout.count + 1024; full() {
				break
			}
		}
		if next += scout.round(next, end-next); next == end {
			d.generations, end = d.generations+1, scout.count
		}
	}
	return scout
}

const (
	minBatch = 1 << 16 // in words of keys
	// The scout goes on to a second generation only if there are this many bytes for each state of the first.
	wideLevel = 1024
)

// scoutFault returns where the batch must end: before the state in which the
// model fails. If that state is the next, the real search fails there.
func (s *search) scoutFault(scout *search) (end int) {
	f := scout.found[0]
	scout.out.Stop, scout.found = Finished, nil
	s.forgetRecent()
	if s.heal(f) {
		return s.stored()
	}
	if f.state > s.expanded {
		return f.state
	}
	// A property may end the search in that state before the fault does.
	s.widenTo(max(s.words, scout.words))
	if s.round(s.expanded, s.readParents(s.keeper, s.expanded, 1)) > 0 { // the fault did not recur, and the set is not fit to go on
		s.out.Stop, s.out.Fault, s.found = Faulty, f.fault, append(s.found, f)
	}
	return f.state
}

func (s *search) resetScout() *search {
	d := s.disk
	if d.scout == nil {
		prog := *s.prog
		prog.Bounds = nil
		d.scout = &search{
			Config: Config{Workers: s.Workers}, shared: s.shared, prog: &prog, words: s.words,
			set: store.New(&s.pool, false), chunkSize: 1, chunkWords: s.chunkWords, partitions: s.partitions, scouting: true, chunks: s.chunks,
		}
	}
	scout := d.scout
	scout.words, scout.count, scout.sleepMask, scout.out.Stop = max(scout.words, s.words), 0, s.sleepMask, Finished
	scout.queue = newQueue(&s.pool, scout.words+1, 0)
	scout.parents, scout.found = scout.queue, nil
	s.forgetRecent()
	return scout
}
