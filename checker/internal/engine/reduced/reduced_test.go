package reduced_test

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/internal/hazard"
	"mcheck/internal/strain"
	"mcheck/properties"
)

type (
	system = process.System[string]
	self   = process.Self[string, string]
	role   = process.Role[string, string]
)

// script is a system of processes whose states are words.
type script struct {
	*system
	nodes *role
}

// once lets a process that is in one state send some messages, each as "2a" for "a" to process 2, and go to another.
func (s script) once(id process.ID, fairness checker.Fairness, from, to string, sends ...string) *process.Action {
	return s.nodes.Action(string(rune('0'+id))+from+"→"+to, fairness, func(p *self) bool { return p.ID == id && *p.State == from }, func(p *self) {
		*p.State = to
		send(p, sends...)
	})
}

func send(p *self, sends ...string) {
	for _, m := range sends {
		p.Send(process.ID(m[0]-'0'), m[1:])
	}
}

// never requires that a process is never in a state, and reads nothing else.
func (s script) never(id process.ID, state string) {
	is := s.nodes.Local(func(l *string) bool { return *l == state })
	s.Require(properties.Invariant("never", func(w *process.World) bool { return !is.At(w, id) }))
}

func check(t *testing.T, write func(script)) (*checker.Result, error) {
	t.Helper()
	return checkIn(t.Context(), t, checker.Reduced, write, nil)
}

func checkIn(ctx context.Context, t *testing.T, search checker.Search, write func(script), settings map[string]string) (*checker.Result, error) {
	t.Helper()
	in, err := checker.Model{Name: "script", Build: func(s *checker.Settings) checker.Checkable {
		sys := process.New[string](s)
		write(script{sys, process.NewRole(sys, "p", 4, "")})
		return sys
	}}.Configure(settings)
	if err != nil {
		t.Fatal(err)
	}
	return in.Check(ctx, checker.Options{Search: search})
}

// racing has processes 1 and 2 send a and b to process 0.
func (s script) racing() {
	s.once(1, process.Obligatory, "", "done", "0a")
	s.once(2, process.Obligatory, "", "done", "0b")
}

// table is a Receive handler. A state and a message give the next state, and then what is sent.
func (s script) table(rules map[string]string) {
	s.nodes.Receive(func(p *self, _ process.ID, m string) {
		if rule := strings.Fields(rules[*p.State+" "+m]); len(rule) > 0 {
			*p.State = rule[0]
			send(p, rule[1:]...)
		}
	})
}

