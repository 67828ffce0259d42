package search

import (
	"math"

	"mcheck/checker/internal/engine"
)

// StateWork is the rough cost of storing and expanding one state.
const StateWork engine.Work = 400

// pacer counts the work of a search that shares the machine. It does so at numbers
// of expanded states that are the same for any number of workers.
type pacer struct {
	each   engine.Work
	beside func() engine.Work // or nil
	due    int
	spent  engine.Work
}

func newPacer(b BreadthFirst) pacer {
	p := pacer{each: max(b.Weight, 1) * StateWork, beside: b.Beside}
	if p.beside != nil {
		p.spent = p.beside()
	}
	return p
}

// pace waits for the search's turn, and returns how many states it may expand next.
func (s *search) pace() int {
	p := &s.pacer
	if s.Turn == nil {
		return math.MaxInt
	}
	if s.Expanded >= p.due {
		work := engine.Work(s.states.Len()+s.Expanded) * p.each / 2
		if p.beside != nil {
			work += p.beside()
		}
		s.advance(false)
		s.Turn.Spend(work - p.spent)
		s.watch.Limit()
		affordable := int(min(s.Turn.Left()/p.each/4, math.MaxInt32))
		p.spent, p.due = work, s.Expanded+min(16+s.Expanded/4, max(1024, affordable))
	}
	return p.due - s.Expanded
}
