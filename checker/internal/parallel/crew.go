// Package parallel runs the short phases of a search on all cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Crew runs short parallel phases. Its members spin between phases, since
// waking a sleeping thread can take longer than a phase does. A phase waits for
// its items and not for the members, so one that gets no core holds nobody up.
type Crew struct {
	size    int
	queues  []ownQueue
	started bool
	current atomic.Pointer[phase]

	mu     sync.Mutex
	wake   sync.Cond
	asleep atomic.Int64
}

// NewCrew returns a crew of so many members. The first is whoever calls it, and the others start when they are needed.
func NewCrew(size int) *Crew { return &Crew{size: size, queues: make([]ownQueue, size)} }

// Size returns the number of members.
func (c *Crew) Size() int { return c.size }

type phase struct {
	job    func(member, item int) // nil dismisses the crew
	items  int64
	caught atomic.Pointer[any] // a panic of the job
	lost   atomic.Bool         // the job has ended a member's goroutine
	_      [64]byte
	next   atomic.Int64
	_      [64]byte
	done   atomic.Int64
}

const (
	spins       = 300_000 // a few tenths of a millisecond
	spinsToTurn = 4_096   // between offers of the thread to other goroutines
)

// Each calls job for the items 0 to n-1, which are begun in order, and returns when all are done.
// A job's panic or runtime.Goexit is passed on to the caller.
func (c *Crew) Each(n int, job func(member, item int)) {
	if n == 1 || c.size == 1 {
		for item := range n {
			job(0, item)
		}
		return
	}
	if !c.started {
		c.started, c.wake.L = true, &c.mu
		for member := 1; member < c.size; member++ {
			go c.serve(member)
		}
	}
	p := &phase{job: job, items: int64(n)}
	c.current.Store(p)
	c.notify()
	defer c.finish(p) // even if a job ends this goroutine
	c.work(p, 0)
}

func (c *Crew) finish(p *phase) {
	c.await(func() bool { return p.done.Load() == p.items })
	if p.lost.Load() {
		runtime.Goexit()
	}
	if caught := p.caught.Load(); caught != nil {
		panic(*caught)
	}
}

func (c *Crew) serve(member int) {
	for p := (*phase)(nil); ; c.work(p, member) {
		c.await(func() bool { return c.current.Load() != p })
		p = c.current.Load()
		if p.job == nil {
			return
		}
	}
}

func (c *Crew) work(p *phase, member int) {
	done, returned := int64(0), false
	defer func() {
		if !returned { // the items that nobody has begun are given up
			p.lost.Store(true)
			done += max(0, p.items-p.next.Swap(p.items))
		}
		if done > 0 && p.done.Add(done) == p.items {
			c.notify()
		}
	}()
	for item := p.next.Add(1) - 1; item < p.items; item = p.next.Add(1) - 1 {
		done++
		p.do(member, int(item))
	}
	returned = true
}

func (p *phase) do(member, item int) {
	defer func() {
		if r := recover(); r != nil {
			p.caught.Store(new(r))
		}
	}()
	p.job(member, item)
}

func (c *Crew) await(ready func() bool) {
	for spin := 1; spin < spins && c.size <= runtime.NumCPU(); spin++ {
		if ready() {
			return
		}
		if spin%spinsToTurn == 0 {
			runtime.Gosched()
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.asleep.Add(1)
	for !ready() {
		c.wake.Wait()
	}
	c.asleep.Add(-1)
}

func (c *Crew) notify() {
	if c.asleep.Load() > 0 {
		c.mu.Lock()
		c.wake.Broadcast()
		c.mu.Unlock()
	}
}

// Dismiss ends the members' goroutines.
func (c *Crew) Dismiss() {
	if c.started {
		c.current.Store(&phase{})
		c.notify()
	}
}
