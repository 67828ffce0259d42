package search

// breadthFirst expands states in the order of their numbers, level by level.
func (s *search) breadthFirst() {
	for s.expanded < s.stored() && s.proceed() {
		if s.expanded == s.levelEnd && !s.nextLevel() {
			return
		}
		s.close(s.depth)
		n := min(s.levelEnd, s.stored()) - s.expanded
		if s.keeper != nil {
			s.keep()
			if n = s.makeRoom(n); s.out.Stop != Finished || s.halted.Load() {
				return
			}
		}
		if s.expanded == s.samples.next {
			s.sample(s.expanded, s.expanded+n)
		}
		s.round(s.expanded, n)
		s.parents.forget(s.expanded)
	}
}

// nextLevel reports whether there is still reason to go on.
func (s *search) nextLevel() bool {
	if s.lookForCyclesEarly(); s.out.Stop != Finished || s.halted.Load() {
		return false
	}
	if s.levelEnd > 0 {
		s.depth++
	}
	s.levelEnd, s.samples.next = s.count, s.expanded
	return true
}

// depthFirst expands the first successor that is new before its siblings.
func (s *search) depthFirst() {
	type siblings struct{ next, end, depth int }
	stack := []siblings{{0, s.count, 0}}
	for len(stack) > 0 && s.proceed() {
		top := &stack[len(stack)-1]
		state, depth := top.next, top.depth
		if top.next++; top.next >= min(top.end, s.stored()) {
			stack = stack[:len(stack)-1]
		}
		if depth > s.depth {
			s.depth = depth
			s.sample(state, state+1)
		}
		s.close(depth)
		before := s.count
		if s.round(state, 1); before < s.stored() {
			stack = append(stack, siblings{before, s.count, depth + 1})
		}
	}
}

// stored returns how many states the search will expand: a round may find more than MaxStates.
func (s *search) stored() int {
	if s.MaxStates > 0 {
		return min(s.count, s.MaxStates)
	}
	return s.count
}

// close decides whether the successors of the next states are only looked up.
// Those states are still expanded, so that what is enabled in them is known
// and the edge of the search is never taken for the end of a run.
func (s *search) close(depth int) {
	full, deep := s.MaxStates > 0 && s.count >= s.MaxStates, s.MaxDepth > 0 && depth >= s.MaxDepth
	s.closed = full || deep
	switch {
	case full:
		s.limit = MaxStates
	case deep:
		s.limit = MaxDepth
	}
}
