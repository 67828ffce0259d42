package process_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

type turnstile struct {
	unlocked bool
	passed   int
	coins    int // for the accounts
}

func ExampleNewObjects() {
	result := mustCheck(checker.Model{Name: "turnstile", Build: func(s *checker.Settings) checker.Checkable {
		sys := process.New[string](s)
		gates := process.NewObjects(sys, "gate", 1,
			func(process.ID) *turnstile { return &turnstile{} },
			func(t *turnstile) int { return t.passed },
			"turnstile.coins")
		type self = process.Self[turnstile, string]
		gates.Action("pay", process.Optional, nil, func(p *self) { p.State.unlocked, p.State.coins = true, p.State.coins+1 })
		gates.Action("push", process.Optional, func(passed *int) bool { return *passed < 2 }, func(p *self) {
			if p.State.unlocked {
				p.State.unlocked, p.State.passed = false, p.State.passed+1
			}
		})
		sys.Require(properties.Invariant("at-most-two", func(w *process.World) bool { return *gates.State(w, 0) <= 2 }))
		return sys
	}}, nil)
	fmt.Println(result.Verdict(), result.States)
	// Output: holds 6
}

// gadget is an object that each case gives a flaw.
type gadget struct {
	n, hits int
	cache   *int
	table   map[int]bool
	hook    func()
	queue   chan int
}

type (
	gadgets    = process.Objects[gadget, int, string]
	gadgetSelf = process.Self[gadget, string]
)

type flaw struct {
	name      string
	construct func(*gadget)
	view      func(*gadget) int
	poke      func(*gadgetSelf)
	more      func(*gadgets)
	leaveOut  []string
	symmetry  bool
	want      []string
}

// check has two gadgets that count to 3 and can be poked, and tell each other of it.
func (f flaw) check(t *testing.T, o checker.Options) error {
	t.Helper()
	instance, err := checker.Model{Name: "gadgets", Build: func(s *checker.Settings) checker.Checkable {
		sys := process.New[string](s)
		role := process.NewObjects(sys, "g", 2, func(process.ID) *gadget {
			g := &gadget{cache: new(0)}
			if f.construct != nil {
				f.construct(g)
			}
			return g
		}, func(g *gadget) int {
			if f.view != nil {
				return f.view(g)
			}
			return g.n
		}, f.leaveOut...)
		role.Action("count", process.Optional, func(n *int) bool { return *n < 3 }, func(p *gadgetSelf) { p.State.n++ })
		role.Action("poke", process.Optional, nil, f.poke)
		if f.more != nil {
			f.more(role)
		}
		sys.Require(properties.Invariant("small", func(w *process.World) bool { return role.Count(w, func(n *int) bool { return *n > 9 }) == 0 }))
		return sys
	}}.Configure(nil)
	if err == nil {
		o.Symmetry = f.symmetry
		_, err = instance.Check(t.Context(), o)
	}
	return err
}

