package search

import (
	"math/bits"
	"slices"

	"mcheck/checker/internal/mem"
	"mcheck/checker/internal/store"
)

// A round takes a run of states through three parallel phases:
//
//  1. Each chunk of the run is expanded, and its successors are sorted into
//     partitions by hash.
//  2. Each partition is put to its own shards of the set, chunk after chunk.
//  3. Each chunk counts those of its successors that were new, and queues them.
//
// Equal keys meet in one partition, in the order that one worker would have
// made them. So states get the same numbers for any number of workers, and no
// phase needs a lock.

const (
	chunksPerWorker = 16
	maxChunk        = 1024
	minChunk        = 16
	// soloStates is how far the search goes before it starts more workers, or a cache.
	soloStates = 1024
)

// round expands up to n states from first on, and returns how many it did.
func (s *search) round(first, n int) int {
	chunks := s.cut(first, n)
	for next := again; next != goOn; {
		for !s.expandAll(chunks) {
			s.widen()
		}
		if s.halted.Load() {
			return 0
		}
		chunks = s.unbroken(chunks)
		if next = s.accept(chunks); next == stop {
			return 0
		} else if next == again {
			s.forgetRecent()
		}
	}
	if s.set.Widen(s.space.Layout.Bits(), s.eachShard); s.halted.Load() {
		return 0
	}
	if len(chunks) == 1 && s.roundPartitions == 1 {
		c := chunks[0]
		s.set.Visit(c.probes[0], c.kept, s.words+1)
		c.tally()
		s.place(chunks)
		s.collect(c)
	} else {
		s.stock()
		s.crew.each(s.partitions, func(_, partition int) { s.visit(chunks, partition) })
		s.eachChunk(chunks, (*chunk).tally)
		s.place(chunks)
		s.eachChunk(chunks, s.collect)
	}
	return s.finishRound(chunks)
}

// unbroken ends the round at the first state that was left out because a chunk had grown too large.
func (s *search) unbroken(chunks []*chunk) []*chunk {
	for i, c := range chunks[1:] {
		if chunks[i].first+chunks[i].parents != c.first || c.parents == 0 {
			s.forgetRecent()
			return chunks[:i+1]
		}
	}
	return chunks
}

// stock has a large search's pool ready for the round, if that is a small part of its memory.
func (s *search) stock() {
	wanted := int64(2 * s.crew.size * mem.HugePage)
	if s.crew.size > 1 && s.disk == nil && !s.scouting && s.pool.Bytes() > 8*wanted && s.pool.Idle() < wanted/2 {
		s.crew.each(2*s.crew.size, func(_, _ int) { s.pool.Stock() })
	}
}

// visit is the second phase, for one partition.
func (s *search) visit(chunks []*chunk, partition int) {
	for i, c := range chunks {
		if i+1 < len(chunks) {
			s.set.Prefetch(chunks[i+1].probes[partition]) // with many workers, a chunk has few for each
		}
		s.set.Visit(c.probes[partition], c.kept, s.words+1)
	}
}

// eachShard gives up if the search is halted, which leaves the set unfit for use.
func (s *search) eachShard(job func(shard int)) {
	shares := min(s.count/soloStates+1, store.Shards)
	s.crew.each(shares, func(_, share int) {
		for shard := share; shard < store.Shards && !s.halted.Load(); shard += shares {
			job(shard)
		}
	})
}

// cut divides the next states into chunks.
func (s *search) cut(first, n int) []*chunk {
	count, size, partitions := 1, min(n, s.chunkSize), 1
	if s.count > soloStates && n >= 2*minChunk {
		most := chunksPerWorker * s.crew.size
		size = min(s.chunkSize, max(minChunk, (n+most-1)/most))
		if count = min(most, (n+size-1)/size); count > 1 {
			partitions = s.partitions
		}
	}
	for len(s.chunks) < count {
		s.chunks = append(s.chunks, &chunk{})
	}
	for i, c := range s.chunks[:count] {
		c.first, c.parents = first+i*size, min(size, n-i*size)
	}
	s.roundPartitions = partitions
	return s.chunks[:count]
}

