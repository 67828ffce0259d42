package checker_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
	"mcheck/traces"
)

// mistake returns the error of a model that is at fault.
func mistake(t *testing.T, b build, o checker.Options) *checker.ModelError {
	t.Helper()
	r, err := attempt(b, o)
	fault, ok := errors.AsType[*checker.ModelError](err)
	if !ok {
		t.Fatalf("got %+v and %v, want a mistake in the model", r, err)
	}
	return fault
}

// wantPlace checks that an error points at a line of this file with some text.
func wantPlace(t *testing.T, err *checker.ModelError, text string) {
	t.Helper()
	source, _ := os.ReadFile("mistakes_test.go")
	if !strings.HasSuffix(err.File, "/mistakes_test.go") || !strings.Contains(strings.Split(string(source), "\n")[err.Line-1], text) {
		t.Errorf("%v: it should point at the line with %q", err, text)
	}
}

type tally struct {
	N, Picked int
	Votes     map[int]bool
}

// subject is a model that counts to three in one of the two layers, with room for mistakes.
type subject struct {
	guard     func(*tally)
	step      func(*tally)
	invariant func(*tally)
}

func (m subject) layers(t *testing.T, test func(*testing.T, build)) {
	call := func(f func(*tally), s *tally) bool {
		if f != nil {
			f(s)
		}
		return true
	}
	initial := tally{Votes: map[int]bool{1: true, 2: true}}
	when := func(s *tally) bool { return call(m.guard, s) && s.N < 3 }
	do := func(s *tally) {
		call(m.step, s)
		s.N++
	}
	t.Run("plain", func(t *testing.T) {
		sys := checker.New(initial)
		sys.Action("count", checker.Obligatory, when, do)
		sys.Require(properties.Invariant("sane", func(s *tally) bool { return call(m.invariant, s) }))
		test(t, just(sys))
	})
	t.Run("process", func(t *testing.T) {
		test(t, func(s *checker.Settings) checker.Checkable {
			type me = *process.Self[tally, int]
			sys := process.New[int](s)
			role := process.NewRole(sys, "p", 1, initial)
			role.Action("count", process.Obligatory, func(p me) bool { return when(p.State) }, func(p me) { do(p.State) })
			sys.Require(properties.Invariant("sane", func(w *process.World) bool { return call(m.invariant, role.State(w, 0)) }))
			return sys
		})
	})
}

func TestAPanicComesWithItsPlaceAndTheRunUpToIt(t *testing.T) {
	overrun := func(s *tally) { _ = []int{0, 0}[s.N] }
	for culprit, m := range map[string]subject{`action "count"`: {step: overrun}, `"count"`: {guard: overrun}, `property "sane"`: {invariant: overrun}} {
		m.layers(t, func(t *testing.T, b build) {
			for _, search := range []checker.Search{checker.BreadthFirst, checker.DepthFirst} {
				err := mistake(t, b, checker.Options{Search: search})
				wantText(t, err, culprit, "index out of range")
				wantPlace(t, err, "overrun :=")
				if err.Trace == nil || len(err.Trace.Steps) != 2 || err.Trace.Outcome != traces.Failure {
					t.Errorf("%v: the trace is %+v, want the two steps before it", err, err.Trace)
				}
			}
		})
	}
}

func anyKey(m map[int]bool) int {
	for key := range m {
		return key
	}
	return 0
}

// impurities are the ways in which a number can fail to be a function of the state.
func impurities() map[string]func(*tally) int {
	var calls atomic.Int64
	began := time.Now()
	return map[string]func(*tally) int{
		"counter": func(*tally) int { return int(calls.Add(1)) },
		"time": func(*tally) int {
			for now := time.Since(began); now == time.Since(began); { // some clocks are coarse
			}
			return int(time.Since(began))
		},
		"rand":             func(*tally) int { return rand.IntN(2) },
		"map in the state": func(s *tally) int { return anyKey(s.Votes) },
		"map of its own":   func(*tally) int { return anyKey(map[int]bool{1: true, 2: true, 3: true, 4: true, 5: true}) },
	}
}

func TestAStepThatIsNotAFunctionIsRefused(t *testing.T) {
	for name, pick := range impurities() {
		t.Run(name, func(t *testing.T) {
			subject{step: func(s *tally) { s.Picked = pick(s) }}.layers(t, func(t *testing.T, b build) {
				err := mistake(t, b, checker.Options{})
				wantText(t, err, `action "count"`, "not a function of its state")
				wantPlace(t, err, `Action("count"`)
			})
		})
	}
}

