package search

import (
	"mcheck/checker/internal/guard"
)

// peers is what a search must settle with the other processes that take part in it.
// All of them make the same calls, and get the same answers.
type peers interface {
	// join comes before the first key is made, and once any saved tables are loaded.
	join(saved *saved)
	// limit returns what has halted the search for all.
	limit() guard.Limit
	// first returns where this process's part of the waiting states begins.
	first(waiting int) int
	// expand is workers.expand on this process's part. It returns the chunks of all.
	expand(t task, first, n int) []*chunk
	// isOwn reports whether a fault of the last round happened in this process.
	isOwn(*guard.Fault) bool
	// any reports whether something is true of some process.
	any(own bool) bool
	// union returns the flags that some process has set.
	union(own []bool) []bool
	// compare makes sure that all have the same digest of the model.
	compare(digest uint64)
	// verify makes sure that bytes mean the same to all and, with keys, that those do.
	verify(keys bool)
}

// alone is the peers of a search in one process.
type alone struct{ s *search }

func (alone) join(*saved)                            {}
func (a alone) limit() guard.Limit                   { return a.s.watch.HaltedBy() }
func (alone) first(waiting int) int                  { return waiting }
func (a alone) expand(t task, first, n int) []*chunk { return a.s.workers.expand(t, first, n) }
func (alone) isOwn(*guard.Fault) bool                { return true }
func (alone) any(own bool) bool                      { return own }
func (alone) union(own []bool) []bool                { return own }
func (alone) compare(uint64)                         {}
func (alone) verify(bool)                            {}

// halted reports whether a limit has ended the search.
func (s *search) halted() bool { return s.peers.limit() != guard.NoLimit }
