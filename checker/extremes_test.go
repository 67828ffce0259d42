package checker_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"time"

	"mcheck/checker"
	"mcheck/checker/internal/mem"
	"mcheck/checker/process"
	"mcheck/internal/strain"
	"mcheck/properties"
)

// fan has n initial states, and each takes one step.
func fan(n int, step func(int)) build {
	sys := checker.New[int]()
	sys.Initial(func(c *checker.Step) int { return c.Choose(n) })
	sys.Action("go", checker.Optional, func(s *int) bool { return *s < n }, func(s *int) {
		step(*s)
		*s += n
	})
	sys.Require(properties.Invariant("true", always[int]))
	return just(sys)
}

// t.Fatal in a model is such a call.
func TestAFunctionThatEndsItsGoroutineIsNamed(t *testing.T) {
	quitting := fan(5000, func(s int) {
		if s > 4000 {
			runtime.Goexit()
		}
	})
	for _, o := range []checker.Options{{Workers: 1}, {Workers: 2}, {Workers: 8}, {Search: checker.Random, Workers: 2}} {
		wantText(t, mistake(t, quitting, o), `action "go"`, "runtime.Goexit", "extremes_test.go")
	}
	sys := checker.New(0)
	sys.Require(properties.Invariant("positive", func(n *int) bool { return *n > 0 }).Explain(func(*int) string {
		runtime.Goexit()
		return ""
	}))
	wantText(t, mistake(t, just(sys), checker.Options{}), `property "positive"`, "runtime.Goexit")
}

func TestAPanicWithAnyValueIsAMistake(t *testing.T) {
	for _, value := range []any{os.Interrupt, nil, (*os.PathError)(nil), struct{}{}} {
		wantText(t, mistake(t, fan(1, func(int) { panic(value) }), checker.Options{}), `action "go" panicked`)
	}
}

func TestASearchThatWasLeftEndsWhenItsStepReturns(t *testing.T) {
	before, release := runtime.NumGoroutine(), make(chan struct{})
	ctx, cancel := context.WithCancel(t.Context())
	in, _ := checker.Model{Name: "test", Build: fan(5000, func(s int) {
		if s == 4000 {
			cancel()
			<-release
		}
	})}.Configure(nil)
	r, err := in.Check(ctx, checker.Options{Workers: 3})
	want(t, err, nil)
	want(t, r.Cause, checker.Interrupted)
	want(t, runtime.NumGoroutine() > before, true)
	close(release)
	for began := time.Now(); runtime.NumGoroutine() > before; time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > 10*time.Second {
			t.Fatal("its goroutines are still there")
		}
	}
}

func TestOnDiskAViolationComesBeforeThePanicThatItCauses(t *testing.T) {
	sys := checker.New(0)
	sys.Action("count", checker.Obligatory, nil, func(n *int) { *n += 1 + 0/(300-*n) })
	sys.Require(properties.Invariant("no-zero-divisor", func(n *int) bool { return *n != 300 }))
	in, _ := checker.Model{Name: "test", Build: just(sys)}.Configure(nil)
	r, err := in.Check(strain.HoldingOnly(t.Context(), 50), keptIn(t.TempDir(), checker.Options{}))
	if err != nil {
		t.Fatal(err)
	}
	want(t, summary(t, r), summary(t, check(t, just(sys), checker.Options{})))
}

func TestSuddenBranchingFitsInMemory(t *testing.T) {
	const n = 1<<16 - 1
	sys := checker.New(0)
	sys.ActionWith("descend", checker.Optional, func(s *int) bool { return *s < n/2 }, func(s *int, c *checker.Step) { *s = 2**s + 1 + c.Choose(2) })
	sys.ActionWith("scatter", checker.Optional, func(s *int) bool { return *s >= n-150 }, func(s *int, c *checker.Step) { *s = c.Choose(n / 2) })
	sys.Require(properties.Invariant("true", always[int]))
	debug.FreeOSMemory()
	r := check(t, just(sys), checker.Options{Workers: 1, MaxMemory: mem.Program() + 128<<20})
	want(t, r.Cause, "")
	want(t, r.States, n)
}

// meddler counts to 2,000, and once on the way its invariant changes a process's state.
func meddler(idle int) build {
	return func(s *checker.Settings) checker.Checkable {
		type node struct{ N int }
		sys := process.New[int](s)
		role := process.NewRole(sys, "p", 1+idle, node{})
		role.Action("count", process.Obligatory, func(p *process.Self[node, int]) bool { return p.ID == 0 && p.State.N < 2000 }, func(p *process.Self[node, int]) {
			p.State.N++
			if p.State.N == 1500 {
				p.Broadcast(0)
			}
		})
		role.Receive(func(p *process.Self[node, int], _ process.ID, _ int) {})
		sys.Require(properties.Invariant("meddles", func(w *process.World) bool {
			if n := role.State(w, 0); n.N == 1000 {
				n.N = 0
			}
			return true
		}))
		return sys
	}
}

