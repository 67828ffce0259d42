// Package visited holds the states that a search has found: which they are, which
// of them wait to be expanded, and how each was first reached.
//
// States are numbered from 0 as they are admitted, a round of batches at a time:
//
//  1. Each worker expands a run of states into a Batch, whose successors a Sifter
//     sorts into partitions by hash.
//  2. Each partition is put to its own shards of the set, batch after batch.
//  3. Each batch counts those of its successors that were new, and queues them.
//
// Equal keys meet in one partition, in the order that one worker would have
// made them. So states get the same numbers for any number of workers, and no
// phase needs a lock.
package visited

import (
	"slices"

	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/mem"
	"mcheck/checker/internal/parallel"
	"mcheck/checker/internal/tables"
)

// Store is where the states are. Once the watch has halted the search, only Len, Path and Close are of use.
type Store interface {
	// Len returns the number of states.
	Len() int
	// Waiting has some of the n states from first on ready to be expanded, and returns how many.
	Waiting(first, n int) (parents *Queue, ready int)
	// Admit adds the new successors in one round's batches. It reports false if it was halted first.
	Admit(batches []*Batch) bool
	// Path returns the states from an initial one to this one.
	Path(state int) []Link
	// Paths is Path for many states.
	Paths(states []int) [][]Link
	Close()
}

// Durable is a Store with a checkpoint.
type Durable interface {
	Store
	// Save brings the files up to date, and returns what Load needs beside them.
	Save() Saved
	// Load takes up the saved states. Only their number, keys and paths are known until Refill.
	Load(Saved)
	// Refill puts the loaded states back in the set, and has those from waiting on
	// wait. If they do not fit it reports false, and has spilled.
	Refill(waiting int) (fits bool)
	// Crowded reports whether the states are in memory, and so many more bytes would leave too little room there.
	Crowded(more int64) bool
	// Spill goes on with the states on disk, of which those from waiting on wait.
	Spill(waiting int)
	Key(state int) []uint64
	DropIDs()
}

// Saved describes the files of a Durable.
type Saved struct {
	Count    int       `json:"count"`
	Segments []Segment `json:"segments"`
	// A Shared has these in place of segments.
	Made  *Saved `json:"made,omitempty"`
	Owned *Saved `json:"owned,omitempty"`
}

// Link is a state on a path.
type Link struct {
	// Ordinal is its place among the initial states, or among the successors that were made of its parent.
	Ordinal int
	// Key is nil if it has not been kept, which it always is for an initial state.
	// It may lack zero words at its end.
	Key []uint64

	state int
}

// Root is the parent of the initial states. It may have any number of batches, before all others.
const Root = -1

// Config is what a store shares with its search.
type Config struct {
	Layout *tables.Layout
	Crew   *parallel.Crew
	Watch  *guard.Watch
	// IDs, if set, gets each state's ID, as Batch.Targets has them. No Sifter may then Remember.
	IDs *mem.Vector[uint32]
}

// DropIDs gives no state an ID from now on.
func (c *Config) DropIDs() { c.IDs = nil }

// Memory is the Store that keeps everything in memory.
type Memory struct {
	*keySet
	tree    tree
	initial [][]uint64 // the records of the initial states, a batch at a time
	strides []int
}

// NewMemory returns an empty store.
func NewMemory(cfg Config) *Memory {
	return &Memory{keySet: newKeySet(cfg, &mem.Pool{Account: cfg.Watch.Account}), tree: newTree(cfg.Watch.Account)}
}

// Len implements Store.
func (m *Memory) Len() int { return m.count }

// Waiting implements Store.
func (m *Memory) Waiting(_, n int) (*Queue, int) { return m.queue, n }

// Admit implements Store.
func (m *Memory) Admit(batches []*Batch) bool {
	if len(batches) > 1 {
		m.stock()
	}
	if !m.record(batches) {
		return false
	}
	if batches[0].First == Root {
		m.keepInitial(batches[0])
	}
	return true
}

// keepInitial keeps the new states of the latest batch, which is of the root.
func (m *Memory) keepInitial(b *Batch) {
	records := make([]uint64, 0, b.added*b.stride)
	for state := b.firstState; state < m.count; state++ {
		records = append(records, m.queue.From(state)[:b.stride]...)
	}
	m.initial, m.strides = append(m.initial, records), append(m.strides, b.stride)
}

// record admits the batches, and notes the way to their new states.
func (m *Memory) record(batches []*Batch) bool {
	if !m.admit(batches) {
		return false
	}
	for _, b := range batches {
		m.tree.add(b)
	}
	return true
}

// stock has a large search's pool ready for the round, if that is a small part of its memory.
func (m *Memory) stock() {
	size := m.Crew.Size()
	wanted := int64(2 * size * mem.HugePage)
	if size > 1 && m.pool.Bytes() > 8*wanted && m.pool.Idle() < wanted/2 {
		m.Crew.Each(2*size, func(_, _ int) { m.pool.Stock() })
	}
}

// Path implements Store.
func (m *Memory) Path(state int) []Link {
	links := m.tree.path(state)
	links[0].Key = m.initialKey(links[0].state)
	return links
}

func (m *Memory) initialKey(state int) []uint64 {
	for i, records := range m.initial {
		stride := m.strides[i]
		if state*stride < len(records) {
			return slices.Clone(records[state*stride:][:stride-1])
		}
		state -= len(records) / stride
	}
	return nil
}

// Paths implements Store.
func (m *Memory) Paths(states []int) [][]Link { return eachPath(m, states) }

func eachPath(s Store, states []int) (paths [][]Link) {
	for _, state := range states {
		paths = append(paths, s.Path(state))
	}
	return paths
}

// Close implements Store. It may be called again.
func (m *Memory) Close() {
	m.pool.Close()
	for _, c := range m.tree.columns() {
		c.Close()
	}
	m.initial = nil
}
