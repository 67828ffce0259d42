package drive

import (
	"context"
	"slices"
	"time"

	"mcheck/checker"
)

// Shortening tries at most so many runs, for at most so long.
const mostTries, mostTime = 20_000, 10 * time.Second

// shortener holds the shortest run that is known to fail.
type shortener[S any] struct {
	*Driver[S]
	ctx   context.Context
	tries int
	best  run[S]
	err   error
	// partial says that some run has been left out.
	partial bool
}

func (d *Driver[S]) shorten(ctx context.Context, failed run[S], err error) *Failure {
	if _, again := d.try(failed); again == nil {
		f := failed.failure(err)
		f.Flaky = true
		return f
	}
	ctx, cancel := context.WithTimeout(ctx, mostTime)
	defer cancel()
	s := &shortener[S]{Driver: d, ctx: ctx, best: failed, err: err}
	s.dropSteps()
	// The program may have state that the model lacks, so every order of steps counts.
	for s.tryAll(nil) {
	}
	f := s.best.failure(s.err)
	f.Shortest = !s.partial
	return f
}

// exhausted counts one try.
func (s *shortener[S]) exhausted() bool {
	s.tries++
	s.partial = s.partial || s.tries > mostTries || s.ctx.Err() != nil
	return s.partial
}

// fails tries a run that is shorter than the best, and keeps it if it fails.
func (s *shortener[S]) fails(r run[S]) bool {
	if s.exhausted() {
		return false
	}
	failed, err := s.try(r)
	if err != nil {
		s.best, s.err = slices.Clone(failed), err
	}
	return err != nil
}

// dropSteps leaves out ever smaller stretches of steps, with those that then cannot be taken.
func (s *shortener[S]) dropSteps() {
	for size := len(s.best) / 2; size > 0; {
		shortened := false
		for first := 1; first+size <= len(s.best) && !s.partial; {
			if s.fails(s.without(first, size)) {
				shortened = true
			} else {
				first++
			}
		}
		if !shortened {
			size /= 2
		}
	}
}

func (s *shortener[S]) without(first, size int) run[S] {
	r := slices.Clone(s.best[:first])
	for _, was := range s.best[first+size:] {
		next, _ := s.next(r) // the steps of an action that fails are missing, which does no harm here
		event := was.Event()
		if i := slices.IndexFunc(next, func(c checker.Cursor[S]) bool { return sameEvent(c.Event(), event) }); i >= 0 {
			r = append(r, next[i])
		}
	}
	return r
}

func sameEvent(a, b checker.Event) bool {
	return a.Process == b.Process && a.Action == b.Action && a.From == b.From && a.Message == b.Message && slices.Equal(a.Choices, b.Choices)
}

// tryAll tries every run that begins with some steps and is one step shorter than the best, or ends sooner.
// It stops at the first that fails, and reports whether there is one.
func (s *shortener[S]) tryAll(r run[S]) bool {
	var next []checker.Cursor[S]
	if len(r) < len(s.best)-1 {
		var fault error
		next, fault = s.next(r)
		s.partial = s.partial || fault != nil
	}
	if len(next) == 0 {
		return len(r) > 0 && s.fails(r)
	}
	return slices.ContainsFunc(next, func(c checker.Cursor[S]) bool { return !s.partial && s.tryAll(append(r, c)) })
}