// chunkWordsFor returns the size to aim at for a chunk's successors. Under a
// tight limit it keeps a round's buffers to a few hundredths of the memory.
func chunkWordsFor(cfg Config) int {
	const usual, least = 6 << 10, 256
	if cfg.MaxMemory == 0 {
		return usual
	}
	return int(max(least, min(usual, cfg.MaxMemory/int64(1024*chunksPerWorker*cfg.Workers))))
}

func partitionsFor(workers int) int {
	if workers == 1 {
		return 1
	}
	return min(1<<bits.Len(uint(max(4*workers, 16)-1)), store.Shards)
}

// expandAll is the first phase. It reports false if keys turned out too narrow.
func (s *search) expandAll(chunks []*chunk) bool {
	s.mu.Unlock()
	defer s.relock()
	s.overgrown.Store(false)
	if len(chunks) == 1 {
		s.expandChunk(0, 0)
	} else {
		s.expandInParallel(chunks)
	}
	return s.halted.Load() || s.space.Layout.Bits() <= 64*s.words && !slices.ContainsFunc(chunks, func(c *chunk) bool { return c.narrow })
}

func (s *search) expandChunk(member, i int) {
	w, c := s.workers[member], s.chunks[i]
	if w.recent == nil && s.edges == nil && s.count > soloStates {
		w.recent = new(recent)
		w.recent.clear()
	}
	if i >= s.crew.size && s.overgrown.Load() {
		c.parents = 0
	}
	c.reset(c.first, c.parents, s.roundPartitions)
	w.search = s
	w.expand(c)
}

// widen makes keys as wide as the layout has become, with some room if they are wide already.
func (s *search) widen() { s.widenTo(max(s.words+1, (s.space.Layout.Bits()+63)/64+s.words/8)) }

func (s *search) widenTo(words int) {
	s.words = words
	s.queue.widen(s.words + 1)
	s.parents.widen(s.words + 1)
	s.dropExpanders()
	s.forgetRecent()
}

func (s *search) dropExpanders() {
	s.verifyViews()
	for _, w := range s.workers {
		w.expander = nil
	}
}

// verifyViews panics with a fault if a view has been changed. It comes before
// whatever would lose the evidence: the end of an expander, and a checkpoint.
func (s *search) verifyViews() {
	if !s.crew.started {
		s.workers[0].verify()
		return
	}
	s.crew.each(len(s.workers), func(_, i int) { s.workers[i].verify() })
}

// forgetRecent is for when the keys that the workers made lately are not in the set after all.
func (s *search) forgetRecent() {
	for _, w := range s.workers {
		if w.recent != nil {
			w.recent.clear()
		}
	}
}

// place gives each chunk room for its new states and its edges.
func (s *search) place(chunks []*chunk) {
	state := s.count
	for _, c := range chunks {
		c.firstState = state
		if state += c.added; c.added > 0 && !s.scouting {
			c.entryAt = s.tree.add(c.firstState, len(c.entry))
		}
		if s.edges != nil {
			s.edges.add(c)
		}
	}
	s.queue.extend(state)
}

func (s *search) finishRound(chunks []*chunk) (expanded int) {
	successors := 0
	for _, c := range chunks {
		s.count += c.added
		s.missed = s.missed || c.missed
		expanded, successors = expanded+c.parents, successors+c.successors
	}
	// A state may have thousands of successors, so chunks grow only as far as has proved safe.
	fits := s.chunkWords * expanded / ((successors + 1) * (s.words + 1))
	modest := max(maxChunk/4, s.count>>12) // so that buffers are a small part of the memory
	s.chunkSize = max(1, min(fits, maxChunk, modest, 2*s.chunkSize))
	s.expanded += expanded
	return expanded
}
