package network

import (
	"hash/maphash"
	"sync"
)

// memo remembers reactions for all workers. A shard that is full starts afresh,
// so a model whose local states never recur costs a bounded amount of memory.
type memo struct {
	seed   maphash.Seed
	shards [64]struct {
		sync.Mutex
		known map[input]reaction
		_     [48]byte
	}
}

const shardEntries = 1 << 11

func newMemo() *memo { return &memo{seed: maphash.MakeSeed()} }

func (m *machine) recall(in input) reaction {
	if m.wasted > len(m.memo.shards)*shardEntries {
		return m.audit(in) // local states hardly recur, so remembering them only costs
	}
	shard := &m.memo.shards[maphash.String(m.memo.seed, in.local)%uint64(len(m.memo.shards))]
	shard.Lock()
	r, ok := shard.known[in]
	shard.Unlock()
	if ok {
		m.wasted = max(0, m.wasted-8)
		return r
	}
	m.wasted++
	r = m.audit(in)
	shard.Lock()
	defer shard.Unlock()
	if shard.known == nil {
		shard.known = map[input]reaction{}
	} else if len(shard.known) >= shardEntries {
		clear(shard.known)
	}
	shard.known[in] = r
	return r
}
