package checker_test

import (
	"context"
	"fmt"
	"reflect"
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/models"
	"mcheck/models/exclusion"
	"mcheck/properties"
	"mcheck/traces"
)

func ExampleInstance_At() {
	in, _ := exclusion.Attempt3.Configure(nil)
	// The first initial state, and then the second move there: p1's request.
	here, _ := in.At(context.Background(), checker.Path{0, 1})
	for _, move := range here.Moves {
		fmt.Printf("%s %s; %s\n", move.Process, move.Label, move.Sends)
	}
	fmt.Println(here.Truths[0].Name, here.Truths[0].Holds)
	// Output:
	// p0 request; sends REQ to p1
	// p0 receives REQ from p1; sends OK to p1
	// mutual-exclusion true
}

func instance(t *testing.T, b build) *checker.Instance {
	t.Helper()
	in, err := checker.Model{Name: "test", Build: b}.Configure(nil)
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func rerun(t *testing.T, b build, saved *traces.Trace) *checker.Rerun {
	t.Helper()
	r, err := instance(t, b).Replay(t.Context(), saved)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEveryStateAndStepOfARunIsJudged(t *testing.T) {
	for _, p := range []properties.Property[int]{
		properties.Invariant("p", func(s *int) bool { return *s != 1 }),
		properties.Stable("p", is(0)),
	} {
		sys := drawn("a 0>1>2>3")
		walk, err := instance(t, just(drawn("a 0>1>2>3"))).Trace(t.Context(), make(checker.Path, 4))
		want(t, err, nil)
		want(t, walk.Outcome, traces.Walk)

		sys.Require(properties.Invariant("later", func(s *int) bool { return *s != 2 }), p)
		in := instance(t, just(sys))
		trace, err := in.Trace(t.Context(), make(checker.Path, 4))
		want(t, err, nil)
		want(t, fmt.Sprintf("%s %s %d of %d", trace.Outcome, trace.Property, trace.Decisive(), len(trace.Steps)), "counterexample p 1 of 3")
		here, err := in.At(t.Context(), make(checker.Path, 4))
		want(t, err, nil)
		want(t, here.Truths[1].Holds, true)
		want(t, here.Truths[1].Decided, 1)
		for _, saved := range []*traces.Trace{walk, trace} {
			now, err := in.Replay(t.Context(), saved)
			want(t, err, nil)
			want(t, now.Stands, true)
			want(t, now.Trace.Property, "p")
		}
		_, err = in.At(t.Context(), checker.Path{0, 1})
		wantText(t, err, "step 1 is not possible")
	}
}

func TestAnActionThatPanicsLeavesTheOtherMoves(t *testing.T) {
	plain := drawn("a 0>1")
	plain.Action("step", checker.Obligatory, is(0), func(*int) { panic("boom") })
	plain.Action("guard", checker.Obligatory, func(s *int) bool { return 1 / *s == 0 }, func(*int) {})
	processes := greeting(1, 2, func(nodes *process.Role[int, int]) {
		nodes.Action("step", process.Optional, nil, func(*process.Self[int, int]) { panic("boom") })
	})
	for _, b := range []build{just(plain), processes} {
		in := instance(t, b)
		here, err := in.At(t.Context(), checker.Path{0})
		wantText(t, err, "panicked")
		want(t, len(here.Moves), 1)
		trace, err := in.Trace(t.Context(), checker.Path{0})
		want(t, err, nil)
		want(t, trace.Outcome, traces.Failure)
		_, err = in.Trace(t.Context(), checker.Path{0, 0})
		want(t, err, nil)
	}
}

func TestTheCataloguesTracesReplayAsTheyAre(t *testing.T) {
	replayed := 0
	for _, m := range models.All() {
		for _, settings := range []map[string]string{nil, {"network": "unordered"}, {"losses": "1"}, {"duplicates": "1"}, {"crashes": "1"}} {
			in, err := m.Configure(settings)
			if err != nil {
				continue
			}
			r, err := in.Check(t.Context(), checker.Options{MaxStates: 1_000})
			if err != nil {
				t.Fatal(err)
			}
			for _, j := range r.Properties {
				if j.Trace == nil {
					continue
				}
				now, err := in.Replay(t.Context(), j.Trace)
				replayed++
				if err != nil || !now.Stands || now.Diverges >= 0 || !reflect.DeepEqual(now.Trace, j.Trace) {
					t.Errorf("%s %v %s: got %+v, %v", m.Name, settings, j.Name, now, err)
				}
			}
		}
	}
	if replayed < 50 {
		t.Errorf("only %d traces were replayed", replayed)
	}
}

type (
	oldNote struct{ Kind string }
	newNote struct {
		Kind string
		Hops int
	}
)

// greeting has p0 send two messages, and is broken once p1 has the second.
func greeting[M comparable](hello, bye M, edit func(*process.Role[int, M])) build {
	return func(s *checker.Settings) checker.Checkable {
		sys := process.New[M](s)
		nodes := process.NewRole(sys, "p", 2, 0)
		edit(nodes)
		nodes.Action("greet", process.Optional, func(p *process.Self[int, M]) bool { return p.ID == 0 && *p.State == 0 }, func(p *process.Self[int, M]) {
			*p.State = 1
			p.Send(1, hello)
			p.Send(1, bye)
		})
		nodes.Receive(func(p *process.Self[int, M], _ process.ID, m M) {
			if m == bye {
				*p.State = 2
			}
		})
		sys.Require(properties.Invariant("polite", func(w *process.World) bool { return *nodes.State(w, 1) != 2 }))
		return sys
	}
}

func TestATraceSurvivesEdits(t *testing.T) {
	unchanged := func(*process.Role[int, oldNote]) {}
	saved := check(t, greeting(oldNote{"hello"}, oldNote{"bye"}, unchanged), checker.Options{}).Trace()

	r := rerun(t, greeting(newNote{"hello", 3}, newNote{"bye", 4}, func(nodes *process.Role[int, newNote]) {
		nodes.Action("listed first", process.Optional, nil, func(*process.Self[int, newNote]) {})
	}), saved)
	want(t, r.Stands, true)
	want(t, r.Diverges, -1)

	r = rerun(t, greeting(oldNote{"hello"}, oldNote{"farewell"}, unchanged), saved)
	want(t, r.Stands, false)
	want(t, r.Diverges, 1)
	want(t, r.Reason, "step 3 is no longer possible (p1 receives bye from p0)")
}

func TestALassoIsJudgedAfresh(t *testing.T) {
	saved := judge(t, drawn("go 0>1", "back 1>0", "exit 1>2"), "F s2").Trace
	for reason, actions := range map[string][]string{
		"": {"exit 1>2", "back 1>0", "go 0>3", "go 0>1"},
		"every step is still possible, but the cycle is not fair: it neglects an obligatory action": {"go 0>1", "back 1>0", "exit! 1>2"},
		"every step is still possible, but the property is true of the run":                         {"go 0>2", "back 2>0"},
		"step 2 is no longer possible (back)":                                                       {"go 0>1"},
		"step 1 is no longer possible (go) in round 2 of the cycle":                                 {"go 0>1", "back 1>3"},
	} {
		r := rerun(t, just(drawn(actions...)), saved)
		want(t, r.Reason, reason)
		want(t, r.Stands, reason == "")
	}
	want(t, positions(rerun(t, just(drawn("go 0>1 3>1", "back 1>3")), saved).Trace), "0 1 (3 1)")

	endless := checker.New(0)
	for _, name := range []string{"go", "back"} {
		endless.Action(name, checker.Obligatory, nil, func(s *int) { *s-- })
	}
	endless.Predicate("s2", is(2))
	want(t, rerun(t, just(endless), saved).Unsure, true)
}

func TestAGraphKeepsSelfLoopsAndParallelEdges(t *testing.T) {
	in := instance(t, just(drawn("a 0>1>2", "b 0>1", "c 1>1")))
	shape := func(limits checker.GraphLimits) (text string) {
		g, err := in.Graph(t.Context(), limits)
		if err != nil {
			return err.Error()
		}
		for i, s := range g.States {
			for _, e := range s.Edges {
				text += fmt.Sprintf("%d%s%d ", i, e.Label, e.To)
			}
		}
		return text
	}
	want(t, shape(checker.GraphLimits{States: 3, Edges: 4}), "0a1 0b1 1a2 1c1 ")
	want(t, shape(checker.GraphLimits{Depth: 1}), "0a1 0b1 ")
	want(t, shape(checker.GraphLimits{States: 2}), checker.ErrGraphTooLarge.Error())
	want(t, shape(checker.GraphLimits{Edges: 3}), checker.ErrGraphTooLarge.Error())
}