func TestAChangedViewIsNotForgottenWhenKeysWiden(t *testing.T) {
	wantText(t, mistake(t, meddler(60), checker.Options{MaxStates: 1600}), "changes the state")
}

func TestAChangedViewIsNotForgottenByResuming(t *testing.T) {
	o := keptIn(t.TempDir(), checker.Options{MaxDepth: 1200})
	wantText(t, mistake(t, meddler(0), o), "changes the state")
	o.MaxDepth = 0
	wantText(t, mistake(t, meddler(0), o), "changes the state")
}

func TestALastChangeThatFitsNoKeyIsAMistake(t *testing.T) {
	sys := checker.New([3]int{})
	sys.Action("count", checker.Obligatory, func(s *[3]int) bool { return s[0] < 1000 }, func(s *[3]int) { s[0]++ })
	sys.Require(properties.NoDeadlock("ends", func(s *[3]int) bool {
		s[1], s[2] = math.MaxInt, math.MaxInt
		return true
	}))
	wantText(t, mistake(t, just(sys), checker.Options{}), "changes the state")
}

func TestMoreMemoryDoesNotBringBackAGraphThatWasGivenUp(t *testing.T) {
	in, _ := checker.Model{Name: "test", Build: relay}.Configure(map[string]string{"n": "3"})
	o := keptIn(t.TempDir(), checker.Options{MaxDepth: 10})
	_, err := in.Check(strain.HoldingOnly(t.Context(), 20), o)
	want(t, err, nil)
	o.MaxDepth = 0
	r := check(t, relay, o, "n=3")
	want(t, r.States, 6*6*6)
	want(t, r.Property("finishes").Verdict, checker.Unknown)
	wantText(t, errors.New(r.Property("finishes").Reason), "an earlier run", "another directory")
}

// ledger has 2^n states, and its keys grow by so many words with each level.
func ledger(n, words int) build {
	type state struct {
		Set     uint
		Ballast []uint64
	}
	sys := checker.New(state{Ballast: make([]uint64, n*words)})
	for i := range n {
		sys.Action(fmt.Sprint("set", i), checker.Obligatory, func(s *state) bool { return s.Set>>i&1 == 0 }, func(s *state) {
			for j := range words {
				s.Ballast[bits.OnesCount(s.Set)*words+j] = math.MaxUint64
			}
			s.Set |= 1 << i
		})
	}
	sys.Require(properties.Invariant("true", always[state]), properties.Reachable("full", func(s *state) bool { return s.Set == 1<<n-1 }))
	return just(sys)
}

func TestKeysWidenOnDiskAndBetweenRuns(t *testing.T) {
	unbroken := check(t, ledger(10, 1), checker.Options{})
	want(t, unbroken.States, 1<<10)
	in, _ := checker.Model{Name: "test", Build: ledger(10, 1)}.Configure(nil)
	o := keptIn(t.TempDir(), checker.Options{})
	for i, limit := range []int{30, 200, 500, 1000, 0} {
		o.MaxStates, o.Workers = limit, 1+i%3
		r, err := in.Check(strain.HoldingOnly(t.Context(), []int{5, 0, 100}[i%3]+i/4*7), o)
		want(t, err, nil)
		if limit == 0 {
			want(t, summary(t, r), summary(t, unbroken))
		}
	}
}

func TestWideKeysGoToDiskWithinTheLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("it fills some tens of megabytes")
	}
	debug.FreeOSMemory()
	r := check(t, ledger(14, 12), keptIn(t.TempDir(), checker.Options{MaxMemory: mem.Program() + 32<<20, Workers: 2}))
	want(t, r.Cause, "")
	want(t, r.States, 1<<14)
}

func TestSeveralChecksOfOneInstanceAtOnce(t *testing.T) {
	in, _ := checker.Model{Name: "test", Build: relay}.Configure(map[string]string{"n": "4", "top": "4"})
	alone := summary(t, check(t, relay, checker.Options{}, "n=4", "top=4"))
	var checks sync.WaitGroup
	for i := range 4 {
		checks.Go(func() {
			r, err := in.Check(t.Context(), checker.Options{Workers: 1 + i})
			want(t, err, nil)
			if err == nil {
				want(t, summary(t, r), alone)
			}
		})
	}
	checks.Wait()
}

