package visited

import (
	"math/bits"

	"mcheck/checker/internal/mem"
	"mcheck/checker/internal/store"
)

// keySet is a set of keys that numbers and queues the new ones.
type keySet struct {
	Config
	pool  *mem.Pool
	set   *store.Set
	queue *Queue
	count int
	bits  int // that the set has room for
}

func newKeySet(cfg Config, pool *mem.Pool) *keySet {
	return &keySet{Config: cfg, pool: pool, set: store.New(pool, cfg.IDs != nil), queue: newQueue(pool, 1, 0)}
}

// Partitions returns how many partitions a round of several batches should have.
func Partitions(workers int) int {
	if workers == 1 {
		return 1
	}
	return min(1<<bits.Len(uint(max(4*workers, 16)-1)), store.Shards)
}

// words returns the least width of a key.
func (k *keySet) words() int { return max(1, (k.Layout.Bits()+63)/64) }

// widen makes room for keys as wide as the layout has become. It gives up if the search is halted.
func (k *keySet) widen() bool {
	if width := k.Layout.Bits(); width > k.bits {
		k.bits = width
		k.set.Widen(width, k.eachShard)
	}
	return !k.Watch.Halted()
}

func (k *keySet) eachShard(job func(shard int)) {
	shares := min(k.count/1024+1, store.Shards)
	k.Crew.Each(shares, func(_, share int) {
		for shard := share; shard < store.Shards && !k.Watch.Halted(); shard += shares {
			job(shard)
		}
	})
}

func (k *keySet) admit(batches []*Batch) bool {
	if !k.widen() {
		return false
	}
	first := batches[0]
	k.queue.Widen(first.stride - 1)
	if len(batches) == 1 && len(first.probes) == 1 { // a narrow search has a round for each state, so this allocates nothing
		k.visit(batches, 0)
		k.tally(first)
		k.number(batches)
		k.collect(first)
		return true
	}
	k.put(batches)
	k.number(batches)
	k.eachBatch(batches, k.collect)
	return true
}

// put adds the batches' keys to the set, and sees which were new.
func (k *keySet) put(batches []*Batch) {
	k.Crew.Each(len(batches[0].probes), func(_, partition int) { k.visit(batches, partition) })
	k.eachBatch(batches, k.tally)
}

func (k *keySet) eachBatch(batches []*Batch, job func(*Batch)) {
	k.Crew.EachOwned(len(batches), func(i int) *int { return &batches[i].Owner }, func(_, _, i int) { job(batches[i]) })
}

// visit puts one partition to the set.
func (k *keySet) visit(batches []*Batch, partition int) {
	for i, b := range batches {
		if i+1 < len(batches) {
			k.set.Prefetch(batches[i+1].probes[partition]) // with many workers, a batch has few for each
		}
		k.set.Visit(b.probes[partition], b.kept, b.stride)
	}
}

func (k *keySet) tally(b *Batch) {
	b.tally()
	if k.IDs != nil {
		b.link()
	}
}

// number gives each batch room for its new states.
func (k *keySet) number(batches []*Batch) {
	for _, b := range batches {
		b.firstState = k.count
		k.count += b.added
	}
	k.queue.extend(k.count)
	if k.IDs != nil {
		k.IDs.Extend(k.count - len(k.IDs.Items))
	}
}

// collect queues a batch's new states in the order in which they were made.
func (k *keySet) collect(b *Batch) {
	stride, state := b.stride, b.firstState
	var room []uint64
	for w, word := range b.freshKept() {
		for ; word != 0; word &= word - 1 {
			if len(room) == 0 {
				room = k.queue.From(state)
			}
			kept := 64*w + bits.TrailingZeros64(word)
			copyRecord(room, b.kept[kept*stride:], stride)
			if k.IDs != nil {
				k.IDs.Items[state] = b.Targets[kept]
			}
			room, state = room[stride:], state+1
		}
	}
}