func TestFlawedObjectsAreFaults(t *testing.T) {
	shared, turn := map[int]bool{}, 0
	for _, f := range []flaw{{
		name: "a counter that matters in the end", leaveOut: []string{"gadget.hits"},
		poke: func(p *gadgetSelf) {
			p.State.hits++
			if p.State.hits == 7 {
				p.State.n = 10
			}
		},
		want: []string{"behaves in two ways", "gadget.hits is ", "one history:", "another:", "poke; poke; poke; poke; poke; poke", "afterwards:    gadget.n is"},
	}, {
		name: "a flag behind a pointer", leaveOut: []string{"gadget.cache"},
		poke: func(p *gadgetSelf) { p.State.n, *p.State.cache = max(p.State.n, 10**p.State.cache), 1 },
		want: []string{"behaves in two ways", "then both get: poke"},
	}, {
		name: "a panic after some histories", leaveOut: []string{"gadget.hits"},
		poke: func(p *gadgetSelf) { p.State.hits += 1 / (1 - p.State.hits) },
		want: []string{"integer divide by zero"},
	}, {
		name: "a closure that is left out", leaveOut: []string{"gadget.hook"},
		construct: func(g *gadget) {
			calls := 0
			g.hook = func() { calls++; g.n = max(g.n, 10*(calls/2)) }
		},
		poke: func(p *gadgetSelf) { p.State.hook() },
		want: []string{"behaves in two ways"},
	}, {
		name: "nil told from empty",
		poke: func(p *gadgetSelf) {
			if p.State.table != nil {
				p.State.n = 10
			}
			p.State.table = map[int]bool{}
		},
		want: []string{"behaves in two ways"},
	}, {
		name: "a view of what is left out", leaveOut: []string{"gadget.hits"},
		view: func(g *gadget) int { return g.n + g.hits }, poke: func(p *gadgetSelf) { p.State.hits = 1 },
		want: []string{"has two views", "gadget.hits is 0 in one and 1 in the other"},
	}, {
		name: "a view that changes the object", view: func(g *gadget) int { g.hits = 1; return g.n },
		want: []string{"its view must change nothing"},
	}, {
		name: "chance in the constructor", construct: func(g *gadget) { g.hits = rand.Int() },
		want: []string{"is not a function of its inputs", "gadget.hits is "},
	}, {
		name: "chance in a handler", poke: func(p *gadgetSelf) { p.State.hits = rand.IntN(2) },
		want: []string{"is not a function of its inputs", "gadget.hits is ", "poke"},
	}, {
		name: "memory that objects share", construct: func(g *gadget) { g.table = shared }, poke: func(p *gadgetSelf) { p.State.table[turn] = true },
		more: func(*gadgets) { turn++ },
		want: []string{"nor change what it shares"},
	}, {
		name: "a closure", construct: func(g *gadget) { g.hook = func() { g.n++ } }, want: []string{`holds a closure`, `leave out "gadget.hook"`},
	}, {
		name: "a channel", poke: func(p *gadgetSelf) { p.State.queue = make(chan int) }, want: []string{`holds a channel`, `leave out "gadget.queue"`},
	}, {
		name: "an unknown field", leaveOut: []string{"gadget.hit"}, want: []string{`unknown field "gadget.hit"`, "gadget.hits"},
	}, {
		name: "a field without its type", leaveOut: []string{"hits"}, want: []string{"does not name a field with its type"},
	}, {
		name: "a global step that changes a view", want: []string{"changes the view of g0"},
		more: func(r *gadgets) {
			r.System().Global("reset", process.Optional, nil, func(w *process.World, _ *checker.Step) { *r.State(w, 0) = 0 })
		},
	}, {
		name: "renamed times", more: func(r *gadgets) { r.System().ShiftTimes() }, want: []string{"do without ShiftTimes"},
	}, {
		name: "symmetry", more: (*gadgets).Symmetric, symmetry: true, want: []string{"IDs inside a real object cannot be renamed"},
	}} {
		searches := []checker.Search{checker.BreadthFirst, checker.Reduced, checker.Symbolic}
		if f.symmetry || strings.Contains(f.name, "global") {
			searches = searches[:1]
		}
		for _, search := range searches {
			err := f.check(t, checker.Options{Search: search, Workers: 1})
			if _, ok := errors.AsType[*checker.ModelError](err); !ok {
				t.Errorf("%s, by %s: got %v", f.name, search, err)
				continue
			}
			for _, want := range f.want {
				if !strings.Contains(err.Error(), want) {
					t.Errorf("%s, by %s: %q is not in\n%v", f.name, search, want, err)
				}
			}
		}
	}
}

// Long after the first, thorough trials, a history that sets a field which is left out is still tried.
func TestAFlawIsFoundLateInASearch(t *testing.T) {
	err := flaw{leaveOut: []string{"gadget.hits"}, more: func(r *gadgets) {
		r.Action("far", process.Optional, func(*int) bool { return true }, func(p *gadgetSelf) {
			*p.State.cache = min(*p.State.cache+1, 100)
			if p.State.hits == 1 && *p.State.cache == 100 {
				p.State.n = 10
			}
		}).Only(checker.SetOf(0))
	}, poke: func(p *gadgetSelf) {
		if *p.State.cache == 99 {
			p.State.hits = 1
		}
	}}.check(t, checker.Options{})
	if err == nil || !strings.Contains(err.Error(), "behaves in two ways") {
		t.Errorf("got %v", err)
	}
}
