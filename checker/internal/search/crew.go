package search

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// crew runs short parallel phases. Its members spin between phases, since
// waking a sleeping thread can take longer than a phase does.
type crew struct {
	size    int
	started bool
	job     func(member int)
	phase   atomic.Int64
	busy    atomic.Int64

	mu     sync.Mutex
	wake   sync.Cond
	asleep atomic.Int64
	caught any // the first panic of the phase
}

const (
	spins       = 400_000 // about a fifth of a millisecond
	spinsToTurn = 4_096   // between offers of the thread to other goroutines
)

// each calls job for the items 0 to n-1, which are begun in order, and returns when all are done.
func (c *crew) each(n int, job func(member, item int)) {
	if n == 1 || c.size == 1 {
		for item := range n {
			job(0, item)
		}
		return
	}
	var next atomic.Int64
	c.run(func(member int) {
		for item := int(next.Add(1)) - 1; item < n; item = int(next.Add(1)) - 1 {
			job(member, item)
		}
	})
}

func (c *crew) run(job func(member int)) {
	if !c.started {
		c.started, c.wake.L = true, &c.mu
		for member := 1; member < c.size; member++ {
			go c.serve(member)
		}
	}
	c.job = job
	c.busy.Store(int64(c.size))
	c.phase.Add(1)
	c.notify()
	c.work(0)
	c.await(func() bool { return c.busy.Load() == 0 })
	if caught := c.caught; caught != nil {
		c.caught = nil
		panic(caught)
	}
}

func (c *crew) serve(member int) {
	for phase := int64(1); ; phase++ {
		c.await(func() bool { return c.phase.Load() >= phase })
		if c.job == nil {
			return
		}
		c.work(member)
	}
}

func (c *crew) work(member int) {
	defer func() {
		if r := recover(); r != nil {
			c.mu.Lock()
			c.caught = r
			c.mu.Unlock()
		}
		if c.busy.Add(-1) == 0 {
			c.notify()
		}
	}()
	c.job(member)
}

func (c *crew) await(ready func() bool) {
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

func (c *crew) notify() {
	if c.asleep.Load() > 0 {
		c.mu.Lock()
		c.wake.Broadcast()
		c.mu.Unlock()
	}
}

// dismiss ends the members' goroutines.
func (c *crew) dismiss() {
	if c.started {
		c.job = nil
		c.phase.Add(1)
		c.notify()
	}
}