// A few states have thousands of successors, so rounds are cut short.
func TestRoundsThatAreCutShortChangeNothing(t *testing.T) {
	const n, outcomes = 3000, 9000
	type state struct{ Start, Choice int }
	sys := checker.New[state]()
	sys.Initial(func(c *checker.Step) state { return state{Start: c.Choose(n)} })
	heavy := func(s *state) bool { return s.Start > 1500 && s.Start%100 == 0 && s.Choice == 0 }
	sys.ActionWith("scatter", checker.Obligatory, heavy, func(s *state, c *checker.Step) { s.Choice = 1 + c.Choose(outcomes) })
	last := func(s *state) bool { return *s == state{n - 100, outcomes} }
	sys.Require(properties.Invariant("true", always[state]), properties.Reachable("last", last), properties.Eventually("rests", func(s *state) bool { return !heavy(s) }))
	for _, names := range [][]string{nil, {"true", "last"}} {
		for _, workers := range []int{1, 64} {
			r := check(t, just(sys), checker.Options{Properties: names, Workers: workers, MaxMemory: mem.Program() + 512<<20})
			want(t, r.States, n+14*outcomes)
			want(t, r.Verdict(), checker.Holds)
			want(t, len(r.Property("last").Trace.Steps), 1)
		}
	}
}

func TestSeventyProcessesPassAToken(t *testing.T) {
	const n = 70
	r := check(t, func(s *checker.Settings) checker.Checkable {
		type self = process.Self[bool, struct{}]
		sys := process.New[struct{}](s)
		ring := process.NewRole(sys, "p", n, false)
		ring.Action("begin", process.Obligatory, func(p *self) bool { return p.ID%35 == 0 && !*p.State }, func(p *self) {
			*p.State = true
			p.Send(p.ID+1, struct{}{})
		})
		ring.Receive(func(p *self, _ process.ID, m struct{}) {
			if (p.ID+1)%35 != 0 {
				p.Send(p.ID+1, m)
			}
		})
		sys.Require(properties.Invariant("true", always[process.World]))
		return sys
	}, checker.Options{})
	want(t, r.States, 36*36) // each of two tokens is not made yet, in one of 34 channels, or spent
}

func TestAStateOfNoSize(t *testing.T) {
	sys := checker.New(struct{}{})
	sys.Action("stay", checker.Obligatory, nil, func(*struct{}) {})
	sys.Require(properties.Eventually("never", func(*struct{}) bool { return false }))
	o := keptIn(t.TempDir(), checker.Options{})
	for range 2 {
		r := check(t, just(sys), o)
		want(t, r.States, 1)
		want(t, r.Verdict(), checker.Violated)
	}
}

func TestInterruptedAgainAndAgainOnDiskAndOff(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, m := range []struct {
		build    build
		settings map[string]string
		names    []string
		capacity int
	}{
		{relay, map[string]string{"n": "4", "top": "7"}, nil, 0},
		{relay, map[string]string{"n": "4", "top": "7"}, []string{"true", "done"}, 2000},
		{ledger(12, 1), nil, nil, 1000},
	} {
		in, _ := checker.Model{Name: "test", Build: m.build}.Configure(m.settings)
		o := checker.Options{Properties: m.names}
		unbroken, err := in.Check(t.Context(), o)
		want(t, err, nil)
		o = keptIn(t.TempDir(), o)
		for span := time.Millisecond; ; span += span / 3 {
			o.Timeout, o.Workers = 1+time.Duration(random.Int64N(int64(span))), 1+random.IntN(4)
			r, err := in.Check(strain.HoldingOnly(t.Context(), random.IntN(2)*m.capacity), o)
			if err != nil {
				t.Fatal(err)
			}
			if !slices.ContainsFunc(r.Properties, func(j checker.Judgement) bool { return j.Verdict == checker.Unknown }) {
				want(t, r.States, unbroken.States)
				break
			}
		}
		o.Timeout = 0
		r, err := in.Check(t.Context(), o)
		want(t, err, nil)
		want(t, summary(t, r), summary(t, unbroken))
	}
}

// The ballast stands for the tables of a model's values, which grow as the search goes on.
func TestOnDiskTheSearchYieldsMemoryToTheModel(t *testing.T) {
	if testing.Short() {
		t.Skip("it fills some tens of megabytes")
	}
	const side = 2400
	var ballast [side][]byte
	sys := checker.New([2]int{})
	sys.Action("right", checker.Optional, func(s *[2]int) bool { return s[0] < side-1 }, func(s *[2]int) { s[0]++ })
	sys.Action("up", checker.Optional, func(s *[2]int) bool { return s[1] < side-1 }, func(s *[2]int) {
		s[1]++
		if s[0] == side-1 && s[1] > 500 && ballast[s[1]] == nil {
			ballast[s[1]] = make([]byte, 6<<10)
		}
	})
	sys.Require(properties.Invariant("true", always[[2]int]))
	debug.FreeOSMemory()
	r := check(t, just(sys), keptIn(t.TempDir(), checker.Options{MaxMemory: mem.Program() + 36<<20, Workers: 1}))
	want(t, r.Cause, "")
	want(t, r.States, side*side)
}
