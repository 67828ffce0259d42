package symbolic_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/internal/strain"
	"mcheck/properties"
)

type (
	system = process.System[int]
	role   = process.Role[int, int]
	self   = process.Self[int, int]
	world  = process.World
)

// ring has three processes, each of which may once send its number on, and adds up what it gets.
func ring(t *testing.T, settings map[string]string, more func(*system, *role)) *checker.Instance {
	t.Helper()
	in, err := checker.Model{Build: func(s *checker.Settings) checker.Checkable {
		sys := process.New[int](s)
		r := process.NewRole(sys, "p", 3, 0)
		r.Action("send", process.Optional, func(p *self) bool { return *p.State%2 == 0 }, func(p *self) {
			*p.State++
			p.Send((p.ID+1)%3, 1+int(p.ID))
		})
		r.Receive(func(p *self, _ process.ID, m int) { *p.State += 2 * m })
		sys.Require(properties.Invariant("true", func(*world) bool { return true }))
		more(sys, r)
		return sys
	}}.Configure(settings)
	if err != nil {
		t.Fatal(err)
	}
	return in
}

var symbolic = checker.Options{Search: checker.Symbolic}

// glance returns a condition that reads a little of a world, and what it reads next depends on what it has seen.
func glance(sys *system, r *role, random *rand.Rand) func(*world) int {
	odd, large := r.Local(func(n *int) bool { return *n%2 == 1 }), r.Local(func(n *int) bool { return *n > 2 })
	bit := map[bool]int{true: 1}
	looks := []func(*world, process.ID) int{
		func(w *world, id process.ID) int { return *r.State(w, id) },
		func(w *world, id process.ID) int { return bit[w.IsUp(id)] },
		func(w *world, id process.ID) int { return bit[odd.At(w, id)] },
		func(w *world, id process.ID) int { return bit[large.At(w, id)] },
		func(w *world, _ process.ID) int { return large.Count(w) },
		func(w *world, _ process.ID) int { return int(odd.IDs(w)) },
		func(w *world, _ process.ID) int { return w.InFlight() },
		func(w *world, _ process.ID) int {
			for m := range sys.InTransit(w) {
				return *m.Message
			}
			return 0
		},
	}
	seed, menu := random.Uint64(), random.Perm(len(looks))[:2]
	return func(w *world) int {
		seen := seed
		for range 3 {
			seen = rand.NewPCG(seen, uint64(looks[menu[seen>>8%2]](w, process.ID(seen>>16%3)))).Uint64()
		}
		return int(seen >> 1)
	}
}

func TestConditionsThatReadLittleAgreeWithBreadthFirstSearch(t *testing.T) {
	verdicts := map[string]int{}
	for seed := range uint64(60) {
		in := ring(t, map[string]string{"crashes": fmt.Sprint(seed % 2), "duplicates": fmt.Sprint(seed / 2 % 2)}, func(sys *system, r *role) {
			random := rand.New(rand.NewPCG(seed, 0))
			for i := range 4 {
				see, odds := glance(sys, r, random), 4+random.IntN(20)
				sys.Require(
					properties.Invariant(fmt.Sprint("state", i), func(w *world) bool { return see(w)%odds != 0 }),
					properties.StepInvariant(fmt.Sprint("step", i), func(s properties.Step[world]) bool {
						return (see(s.Before)/4+see(s.After)/2+s.Sent+len(s.Action))%(4*odds) != 0
					}),
				)
			}
		})
		want, err := in.Check(t.Context(), checker.Options{Search: checker.BreadthFirst, Workers: 1})
		got, err2 := in.Check(strain.Shuffled(t.Context(), seed%3*seed), symbolic)
		if err := errors.Join(err, err2); err != nil {
			t.Fatal(seed, err)
		}
		for i, j := range got.Properties {
			verdicts[j.Name[:4]+string(j.Verdict)]++
			if w := want.Properties[i]; j.Verdict != w.Verdict || j.Trace != nil && len(j.Trace.Steps) != len(w.Trace.Steps) || got.States != want.States {
				t.Fatalf("seed %d: got %+v in %d states, want %+v in %d", seed, j, got.States, w, want.States)
			}
		}
	}
	if len(verdicts) != 5 {
		t.Errorf("too little variety: %v", verdicts)
	}
}

func TestWhatItCannotTakeIsRefusedByName(t *testing.T) {
	for want, more := range map[string]func(*system, *role){
		`observer "spy"`: func(sys *system, _ *role) {
			process.Observe(sys, "spy", 0, func(*int, *process.Event[int, struct{}]) {})
		},
		`global step "tick"`: func(sys *system, _ *role) { sys.Global("tick", process.Optional, nil, func(*world, *checker.Step) {}) },
		"StopWhen":           func(sys *system, _ *role) { sys.StopWhen(func(*world) bool { return false }) },
		`bound "small"`:      func(sys *system, _ *role) { sys.Bound("small", func(*world) bool { return true }) },
		"representatives":    func(sys *system, _ *role) { sys.Represent(func(*world) {}) },
	} {
		if _, err := ring(t, nil, more).Check(t.Context(), symbolic); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a refusal that names %s", err, want)
		}
	}
}

