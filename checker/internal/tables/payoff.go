package tables

import "time"

// payoff decides how much remembering a function is worth. It goes by the clock,
// which is safe because a remembered answer is the one that a call would give.
type payoff struct {
	resting int // how many more calls bypass the tree
	// hits and learned count the paths of each length.
	hits, learned [maxReads]uint64

	misses, missedReads int
	reviewed            uint64 // the hits before the last review
	rest                int    // the length of the last rest
	began               time.Time
	cost                time.Duration // of a typical call
}

const (
	timeEvery   = 16
	reviewEvery = 2048
	// A tree gets so many paths of each length before they have to earn their keep.
	freePaths = 2 * reviewEvery
	// These are the rough costs of one level of the tree, in a hit and in a miss.
	findCost, learnCost = 4 * time.Nanosecond, 30 * time.Nanosecond

	shortestRest, longestRest = 1 << 14, 1 << 22
)

func (p *payoff) begin() {
	if p.resting == 0 && p.misses%timeEvery == 0 {
		p.began = time.Now()
	}
}

// admits counts a miss with so many reads, and says whether to remember it. A
// function may have some paths that recur and longer ones that never do.
func (p *payoff) admits(reads int) bool {
	if p.misses%timeEvery == 0 {
		p.time(time.Since(p.began))
	}
	p.misses++
	p.missedReads += reads
	if p.misses%reviewEvery == 0 {
		p.review()
	}
	depth := reads % maxReads
	if p.learned[depth] > freePaths+2*p.hits[depth] && p.misses%64 != 0 {
		return false
	}
	p.learned[depth]++
	return true
}

// time moves the cost towards a sample, by a step that a pause of the goroutine cannot stretch.
func (p *payoff) time(sample time.Duration) {
	if p.misses == 0 {
		p.cost = sample
	}
	p.cost = min(max(sample, p.cost*3/4), p.cost*5/4+1)
}

// review begins a rest if the latest misses cost more than the hits between them saved.
func (p *payoff) review() {
	var all uint64
	for _, hits := range p.hits {
		all += hits
	}
	hits, depth := time.Duration(all-p.reviewed), time.Duration(p.missedReads/reviewEvery+1)
	p.reviewed, p.missedReads = all, 0
	call := p.cost / 2 // a call that is timed also takes notes, and is rerun now and then
	if p.misses <= freePaths || hits*(call-depth*findCost) > reviewEvery*depth*learnCost {
		p.rest = 0
		return
	}
	p.rest = min(max(shortestRest, 2*p.rest), longestRest)
	p.resting = p.rest
}

// mostPaths keeps the tree of a quick function in the processor's cache.
func (p *payoff) mostPaths() int {
	if p.cost < 300*time.Nanosecond {
		return 1 << 15
	}
	return 1 << 17
}
