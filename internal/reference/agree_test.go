package reference

import (
	"context"
	"fmt"
	"os"
	"reflect"
	"runtime/debug"
	"slices"
	"strconv"
	"testing"
	"time"

	"mcheck/checker"
)

// size is how many states a trial should have. The engine takes on more workers,
// and a cache of recent keys, only past about a thousand.
type size struct{ least, most int }

var (
	small = size{1, 120}
	large = size{2_000, 5_000}
	huge  = size{20_000, 50_000}
)

// family makes trials. It returns one without a graph if there are too many states.
type family struct {
	name   string
	make   func(*dice, size) *trial
	size   size
	trials int // outside a soak
}

var families = []family{
	{"graphs", randomGraph, small, 1200},
	{"plain", randomPlain, small, 80},
	{"clusters", randomCluster, small, 30},
	{"ranked times", randomTickets, small, 50},
	{"stored times", randomDiary, small, 40},
	{"processes", randomProcesses(bare, 1, 4), small, 250},
	{"faulty processes", randomProcesses(faulty, 1, 3), small, 300},
	{"accurate timeouts", randomProcesses(bare, 2, 3, waiting), small, 80},
	{"observed processes", randomProcesses(all, 1, 3), small, 100},
	{"monitored processes", randomProcesses(faulty, 1, 3, monitored), small, 60},
	{"monitored and observed processes", randomProcesses(all, 1, 3, monitored), small, 20},
	{"worldly processes", randomProcesses(worldly, 1, 3), small, 300},
	{"refining graphs", refining(randomGraph), small, 150},
	{"refining processes", refining(randomProcesses(faulty, 1, 3)), small, 60},
	{"graphs with steps", aboutSteps(randomGraph), small, 190},
	{"processes with steps", aboutSteps(randomProcesses(faulty, 1, 3)), small, 90},
	{"endless faults", randomProcesses(faulty, 1, 3, endless), small, 120},
	{"observed endless faults", randomProcesses(all, 1, 2, endless), small, 40},
	{"many processes", randomProcesses(faulty, 8, 10), small, 20},
	{"large graphs", randomGraph, large, 2},
	{"large plain", randomPlain, large, 1},
	{"large widening", randomWidening, large, 1},
	{"large processes", randomProcesses(bare, 3, 4), large, 2},
	{"large faulty processes", randomProcesses(faulty, 2, 4), large, 1},
	{"large observed processes", randomProcesses(all, 2, 3), large, 1},
	{"large worldly processes", randomProcesses(worldly, 2, 3), large, 3},
	{"large monitored processes", randomProcesses(bare, 3, 4, monitored), large, 1},
	{"large many processes", randomProcesses(faulty, 8, 10), large, 1},
	{"huge graphs", randomGraph, huge, 1},
	{"huge widening", randomWidening, huge, 1},
	{"huge processes", randomProcesses(faulty, 3, 5), huge, 1},
}

// A selection of properties decides which shortcuts the engine may take.
var selections = [][]string{
	{"true", "invariant", "reachable", "deadlock"},                   // commuting steps are skipped
	{"true", "invariant", "deadlock", "stable", "step", "assertion"}, // every step is made
	{"true", "step", "livelock", "formula", "usual"},                 // the graph is kept
}

func TestMain(m *testing.M) {
	debug.SetGCPercent(400)
	m.Run()
}

func soaking() bool { return os.Getenv("MCHECK_SOAK") != "" }

func TestAgreeWithTheReference(t *testing.T) {
	for _, f := range families {
		t.Run(f.name, func(t *testing.T) {
			if !soaking() {
				t.Parallel()
			}
			seen, trials := f.tryAll(t, f.try)
			t.Logf("%d trials, %d states", trials, seen["states"])
			if trials == f.trials && trials >= 200 {
				seen.requireVariety(t)
			}
		})
	}
}

func (f family) seeds(t *testing.T) func(yield func(uint64) bool) {
	first, trials, end := uint64(1), f.trials, time.Time{}
	if testing.Short() {
		trials = (trials + 3) / 4
	}
	if soak := os.Getenv("MCHECK_SOAK"); soak != "" {
		total, err := time.ParseDuration(soak)
		if err != nil {
			t.Fatalf("MCHECK_SOAK: %v", err)
		}
		first, trials, end = uint64(time.Now().UnixMicro()), 1, time.Now().Add(total/time.Duration(len(families)))
	} else if seed := os.Getenv("MCHECK_SEED"); seed != "" {
		var err error
		first, err = strconv.ParseUint(seed, 10, 64)
		if err != nil {
			t.Fatalf("MCHECK_SEED: %v", err)
		}
		trials = 1
	}
	return func(yield func(uint64) bool) {
		for i := 0; (i < trials || time.Now().Before(end)) && yield(first+uint64(i)); i++ {
		}
	}
}

