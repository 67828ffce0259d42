package conformance

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/stepping"
	"mcheck/internal/base/heap"
	"mcheck/internal/base/words"
)

// node is a run that explains a beginning of each log.
type node struct {
	stepping.Cursor
	earlier   *node
	event     *event // the one that its last step explains, or nil
	cut       []int  // how many events of each log it explains
	explained int    // their sum
	hidden    int    // steps since its last event
	inTransit originals
	number    int // in the order of finding
}

// search looks for a run that explains all events. It is best-first: it follows
// the logs as far as they go, and takes hidden steps only where it must, the fewest first.
// No cut is visited twice in the same state, so known steps take linear time.
type search struct {
	*Problem
	*comparer
	// avoids, if set, rules out the runs that end at some cursors.
	avoids func(stepping.Cursor) bool

	open    *heap.Heap[*node]
	visited map[string]struct{}
	key     []byte
	moves   map[string][]model.Step // of recent states
	held    int                     // steps in moves

	// best explains the most events and, if it is near, has a step with the process and action of a next event.
	best     *node
	near     bool
	furthest []int  // the most events of each log that any run explains
	limit    string // what has kept some run from being tried
}

const mostHeld = 20_000

func (pr *Problem) newSearch(p *evidence.Player) *search {
	return &search{
		Problem: pr, comparer: pr.newComparer(p), open: heap.New(before),
		visited: map[string]struct{}{}, moves: map[string][]model.Step{}, furthest: make([]int, len(pr.logs)),
	}
}

func (s *search) found() bool { return s.best != nil && s.best.explained == s.events }

// run searches until a run is found, all have been tried, or the states run out.
func (s *search) run() error {
	root := &node{Cursor: stepping.Cursor{Player: s.Player}, cut: make([]int, len(s.logs))}
	if s.hasMessages && changesMessages(s.Player) {
		root.inTransit = make(originals, len(s.Program.Processes)*len(s.Program.Processes))
	}
	initial, fault := root.Moves()
	if fault != nil {
		return fault
	}
	for i := range slices.Backward(initial) {
		s.add(root, initial, i, -1)
	}
	for s.open.Len() > 0 && !s.found() {
		if err := s.expand(s.open.Pop()); err != nil {
			return err
		}
		if len(s.visited) > s.MaxStates && s.open.Len() > 0 && !s.found() {
			s.limit = fmt.Sprintf("the search reached its limit of %s (--max-states)", words.Count(s.MaxStates, "state"))
			break
		}
	}
	s.open, s.visited, s.moves = nil, nil, nil
	return nil
}

func (s *search) expand(n *node) error {
	s.Check()
	steps, err := s.movesAt(n)
	if err != nil {
		return err
	}
	for i := 0; i < len(steps) && len(s.hidden) > 0; i++ {
		if s.hidden[s.nameOf(&steps[i])] {
			s.add(n, steps, i, -1)
		}
	}
	near := false
	for _, log := range s.pending(n) {
		e := &s.logs[log][n.cut[log]]
		for i := range slices.Backward(steps) {
			if s.nameOf(&steps[i]) != (stepName{e.process, e.action}) {
				continue
			}
			near = true
			if s.fits(e, &steps[i], n.inTransit) {
				s.add(n, steps, i, log)
			}
			if s.err != nil {
				return &LogError{e.Place, s.err.Error()}
			}
		}
	}
	if near && !s.near && n.explained == s.best.explained {
		s.best, s.near = n, true
	}
	return nil
}

// pending lists the logs that have events left. The one that lags most comes last, and so is tried first.
func (s *search) pending(n *node) (logs []int) {
	for log, events := range slices.Backward(s.logs) {
		if n.cut[log] < len(events) {
			logs = append(logs, log)
		}
	}
	share := func(log int) float64 { return float64(n.cut[log]) / float64(len(s.logs[log])) }
	slices.SortStableFunc(logs, func(a, b int) int { return cmp.Compare(share(b), share(a)) })
	return logs
}

func (s *search) movesAt(n *node) ([]model.Step, error) {
	s.key = evidence.AppendKey(s.key[:0], n.Step.To)
	if steps, known := s.moves[string(s.key)]; known {
		return steps, nil
	}
	steps, fault := n.Moves()
	if fault != nil {
		return nil, &Fault{fault, n.Cursor}
	}
	s.held += 1 + len(steps)
	if s.held > mostHeld {
		clear(s.moves)
		s.held = 0
	}
	s.moves[string(s.key)] = steps
	return steps, nil
}

// add takes a step as the next event of a log, or of none (-1).
func (s *search) add(from *node, steps []model.Step, i, log int) {
	n := &node{Cursor: from.Take(steps, i), earlier: from, cut: from.cut, explained: from.explained, number: len(s.visited)}
	n.inTransit = from.inTransit.after(&n.Step, len(s.Program.Processes))
	if log >= 0 {
		n.event, n.cut = &s.logs[log][from.cut[log]], slices.Clone(from.cut)
		n.cut[log]++
		n.explained++
		s.furthest[log] = max(s.furthest[log], n.cut[log])
	} else if from.Trail != nil {
		n.hidden = from.hidden + 1
	}
	s.key = n.appendKey(s.key[:0])
	if _, known := s.visited[string(s.key)]; known || s.avoids != nil && s.avoids(n.Cursor) {
		return
	}
	if n.hidden > s.MaxHidden {
		s.limit = fmt.Sprintf("the search reached its limit of %s in a row (--max-hidden)", words.Count(s.MaxHidden, "hidden step"))
		return
	}
	s.visited[string(s.key)] = struct{}{}
	s.open.Push(n)
	if s.best == nil || n.explained > s.best.explained {
		s.best, s.near = n, false
		s.progress.explained.Store(max(s.progress.explained.Load(), int64(n.explained)))
	}
}

// appendKey appends all that a node's future depends on.
func (n *node) appendKey(key []byte) []byte {
	for _, count := range n.cut {
		key = binary.AppendUvarint(key, uint64(count))
	}
	for _, channel := range n.inTransit {
		key = evidence.AppendKey(binary.AppendUvarint(key, uint64(len(channel))), channel)
	}
	return evidence.AppendKey(key, n.Step.To)
}

// before orders the open nodes. A hidden step costs as much as an event gains, so an endless
// series of them cannot keep the search from going back.
func before(a, b *node) bool {
	return cmp.Or((a.explained-a.hidden)-(b.explained-b.hidden), a.explained-b.explained, a.number-b.number) > 0
}