// Each of these has a violation that some unsound reduction would miss.
func TestNoViolationIsReducedAway(t *testing.T) {
	for _, c := range []struct {
		name     string
		write    func(script)
		settings map[string]string
	}{
		{"a rival message is heard only in a later pass", func(s script) {
			s.once(0, process.Optional, "", "x")
			s.once(1, process.Optional, "", "done", "0b")
			s.table(map[string]string{" b": "early 3!", " !": "bad"})
			s.never(3, "bad")
		}, nil},
		{"a process is read only in a later pass", func(s script) {
			s.once(0, process.Optional, "", "go", "1a")
			s.table(map[string]string{" a": "x"})
			s.Require(properties.Invariant("never", func(w *process.World) bool {
				return *s.nodes.State(w, 0) != "go" || *s.nodes.State(w, 1) == "x"
			}))
		}, nil},
		{"two events commute now, but not after a third", func(s script) {
			s.once(1, process.Optional, "", "done", "0a", "2go")
			s.table(map[string]string{
				" go": "done 0b 0c", " a": "a", " b": "b", "a b": "ab", "b a": "ab", "b c": "bc 3!", "a c": "a", " !": "bad",
			})
			s.never(3, "bad")
		}, nil},
		{"an event is invisible now, but not after another", func(s script) {
			s.once(1, process.Optional, "", "done", "0a", "2go")
			s.table(map[string]string{" go": "done 0b", " a": "a", " b": "b", "a b": "ab", "b a": "ab"})
			s.never(0, "b")
		}, nil},
		{"two events differ only in the order of what they send", func(s script) {
			s.once(1, process.Optional, "", "done", "0a", "2go")
			s.nodes.Receive(func(p *self, _ process.ID, m string) {
				switch p.ID {
				case 0:
					p.Send(3, m)
				case 2:
					p.Send(0, "b")
				default:
					*p.State += m
					*p.State = (*p.State)[:min(2, len(*p.State))]
				}
			})
			s.never(3, "ba")
		}, nil},
		{"an optional action would hide a deadlock", func(s script) {
			s.once(1, process.Obligatory, "", "done")
			s.once(0, process.Optional, "", "done")
			s.Require(properties.NoDeadlock("never", func(w *process.World) bool { return *s.nodes.State(w, 0) == "done" }))
		}, nil},
		{"a cycle of eager steps would put off the others", func(s script) {
			s.once(0, process.Optional, "", "x", "0a")
			s.table(map[string]string{"x a": "x 0a"})
			s.once(3, process.Optional, "", "1")
			s.once(3, process.Optional, "1", "bad")
			s.never(3, "bad")
		}, nil},
		{"a message might be lost", func(s script) {
			s.once(1, process.Obligatory, "", "done", "0a")
			s.table(map[string]string{" a": "done"})
			s.Require(properties.NoDeadlock("never", func(w *process.World) bool { return *s.nodes.State(w, 0) == "done" }))
		}, map[string]string{"losses": "1"}},
		{"a message might be copied", func(s script) {
			s.once(1, process.Obligatory, "", "done", "0a")
			s.table(map[string]string{" a": "x", "x a": "bad"})
			s.never(0, "bad")
		}, map[string]string{"duplicates": "1"}},
		{"a handler asks about a process that might crash", func(s script) {
			s.once(1, process.Obligatory, "", "done", "0a")
			s.nodes.Receive(func(p *self, _ process.ID, _ string) {
				if !p.IsUp(1) {
					*p.State = "bad"
				}
			})
			s.never(0, "bad")
		}, map[string]string{"crashes": "1"}},
		{"an action would keep the network from being quiet", func(s script) {
			s.once(0, process.Obligatory, "", "x")
			s.once(1, process.Obligatory, "", "done", "0a")
			s.table(map[string]string{" a": "safe", "x a": "safe"})
			s.nodes.Timeout("give-up", func(p *self) bool { return *p.State == "x" }, func(p *self) { *p.State = "bad" }).Accurate()
			s.never(0, "bad")
		}, nil},
		{"two processes log", func(s script) {
			log := process.NewLog[string](s.system, "log")
			s.once(0, process.Obligatory, "", "done", "1a", "2b")
			s.nodes.Receive(func(p *self, _ process.ID, m string) { log.Append(p, m) })
			s.Require(properties.Invariant("never", func(w *process.World) bool { return strings.Join(log.Entries(w), "") != "ba" }))
		}, nil},
		{"an eager step fails an assertion", func(s script) {
			s.racing()
			s.nodes.Receive(func(p *self, _ process.ID, m string) { p.Assert("never", m != "b") })
			s.Require(properties.Assertion[process.World]("never"))
		}, nil},
	} {
		for _, search := range []checker.Search{checker.BreadthFirst, checker.Reduced} {
			// Walks learn all there is to such small systems. Without them, the passes have to.
			for _, ctx := range []context.Context{t.Context(), strain.WithoutWalks(t.Context())} {
				r, err := checkIn(ctx, t, search, c.write, c.settings)
				if err != nil || r.Property("never").Verdict != checker.Violated || r.Property("never").Method != search {
					t.Errorf("%s, by %s: got %+v, %v; want a violation", c.name, search, r, err)
				}
			}
		}
	}
}

