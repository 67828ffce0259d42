package parallel

import "sync/atomic"

// ownQueue lists the items that one member had last.
type ownQueue struct {
	items []int
	next  atomic.Int64
	_     [96]byte
}

// EachOwned is Each for items with buffers. An item goes to its owner, the member
// that had it last and whose cache still holds it, unless another has run out of
// its own. So items come in no fixed order; turn counts the calls as they begin.
func (c *Crew) EachOwned(n int, owner func(item int) *int, job func(member, turn, item int)) {
	for i := range c.queues {
		c.queues[i].items = c.queues[i].items[:0]
		c.queues[i].next.Store(0)
	}
	for item := range n {
		q := &c.queues[*owner(item)]
		q.items = append(q.items, item)
	}
	c.Each(n, func(member, turn int) {
		item := c.take(member)
		*owner(item) = member
		job(member, turn, item)
	})
}

func (c *Crew) take(member int) (item int) {
	for i := member; ; i = (i + 1) % c.size {
		q := &c.queues[i]
		if q.next.Load() >= int64(len(q.items)) {
			continue
		}
		if at := q.next.Add(1) - 1; at < int64(len(q.items)) {
			return q.items[at]
		}
	}
}
