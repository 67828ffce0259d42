package search

import (
	"iter"
	"slices"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/question"
	"mcheck/checker/internal/visited"
)

// initialRound is how many initial states go through one round.
const initialRound = 1 << 12

// start admits the initial states, unless a checkpoint has them.
func (s *search) start() {
	cursor := &guard.Cursor{}
	s.watch.Own(cursor)
	if s.saver.resume(s.initialRounds(cursor)) {
		return
	}
	ordinal := 0
	for steps := range s.initialRounds(cursor) {
		if s.saver == (noSaver{}) && s.states.Len() > s.stored() {
			break // no more would be expanded; a checkpoint needs all, for a run with a higher limit
		}
		if ordinal > 0 {
			s.advance(false)
			s.watch.CheckMemory()
		}
		for !s.round(task{initial: steps, ordinal: ordinal}, visited.Root, 1) {
			if s.stop != engine.Running || s.halted() {
				return
			}
		}
		ordinal += len(steps)
	}
	s.started = true
}

// initialRounds yields the initial steps of one round at a time. Each slice is good until the next.
func (s *search) initialRounds(cursor *guard.Cursor) iter.Seq[[]model.Step] {
	return func(yield func([]model.Step) bool) {
		// The steps are made in a coroutine, so that Catch does not take a round's panic for the model's.
		next, stop := iter.Pull(func(pass func([]model.Step) bool) {
			if fault := cursor.Catch(func() { chunkInitial(s.Program.NewMachine(cursor), pass) }); fault != nil {
				panic(fault)
			}
		})
		defer stop()
		for {
			steps, ok := next()
			cursor.At = nil
			if !ok || !yield(steps) {
				return
			}
		}
	}
}

func chunkInitial(machine model.Machine, yield func([]model.Step) bool) {
	var steps []model.Step
	for step := range machine.Initial() {
		steps = append(steps, step)
		if len(steps) == initialRound {
			if !yield(steps) {
				return
			}
			steps = steps[:0]
		}
	}
	if len(steps) > 0 {
		yield(steps)
	}
}

// breadthFirst expands states in the order of their numbers, level by level.
func (s *search) breadthFirst() {
	s.start()
	for s.started && s.Expanded < s.stored() && s.proceed() {
		if s.Expanded == s.LevelEnd && !s.nextLevel() {
			return
		}
		closed := s.closed(s.Depth)
		s.saver.beforeRound(closed)
		parents, n := s.states.Waiting(s.Expanded, min(s.pace(), min(s.LevelEnd, s.stored())-s.Expanded))
		first := s.peers.first(s.Expanded)
		if s.samples.due {
			s.samples.take(s.Depth, parents, first, first+n)
		}
		s.round(task{parents: parents, closed: closed}, first, n)
		parents.Forget(s.Expanded)
	}
}

// nextLevel reports whether there is still reason to go on.
func (s *search) nextLevel() bool {
	s.lookForCyclesEarly()
	if s.stop != engine.Running || s.halted() {
		return false
	}
	if s.LevelEnd > 0 {
		s.Depth++
	}
	s.LevelEnd, s.samples.due = s.states.Len(), true
	return true
}

// depthFirst expands the first successor that is new before its siblings.
func (s *search) depthFirst() {
	s.start()
	type siblings struct{ next, end, depth int }
	stack := []siblings{{0, s.states.Len(), 0}}
	for s.started && len(stack) > 0 && s.proceed() {
		top := &stack[len(stack)-1]
		state, depth, before := top.next, top.depth, s.states.Len()
		parents, _ := s.states.Waiting(state, 1)
		if depth > s.Depth {
			s.Depth = depth
			s.samples.take(depth, parents, state, state+1)
		}
		if !s.round(task{parents: parents, closed: s.closed(depth)}, state, 1) {
			continue
		}
		s.graph.noteOrder(state)
		s.lookForCyclesEarly()
		top.next++
		if top.next >= min(top.end, s.stored()) {
			stack = stack[:len(stack)-1]
		}
		if before < s.stored() {
			stack = append(stack, siblings{before, s.states.Len(), depth + 1})
		}
	}
}

// closed reports whether the successors of the next states are only looked up.
// Those states are still expanded, so that what is enabled in them is known
// and the edge of the search is never taken for the end of a run.
func (s *search) closed(depth int) bool {
	switch {
	case s.MaxStates > 0 && s.states.Len() >= s.MaxStates:
		s.limit = engine.MaxStates
	case s.MaxDepth > 0 && depth >= s.MaxDepth:
		s.limit = engine.MaxDepth
	default:
		return false
	}
	return true
}

// round expands up to n states from first on, and admits their successors. If
// it reports false it has done neither, and may be tried again unless the search has ended.
func (s *search) round(t task, first, n int) bool {
	t.open, t.skipping, t.known = s.open, s.workers.skips, s.states.Len()
	if s.graph.on {
		t.graph = s.graph
	}
	t.missed = t.closed && s.Missed && t.graph == nil
	chunks := s.peers.expand(t, first, n)
	if chunks == nil || !s.accept(chunks) || !s.states.Admit(s.workers.batches(chunks)) {
		s.workers.Forget()
		return false
	}
	s.graph.add(chunks)
	for _, c := range chunks {
		s.Missed = s.Missed || c.Missed
		s.steps.Add(c.Successors)
		if first != visited.Root {
			s.Expanded += c.Parents
		}
	}
	return true
}

// Successors implements visited.Scout.
func (s *search) Successors(parents *visited.Queue, first, n int, skipping bool) ([]*visited.Batch, *guard.Fault) {
	t := task{parents: parents, open: &question.Open{}, skipping: skipping && s.workers.skips, known: s.states.Len()}
	for {
		chunks := s.workers.expand(t, first, n)
		i := slices.IndexFunc(chunks, func(c *chunk) bool { return c.fault != nil })
		if i < 0 {
			return s.workers.batches(chunks), nil
		}
		s.Forget()
		n = chunks[i].faultAt - first
		if n == 0 {
			return nil, chunks[i].fault
		}
	}
}

// Forget implements visited.Scout.
func (s *search) Forget() { s.workers.Forget() }
