package evidence_test

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/model"
	"mcheck/checker/process"
	"mcheck/properties"
	"mcheck/properties/ltl"
)

// pathOf finds the path with these steps, each written "actor action". A "|" starts the cycle.
func pathOf(t *testing.T, prog *model.Program, steps string) *graph.Path {
	t.Helper()
	p, path := evidence.NewPlayer(prog), &graph.Path{Loop: -1}
	at := slices.Collect(p.Initial())[0].To
	for name := range strings.SplitSeq(steps, ", ") {
		if name == "|" {
			path.Loop = len(path.Edges)
			continue
		}
		enabled := p.Steps(at)
		i := slices.IndexFunc(enabled, func(s model.Step) bool { return nameOf(prog, &s) == name })
		if i < 0 {
			t.Fatalf("%s is not enabled", name)
		}
		path.Edges, at = append(path.Edges, i), enabled[i].To
	}
	return path
}

func nameOf(prog *model.Program, s *model.Step) string {
	return strings.TrimSpace(prog.Actions[s.Action].Actor + " " + prog.Actions[s.Action].Name)
}

func expectTidy(t *testing.T, sys checker.Checkable, short bool, steps, want string) {
	t.Helper()
	prog := model.Compile(sys)
	p := evidence.NewPlayer(prog)
	run := p.Follow(evidence.Tidy(t.Context(), prog, 0, pathOf(t, prog, steps), 0, short))
	var names []string
	for position := range run.Steps {
		if position > 0 {
			names = append(names, nameOf(prog, &run.Steps[position]))
		}
		if position == run.Loop {
			names = append(names, "|")
		}
	}
	if got := strings.Join(names, ", "); got != want || !p.Decides(run, 0) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

type counters [3]int

// wheels has three counters that go round on their own.
func wheels(size int, fairness ...checker.Fairness) *checker.System[counters] {
	sys := checker.New(counters{})
	for i, name := range []string{"a", "b", "c"} {
		sys.Action("turn", append(fairness, 0, 0, 0)[i], nil, func(s *counters) { s[i] = (s[i] + 1) % size }).By(name)
	}
	return sys
}

func TestAnActorsStepsComeTogether(t *testing.T) {
	sys := wheels(9)
	sys.Require(properties.Invariant("low", func(s *counters) bool { return s[0] < 2 || s[1] < 2 }))
	expectTidy(t, sys, true, "a turn, b turn, a turn, b turn", "a turn, a turn, b turn, b turn")
}

func TestTheStepThatBreaksAStepInvariantStaysLast(t *testing.T) {
	sys := wheels(9)
	sys.Require(properties.Stable("stable", func(s *counters) bool { return s[0] == 1 && s[1] == 1 || s[0] == 7 }))
	expectTidy(t, sys, true, "a turn, b turn, a turn", "a turn, b turn, a turn")
}

func TestAReceiptFollowsItsSend(t *testing.T) {
	type self = process.Self[int, string]
	var sys *process.System[string]
	_, err := checker.Model{Build: func(s *checker.Settings) checker.Checkable {
		sys = process.New[string](s)
		nodes := process.NewRole(sys, "p", 4, 0)
		nodes.Action("send", process.Optional, func(p *self) bool { return p.ID < 2 && *p.State == 0 }, func(p *self) {
			*p.State = 1
			p.Send(p.ID+2, "hello")
		})
		nodes.Receive(func(p *self, _ process.ID, _ string) { *p.State = 1 })
		sys.Require(properties.Invariant("unheard", func(w *process.World) bool {
			return nodes.Count(w, func(n *int) bool { return *n == 1 }) < 4
		}))
		return sys
	}}.Configure(nil)
	if err != nil {
		t.Fatal(err)
	}
	expectTidy(t, sys, true, "p0 send, p1 send, p3 receive, p2 receive", "p0 send, p2 receive, p1 send, p3 receive")
}

func TestBystandersAndLoopsGo(t *testing.T) {
	sys := wheels(3)
	sys.Require(properties.Invariant("low", func(s *counters) bool { return s[0] < 2 || s[1] < 1 }))
	expectTidy(t, sys, false, "c turn, a turn, a turn, a turn, a turn, c turn, a turn, b turn", "a turn, a turn, b turn")
}

func TestALassoLosesOnlyWhatFairnessAllows(t *testing.T) {
	sys := wheels(2, checker.Obligatory, checker.Obligatory)
	sys.Require(properties.LTL[counters]("never", ltl.Eventually(ltl.False())))
	expectTidy(t, sys, true, "c turn, |, a turn, b turn, c turn, a turn, c turn, b turn", "|, a turn, a turn, b turn, b turn")
}

func TestALassoKeepsTheOrderThatItsFormulaNeeds(t *testing.T) {
	sys := wheels(2, checker.Obligatory, checker.Obligatory)
	sys.Predicate("both", func(s *counters) bool { return s[0] == 1 && s[1] == 1 })
	sys.Require(properties.LTL[counters]("apart", ltl.Eventually(ltl.Always(ltl.Not(ltl.Atom("both"))))))
	expectTidy(t, sys, true, "|, a turn, b turn, a turn, b turn", "|, a turn, b turn, b turn, a turn")
}

func leaps(leap func(*int)) *checker.System[int] {
	sys := checker.New(0)
	sys.Action("up", checker.Optional, nil, func(n *int) { *n++ })
	sys.Action("leap", checker.Optional, func(n *int) bool { return *n == 0 }, func(n *int) { *n = -2 })
	sys.Action("land", checker.Optional, func(n *int) bool { return *n == -2 }, leap)
	sys.Require(properties.Invariant("low", func(n *int) bool { return *n < 4 }))
	return sys
}

func TestShortcuts(t *testing.T) {
	const long = "up, up, up, up"
	land := func(n *int) { *n = 9 }
	expectTidy(t, leaps(land), false, long, "leap, land")

	bounded := leaps(land)
	bounded.Bound("natural", func(n *int) bool { return *n >= 0 })
	expectTidy(t, bounded, false, long, long)

	expectTidy(t, leaps(func(*int) { panic("off the path") }), false, long, long)
}

func TestAStepThatNeverReturnsIsLeftBehind(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	prog := model.Compile(leaps(func(*int) {
		cancel()
		<-t.Context().Done()
	}))
	path := pathOf(t, prog, "up, up, up, up")
	if got := evidence.Tidy(ctx, prog, 0, path, 0, false); !reflect.DeepEqual(got, path) {
		t.Errorf("got %v, want %v", got, path)
	}
}

func TestWorkIsLinear(t *testing.T) {
	const length = 100_000
	calls, sys := 0, checker.New(0)
	sys.Action("up", checker.Optional, nil, func(n *int) { *n, calls = *n+1, calls+1 })
	sys.Require(properties.Invariant("low", func(n *int) bool { return *n < length }))
	path := evidence.Tidy(t.Context(), model.Compile(sys), 0, &graph.Path{Edges: make([]int, length), Loop: -1}, 0, false)
	if len(path.Edges) != length || calls > 20*length {
		t.Errorf("%d steps became %d, after %d calls", length, len(path.Edges), calls)
	}
}