// tryAll tries each of the family's seeds, and returns what came of them.
func (f family) tryAll(t *testing.T, try func(t *testing.T, seed uint64, seen tally) error) (seen tally, trials int) {
	seen = tally{}
	for seed := range f.seeds(t) {
		if err := try(t, seed, seen); err != nil {
			t.Fatalf("MCHECK_SEED=%d: %v", seed, err)
		}
		trials++
	}
	if trials == 0 {
		t.Fatal("no trial was run")
	}
	return seen, trials
}

// draw makes models until one is of the family's size.
func (f family) draw(d *dice) *trial {
	for {
		if c := f.make(d, f.size); c.graph != nil && len(c.nodes) >= f.size.least {
			return c
		}
	}
}

func (f family) try(t *testing.T, seed uint64, seen tally) error {
	d := givenText(dice(seed), f.name)
	c := f.draw(&d)
	in, err := c.configure()
	if err != nil {
		return err
	}
	seen["states"] += len(c.nodes)
	asked, most, shuffled := selections, len(modes), shuffledModes(&d)
	switch {
	case f.size == small:
		asked, most = [][]string{oneOf(&d, selections...)}, 1+count(d.oneIn(2))
	case f.size == huge && !soaking():
		asked, most, shuffled = [][]string{oneOf(&d, selections...)}, 3, modes
	case !soaking():
		most = 1 + (len(modes)-1)/len(selections)
	}
	for _, selection := range asked {
		o := c.randomOptions(&d, selection, f.size)
		err := c.expect(o).run(t, in, shuffled, most, seen)
		shuffled = slices.Concat(shuffled[:1], shuffled[most:], shuffled[1:most])
		if err != nil {
			return fmt.Errorf("%w\noptions: %+v\nmodel of %d states, bounded %v: %v %+v", err, o, len(c.nodes), c.bounded, c.settings, c.about)
		}
	}
	return nil
}

// shuffledModes keeps the first in its place, since it sets the standard for the others.
func shuffledModes(d *dice) []mode {
	shuffled := slices.Clone(modes)
	for i := 2; i < len(shuffled); i++ {
		j := d.between(1, i)
		shuffled[i], shuffled[j] = shuffled[j], shuffled[i]
	}
	return shuffled
}

// configure gives a limit, which saves asking the system for one.
func (c *trial) configure() (*checker.Instance, error) {
	return c.model.ConfigureWithin(context.Background(), c.settings, 16<<30)
}

func (c *trial) randomOptions(d *dice, selection []string, s size) checker.Options {
	o := checker.Options{Properties: selection, MaxMemory: 16 << 30}
	if s == small && slices.Contains(selection, "usual") && d.oneIn(2) {
		o.Measures = []string{"measure"}
	}
	switch whole := c.whole(); d.below(16) {
	case 0, 1:
		o.MaxDepth = d.between(1, 1+whole.depth[whole.order[len(c.nodes)-1]])
	case 2, 3:
		o.MaxStates = oneOf(d, d.between(1, len(c.nodes)), d.between(1, len(c.nodes)), max(1, len(c.nodes)-1), len(c.nodes))
	case 4:
		o.FailFast = true
	case 5:
		o.Properties = []string{oneOf(d, selection...)}
	}
	return o
}

// run stops once so many modes have suited the trial.
func (x *expectation) run(t *testing.T, in *checker.Instance, modes []mode, most int, seen tally) error {
	var canonical *checker.Result
	for _, m := range modes {
		r, err := m.check(t, x.trial, in, x.options)
		if r == nil && err == nil {
			continue
		}
		if err == nil {
			err = x.compare(m, r)
		}
		if err == nil && m.canonical && canonical != nil && !reflect.DeepEqual(r.Properties, canonical.Properties) {
			err = fmt.Errorf("the verdicts or traces are not those of %s:\n%+v\n%+v", modes[0].name, r.Properties, canonical.Properties)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", m.name, err)
		}
		if m.canonical && canonical == nil {
			canonical = r
			seen.add(r)
		}
		most--
		if most == 0 {
			break
		}
	}
	return nil
}

// tally counts verdicts, since agreement on one answer alone would show little.
type tally map[string]int

func (seen tally) add(r *checker.Result) {
	for _, j := range r.Properties {
		seen[j.Name+" "+string(j.Verdict)]++
	}
}

func (seen tally) requireVariety(t *testing.T) {
	for _, name := range slices.Concat(selections...) {
		for _, verdict := range []checker.Verdict{checker.Holds, checker.Violated, checker.Unknown} {
			if key := name + " " + string(verdict); seen[key] == 0 && key != "true violated" {
				t.Errorf("no trial ended as %q", key)
			}
		}
	}
}
