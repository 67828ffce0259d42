package guard

import (
	"context"
	"fmt"
	"math"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"mcheck/checker/internal/mem"
)

// Limit is what halts a piece of work.
type Limit uint8

// The limits.
const (
	NoLimit Limit = iota
	Time          // the context has ended
	Memory
)

// Watch keeps one piece of work within its time and memory. The work should look
// at Halted or call Check often. If a function of the user's keeps it from that,
// it is left behind, since Go cannot end a goroutine.
type Watch struct {
	// MaxMemory is in bytes, or 0 for no limit. Go's heap counts, and what is in Account.
	MaxMemory int64
	Account   *mem.Account
	// Patience is how long the work may go on once it is halted.
	Patience time.Duration
	// Poll, if set, is called often while the work runs, by the caller of Run.
	Poll func()

	ctx        context.Context
	cancel     func()
	limit      atomic.Uint32
	haltedWith atomic.Int64 // memory in use
	done       chan struct{}
	checked    time.Time // when Check last looked at the memory

	following sync.Mutex
	cursors   []*Cursor

	shield    sync.Mutex
	abandoned bool

	sweeping sync.Mutex
	swept    int64 // memory in use after the last forced collection
}

// Ending says how a piece of work ended. It is zero if the work returned.
type Ending struct {
	Fault *Fault
	Limit Limit // what broke it off
	// Abandoned says that it is still running, and Stuck in which function, if that is known.
	Abandoned bool
	Stuck     *Site
}

const (
	checkEvery    = 200 * time.Microsecond
	pollEvery     = 10 * time.Millisecond
	minOverrun    = 8 << 20
	usualPatience = 150 * time.Millisecond
)

// LeastMemory is the lowest limit for work other than a search, such as a short trace, which is worth doing under any.
const LeastMemory = 32 << 20

// NewWatch returns a watch for one call of Run.
func NewWatch(ctx context.Context, maxMemory int64) *Watch {
	w := &Watch{MaxMemory: maxMemory, Account: &mem.Account{}, Patience: usualPatience, done: make(chan struct{}), checked: time.Now()}
	w.ctx, w.cancel = context.WithCancel(ctx)
	return w
}

// Follow has the watch look at a cursor, to name a function that hangs or ends its goroutine.
func (w *Watch) Follow(c *Cursor) {
	w.following.Lock()
	defer w.following.Unlock()
	w.cursors = append(w.cursors, c)
}

// Own is Follow for a cursor of the work's own goroutine, whose Check is then the watch's.
func (w *Watch) Own(c *Cursor) {
	w.Follow(c)
	c.watch = w
}

// Check is for every turn of a long loop. It is Watch.Check, if a watch owns the cursor.
func (c *Cursor) Check() {
	if c.watch != nil {
		c.watch.Check()
	}
}

// Context ends when the work is halted.
func (w *Watch) Context() context.Context { return w.ctx }

// Halted reports whether the work should end. It is quick enough for an inner loop.
func (w *Watch) Halted() bool { return w.limit.Load() != 0 }

// HaltedBy is Limit without a look at the context.
func (w *Watch) HaltedBy() Limit { return Limit(w.limit.Load()) }

// Limit returns what has halted the work, if anything has.
func (w *Watch) Limit() Limit {
	if !w.Halted() && w.ctx.Err() != nil {
		w.Halt(Time)
	}
	return w.HaltedBy()
}

// Halt asks the work to end. The first limit is the one that counts.
func (w *Watch) Halt(limit Limit) {
	w.limit.CompareAndSwap(0, uint32(limit))
	w.cancel()
}

// brokenOff is the panic that ends halted work.
type brokenOff struct{}

func (brokenOff) EngineSignal() {}

// Check is BreakAtLimit for a call at every step. Now and again it looks at the memory too.
func (w *Watch) Check() {
	if time.Since(w.checked) >= checkEvery {
		w.CheckMemory()
		w.checked = time.Now()
	}
	w.BreakAtLimit()
}

// BreakAtLimit breaks the work off if it has been halted. It is for the work's own goroutine.
func (w *Watch) BreakAtLimit() {
	if w.Limit() != NoLimit {
		panic(brokenOff{})
	}
}

// Shield runs a part of the work that must not be left half done, such as saving a checkpoint.
func (w *Watch) Shield(f func()) {
	w.shield.Lock()
	defer w.shield.Unlock()
	if w.abandoned {
		panic(brokenOff{})
	}
	f()
}

