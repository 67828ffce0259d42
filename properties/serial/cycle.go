package serial

import "slices"

// Finding a shortest cycle is quadratic at worst. After this many looks at an
// operation, the shortest so far will do.
const maxCycleSteps = 100_000_000

// shortestCycle searches the strong components of the precedence graph. Most
// cyclic histories have a very short cycle, so it looks for those first.
func shortestCycle(components []projection, steps int) (cycle []Edge, shortest bool) {
	var searches []*cycleSearch
	for i := range components {
		if len(components[i].numbers) > 1 {
			searches = append(searches, newCycleSearch(&components[i], &steps))
		}
	}
	cycle = searches[0].through(0, never)
	for ruledOut, longest := 1, 2; ruledOut+1 < len(cycle); ruledOut, longest = longest, 4*longest {
		for _, s := range searches {
			for _, start := range s.starts {
				if steps < 0 {
					return cycle, false
				}
				if shorter := s.through(start, min(longest, len(cycle)-1)); shorter != nil {
					cycle = shorter
					if len(cycle) == ruledOut+1 {
						return cycle, true
					}
				}
			}
		}
	}
	return cycle, true
}

// cycleSearch is breadth-first search over a precedence graph whose edges are
// never listed. An access conflicts with the rest of its item's list, or with
// the writes in it, and one search scans no part of a list twice in either way.
type cycleSearch struct {
	*projection
	places [][]place // of each transaction's accesses
	starts []int32   // the transactions that may be the lowest of a cycle
	steps  *int

	round   int32
	visits  []visit
	scanned []scan
	queue   []int32
}

type place struct{ item, at int32 }

type visit struct {
	round, depth int32
	from         access
	to           int32 // the operation that from conflicts with
}

// scan is what one search knows of an item's list.
type scan struct {
	round                 int32
	all, writes           int32 // from here on all accesses, or all writes, have been seen
	lastAccess, lastWrite int32 // the start's last access and last write
}

func newCycleSearch(p *projection, steps *int) *cycleSearch {
	s := &cycleSearch{projection: p, steps: steps, visits: make([]visit, len(p.numbers)), scanned: make([]scan, len(p.items))}
	var places []place
	followsHigher := make([]bool, len(p.numbers))
	for item, accesses := range p.items {
		var highest, highestWriter int32
		for at, a := range accesses {
			places = append(places, place{int32(item), int32(at)})
			if highestWriter > a.txn || a.write && highest > a.txn {
				followsHigher[a.txn] = true
			}
			highest = max(highest, a.txn)
			if a.write {
				highestWriter = max(highestWriter, a.txn)
			}
		}
	}
	s.places = bucket(len(p.numbers), len(places), func(i int) (int32, place) { return s.at(places[i]).txn, places[i] })
	for txn, follows := range followsHigher {
		if follows {
			s.starts = append(s.starts, int32(txn))
		}
	}
	return s
}

func (s *cycleSearch) at(p place) access { return s.items[p.item][p.at] }

func (s *cycleSearch) scan(item int32) *scan {
	if s.scanned[item].round != s.round {
		n := int32(len(s.items[item]))
		s.scanned[item] = scan{s.round, n, n, none, none}
	}
	return &s.scanned[item]
}

// through finds a shortest cycle of at most longest edges whose lowest
// transaction is start, or nil.
func (s *cycleSearch) through(start int32, longest int) []Edge {
	s.round++
	for _, p := range s.places[start] {
		known := s.scan(p.item)
		known.lastAccess = p.at
		if s.at(p).write {
			known.lastWrite = p.at
		}
	}
	s.visits[start] = visit{round: s.round}
	s.queue = append(s.queue[:0], start)
	for head := 0; head < len(s.queue); {
		txn := s.queue[head]
		head++
		*s.steps -= 4 * len(s.places[txn]) // these are scattered in memory
		if last, ok := s.edgeToStart(txn); ok && txn != start {
			return s.retrace(txn, last)
		}
		if int(s.visits[txn].depth)+2 <= longest {
			s.expand(txn, start)
		}
	}
	return nil
}

func (s *cycleSearch) edgeToStart(txn int32) (Edge, bool) {
	for _, p := range s.places[txn] {
		a, known := s.at(p), s.scan(p.item)
		rival := known.lastWrite
		if a.write {
			rival = known.lastAccess
		}
		if rival > p.at {
			return Edge{int(a.op), int(s.items[p.item][rival].op)}, true
		}
	}
	return Edge{}, false
}

func (s *cycleSearch) expand(txn, start int32) {
	for _, p := range s.places[txn] {
		a, known := s.at(p), s.scan(p.item)
		end := known.writes
		known.writes = min(known.writes, p.at)
		if a.write {
			end, known.all = known.all, min(known.all, p.at)
		}
		for at := p.at + 1; at < end; at++ {
			*s.steps--
			b := s.items[p.item][at]
			if (a.write || b.write) && b.txn > start && s.visits[b.txn].round != s.round {
				s.visits[b.txn] = visit{s.round, s.visits[txn].depth + 1, a, b.op}
				s.queue = append(s.queue, b.txn)
			}
		}
	}
}

func (s *cycleSearch) retrace(txn int32, last Edge) []Edge {
	cycle := []Edge{last}
	for v := s.visits[txn]; v.depth > 0; v = s.visits[v.from.txn] {
		cycle = append(cycle, Edge{int(v.from.op), int(v.to)})
	}
	slices.Reverse(cycle)
	return cycle
}
