package search

import (
	"math/bits"

	"mcheck/checker/internal/core"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/store"
)

// lookupOnly marks the record of a successor that the search must not go on to.
const lookupOnly = 1 << 63

// chunk is a run of consecutive states on their way through one round.
type chunk struct {
	first, parents int

	// What expanding them gave.
	successors int
	counts     []byte          // for each parent, its number of successors as a varint
	kept       []uint64        // the records of the successors that may be new
	ordinals   []uint32        // for each of those, its place among all the chunk's successors
	probes     [][]store.Probe // for each of those, by partition
	findings   []finding
	narrow     bool // keys were too narrow, so the round must be done again

	// For the graph.
	degrees   []uint32 // for each parent, its ID and then its number of edges
	labels    []uint32
	truth     []byte
	firstEdge int

	// What the set said.
	added      []int // by partition
	firstState int
	missed     bool // a successor lies outside the search
	fresh      []uint64
	entry      []byte
	_          [64]byte
}

// finding is a violation, a witness or a fault of the model.
type finding struct {
	state    int
	edge     int // or atState
	property int
	fault    *core.Fault
}

const atState = -1

func (c *chunk) reset(first, parents, partitions int) {
	c.first, c.parents, c.successors, c.narrow, c.missed = first, parents, 0, false, false
	c.counts, c.kept, c.ordinals, c.findings = c.counts[:0], c.kept[:0], c.ordinals[:0], c.findings[:0]
	c.degrees, c.labels, c.truth = c.degrees[:0], c.labels[:0], c.truth[:0]
	if cap(c.probes) < partitions {
		c.probes, c.added = core.Padded[[]store.Probe](partitions), core.Padded[int](partitions)
	}
	c.probes, c.added = c.probes[:partitions], c.added[:partitions]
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

// visit puts one partition of the chunk's successors to the set.
func (c *chunk) visit(set *store.Set, partition, stride int) {
	probes := c.probes[partition]
	set.Visit(probes, c.kept, stride)
	added := 0
	for i := range probes {
		if probes[i].Result == store.Insert {
			added++
		}
	}
	c.added[partition] = added
}

func (c *chunk) newStates() (n int) {
	for _, added := range c.added {
		n += added
	}
	return n
}

// collect queues the chunk's new states in the order in which they were made,
// and makes its entry for the tree.
func (s *search) collect(c *chunk) {
	stride := s.words + 1
	words := (c.successors + 63) / 64
	c.fresh = append(c.fresh[:0], make([]uint64, 2*words)...)
	fresh, freshKept := c.fresh[:words], c.fresh[words:]
	for _, probes := range c.probes {
		var results store.Result
		for i := range probes {
			p := &probes[i]
			var added uint64
			if p.Result == store.Insert {
				added = 1
			}
			freshKept[p.Index>>6] |= added << (p.Index & 63)
			results |= p.Result
		}
		c.missed = c.missed || results&store.Lookup != 0
		if s.edges != nil {
			s.link(c, probes)
		}
	}
	state := c.firstState
	var room []uint64
	for w, word := range freshKept {
		for ; word != 0; word &= word - 1 {
			i := 64*w + bits.TrailingZeros64(word)
			fresh[c.ordinals[i]>>6] |= 1 << (c.ordinals[i] & 63)
			if len(room) == 0 {
				room = s.queue.from(state)
			}
			copyRecord(room, c.kept[i*stride:], stride)
			room, state = room[stride:], state+1
		}
	}
	c.entry = entry(c.entry[:0], c.first, fresh, c.successors, c.counts)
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
