package checker

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"mcheck/checker/internal/checkpoint"
	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/question"
	"mcheck/internal/ranks"
)

// transportMemory is left to MPI itself, whose memory no watch can see.
const transportMemory = 12 << 20

// joinRanks makes sure that all ranks have been asked for the same check. It returns
// the job without what needs the whole graph in one place, and says so in the result.
func (c *check) joinRanks(whole engine.Job, r *Result) (engine.Job, error) {
	o := &c.options
	switch {
	case o.Search == DepthFirst || o.Search == Symbolic:
		return whole, fmt.Errorf("--mpi works with --search bfs, reduced or random, not %s", o.Search)
	case binary.NativeEndian.Uint16([]byte{1, 0}) != 1:
		return whole, errors.New("--mpi needs little-endian machines")
	case o.method() == Auto:
		o.Search = BreadthFirst
	}
	if err := c.compareRanks(whole); err != nil {
		return whole, err
	}
	whole.Properties = slices.DeleteFunc(slices.Clone(whole.Properties), func(i int) bool {
		isLiveness := question.IsLiveness(c.prog.Properties[i].Kind)
		if j := c.judgements[i]; isLiveness {
			j.Cause, j.Reason = Unsupported, "liveness needs the whole state graph on one machine; check it without --mpi"
		}
		return isLiveness
	})
	for _, m := range whole.Measures {
		c.measurements[m].Reason = "a measure needs the whole state graph on one machine; compute it without --mpi"
	}
	whole.Measures = nil
	whole.MaxMemory = max(whole.MaxMemory-transportMemory, whole.MaxMemory/2)
	if len(whole.Properties) == 0 {
		r.Method, r.Cause = o.method(), Unsupported
	}
	return whole, nil
}

// compareRanks returns the first difference between two ranks' checks. Workers, memory, time and the checkpoint's place may differ.
// A test holds it to every other field of Options.
func (c *check) compareRanks(whole engine.Job) error {
	o := &c.options
	subject, err := c.subject(whole)
	if err != nil {
		return err
	}
	type request struct {
		Facts []checkpoint.Fact
		Seed  uint64
	}
	own := slices.Concat([]checkpoint.Fact{{Name: "the version of mcheck", Value: c.ranks.Version}}, subject.Facts, []checkpoint.Fact{
		{Name: "--search", Value: string(o.method())},
		{Name: "--max-states", Value: strconv.Itoa(o.MaxStates)},
		{Name: "--max-depth", Value: strconv.Itoa(o.MaxDepth)},
		{Name: "--fail-fast", Value: strconv.FormatBool(o.FailFast)},
		{Name: "--stats", Value: strconv.FormatBool(o.Stats)},
		{Name: "--checkpoint", Value: strconv.FormatBool(o.Checkpoint != "")},
	})
	all := ranks.Gather(c.ranks, request{own, o.Seed})
	if slices.Contains(all, nil) {
		return ranks.ErrLeft
	}
	for rank, theirs := range all {
		for i, first := range all[0].Facts {
			if i >= len(theirs.Facts) || theirs.Facts[i].Name != first.Name || theirs.Facts[i].Value != first.Value {
				other := theirs.Facts[min(i, len(theirs.Facts)-1)]
				return fmt.Errorf("the ranks differ in %s: rank 0 has %q, and rank %d has %q", first.Name, first.Value, rank, other.Value)
			}
		}
	}
	o.Seed = all[0].Seed // each rank draws one of its own, unless it is given
	return nil
}

// ended returns why the check's context has ended, here or on another rank.
func (c *check) ended() error { return cmp.Or(c.ctx.Err(), c.ranks.Ended()) }
