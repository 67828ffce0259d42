package auto

import (
	"context"
	"slices"
	"sync"
	"time"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/mem"
)

// runner is a method at work.
type runner struct {
	Method
	properties []int
	turn       *engine.Turn
	account    mem.Account
	stop       func()
	// slice is its work for the next round, and given all that it has had.
	slice, given engine.Work
	paused       bool

	mu    sync.Mutex
	found []finding // since the last round

	// Once done is closed, it has an outcome.
	done chan struct{}
	out  engine.Outcome
	err  error
}

type finding struct {
	property int
	engine.Answer
}

// start begins a method, which waits for its first slice.
func (c *contest) start(m Method) *runner {
	ctx, cancel := context.WithCancel(c.ctx)
	turns, release := context.WithCancel(c.ctx)
	r := &runner{Method: m, properties: c.open(m), turn: engine.NewTurn(turns), done: make(chan struct{})}
	r.stop = func() {
		cancel() // first, so that it does nothing more once it is released
		release()
	}
	job := c.job
	job.Properties, job.Turn, job.Account = r.properties, r.turn, &r.account
	job.Found = func(property int, a engine.Answer) {
		r.mu.Lock()
		r.found = append(r.found, finding{property, a})
		r.mu.Unlock()
		if m.Name == c.Full.Name && c.job.Found != nil && ctx.Err() == nil { // no path can be better
			c.job.Found(property, a)
		}
	}
	if m.Name != c.Full.Name {
		job.Stats = false
	}
	if job.Progress != nil {
		job.Progress = func(p engine.Progress) { c.report(m, p) }
	}
	c.running = append(c.running, r)
	go func() {
		defer close(r.done)
		defer r.stop()
		r.out, r.err = m.Engine.Run(ctx, job)
	}()
	return r
}

// report passes on one method's progress.
func (c *contest) report(m Method, p engine.Progress) {
	c.reporting.Lock()
	defer c.reporting.Unlock()
	if m.Name != c.Full.Name {
		p.Method = m.Name
	}
	c.job.Progress(p)
}

// round runs each method for its slice, and then takes what they have found.
func (c *contest) round() {
	runners := slices.Clone(c.running)
	for _, r := range runners {
		if r.slice == 0 {
			continue
		}
		c.await(r)
		if r.paused {
			r.turn.Give(r.slice)
		}
		r.paused, r.slice, r.given = false, 0, r.given+r.slice
		if c.job.Workers == 1 {
			c.await(r)
		}
	}
	for _, r := range runners {
		c.await(r)
	}
	for _, r := range slices.Clone(c.running) {
		r.mu.Lock()
		found := r.found
		r.found = nil
		r.mu.Unlock()
		for _, f := range found {
			c.take(r, f.property, f.Answer, r.Name == c.Full.Name)
		}
		if c.ctx.Err() != nil || !r.paused {
			c.leave(r)
			c.conclude(r)
		}
	}
	for _, r := range slices.Clone(c.running) {
		if r.Name != c.Full.Name && len(c.open(r.Method)) == 0 {
			c.dismiss(r)
		}
	}
}

// await returns once a method has paused or ended.
func (c *contest) await(r *runner) {
	const pollEvery = 10 * time.Millisecond
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	for !r.paused {
		select {
		case <-r.turn.Paused():
			r.paused = true
		case <-r.done:
			return
		case <-poll.C:
			c.makeRoom()
		}
	}
}

// makeRoom leaves the memory to the method that has most of it, once it is short.
// The others start again after that one, so each gets all the memory in the end.
func (c *contest) makeRoom() {
	if len(c.running) < 2 || c.job.MaxMemory == 0 {
		return
	}
	used, largest := mem.Program(), c.running[0]
	for _, r := range c.running {
		used += r.account.Bytes()
		if r.account.Bytes() > largest.account.Bytes() {
			largest = r
		}
	}
	if used > c.job.MaxMemory-c.job.MaxMemory/4 {
		c.postponed = append(c.postponed, c.dismissAllBut(largest)...)
	}
}

func (c *contest) dismissAllBut(kept *runner) (dismissed []Method) {
	for _, r := range slices.Clone(c.running) {
		if r != kept {
			c.dismiss(r)
			dismissed = append(dismissed, r.Method)
		}
	}
	return dismissed
}

// dismiss ends a method. What it finds while it is ending depends on timing, and does not count.
func (c *contest) dismiss(r *runner) {
	r.stop()
	c.leave(r)
	if r.Name == c.Full.Name {
		c.full.Stop, c.full.Answers = engine.Running, nil
	}
}

// leave waits for a method's end.
func (c *contest) leave(r *runner) {
	<-r.done
	r.paused = false
	c.running = slices.DeleteFunc(c.running, func(other *runner) bool { return other == r })
	if r.Name == c.Full.Name {
		c.full = r.out
		c.full.Method = r.Name
	}
}
