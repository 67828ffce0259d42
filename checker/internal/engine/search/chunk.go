package search

import (
	"math/bits"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/store"
	"mcheck/checker/internal/tables"
)

// lookupOnly marks the record of a successor that the search must not go on to.
const lookupOnly = 1 << 63

// chunk is a run of consecutive states on their way through one round.
type chunk struct {
	first, parents int
	owner          int // the worker that wrote it last

	// What expanding them gave.
	successors int
	counts     []byte          // for each parent, its number of successors as a varint
	kept       []uint64        // the records of the successors that may be new
	ordinals   []uint32        // for each of those, its place among all the chunk's successors
	probes     [][]store.Probe // for each of those, by partition
	findings   []finding
	narrow     bool // keys were too narrow, so the round must be done again

	// For the graph.
	degrees              []uint32 // for each parent, its ID and then its number of edges
	labels               []uint32
	truth                []byte
	firstNode, firstEdge int

	// What the set said.
	added, entryAt int
	firstState     int
	missed         bool     // a successor lies outside the search
	fresh          []uint64 // a bit for each successor, and then for each that was kept: whether it was new
	entry          []byte
	_              [64]byte
}

// finding is a violation, a witness or a fault of the model.
type finding struct {
	state    int
	edge     int // or atState
	property int
	fault    *guard.Fault
}

const atState = -1

func (c *chunk) reset(first, parents, partitions int) {
	c.first, c.parents, c.successors, c.narrow, c.missed = first, parents, 0, false, false
	c.counts, c.kept, c.ordinals, c.findings = c.counts[:0], c.kept[:0], c.ordinals[:0], c.findings[:0]
	c.degrees, c.labels, c.truth = c.degrees[:0], c.labels[:0], c.truth[:0]
	if cap(c.probes) < partitions {
		c.probes = tables.Padded[[]store.Probe](partitions)
	}
	c.probes = c.probes[:partitions]
	for i := range c.probes {
		c.probes[i] = c.probes[i][:0]
	}
}

// note keeps the chunk's first finding about each property.
func (c *chunk) note(state, edge, property int) {
	for i := range c.findings {
		if c.findings[i].property == property {
			return
		}
	}
	c.findings = append(c.findings, finding{state: state, edge: edge, property: property})
}

// tally sees which of the chunk's successors were new, and makes its entry for the tree.
func (c *chunk) tally() {
	words := (c.successors + 63) / 64
	c.fresh = append(c.fresh[:0], make([]uint64, 2*words)...)
	fresh, freshKept := c.fresh[:words], c.fresh[words:]
	var results store.Result
	for _, probes := range c.probes {
		for i := range probes {
			p := &probes[i]
			freshKept[p.Index>>6] |= (uint64(p.Result) - 1) >> 63 << (p.Index & 63) // store.Insert is 0
			results |= p.Result
		}
	}
	c.added, c.missed = 0, results&store.Lookup != 0
	for w, word := range freshKept {
		for c.added += bits.OnesCount64(word); word != 0; word &= word - 1 {
			ordinal := c.ordinals[64*w+bits.TrailingZeros64(word)]
			fresh[ordinal>>6] |= 1 << (ordinal & 63)
		}
	}
	c.entry = entry(c.entry[:0], c.first, fresh, c.successors, c.counts)
}

// collect queues the chunk's new states in the order in which they were made,
// and fills the room that it was given in the tree and the graph.
func (s *search) collect(c *chunk) {
	if s.edges != nil {
		s.edges.fill(c)
		for _, probes := range c.probes {
			s.link(c, probes)
		}
	}
	if c.added > 0 && !s.scouting {
		copy(s.tree.data.Items[c.entryAt:], c.entry)
	}
	stride, state := s.words+1, c.firstState
	var room []uint64
	for w, word := range c.fresh[len(c.fresh)/2:] {
		for ; word != 0; word &= word - 1 {
			if len(room) == 0 {
				room = s.queue.from(state)
			}
			copyRecord(room, c.kept[(64*w+bits.TrailingZeros64(word))*stride:], stride)
			room, state = room[stride:], state+1
		}
	}
}

// link notes the IDs of a chunk's successors, as its edges' targets and in their records.
func (s *search) link(c *chunk, probes []store.Probe) {
	targets := s.edges.targets.Items[c.firstEdge:]
	if c.first == root {
		targets = s.edges.initial
	}
	for i := range probes {
		p := &probes[i]
		if p.Result == store.Lookup {
			targets[p.Index] = graph.Outside
			continue
		}
		targets[p.Index] = uint32(p.High)
		c.kept[int(p.Index)*(s.words+1)+s.words] = p.High
	}
}