// Process 0 gets a and b once each, but is also tried on a second b.
func impossible(fail func()) func(script) {
	return func(s script) {
		s.racing()
		s.nodes.Receive(func(p *self, _ process.ID, m string) {
			if m == "b" && *p.State == "b" {
				fail()
			}
			*p.State = max(*p.State, m)
		})
		s.never(3, "bad")
	}
}

func TestAHandlerThatMayEndTheProgramIsNeverTriedOut(t *testing.T) {
	ctx := hazard.With(strain.JoiningAfter(t.Context(), 1), "model.go:7 calls os.Exit")
	model := impossible(func() { t.Error("it was tried") })
	if _, err := checkIn(ctx, t, checker.Reduced, model, nil); err == nil || !strings.Contains(err.Error(), "model.go:7 calls os.Exit") {
		t.Errorf("got %v, want a refusal that names the line", err)
	}
	if r, err := checkIn(ctx, t, checker.Auto, model, nil); err != nil || r.Verdict() != checker.Holds {
		t.Errorf("got %+v, %v; want it to hold", r, err)
	}
}

func TestAnImpossibleInputIsNoFaultOfTheModel(t *testing.T) {
	t.Parallel()
	for _, fail := range []func(){func() { panic("impossible") }, runtime.Goexit} {
		r, err := check(t, impossible(fail))
		if err != nil || r.Verdict() != checker.Holds {
			t.Errorf("got %+v, %v; want it to hold", r, err)
		}
	}
	_, err := check(t, impossible(func() { <-t.Context().Done() }))
	if _, isFault := errors.AsType[*checker.ModelError](err); isFault || err == nil || !strings.Contains(err.Error(), "Receive handler") {
		t.Errorf("got %v, want a refusal that names the handler that hangs", err)
	}
}

func TestARealPanicHasItsTrace(t *testing.T) {
	_, err := check(t, func(s script) {
		s.once(1, process.Optional, "", "done", "2a")
		s.nodes.Receive(func(p *self, _ process.ID, _ string) {
			if p.ID == 0 {
				panic("real")
			}
			p.Send(0, "b")
		})
		s.never(3, "bad")
	})
	if fault, ok := errors.AsType[*checker.ModelError](err); !ok || fault.Trace == nil || len(fault.Trace.Steps) != 2 {
		t.Errorf("got %v, want a fault after 2 steps", err)
	}
}

func TestWhatItCannotTakeIsNamed(t *testing.T) {
	always := func(*process.World) bool { return true }
	for name, add := range map[string]func(script){
		`observer "spy"`: func(s script) { process.Observe(s.system, "spy", 0, func(*int, *process.Event[string, struct{}]) {}) },
		`step "tick"`:    func(s script) { s.Global("tick", process.Optional, nil, func(*process.World, *checker.Step) {}) },
		`action "3→x"`:   func(s script) { s.once(3, process.Optional, "", "x").When(always) },
		`bound "small"`:  func(s script) { s.Bound("small", always) },
		"StopWhen":       func(s script) { s.StopWhen(always) },
		"logical times":  func(s script) { s.ShiftTimes() },
	} {
		_, err := check(t, func(s script) {
			add(s)
			s.never(3, "bad")
		})
		if err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("got %v, want a refusal that has %s", err, name)
		}
	}
	r, err := check(t, func(s script) {
		s.racing()
		s.table(nil)
		s.never(3, "bad")
		s.Require(
			properties.Invariant("channels", func(w *process.World) bool { return w.InFlight() < 3 }),
			properties.Stable("stable", always), properties.Eventually("liveness", always),
		)
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, j := range r.Properties {
		if (j.Verdict == checker.Holds) != (j.Name == "never") || (j.Cause == checker.Unsupported) == (j.Name == "never") {
			t.Errorf("%s is %s (%s)", j.Name, j.Verdict, j.Cause)
		}
	}
}