// Here the step is a function for a long time, and only ranges over a map once it has two entries.
func TestMapOrderIsCaughtWhenItFirstMatters(t *testing.T) {
	for _, late := range []int{2, 100, 3000} {
		sys := checker.New(tally{})
		sys.Action("count", checker.Obligatory, func(s *tally) bool { return s.N <= late }, func(s *tally) {
			s.Picked = anyKey(s.Votes)
			s.N++
			if s.N == late {
				s.Votes[1], s.Votes[2] = true, true
			}
		})
		sys.Require(properties.Invariant("true", always[tally]))
		wantText(t, errOf(attempt(just(sys), checker.Options{})), `action "count"`, "not a function")
	}
}

func TestACoinTossedInOneStateOfATinyModelIsCaught(t *testing.T) {
	toss := func(s *tally) {
		clear(s.Votes)
		if s.N == 2 {
			s.Picked = rand.IntN(2)
		}
	}
	subject{step: toss}.layers(t, func(t *testing.T, b build) {
		wantText(t, errOf(attempt(b, checker.Options{})), `action "count"`, "not a function")
	})
}

func errOf(_ *checker.Result, err error) error { return err }

// A guard that is wrongly false just once hides all that lies behind it.
func TestAGuardThatIsNotAFunctionIsRefused(t *testing.T) {
	for _, first := range []bool{false, true} {
		var calls atomic.Int64
		flicker := func() bool { return calls.Add(1)%2 == 1 == first }
		sys := checker.New(0)
		sys.Action("go", checker.Optional, func(s *int) bool { return *s == 0 && flicker() }, func(s *int) { *s = 1 })
		sys.Require(properties.Invariant("true", always[int]))
		wantText(t, errOf(attempt(just(sys), checker.Options{})), `action "go"`, "not a function")
		calls.Store(0)
		wantText(t, errOf(attempt(pair(func(r *process.Role[tally, tally]) {
			r.Action("go", process.Optional, func(p peer) bool { return p.ID == 0 && flicker() }, nil)
		}), checker.Options{})), `action "go"`, "not a function")
		calls.Store(0)
		wantText(t, errOf(attempt(pair(func(r *process.Role[tally, tally]) {
			r.Action("go", process.Optional, nil, nil).When(func(*process.World) bool { return flicker() })
		}), checker.Options{})), `action "go"`, "not a function")
	}
}

// The condition is rerun on copies of the world, in which it must find the same state.
func TestAStopConditionMayReadTheState(t *testing.T) {
	r := check(t, pair(func(r *process.Role[tally, tally]) {
		r.Action("count", process.Optional, nil, func(p peer) { p.State.N++ })
		r.System().StopWhen(func(w *process.World) bool { return r.State(w, 0).N+r.State(w, 1).N == 2 })
	}), checker.Options{})
	want(t, r.States, 6)
}

type peer = *process.Self[tally, tally]

// pair returns a model of two processes.
func pair(define func(*process.Role[tally, tally])) build {
	return func(s *checker.Settings) checker.Checkable {
		sys := process.New[tally](s)
		role := process.NewRole(sys, "p", 2, tally{})
		define(role)
		sys.Require(properties.Invariant("true", always[process.World]))
		return sys
	}
}

func TestEveryKindOfHandlerMustBeAFunction(t *testing.T) {
	type role = *process.Role[tally, tally]
	votes := tally{Votes: map[int]bool{0: true, 1: true}}
	var calls atomic.Int64
	counter := func() int { return int(calls.Add(1)) }
	ignore := func(peer, process.ID, tally) {}
	for culprit, define := range map[string]func(role){
		"the Receive handler": func(r role) {
			r.Start(func(p peer) { p.Send(1, votes) })
			r.Receive(func(p peer, _ process.ID, m tally) { p.State.Picked = anyKey(m.Votes) })
		},
		"the Start handler": func(r role) {
			r.Start(func(p peer) { p.Send(process.ID(anyKey(votes.Votes)), tally{N: counter()}) })
			r.Receive(ignore)
		},
		"the Recover handler":  func(r role) { r.Recover(func(p peer) { p.State.N = counter() }) },
		"the Durable function": func(r role) { r.Durable(func(fresh, _ *tally) { fresh.N = counter() }) },
		`action "tick"`: func(r role) {
			r.System().Global("tick", process.Optional, nil, func(w *process.World, _ *checker.Step) { r.State(w, 0).N = counter() })
		},
		`observer "second"`: func(r role) {
			process.Observe(r.System(), "first", 0, func(*int, *process.Event[tally, struct{}]) {})
			process.Observe(r.System(), "second", 0, func(h *int, _ *process.Event[tally, struct{}]) { *h = counter() })
		},
	} {
		wantText(t, errOf(attempt(pair(define), checker.Options{MaxStates: 1000}, "crashes=1", "recoveries=1")), culprit, "not a function")
	}
}

