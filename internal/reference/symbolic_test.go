package reference

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"mcheck/checker"
	"mcheck/internal/strain"
)

// factored takes out what symbolic search refuses.
func factored(p *protocol, d *dice) {
	p.observed, p.timed, p.ticks, p.stops = false, false, false, false
	p.observers, p.monitored = 0, p.logged && d.oneIn(2)
}

var symbolicFamilies = []family{
	{"few", randomProcesses(all, 1, 3, factored), size{1, 50}, 1600},
	{"bare", randomProcesses(bare, 1, 4), small, 250},
	{"endless faults", randomProcesses(all, 1, 3, factored, endless), small, 150},
	{"refining", refining(randomProcesses(faulty, 1, 3, factored)), small, 60},
	{"many", randomProcesses(all, 8, 10, factored), small, 20},
	{"large", randomProcesses(all, 2, 4, factored), size{1_000, 3_000}, 2},
}

var symbolicSelection = []string{"true", "invariant", "reachable", "deadlock", "stable", "step", "assertion"}

func TestSymbolicAgreesWithTheReference(t *testing.T) {
	for _, f := range symbolicFamilies {
		t.Run(f.name, func(t *testing.T) {
			if !soaking() {
				t.Parallel()
			}
			seen, trials := f.tryAll(t, f.trySymbolic)
			t.Logf("%d trials, %d states", trials, seen["states"])
			for _, name := range symbolicSelection[1:] {
				if trials >= 200 && (seen[name+" holds"] == 0 || seen[name+" violated"] == 0) {
					t.Errorf("%s always has one verdict", name)
				}
			}
		})
	}
}

// trySymbolic compares one model under a random order of variables and, for every other seed, under the automatic one.
func (f family) trySymbolic(_ *testing.T, seed uint64, seen tally) error {
	d := givenText(dice(seed), f.name)
	c := f.draw(&d)
	c.bounded = false
	in, err := c.configure()
	if err != nil {
		return err
	}
	seen["states"] += len(c.nodes)
	x := c.expect(checker.Options{Search: checker.Symbolic, Properties: symbolicSelection, MaxMemory: 16 << 30})
	for _, order := range []uint64{d.next() | 4, 0}[:1+seed%2] {
		r, err := in.Check(strain.Shuffled(context.Background(), order), x.options)
		if err == nil {
			seen.add(r)
			err = errors.Join(x.compare(mode{}, r), x.compareShortest(r))
		}
		if err == nil && !r.Complete {
			err = errors.New("the search is not complete")
		}
		if err != nil {
			return fmt.Errorf("order %d: %w\nmodel of %d states: %v %+v", order, err, len(c.nodes), c.settings, c.about)
		}
	}
	return nil
}

func (x *expectation) compareShortest(r *checker.Result) error {
	for _, j := range r.Properties {
		if j.Shortest && len(j.Trace.Steps) != x.inAll[j.Name] {
			return fmt.Errorf("%s has a shortest trace of %d steps, want %d", j.Name, len(j.Trace.Steps), x.inAll[j.Name])
		}
	}
	return nil
}
