package codec_test

import (
	"reflect"
	"runtime"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/checker/internal/codec"
	"mcheck/properties"
)

func TestAnotherLayoutOfMapsIsNoticed(t *testing.T) {
	if strings.HasPrefix(runtime.Version(), "go1.26") && reflect.TypeFor[uintptr]().Size() == 8 && !codec.IsLayout(codec.GroupOf) {
		t.Error("the layout of Go 1.26 is not recognised")
	}
	for name, change := range map[string]func(*codec.Group){
		"keys apart from elements": func(g *codec.Group) { g.SlotSize = 8 },
		"elements first":           func(g *codec.Group) { g.ElemOffset = 0 },
		"smaller groups":           func(g *codec.Group) { g.Size -= 8 },
	} {
		if codec.IsLayout(func(of reflect.Type) codec.Group {
			g := codec.GroupOf(of)
			change(&g)
			return g
		}) {
			t.Errorf("%s: taken for the runtime's layout", name)
		}
	}
}

type mapped struct {
	Flat   map[int]int
	Nested []map[string]int
}

// flipping takes each of four entries of Flat through absent, 1 and 2, and one of Nested through absent and 1.
// A fifth of Flat is always there. With shares set, a step gives both of Nested one map.
func flipping(t *testing.T, shares bool) (*checker.Result, error) {
	t.Helper()
	in, err := checker.Model{Name: "flipping", Build: func(*checker.Settings) checker.Checkable {
		sys := checker.New(mapped{map[int]int{4: 0}, []map[string]int{{"b": 0}, {"c": 0}}})
		sys.ActionWith("flat", checker.Optional, nil, func(s *mapped, step *checker.Step) {
			key := step.Choose(4)
			s.Flat[key]++
			if s.Flat[key] == 3 {
				delete(s.Flat, key)
			}
		})
		sys.Action("add", checker.Optional, nil, func(s *mapped) { s.Nested[0]["a"] = 1 })
		sys.Action("remove", checker.Optional, nil, func(s *mapped) { delete(s.Nested[0], "a") })
		sys.ActionWith("undone", checker.Optional, nil, func(s *mapped, step *checker.Step) {
			s.Flat[9], s.Nested[1]["z"] = 9, 9
			step.Reject()
		})
		sys.Action("share", checker.Optional, func(*mapped) bool { return shares }, func(s *mapped) { s.Nested[1] = s.Nested[0] })
		sys.Require(
			properties.Invariant("undone", func(s *mapped) bool { return len(s.Flat) <= 5 && s.Nested[1]["z"] == 0 }),
			properties.Reachable("full", func(s *mapped) bool { return len(s.Flat) == 5 && len(s.Nested[0]) == 2 }))
		return sys
	}}.Configure(nil)
	if err != nil {
		t.Fatal(err)
	}
	return in.Check(t.Context(), checker.Options{})
}

func TestMapsOfAnotherLayoutAreSearchedAlike(t *testing.T) {
	codec.HideMaps(t)
	if _, readable := plan[map[int]int](t).Group(); readable {
		t.Fatal("maps are still read in place")
	}
	if r, err := flipping(t, false); err != nil || r.Verdict() != checker.Holds || r.States != 3*3*3*3*2 {
		t.Errorf("got %+v, %v; want 162 states in which all holds", r, err)
	}
	if _, err := flipping(t, true); err == nil || !strings.Contains(err.Error(), "Nested") {
		t.Errorf("got %v, want a refusal of the shared map", err)
	}
}
