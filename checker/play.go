package checker

import (
	"runtime/debug"
	"time"

	"mcheck/checker/internal/engine/search"
	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/mem"
)

// play runs f with a fresh player, and says which limit stopped it, if any.
func (c *check) play(f func(*evidence.Player)) (*guard.Fault, search.Stop) {
	type ending struct {
		fault *guard.Fault
		stop  search.Stop
	}
	ended, p := make(chan ending, 1), evidence.NewPlayer(c.prog)
	e := ending{stop: search.Cancelled}
	p.Watch(c.tracing)
	inTime, fits := p.Check, c.memoryWatch()
	p.Check = func() {
		if inTime(); !fits() {
			e.stop = search.MaxMemory
			panic(evidence.Abandoned{})
		}
	}
	go func() { // an explanation or a String method may never return
		defer func() {
			if r := recover(); r != nil {
				_ = r.(evidence.Abandoned)
			} else if p.Quit != nil {
				e = ending{p.Quit, search.Finished}
			}
			ended <- e
		}()
		e = ending{p.Catch(func() { f(p) }), search.Finished}
	}()
	select {
	case e := <-ended:
		return e.fault, e.stop
	case <-c.tracing.Done():
	}
	select {
	case e := <-ended:
		return e.fault, e.stop
	case <-time.After(tidyingGrace):
		if c.found.Stuck == nil {
			c.found.Stuck = p.Peek()
		}
		return nil, search.Cancelled
	}
}

// memoryWatch returns a function to call at every step, which reports whether the memory limit is kept.
func (c *check) memoryWatch() func() bool {
	limit, steps := max(c.cfg.MaxMemory, 32<<20), 0 // a short trace is worth having under any limit
	return func() bool {
		if steps++; steps%64 != 0 || mem.Program() <= limit {
			return true
		}
		debug.FreeOSMemory()
		return mem.Program() <= limit-limit/8 // with less room than that, it would do nothing but collect
	}
}
