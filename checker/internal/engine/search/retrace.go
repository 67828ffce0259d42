package search

import (
	"slices"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/visited"
)

// trail takes the steps of paths again. It takes none of those that a path has in common with the one before.
type trail struct {
	*search
	stops     []stop
	made, all model.Out
}

// stop is a state of a path, and how it was reached.
type stop struct {
	link         visited.Link
	record       []uint64
	edge, action int
}

func (s *search) newTrail() *trail {
	return &trail{search: s, made: s.workers.newOut(false), all: s.workers.newOut(true)}
}

// follow returns a stop for each link, good until its next call.
func (t *trail) follow(links []visited.Link) []stop {
	shared := 0
	for ; shared < min(len(links), len(t.stops)); shared++ {
		if old, link := t.stops[shared].link, links[shared]; old.Ordinal != link.Ordinal || !slices.Equal(old.Key, link.Key) {
			break
		}
	}
	t.stops = t.stops[:shared]
	for _, link := range links[shared:] {
		next := stop{link: link, record: make([]uint64, t.finder.words+1), action: -1}
		copy(next.record, link.Key)
		if len(t.stops) > 0 {
			t.step(t.stops[len(t.stops)-1].record, &next)
		}
		t.stops = append(t.stops, next)
	}
	return t.stops
}

// step finds the edge to a stop from the record before it. A link without a key counts only the steps that were not skipped.
func (t *trail) step(from []uint64, to *stop) {
	expander, words, made, all := t.finder.expander, t.finder.words, &t.made, &t.all
	made.Records, all.Records, all.Edges = made.Records[:0], all.Records[:0], all.Edges[:0]
	expander.Load(from[:words])
	expander.Expand(0, all)
	switch at := to.link.Ordinal * (words + 1); {
	case to.link.Key != nil:
	case t.workers.everyStep:
		copy(to.record, all.Records[at:])
		to.edge, to.action = to.link.Ordinal, int(all.Edges[to.link.Ordinal].Action)
		return
	default:
		var sleep uint64
		if t.workers.skips {
			sleep = from[words]
		}
		expander.Expand(sleep, made)
		copy(to.record, made.Records[min(at, len(made.Records)):])
	}
	to.edge = indexOf(all.Records, to.record[:words])
	to.action = int(all.Edges[to.edge].Action)
}

// arrival says how the search came to the end of a path.
func (t *trail) arrival(links []visited.Link) engine.Arrival {
	end := t.follow(links)[len(links)-1]
	return engine.Arrival{State: t.finder.expander.Unpack(end.record[:t.finder.words]), Action: end.action, Depth: len(links) - 1}
}

// retrace walks the links again, and finds each step's place among all the steps of its state.
func (s *search) retrace(links []visited.Link) *graph.Path {
	path := &graph.Path{Initial: links[0].Ordinal, Edges: make([]int, 0, len(links)), Loop: -1}
	if s.workers.everyStep && !slices.ContainsFunc(links[1:], func(l visited.Link) bool { return l.Key != nil }) {
		for _, link := range links[1:] {
			path.Edges = append(path.Edges, link.Ordinal)
		}
		return path
	}
	for _, stop := range s.newTrail().follow(links)[1:] {
		path.Edges = append(path.Edges, stop.edge)
	}
	return path
}

func indexOf(records, key []uint64) int {
	stride := len(key) + 1
	for at := 0; at < len(records); at += stride {
		if slices.Equal(records[at:at+len(key)], key) {
			return at / stride
		}
	}
	guard.Failf("took a step during the search that it does not take again. %s", guard.Impure)
	return -1
}
