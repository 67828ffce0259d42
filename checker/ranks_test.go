package checker_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"mcheck/checker"
	"mcheck/internal/ranks"
	"mcheck/properties"
)

// rank is what one rank is asked to check.
type rank struct {
	ctx      context.Context
	build    build
	settings map[string]string
	checker.Options
}

// onRanks runs a check as the command does, and returns what rank 0 would report.
func onRanks(t *testing.T, groups []*ranks.Group, b build, o checker.Options, vary func(number int, r *rank)) (*checker.Result, error) {
	results, errs := make([]*checker.Result, len(groups)), make([]error, len(groups))
	var running sync.WaitGroup
	for i, g := range groups {
		r := rank{ctx: t.Context(), build: b, Options: o}
		r.Fingerprint, r.Workers = "the test", 1
		if vary != nil {
			vary(i, &r)
		}
		running.Go(func() {
			in, err := checker.Model{Name: "test", Build: r.build}.Configure(r.settings)
			if err == nil {
				results[i], err = in.Check(ranks.With(r.ctx, g), r.Options)
			}
			if errors.Is(err, ranks.ErrLeft) {
				err = nil
			}
			_, errs[i] = g.Close(err)
		})
	}
	running.Wait()
	return results[0], errs[0]
}

func onLast(change func(*rank)) func(int, *rank) {
	return func(number int, r *rank) {
		if number == 1 {
			change(r)
		}
	}
}

// twoChains has two runs of so many steps. With two ranks, each expands one of them.
func twoChains(length int, step func(*lazy), good func(*lazy) bool) build {
	return func(*checker.Settings) checker.Checkable {
		sys := checker.New(lazy{}, lazy{Bad: true})
		sys.Action("step", checker.Optional, func(s *lazy) bool { return s.N < length }, func(s *lazy) {
			s.N++
			step(s)
		})
		sys.Require(properties.Invariant("fine", good))
		return sys
	}
}

// unsampled is a place in a chain that no digest looks at.
const unsampled = 203

// once calls f at one step of the second chain.
func once(f func()) build {
	return twoChains(300, func(s *lazy) {
		if s.Bad && s.N == unsampled {
			f()
		}
	}, always[lazy])
}

func TestRanksThatDifferAreRefused(t *testing.T) {
	t.Parallel()
	for problem, change := range map[string]func(*rank){
		`the setting top: rank 0 has "3", and rank 1 has "4"`: func(r *rank) { r.settings = map[string]string{"top": "4"} },
		"on rank 1: unknown": func(r *rank) { r.settings = map[string]string{"colour": "red"} },
	} {
		_, err := onRanks(t, ranks.InProcess(2), relay, checker.Options{}, onLast(change))
		wantText(t, err, problem)
	}
	groups := ranks.InProcess(2)
	groups[1].Version = "later"
	_, err := onRanks(t, groups, relay, checker.Options{}, nil)
	wantText(t, err, "differ in the version of mcheck")

	shorter := onLast(func(r *rank) { r.build = twoChains(20, func(*lazy) {}, always[lazy]) })
	_, err = onRanks(t, ranks.InProcess(2), once(func() {}), checker.Options{}, shorter)
	wantText(t, err, "other states, steps or answers on rank 1")
}

func TestRanksShareEveryOptionThatIsNotTheirOwn(t *testing.T) {
	t.Parallel()
	own := []string{"Workers", "MaxMemory", "Timeout", "Progress", "Seed"} // all take the seed of rank 0
	shared := map[string]struct {
		other any
		name  string
	}{
		"Properties":  {[]string{"true"}, "the properties"},
		"LTL":         {"G true", "the formula"},
		"Measures":    {[]string{"steps"}, "the measures"},
		"Search":      {checker.Random, "--search"},
		"FailFast":    {true, "--fail-fast"},
		"Symmetry":    {true, "symmetry"},
		"Stats":       {true, "--stats"},
		"MaxStates":   {3, "--max-states"},
		"MaxDepth":    {3, "--max-depth"},
		"Checkpoint":  {t.TempDir(), "--checkpoint"},
		"Fingerprint": {"another", "model code"},
	}
	measured := func(*checker.Settings) checker.Checkable {
		sys := tallying(2, 2)
		sys.Require(properties.Invariant("true", always[tallies]))
		every := func(properties.Step[tallies]) bool { return true }
		sys.Measure(properties.Measure[tallies]{Name: "steps", From: every, To: every, Count: func(properties.Step[tallies]) int { return 1 }})
		return sys
	}
	for field := range reflect.TypeFor[checker.Options]().Fields() {
		c, isShared := shared[field.Name]
		if isShared == slices.Contains(own, field.Name) {
			t.Errorf("Options.%s must be either compared between ranks, or each rank's own", field.Name)
		} else if isShared {
			change := func(r *rank) {
				reflect.ValueOf(&r.Options).Elem().FieldByIndex(field.Index).Set(reflect.ValueOf(c.other))
			}
			_, err := onRanks(t, ranks.InProcess(2), measured, checker.Options{LTL: "F true"}, onLast(change))
			wantText(t, err, "differ in "+c.name)
		}
	}
}

