package engine

import (
	"cmp"
	"context"
	"maps"
	"sync"
	"time"

	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/mem"
)

// Record is a job's outcome in the making. An engine writes what it learns here
// at once, so that nothing is lost if it then hangs in a function of the user's.
type Record struct {
	job      *Job
	account  *mem.Account
	reported time.Time

	mu       sync.Mutex
	out      Outcome
	progress Progress
}

const (
	progressEvery = 200 * time.Millisecond
	// patience is how long a function of the user's may go on after a search is halted.
	patience = 400 * time.Millisecond
)

// NewRecord begins the record of a job.
func NewRecord(job *Job) *Record {
	return &Record{job: job, account: cmp.Or(job.Account, &mem.Account{}), reported: time.Now(), out: Outcome{Answers: map[int]Answer{}, Measured: map[int]Measured{}}}
}

// Watch returns a watch for one phase of the job, which also reports its progress.
func (r *Record) Watch(ctx context.Context) *guard.Watch {
	w := guard.NewWatch(ctx, r.job.MaxMemory)
	w.Account, w.Patience = r.account, patience
	w.Poll = func() {
		if r.job.Progress == nil || time.Since(r.reported) < progressEvery {
			return
		}
		r.mu.Lock()
		p := r.progress
		r.mu.Unlock()
		p.Memory, r.reported = w.Used(), time.Now()
		r.job.Progress(p)
	}
	return w
}

// Advance notes how far the search has come.
func (r *Record) Advance(p Progress) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.progress, r.out.States, r.out.Depth = p, p.States, p.Depth
}

// Update changes the outcome.
func (r *Record) Update(change func(*Outcome)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.out)
}

// Answer notes what is known of a property.
func (r *Record) Answer(property int, a Answer) {
	r.Update(func(out *Outcome) { out.Answers[property] = a })
}

// Outcome returns a copy of the outcome so far.
func (r *Record) Outcome() Outcome {
	r.mu.Lock()
	defer r.mu.Unlock()
	out := r.out
	out.Answers, out.Measured = maps.Clone(out.Answers), maps.Clone(out.Measured)
	return out
}

// End notes that a fault or a limit broke the search off, if one did.
func (out *Outcome) End(e guard.Ending) {
	switch {
	case out.Fault != nil:
	case e.Fault != nil:
		out.Stop, out.Fault = Faulty, e.Fault
	case e.Limit != guard.NoLimit && out.Stop == Running:
		out.Stop, out.Stuck = StopAt(e.Limit), e.Stuck
	}
}

// Withdraw gives the outcome a stop, and takes back what rests on the search's being complete.
func (out *Outcome) Withdraw(stop Stop) {
	out.Stop = stop
	maps.DeleteFunc(out.Answers, func(_ int, a Answer) bool { return a.None })
}
