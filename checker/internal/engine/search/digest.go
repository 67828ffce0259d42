package search

import (
	"hash/fnv"
	"iter"
	"math/bits"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/question"
	"mcheck/checker/internal/store"
)

// digest sums up how a model behaves. The same code may build another model, from
// a file or a variable, so a checkpoint is resumed only if its digest comes out again.
type digest struct {
	Initial uint64 `json:"initial"` // of the initial states; 0 if it is not known
	// Steps is of the steps and the answers in a sample of the states before Next.
	Steps uint64 `json:"steps"`
	Next  int    `json:"next"`
	// Partial says that some run took up states that were not in its sample.
	Partial bool `json:"partial"`
	// Inherited says that the first run saved no digest, as format 1 did not.
	Inherited bool `json:"inherited,omitempty"`
}

// sampling takes each of the first states, and then 1<<eachBits each time that their number doubles.
type sampling struct{ first, eachBits int }

// Ranks take few samples, since they meet over each.
var manySamples, fewSamples = sampling{1 << 14, 11}, sampling{1 << 7, 4}

func (s sampling) next(state int) int {
	if state < s.first {
		return state + 1
	}
	return state + 1<<(bits.Len(uint(state))-1-s.eachBits)
}

// digester makes the digest of a search.
type digester struct {
	*search
	digest   digest
	key      func(state int) []uint64
	sampling sampling
	judge    question.Judge // has all the job's properties open
}

func newDigester(s *search, key func(int) []uint64, sampling sampling) *digester {
	return &digester{search: s, key: key, sampling: sampling, judge: question.Judge{Open: s.open.Clone(), Space: s.workers.space, Out: s.workers.newOut(true)}}
}

// begin digests the initial states.
func (c *digester) begin(initial iter.Seq[[]model.Step]) {
	c.digest.Initial = digestInitial(initial)
	c.peers.compare(c.digest.Initial)
}

// comparer is the saver of ranks without a checkpoint. It only has them compare their digests.
type comparer struct {
	noSaver
	digester *digester
}

func (c *comparer) around(explore func()) {
	explore()
	c.beforeRound(false)
}

func (c *comparer) resume(initial iter.Seq[[]model.Step]) bool {
	c.digester.begin(initial)
	c.digester.peers.join(nil)
	return false
}

func (c *comparer) beforeRound(bool) { c.digester.extend(c.digester.Expanded) }

func digestInitial(rounds iter.Seq[[]model.Step]) uint64 {
	h := fnv.New64a()
	var buffer []byte
	for initial := range rounds {
		for i := range initial {
			for _, part := range initial[i].To {
				buffer = codec.AppendText(buffer[:0], part)
				h.Write(buffer)
			}
			for _, property := range initial[i].Failed {
				h.Write([]byte{byte(property), byte(property >> 8)})
			}
		}
	}
	return h.Sum64() | 1
}

// extend adds the sampled states before end to the digest, until the search is halted.
func (c *digester) extend(end int) {
	before := c.digest.Next
	for d := &c.digest; d.Next < end && !c.halted(); d.Next = c.sampling.next(d.Next) {
		sum, key := d.Steps, c.key(d.Next)
		add := func() { sum = c.digestState(d.Steps, key) }
		if fault := c.retracing(add); c.peers.any(fault != nil && fault.Unmet != "") {
			c.meet(d.Next)
			_ = c.retracing(add)
		}
		// A property that was decided may fail in later states, which then add nothing.
		d.Steps = sum
	}
	if c.digest.Next > before {
		c.peers.compare(c.digest.Steps)
	}
}

func (c *digester) digestState(sum uint64, key []uint64) uint64 {
	mix := func(words ...uint64) {
		for _, word := range words {
			sum = store.Hash2(word+1, sum)
		}
	}
	j := &c.judge
	j.Expander = c.finder.expander
	j.Reset()
	mix(uint64(j.Load(append(key, make([]uint64, c.finder.words-len(key))...))))
	for _, truth := range j.AppendTruth(nil) {
		mix(uint64(truth))
	}
	j.Expand(0)
	for i, edge := range j.Out.Edges {
		mix(store.Hash(j.Successor(i)), uint64(edge.Action))
		for _, m := range c.Measures {
			j.Select(i)
			mark := j.Expander.Mark(m)
			mix(uint64(mark.Count), markEnds(mark))
		}
	}
	for _, f := range j.Found {
		mix(uint64(f.Property), uint64(f.Edge))
	}
	return sum
}

// unchanged reports whether the model behaves as a saved digest says, or the search was halted first.
func (c *digester) unchanged(saved digest, expanded int) bool {
	c.extend(saved.Next)
	c.digest.Inherited = saved.Inherited || saved.Initial == 0
	c.digest.Partial = saved.Partial || expanded > min(saved.Next, c.sampling.first)
	return (saved.Initial == 0 || saved.Initial == c.digest.Initial) && (c.halted() || saved.Steps == c.digest.Steps)
}
