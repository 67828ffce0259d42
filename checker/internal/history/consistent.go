package history

import (
	"maps"
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/sets"
)

// operation is one that has ended. Sequential consistency keeps them all, client by
// client, since a later operation may have to go before any of another client's.
type operation[Op, R any] struct {
	Op     Op
	Result *R // nil if it may or may not have happened
}

// placed is an operation in the search for an order.
type placed[Op, R any] struct {
	operation[Op, R]
	after int // the operation that its client last saw return, or -1
}

// extendPast adds an operation, and looks for an order of all that keeps each client's
// own. If there is none, it returns the results with which there would have been one.
func (j *Judge[ID, S, Op, R]) extendPast(m *Monitor[ID, S, Op, R], e Event[ID, Op, R]) (allowed sets.Set[R], explained bool) {
	ended := operation[Op, R]{Op: e.Op}
	if e.Kind == Return {
		ended.Result = &e.Result
	}
	m.Past = with(m.Past, e.Client, slices.Concat(m.Past[e.Client], []operation[Op, R]{ended}))
	if e.Kind == Abandon {
		return allowed, true
	}
	byClient := maps.Clone(m.Past)
	for client, w := range m.Waiting {
		byClient[client] = slices.Concat(byClient[client], []operation[Op, R]{{Op: w.Op}})
	}
	s := interleaving[ID, S, Op, R]{Judge: j, tried: map[string]bool{}}
	for _, client := range slices.Sorted(maps.Keys(byClient)) {
		after := -1
		for _, o := range byClient[client] {
			s.operations = append(s.operations, placed[Op, R]{o, after})
			if o.Result != nil {
				after = len(s.operations) - 1
				s.left++
			}
		}
		if client == e.Client {
			s.latest = after
		}
	}
	s.taken = make([]byte, len(s.operations))
	explained = s.completes(j.spec.Initial, "")
	return s.allowed, explained
}

// interleaving is a depth-first search, in which the latest operation may have any result.
type interleaving[ID ~int, S, Op, R any] struct {
	*Judge[ID, S, Op, R]
	operations []placed[Op, R]
	latest     int
	taken      []byte // 1 for each operation in the order so far
	left       int    // how many have returned, and are not in it
	tried      map[string]bool
	allowed    sets.Set[R]
}

// completes reports whether the order so far can go on to explain every result.
// latest has the bytes of the latest operation's, once that is in the order.
func (s *interleaving[ID, S, Op, R]) completes(state S, latest string) bool {
	if s.left == 0 {
		if latest == bytesOf(s.result, *s.operations[s.latest].Result) {
			return true
		}
		s.allowed.Add(*s.result.New(latest).(*R))
		return false
	}
	key := string(codec.AppendText(slices.Clone(s.taken), latest)) + bytesOf(s.state, state)
	if s.tried[key] {
		return false
	}
	s.tried[key] = true
	for i, o := range s.operations {
		if s.taken[i] == 0 && (o.after < 0 || s.taken[o.after] == 1) && s.completesAfter(i, state, latest) {
			return true
		}
	}
	return false
}

func (s *interleaving[ID, S, Op, R]) completesAfter(i int, state S, latest string) bool {
	o, left := s.operations[i], s.left
	state, result, done := s.apply(state, o.Op)
	switch {
	case !done:
		return false
	case i == s.latest:
		latest = bytesOf(s.result, result)
	case o.Result != nil && bytesOf(s.result, result) != bytesOf(s.result, *o.Result):
		return false
	}
	if o.Result != nil {
		s.left--
	}
	s.taken[i] = 1
	completes := s.completes(state, latest)
	s.taken[i], s.left = 0, left
	return completes
}
