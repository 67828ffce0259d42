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

// The sample has each of the first states, and then so many each time that their number doubles.
const digestAll, digestEachBits = 1 << 14, 11

func nextSampled(state int) int {
	if state < digestAll {
		return state + 1
	}
	return state + 1<<(bits.Len(uint(state))-1-digestEachBits)
}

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

// extend adds the sampled states before end to a digest, until the search is halted.
func (c *checkpointer) extend(d *digest, end int) {
	for ; d.Next < end && !c.watch.Halted(); d.Next = nextSampled(d.Next) {
		sum := d.Steps
		add := func() { sum = c.digestState(d.Steps, c.disk.Key(d.Next)) }
		if fault := c.retracing(add); fault != nil && fault.Unmet != "" {
			_, _ = c.pathTo(d.Next, question.AtState) // which meets the type
			_ = c.retracing(add)
		}
		// A property that was decided may fail in later states, which then add nothing.
		d.Steps = sum
	}
}

func (c *checkpointer) digestState(sum uint64, key []uint64) uint64 {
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
func (c *checkpointer) unchanged(saved digest, expanded int) bool {
	c.extend(&c.digest, saved.Next)
	c.digest.Inherited = saved.Inherited || saved.Initial == 0
	c.digest.Partial = saved.Partial || expanded > min(saved.Next, digestAll)
	return (saved.Initial == 0 || saved.Initial == c.digest.Initial) && (c.watch.Halted() || saved.Steps == c.digest.Steps)
}
