package reference

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"mcheck/checker"
	"mcheck/internal/strain"
)

var reducedFamilies = []family{
	{"orderly", randomProcesses(bare, 2, 3, makeOrderly), size{4, 50}, 1000},
	{"orderly and faulty", randomProcesses(faulty, 2, 3, makeOrderly), size{4, 50}, 1000},
	{"orderly with endless losses", randomProcesses(faulty, 2, 3, makeOrderly, endlessLosses), size{4, 50}, 150},
	{"large orderly", randomProcesses(bare, 4, 4, makeOrderly), size{1_100, 2_000}, 1},
}

var reducedSelections = [][]string{
	{"true", "invariant", "reachable", "deadlock", "assertion"},
	{"true", "invariant", "reachable"},
	{"deadlock"},
	{"assertion"},
}

func TestReducedSearchAgreesWithTheReference(t *testing.T) {
	for _, f := range reducedFamilies {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			seen, trials := f.tryAll(t, f.tryReduced)
			t.Logf("%d trials: %v", trials, seen)
			if trials < 400 {
				return
			}
			for _, name := range reducedSelections[0][1:] {
				if seen[name+" holds"] == 0 || seen[name+" violated"] == 0 {
					t.Errorf("%s had only one verdict", name)
				}
			}
			if seen["auto by reduced"] == 0 || seen["symmetric"] == 0 {
				t.Error("no trial was decided by reduced search under auto, or none had a symmetry")
			}
			if seen["reduced"] < trials/5 {
				t.Errorf("only %d trials stored fewer states", seen["reduced"])
			}
		})
	}
}

func (f family) tryReduced(t *testing.T, seed uint64, seen tally) error {
	d := givenText(dice(seed), f.name)
	c := f.draw(&d)
	c.bounded = false // a bound would be refused
	in, err := c.configure()
	if err != nil {
		return err
	}
	// Without walks the passes have to learn the messages and the reads, but the first reduces little.
	ctx := context.Background()
	if d.oneIn(5) {
		ctx = strain.WithoutWalks(ctx)
	}
	o := checker.Options{Properties: oneOf(&d, reducedSelections...), Search: checker.Reduced, Workers: 1, MaxMemory: 16 << 30}
	o.Symmetry = c.about.(*protocol).orderly.symmetric && !d.oneIn(4)
	r, err := in.Check(ctx, o)
	if err == nil {
		err = c.expect(o).compare(mode{reduces: true}, r)
	}
	if err == nil && r.Complete && !slices.Equal(slices.Sorted(slices.Values(r.NeverFired)), c.neverFired()) {
		err = fmt.Errorf("never fired: %q, want %q", r.NeverFired, c.neverFired())
	}
	if err == nil && (len(c.nodes) > 1000 || d.oneIn(60)) {
		err = sameAgain(ctx, t, in, o, r)
	}
	if err == nil && !o.Symmetry && (len(c.nodes) > 1000 || d.oneIn(8)) {
		err = c.tryAuto(ctx, &d, in, o, seen)
	}
	if err != nil {
		return fmt.Errorf("%w\noptions: %+v\nmodel of %d states: %v %+v", err, o, len(c.nodes), c.settings, c.about)
	}
	seen.add(r)
	seen["reduced"] += count(r.Complete && !o.Symmetry && r.States < len(c.nodes))
	seen["symmetric"] += count(o.Symmetry)
	return nil
}

func sameResult(a, b *checker.Result) bool {
	return a.Method == b.Method && a.Complete == b.Complete && a.States == b.States && reflect.DeepEqual(a.Properties, b.Properties)
}

// sameAgain requires the same result of other workers, on disk and after stops.
func sameAgain(ctx context.Context, t *testing.T, in *checker.Instance, o checker.Options, want *checker.Result) error {
	ctx = strain.HoldingOnly(ctx, want.States/5+1)
	o.Checkpoint, o.Fingerprint = t.TempDir(), "the trial"
	for i, limit := range []int{want.States/3 + 1, 2*want.States/3 + 1, 0} {
		o.Workers, o.MaxStates = i+2, limit
		r, err := in.Check(ctx, o)
		if err != nil {
			return err
		}
		for k := range r.Properties { // what resuming assumes is not at issue
			r.Properties[k].Assumes = want.Properties[k].Assumes
		}
		if limit == 0 && !sameResult(r, want) {
			return fmt.Errorf("resumed, it has another result, of %d states and not %d", r.States, want.States)
		}
	}
	return nil
}

// tryAuto has the other methods join in after a few states.
func (c *trial) tryAuto(ctx context.Context, d *dice, in *checker.Instance, o checker.Options, seen tally) error {
	ctx = strain.JoiningAfter(ctx, d.between(1, 1+len(c.nodes)/4))
	o.Search, o.FailFast = checker.Auto, d.oneIn(6)
	if d.oneIn(3) {
		o.Properties = append(slices.Clone(o.Properties), "stable", "usual")
	}
	r, err := in.Check(ctx, o)
	if err != nil {
		return err
	}
	x := c.expect(o)
	for _, j := range r.Properties {
		seen["auto by "+string(j.Method)]++
		switch wanted := x.inAll[j.Name]; {
		case j.Verdict == checker.Unknown && (!o.FailFast || r.Verdict() != checker.Violated):
			return fmt.Errorf("auto leaves %s unknown: %s", j.Name, j.Reason)
		case j.Verdict != checker.Unknown && (j.Trace == nil) != (wanted == none):
			return fmt.Errorf("auto has the WRONG VERDICT on %s", j.Name)
		case j.Shortest && len(j.Trace.Steps) != wanted:
			return fmt.Errorf("auto calls a trace of %s shortest that is not", j.Name)
		}
	}
	o.Workers = 3
	again, err := in.Check(ctx, o)
	if err == nil && !sameResult(r, again) {
		err = errors.New("auto has another result with other workers")
	}
	return err
}