func TestRanksLeaveLivenessUnknown(t *testing.T) {
	t.Parallel()
	r, err := onRanks(t, ranks.InProcess(3), relay, checker.Options{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	want(t, r.States, 6*6)
	want(t, r.Property("true").Verdict, checker.Holds)
	want(t, r.Property("finishes").Verdict, checker.Unknown)
	want(t, r.Property("finishes").Cause, checker.Unsupported)
}

func TestAFaultOnOneRankEndsAll(t *testing.T) {
	t.Parallel()
	_, err := onRanks(t, ranks.InProcess(2), once(func() { panic("out of luck") }), checker.Options{}, nil)
	wantText(t, err, "out of luck")
	if fault, _ := errors.AsType[*checker.ModelError](err); fault == nil || fault.Trace == nil || len(fault.Trace.Steps) != unsampled-1 {
		t.Errorf("the fault %v lacks the run that leads there", err)
	}
}

func TestALimitOnOneRankEndsAll(t *testing.T) {
	t.Parallel()
	ends := func(cause checker.Cause, b build, change func(*rank)) {
		t.Helper()
		r, err := onRanks(t, ranks.InProcess(2), b, checker.Options{}, onLast(change))
		if err != nil {
			t.Fatal(err)
		}
		want(t, r.Verdict(), checker.Unknown)
		want(t, r.Cause, cause)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	ends(checker.Interrupted, once(interrupt), func(r *rank) { r.ctx = ctx })
	ends(checker.MemoryLimit, odometer, func(r *rank) { r.MaxMemory = 1 << 20 })
	released := make(chan struct{})
	defer close(released)
	hangs := once(func() { <-released })
	ends(checker.TimeLimit, once(func() {}), func(r *rank) { r.build, r.Timeout = hangs, 200*time.Millisecond })
}

func TestRanksShareWhatTheyKnowOfNil(t *testing.T) {
	t.Parallel()
	b := twoChains(300, func(s *lazy) {
		switch {
		case s.N != unsampled:
			s.List = nil
		case s.Bad:
			s.List = []int{}
		case s.List != nil:
			s.N++
		}
	}, always[lazy])
	_, err := onRanks(t, ranks.InProcess(2), b, checker.Options{}, nil)
	wantText(t, err, "lazy.List", "tells them apart")
}

// garbling is a transport that changes one text on its way in.
type garbling struct {
	ranks.Transport
	from, to string
	done     *atomic.Bool
}

func (g garbling) AllToAll(out [][]byte) [][]byte {
	in := g.Transport.AllToAll(out)
	for i := range in {
		if bytes.Contains(in[i], []byte(g.from)) {
			in[i] = bytes.ReplaceAll(in[i], []byte(g.from), []byte(g.to))
			g.done.Store(true)
		}
	}
	return in
}

func TestTablesThatDisagreeProveNothing(t *testing.T) {
	t.Parallel()
	b := twoChains(300, func(s *lazy) {
		s.List = nil
		if !s.Bad && s.N == unsampled {
			s.List = []int{40, 41, 42, 43, 44}
		}
	}, always[lazy])
	var done atomic.Bool
	transports := ranks.Goroutines(2)
	groups := []*ranks.Group{ranks.NewGroup(transports[0], ""), ranks.NewGroup(garbling{transports[1], "PRTVX", "PRTVZ", &done}, "")}
	_, err := onRanks(t, groups, b, checker.Options{}, nil)
	want(t, done.Load(), true)
	wantText(t, err, "the tables of rank 1 are not those of rank 0")
}

func TestRanksResumeFromTheLastSaveThatAllHaveMade(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	run := func(size, maxStates int) (*checker.Result, error) {
		o := checker.Options{Checkpoint: dir, MaxStates: maxStates, Properties: []string{"true"}}
		return onRanks(t, ranks.InProcess(size), odometer, o, nil)
	}
	manifest := filepath.Join(dir, "rank-1", "checkpoint.json")
	if _, err := run(2, 500); err != nil {
		t.Fatal(err)
	}
	older, err := os.ReadFile(manifest)
	if err != nil {
		t.Fatal(err)
	}
	first, err := run(2, 500) // which only saves once more
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(manifest, older, 0o666); err != nil {
		t.Fatal(err)
	}
	_, err = run(3, 0)
	wantText(t, err, "made with --mpi on 2 ranks")
	_, err = attempt(odometer, checker.Options{Checkpoint: dir, Fingerprint: "the test", Properties: []string{"true"}})
	wantText(t, err, "made with --mpi on 2 ranks")

	r, err := run(2, 0)
	if err != nil {
		t.Fatal(err)
	}
	want(t, r.Resumed, first.Resumed)
	want(t, r.States, 10_000)
	want(t, r.Verdict(), checker.Holds)

	if err := os.RemoveAll(filepath.Dir(manifest)); err != nil {
		t.Fatal(err)
	}
	_, err = run(2, 0)
	wantText(t, err, "the part of rank 1 is missing or out of date")
}
