package search

import (
	"slices"

	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/question"
	"mcheck/checker/internal/visited"
)

// slice sums up what a rank has made of its part of a round.
type slice struct {
	Parents, Successors int
	Short               bool               `json:",omitempty"` // it has left some states out
	Found               []question.Finding `json:",omitempty"`
	Fault               *guard.Fault       `json:",omitempty"`
	FaultAt             int                `json:",omitempty"`
	Workers, Share      int                // and how many states each of those can take next
}

// expand returns this rank's chunks amid one for each other rank, up to the first state that was left out.
func (c *cluster) expand(t task, first, n int) []*chunk {
	ws, rank := c.s.workers, c.phase.Rank
	if first == visited.Root && rank > 0 {
		n = 0
	}
	var own []*chunk
	if n > 0 {
		own = ws.expand(t, first, n)
	}
	ws.known = t.known
	c.sizeRounds()
	summaries := gather(c, aboutSlice, summarise(own, n, ws))
	if c.s.halted() {
		return nil
	}
	c.takeUpFacts()
	c.phase.CountRound()
	c.divide(summaries)
	c.all = c.all[:0]
	if short := slices.IndexFunc(summaries, func(s slice) bool { return s.Short }); short >= 0 {
		summaries = summaries[:short+1]
	}
	if rank >= len(summaries) {
		ws.Forget()
	}
	for r, summary := range summaries {
		if r == rank {
			c.all = append(c.all, own...)
			continue
		}
		other := &c.summaries[r]
		other.Parents, other.Successors, other.Missed = summary.Parents, summary.Successors, false
		other.found, other.fault, other.faultAt = summary.Found, summary.Fault, summary.FaultAt
		c.all = append(c.all, other)
	}
	return c.all
}

func (c *cluster) isOwn(fault *guard.Fault) bool {
	for r := range c.summaries {
		if c.summaries[r].fault == fault {
			return false
		}
	}
	return true
}

// divide gives every worker as much of the next round as any other.
func (c *cluster) divide(summaries []slice) {
	least := slices.MinFunc(summaries, func(a, b slice) int { return a.Share - b.Share }).Share
	c.shares = c.shares[:0]
	for _, summary := range summaries {
		c.shares = append(c.shares, least*summary.Workers)
	}
	c.store.Divide(c.shares)
}

func summarise(chunks []*chunk, n int, ws *workers) slice {
	s := slice{Workers: len(ws.all), Share: max(1, ws.roundSize()/len(ws.all))}
	for _, c := range chunks {
		s.Parents, s.Successors, s.Found = s.Parents+c.Parents, s.Successors+c.Successors, append(s.Found, c.found...)
		if c.fault != nil {
			s.Fault, s.FaultAt = c.fault, c.faultAt
			break
		}
	}
	s.Short = s.Parents < n
	return s
}

// sizeRounds makes rounds as large as memory allows once each costs a pass over the journal.
func (c *cluster) sizeRounds() {
	const (
		// A word of successors takes about so many bytes in all the buffers of a round.
		wordBytes = 80
		mostBytes = 4 << 30 // which keeps a round's messages within what MPI can count
	)
	ws := c.s.workers
	usual := chunksPerWorker * len(ws.all)
	if c.store.Spilled() && ws.mostChunks == usual && c.s.MaxMemory > 0 {
		room := min(c.s.watch.Spare()/2, mostBytes)
		ws.mostChunks = max(usual+1, int(room/int64(wordBytes*ws.chunkWords)))
	}
}