// Run does the work on a goroutine of its own. The work may panic with a *Fault.
func (w *Watch) Run(work func()) Ending {
	defer w.cancel()
	var ending Ending
	go func() {
		defer close(w.done)
		defer func() { ending = w.explain(recover()) }()
		work()
	}()
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	halted := w.ctx.Done()
	var haltedAt time.Time
	for {
		select {
		case <-w.done:
			return ending
		case <-halted:
			w.Halt(Time)
			halted, haltedAt = nil, time.Now()
		case <-poll.C:
			w.checkMemory(w.MaxMemory + w.MaxMemory/16) // the work gets the chance to make room first
		}
		if w.Poll != nil {
			w.Poll()
		}
		if halted == nil && (time.Since(haltedAt) >= w.Patience || w.overrun()) && w.abandon() {
			return Ending{Limit: w.Limit(), Abandoned: true, Stuck: w.stuck()}
		}
	}
}

// Afterwards calls f once the work has ended: at once, unless it was abandoned.
func (w *Watch) Afterwards(f func()) {
	select {
	case <-w.done:
		f()
	default:
		go func() {
			<-w.done
			f()
		}()
	}
}

func (w *Watch) explain(panicked any) Ending {
	switch panicked := panicked.(type) {
	case nil:
	case *Fault:
		return Ending{Fault: panicked}
	case mem.Exhausted:
		return Ending{Limit: Memory}
	case brokenOff:
		return Ending{Limit: w.Limit()}
	default:
		panic(panicked)
	}
	w.following.Lock()
	defer w.following.Unlock()
	for _, c := range w.cursors {
		if c.Quit != nil {
			return Ending{Fault: c.Quit}
		}
	}
	return Ending{}
}

// overrun reports whether work that was halted for memory goes on taking more.
func (w *Watch) overrun() bool {
	return w.Limit() == Memory && w.Used() > max(w.MaxMemory, w.haltedWith.Load())+w.MaxMemory/8+minOverrun
}

func (w *Watch) abandon() bool {
	if !w.shield.TryLock() {
		return false
	}
	defer w.shield.Unlock()
	w.abandoned = true
	return true
}

func (w *Watch) stuck() *Site {
	w.following.Lock()
	defer w.following.Unlock()
	for _, c := range w.cursors {
		if site := c.Peek(); site != nil {
			return site
		}
	}
	return nil
}

// Used returns the memory in use.
func (w *Watch) Used() int64 { return w.Account.Bytes() + mem.Program() }

// Sweep collects garbage, if there may be enough to matter.
func (w *Watch) Sweep() {
	if w.MaxMemory > 0 && mem.Heap() > w.MaxMemory/8 {
		debug.FreeOSMemory()
	}
}

// Spare returns how much more memory the work may take, which is at least a byte.
func (w *Watch) Spare() int64 {
	if w.MaxMemory == 0 {
		return math.MaxInt64
	}
	w.Sweep()
	return max(1, w.MaxMemory+w.MaxMemory/32-w.Used())
}

// CheckMemory halts the work just short of the limit, for what it takes between two checks.
func (w *Watch) CheckMemory() { w.checkMemory(w.MaxMemory - w.MaxMemory/32) }

// checkMemory halts the work past a limit, unless garbage is to blame.
func (w *Watch) checkMemory(limit int64) {
	if limit == 0 || w.Halted() {
		return
	}
	w.sweeping.Lock() // so that the work waits for a collection that the watch began
	defer w.sweeping.Unlock()
	used := w.Used()
	if used > limit && used > w.swept+w.MaxMemory/16 { // with less room than that, it would do nothing but collect
		debug.FreeOSMemory()
		used = w.Used()
		w.swept = used
	}
	if used > limit {
		w.haltedWith.Store(used)
		w.Halt(Memory)
	}
}

// Hangs says that the function had not returned.
func (s *Site) Hangs() string {
	if s.File == "" {
		return s.What + " had not returned"
	}
	return fmt.Sprintf("%s (%s:%d) had not returned", s.What, s.File, s.Line)
}

// Outlast returns a context that ends a while after another, or after now if that has ended.
func Outlast(ctx context.Context, grace time.Duration) (later context.Context, cancel func()) {
	later, end := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, end) })
	return later, func() {
		stop()
		end()
	}
}