func TestAGlobalStepMustNotRangeOverAMap(t *testing.T) {
	// The map gets its second entry at the third tick, when steps are no longer rerun many times.
	for range 20 {
		wantText(t, errOf(attempt(pair(func(r *process.Role[tally, tally]) {
			r.System().Global("tick", process.Optional, func(w *process.World) bool { return r.State(w, 0).N < 3 }, func(w *process.World, _ *checker.Step) {
				s := r.State(w, 0)
				s.Picked, s.Votes[s.N], s.N = anyKey(s.Votes), true, s.N+1
			})
		}), checker.Options{})), `action "tick"`, "not a function")
	}
}

func TestGuardsAndPropertiesMayOnlyLook(t *testing.T) {
	for name, change := range map[string]func(*tally){
		"a field":       func(s *tally) { s.Picked = 7 },
		"a map":         func(s *tally) { s.Votes[3] = true },
		"only at first": func(s *tally) { s.Picked += max(1-s.N, 0) },
		"only at last":  func(s *tally) { s.Picked += s.N / 3 },
	} {
		t.Run(name, func(t *testing.T) {
			subject{guard: change}.layers(t, func(t *testing.T, b build) {
				wantText(t, mistake(t, b, checker.Options{}), `action "count"`, "changes the state")
			})
			subject{invariant: change}.layers(t, func(t *testing.T, b build) {
				wantText(t, mistake(t, b, checker.Options{}), `property "sane"`, "changes the state")
			})
		})
	}
}

// A change in one state of thousands must not leak into the steps from it, and so hide states.
func TestARareChangeHidesNothing(t *testing.T) {
	const end, odd = 3000, 2500
	skip := func(s *int) bool {
		if *s == odd {
			*s = end
		}
		return true
	}
	for _, inGuard := range []bool{false, true} {
		sys := checker.New(0)
		sys.Action("count", checker.Obligatory, func(s *int) bool { return (!inGuard || skip(s)) && *s < end }, func(s *int) { *s++ })
		sys.Require(
			properties.Invariant("meddles", func(s *int) bool { return inGuard || skip(s) }),
			properties.Invariant("stays-low", func(s *int) bool { return *s != odd+1 }),
		)
		r, err := attempt(just(sys), checker.Options{})
		if err == nil {
			want(t, r.Property("stays-low").Verdict, checker.Violated)
		} else {
			wantText(t, err, "changes the state")
		}
	}
}

func TestAStepThatNeverReturnsIsLeftAtTheTimeout(t *testing.T) {
	release := make(chan struct{})
	t.Cleanup(func() { close(release) })
	subject{step: func(s *tally) {
		if s.N == 2 {
			<-release
		}
	}}.layers(t, func(t *testing.T, b build) {
		t.Parallel()
		j := check(t, b, checker.Options{Timeout: time.Second}).Property("sane")
		want(t, j.Verdict, checker.Unknown)
		want(t, j.Cause, checker.TimeLimit)
		wantText(t, errors.New(j.Reason), `action "count"`, "mistakes_test.go", "had not returned")
	})
}

func TestAStateThatCannotBeCopiedIsRefused(t *testing.T) {
	type state struct {
		A, B map[int]int
		P, Q *int
		Any  any
	}
	for problem, do := range map[string]func(*state){
		"state.B is shared with state.A": func(s *state) { s.B = s.A },
		"state.Q is shared with state.P": func(s *state) { s.P = new(int); s.Q = s.P },
		"state.Any holds a func":         func(s *state) { s.Any = func() {} },
	} {
		sys := checker.New(state{A: map[int]int{}})
		sys.Action("spoil", checker.Optional, nil, do)
		sys.Require(properties.Invariant("true", always[state]))
		wantText(t, mistake(t, just(sys), checker.Options{}), `action "spoil"`, problem)
	}
}

func TestMisusesOfAStepAreNamed(t *testing.T) {
	for problem, do := range map[string]func(peer){
		"chooses among nothing":     func(p peer) { p.Choose(0) },
		"which is not declared":     func(p peer) { p.Assert("typo", true) },
		"2, which does not exist":   func(p peer) { p.Send(2, tally{}) },
		"has no Receive handler":    func(p peer) { p.Send(1, tally{}) },
		"holds only the IDs 0 to 6": func(peer) { checker.SetOf(64) },
	} {
		err := mistake(t, pair(func(r *process.Role[tally, tally]) { r.Action("go", process.Optional, nil, do) }), checker.Options{})
		wantText(t, err, `action "go"`, problem)
		wantPlace(t, err, problem)
	}
}
