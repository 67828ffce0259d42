package reference

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"testing"

	"mcheck/checker"
	"mcheck/internal/ranks"
	"mcheck/internal/strain"
)

func symmetricOnly(make func(*dice) (*trial, map[string]string)) func(*dice, size) *trial {
	return func(d *dice, _ size) *trial {
		c, _ := make(d)
		return c
	}
}

// rankFamilies have few trials each, since every step of a search is a meeting of its ranks.
var rankFamilies = []struct {
	family
	search   checker.Search
	symmetry bool
}{
	{family: family{"graphs", randomGraph, small, 40}},
	{family: family{"plain", randomPlain, small, 8}},
	{family: family{"ranked times", randomTickets, small, 4}},
	{family: family{"faulty processes", randomProcesses(faulty, 1, 3), small, 12}},
	{family: family{"observed processes", randomProcesses(all, 1, 3), small, 4}},
	{family: family{"worldly processes", randomProcesses(worldly, 1, 3), small, 8}},
	{family: family{"large widening", randomWidening, large, 1}},
	{family: family{"large processes", randomProcesses(bare, 3, 4), large, 1}},
	{family: family{"symmetric plain", symmetricOnly(randomWeb), small, 2}, symmetry: true},
	{family: family{"symmetric processes", symmetricOnly(randomCrowd(faulty, 2, 4, size{4, 300})), small, 4}, symmetry: true},
	{family: family{"reduced", randomProcesses(faulty, 2, 3, makeOrderly), size{4, 50}, 20}, search: checker.Reduced},
	{family: family{"random", randomGraph, small, 8}, search: checker.Random},
}

func TestRanksAgreeWithTheReference(t *testing.T) {
	t.Parallel()
	CompareRanks(t, func(seed uint64) []*ranks.Group { return ranks.InProcess(1 + int(seed+1)%4) })
}

// CompareRanks runs each trial on the groups that it is given: all of a search's, or this process's.
func CompareRanks(t *testing.T, groupsFor func(seed uint64) []*ranks.Group) {
	seen := tally{}
	for _, f := range rankFamilies {
		for seed := range f.seeds(t) {
			d := givenText(dice(seed), "ranks of "+f.name)
			c := f.draw(&d)
			o := c.randomOptions(&d, oneOf(&d, selections[:2]...), f.size)
			m := mode{shortest: true}
			switch {
			case f.search == checker.Reduced:
				c.bounded, m = false, mode{reduces: true}
				o = checker.Options{Properties: oneOf(&d, reducedSelections...), Search: f.search, MaxMemory: o.MaxMemory}
			case f.search == checker.Random:
				walking(&o)
				o.MaxStates, m = 5*o.MaxStates, mode{samples: true}
			case f.symmetry:
				o.Symmetry, o.MaxStates, o.MaxDepth, m.reduces = true, 0, 0, true
			}
			if err := c.tryRanks(t, &d, groupsFor(seed), o, m, seen); err != nil {
				t.Fatalf("%s, MCHECK_SEED=%d: %v\noptions: %+v\nmodel of %d states: %v %+v", f.name, seed, err, o, len(c.nodes), c.settings, c.about)
			}
		}
	}
	if seen["invariant holds"] == 0 || seen["invariant violated"] == 0 || seen["resumed"] == 0 {
		t.Errorf("the trials were too much alike: %v", seen)
	}
}

// tryRanks requires of every rank a result that the reference bears out, and that is one process's in all respects.
func (c *trial) tryRanks(t *testing.T, d *dice, groups []*ranks.Group, o checker.Options, m mode, seen tally) error {
	ctx := strain.WithoutWalks(t.Context())
	in, err := c.model.Configure(c.settings)
	if err != nil {
		return err
	}
	o.Workers, o.Fingerprint = d.between(1, 2), "the trial"
	want, err := in.Check(ctx, o)
	if err != nil {
		return err
	}
	runs := []checker.Options{o}
	if o.Search != checker.Random && (d.oneIn(8) || len(c.nodes) > 1000) {
		if d.oneIn(2) {
			ctx = strain.HoldingOnly(ctx, want.States/5+1)
		}
		kept := o
		kept.Checkpoint = t.TempDir()
		stopped := kept
		stopped.MaxStates = min(want.States/2+1, cmp.Or(o.MaxStates, want.States))
		runs = append(runs, stopped, kept)
	}
	for i, run := range runs {
		results, err := c.checkOn(ctx, groups, run)
		if err != nil {
			return err
		}
		if i == 1 {
			continue
		}
		for _, r := range results {
			seen["resumed"] += count(r.Resumed > 0)
			if err := errors.Join(c.expect(o).compare(m, r), sameAsAlone(r, want)); err != nil {
				return fmt.Errorf("%d ranks, run %d: %w", groups[0].Size, i, err)
			}
		}
	}
	seen.add(want)
	return nil
}

// checkOn gives each rank a program of its own, so that they share no table.
func (c *trial) checkOn(ctx context.Context, groups []*ranks.Group, o checker.Options) ([]*checker.Result, error) {
	results, errs := make([]*checker.Result, len(groups)), make([]error, len(groups))
	var running sync.WaitGroup
	for i, g := range groups {
		in, err := c.model.Configure(c.settings)
		if err != nil {
			return nil, err
		}
		running.Go(func() { results[i], errs[i] = in.Check(ranks.With(ctx, g), o) })
	}
	running.Wait()
	return results, errors.Join(errs...)
}

func sameAsAlone(r, want *checker.Result) error {
	for i := range r.Properties { // what resuming assumes is not at issue
		j := &r.Properties[i]
		if r.Resumed > 0 {
			j.Assumes = want.Properties[i].Assumes
		}
	}
	switch {
	case r.States != want.States, r.Complete != want.Complete, r.Cause != want.Cause, !slices.Equal(r.NeverFired, want.NeverFired):
		return fmt.Errorf("%d states (%s), where one process has %d (%s)", r.States, r.Cause, want.States, want.Cause)
	case !reflect.DeepEqual(r.Properties, want.Properties):
		return fmt.Errorf("the verdicts or traces are not those of one process:\n%+v\n%+v", r.Properties, want.Properties)
	case r.Resumed == 0 && !reflect.DeepEqual(r.Stats, want.Stats):
		return fmt.Errorf("the statistics are not those of one process:\n%+v\n%+v", r.Stats, want.Stats)
	}
	return nil
}
