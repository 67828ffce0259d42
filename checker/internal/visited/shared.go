package visited

import (
	"encoding/binary"
	"iter"
	"slices"
	"sort"

	"mcheck/checker/internal/checkpoint"
	"mcheck/checker/internal/mem"
	"mcheck/internal/ranks"
)

// Shared is one rank's part of a Store that several share. Their keys must mean
// the same, and all must make the same calls, but for Len, First, Spilled, Save, Load and Close.
//
// States have the numbers that one process would give them. The next states are cut
// into consecutive slices, one for each rank to expand. A successor's key goes to
// the rank that owns its hash, which takes the slices in order and says whether it
// was new. If so it stays with the rank that made it, in its queue and its tree, until its turn comes.
type Shared struct {
	Config
	Peers
	count int

	// made has the states that this rank made, under numbers of its own, and no set.
	// They form runs, each of which begins with one of globals, and one of locals.
	made            *Disk
	globals, locals checkpoint.Column[uint64]
	// owned has the keys whose hashes this rank owns, and no tree.
	owned   *Disk
	durable bool // both have a journal

	shares []int
	window *Queue // this rank's slice
	first  int    // of that
	words  int    // of the widest key so far
	out    [][]byte
	router router
}

// Peers is the way to the other ranks.
type Peers struct {
	Rank, Size int
	// Exchange also halts the search on all ranks, if it was halted on one. Halted says that it has.
	Exchange ranks.Exchanger
	Halted   func() bool
}

// The topics of a store's exchanges. Those from Topics on are free.
const (
	aboutParents = iota
	aboutKeys
	aboutNews
	aboutLinks
	aboutKey
	aboutRoom
	Topics
)

// NewShared returns a rank's part of an empty store in memory.
func NewShared(cfg Config, peers Peers) *Shared {
	pool := &mem.Pool{Account: cfg.Watch.Account}
	part := func() *Disk {
		return &Disk{Memory: &Memory{keySet: newKeySet(cfg, pool), tree: newTree(cfg.Watch.Account)}}
	}
	return newShared(cfg, peers, part(), part())
}

func newShared(cfg Config, peers Peers, made, owned *Disk) *Shared {
	s := &Shared{Config: cfg, Peers: peers, made: made, owned: owned, words: 1, out: make([][]byte, peers.Size), shares: slices.Repeat([]int{1}, peers.Size)}
	s.globals.Account, s.locals.Account = cfg.Watch.Account, cfg.Watch.Account
	return s
}

// Len implements Store. It counts the states of all ranks.
func (s *Shared) Len() int { return s.count }

// Divide says how many states each rank can expand in a round, which is at least one.
func (s *Shared) Divide(shares []int) { s.shares = shares }

// First returns the first state of the slice that Waiting gave this rank.
func (s *Shared) First() int { return s.first }

// Waiting implements Store. It has this rank's slice ready, which is empty only on a rank other than 0.
func (s *Shared) Waiting(first, n int) (*Queue, int) {
	if !s.durable {
		s.made.queue.Forget(s.local(first))
	}
	all := 0
	for _, share := range s.shares {
		all += share
	}
	n = min(n, all)
	start, before, ready := first, 0, 0
	for r, share := range s.shares {
		before += share
		end := first + int((int64(n)*int64(before)+int64(all)-1)/int64(all))
		s.out[r] = s.appendRecords(s.out[r][:0], start, end)
		if r == s.Rank {
			s.first, ready = start, end-start
		}
		start = end
	}
	in := s.Exchange(aboutParents, s.out)
	if s.window != nil {
		s.window.close()
	}
	s.window = newQueue(s.made.pool, max(s.words, s.made.words()), s.first)
	s.window.extend(s.first + ready)
	missing := ready
	for _, message := range in {
		missing -= s.placeRecords(message)
	}
	if missing != 0 {
		panic("the ranks' queues do not add up")
	}
	return s.window, ready
}

// appendRecords adds this rank's states from first to end to a message, in pieces of consecutive ones.
func (s *Shared) appendRecords(message []byte, first, end int) []byte {
	for run := max(s.runOf(first), 0); run < s.globals.Len() && int(s.globals.Items[run]) < end; run++ {
		global, local, length := s.run(run)
		from, to := max(first, global), min(end, global+length)
		for stride, records := range s.records(local+from-global, local+to-global) {
			count := len(records) / stride
			message = append(appendNumbers(message, from, count, stride), mem.Raw(records)...)
			from += count
		}
	}
	return message
}

// records yields those of the states that this rank made, by its own numbers, with their stride.
func (s *Shared) records(first, end int) iter.Seq2[int, []uint64] {
	return func(yield func(int, []uint64) bool) {
		q := s.made.queue
		if s.durable && first < end {
			q = newQueue(s.made.pool, s.made.words(), first)
			defer q.close()
			s.made.fill(q, first, end)
		}
		for records := range q.between(first, end) {
			if !yield(q.stride, records) {
				return
			}
		}
	}
}

// placeRecords puts a message's states into the window, and returns their number.
func (s *Shared) placeRecords(message []byte) (placed int) {
	for r := (reader{message}); len(r.rest) > 0; {
		first, count, stride := r.number(), r.number(), r.number()
		s.window.Widen(stride - 1)
		for records := range s.window.between(first, first+count) {
			if stride == s.window.stride {
				copy(mem.Raw(records), r.take(8*len(records)))
				continue
			}
			clear(records)
			for record := range slices.Chunk(records, s.window.stride) {
				copy(mem.Raw(record), r.take(8*(stride-1)))
				copy(mem.Raw(record[len(record)-1:]), r.take(8))
			}
		}
		placed += count
	}
	return placed
}

// runOf returns the last run that begins at or before a state, or -1.
func (s *Shared) runOf(state int) int {
	return sort.Search(s.globals.Len(), func(i int) bool { return s.globals.Items[i] > uint64(state) }) - 1
}

func (s *Shared) run(i int) (global, local, length int) {
	end := s.made.count
	if i+1 < s.locals.Len() {
		end = int(s.locals.Items[i+1])
	}
	return int(s.globals.Items[i]), int(s.locals.Items[i]), end - int(s.locals.Items[i])
}

// local returns how many of the states before this one were made here.
func (s *Shared) local(state int) int {
	i := s.runOf(state)
	if i < 0 {
		return 0
	}
	global, local, length := s.run(i)
	return local + min(state-global, length)
}

func (s *Shared) madeHere(state int) bool { return s.local(state+1) > s.local(state) }

// Close implements Store. It may be called again.
func (s *Shared) Close() {
	s.made.Close()
	s.owned.Close()
	s.globals.Close()
	s.locals.Close()
}

func appendNumbers(message []byte, numbers ...int) []byte {
	for _, n := range numbers {
		message = binary.AppendVarint(message, int64(n))
	}
	return message
}

// reader takes a message apart.
type reader struct{ rest []byte }

func (r *reader) number() int {
	n, size := binary.Varint(r.rest)
	r.rest = r.rest[size:]
	return int(n)
}

func (r *reader) take(size int) (taken []byte) {
	taken, r.rest = r.rest[:size], r.rest[size:]
	return taken
}