func TestAFaultComesWithAPath(t *testing.T) {
	fail := func(when bool) bool {
		if when {
			panic("no")
		}
		return true
	}
	for want, more := range map[string]func(*system, *role){
		`action "late"`: func(_ *system, r *role) {
			r.Action("late", process.Optional, nil, func(p *self) { fail(*p.State == 7) })
		},
		`property "late"`: func(sys *system, r *role) {
			sys.Require(properties.Invariant("late", func(w *world) bool { return fail(*r.State(w, 0) == 7) }))
		},
		`monitor "late"`: func(sys *system, r *role) {
			m := process.NewMonitor(sys, "late", 0, func(_ *int, state int) { fail(state == 7) })
			r.Action("report", process.Optional, nil, func(p *self) { m.Report(p, *p.State) })
		},
	} {
		_, err := ring(t, nil, more).Check(t.Context(), symbolic)
		if fault, ok := errors.AsType[*checker.ModelError](err); !ok || !strings.Contains(fault.Message, want) || fault.Trace == nil || len(fault.Trace.Steps) != 3 {
			t.Errorf("got %v, want a fault of %s after 3 steps", err, want)
		}
	}
}

func TestUserCodeMeetsOnlyWhatIsReachable(t *testing.T) {
	in := ring(t, nil, func(sys *system, r *role) {
		// Only the first report can be made by a process that has just sent, or while the budget lasts.
		m := process.NewMonitor(sys, "first", 0, func(reports *int, _ int) { *reports = []int{1}[*reports] })
		r.Action("once", process.Optional, func(p *self) bool { return *p.State%2 == 1 }, func(p *self) {
			*p.State += []int{100}[*p.State/100]
			m.Report(p, int(p.ID))
		}).AtMost(1)
		r.Action("never", process.Optional, nil, func(*self) { panic("no") }).When(func(*world) bool { return false })
	})
	for seed := range uint64(30) {
		if r, err := in.Check(strain.Shuffled(t.Context(), seed), symbolic); err != nil || r.Verdict() != checker.Holds {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestLimitsEndAnInfiniteSearch(t *testing.T) {
	in := ring(t, nil, func(_ *system, r *role) {
		r.Action("count", process.Optional, nil, func(p *self) { *p.State += 2 })
	})
	for cause, o := range map[checker.Cause]checker.Options{
		checker.TimeLimit:   {Search: checker.Symbolic, Timeout: 100 * time.Millisecond},
		checker.MemoryLimit: {Search: checker.Symbolic, MaxMemory: 48 << 20},
	} {
		r, err := in.Check(context.Background(), o)
		if err != nil || r.Complete || r.Cause != cause || r.Verdict() != checker.Unknown {
			t.Errorf("got %+v and %v, want %s", r, err, cause)
		}
	}
}

func TestTracesAreTheSameOnEveryRun(t *testing.T) {
	in := ring(t, map[string]string{"losses": "1", "crashes": "1"}, func(sys *system, r *role) {
		sys.Require(properties.Invariant("small", func(w *world) bool { return *r.State(w, 0)+*r.State(w, 2) < 11 }))
	})
	var first *checker.Result
	for _, workers := range []int{1, 2, 8} {
		r, err := in.Check(t.Context(), checker.Options{Search: checker.Symbolic, Workers: workers})
		if err != nil || r.Trace() == nil || first != nil && !reflect.DeepEqual(r.Properties, first.Properties) {
			t.Fatalf("%d workers: got %+v and %v, want %+v", workers, r, err, first)
		}
		first = r
	}
}

func TestAConditionMeetsOnlyRealCombinations(t *testing.T) {
	unreal := 0
	in := ring(t, nil, func(sys *system, r *role) {
		sys.Require(properties.Invariant("sent", func(w *world) bool {
			if *r.State(w, 1) >= 2 && *r.State(w, 0)%2 == 0 { // p1 has what p0 never sent
				unreal++
			}
			return true
		}))
	})
	if _, err := in.Check(t.Context(), symbolic); err != nil || unreal > 0 {
		t.Errorf("%v, after %d calls on states that do not exist", err, unreal)
	}
}

func TestAutoLetsItDecide(t *testing.T) {
	in := ring(t, map[string]string{"losses": "2", "crashes": "2", "recoveries": "2", "duplicates": "2"}, func(sys *system, r *role) {
		sys.Require(properties.Stable("zero", func(w *world) bool { return *r.State(w, 0) >= 0 }))
	})
	r, err := in.Check(strain.JoiningAfter(t.Context(), 10), checker.Options{Properties: []string{"zero"}})
	if err != nil || r.Verdict() != checker.Holds || r.Method != checker.Symbolic || !r.Complete {
		t.Errorf("got %+v and %v", r, err)
	}
}
