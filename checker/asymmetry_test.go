package checker_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/models/exclusion"
	"mcheck/properties"
)

// refused requires a refusal with a trace, which is the same for any number of workers.
func refused(t *testing.T, b build, parts ...string) checker.ModelError {
	t.Helper()
	_, err := attempt(b, checker.Options{Symmetry: true, Workers: 1})
	fault, ok := errors.AsType[*checker.ModelError](err)
	if !ok || fault.Trace == nil || fault.Trace.Validate() != nil || fault.Line == 0 {
		t.Fatalf("the error is %#v; want a refusal with a trace", err)
	}
	wantText(t, err, parts...)
	if _, again := attempt(b, checker.Options{Symmetry: true, Workers: 3}); !reflect.DeepEqual(again, err) {
		t.Errorf("with more workers: %v", again)
	}
	return *fault
}

func total(s *tallies) (sum int) {
	for _, n := range s.Of {
		sum += int(n)
	}
	return sum
}

func TestAsymmetricPropertiesAreRefused(t *testing.T) {
	type step = properties.Step[tallies]
	for name, p := range map[string]properties.Property[tallies]{
		"first":   properties.Invariant("first", func(s *tallies) bool { return s.Of[0] < 2 || total(s) > 2 }),
		"last":    properties.Invariant("last", func(s *tallies) bool { return s.Of[len(s.Of)-1] < 2 || total(s) > 2 }),
		"reached": properties.Reachable("reached", func(s *tallies) bool { return s.Of[1] == 2 && total(s) == 2 }),
		"stable":  properties.Stable("stable", func(s *tallies) bool { return s.Of[0] == 0 }),
		"actor":   properties.StepInvariant("actor", func(s step) bool { return s.Process != "p2" || total(s.Before) != 1 }),
	} {
		for _, n := range []int{3, 16} {
			t.Run(fmt.Sprint(name, n), func(t *testing.T) {
				sys := tallying(n, 2)
				sys.Require(p)
				refused(t, just(sys), fmt.Sprintf("property %q is not symmetric", name), "swap names")
			})
		}
	}
}

func TestAsymmetricSystemsAreRefused(t *testing.T) {
	for problem, spoil := range map[string]func(*checker.System[tallies]){
		`action "jump" is not symmetric`: func(sys *checker.System[tallies]) { // the lowest ID wins
			sys.Action("jump", checker.Optional, func(s *tallies) bool { return slices.Contains(s.Of, 1) }, func(s *tallies) { s.Of[slices.Index(s.Of, 1)] = 0 })
		},
		`action "rare" is not symmetric`: func(sys *checker.System[tallies]) { // in one state of all
			sys.Action("rare", checker.Optional, func(s *tallies) bool { return slices.Equal(s.Of, []uint8{2, 0, 1, 2, 0}) }, func(s *tallies) { clear(s.Of) })
		},
		`bound "low" is not symmetric`: func(sys *checker.System[tallies]) {
			sys.Bound("low", func(s *tallies) bool { return s.Of[3] < 2 })
		},
		"the set of initial states is not symmetric": func(sys *checker.System[tallies]) {
			sys.Initial(func(*checker.Step) tallies { return tallies{[]uint8{1, 0, 0, 0, 0}} })
		},
		`property "calm" is not symmetric`: func(sys *checker.System[tallies]) {
			sys.Require(properties.Assertion[tallies]("calm"))
			sys.ActionWith("look", checker.Optional, nil, func(s *tallies, step *checker.Step) { step.Assert("calm", s.Of[2] == 0) })
		},
		"has to": func(sys *checker.System[tallies]) {
			sys.Require(properties.NoDeadlock("live", func(*tallies) bool { return false }))
			sys.Action("rest", checker.Optional, nil, nil)
			sys.Action("stop", checker.Obligatory, func(s *tallies) bool { return s.Of[0] == 3 }, nil)
			for i := range 5 {
				sys.Action("rise", checker.Optional, func(s *tallies) bool { return total(s) == 10 && slices.Max(s.Of) == 2 }, func(s *tallies) { s.Of[i] = 3 })
			}
		},
		"panicked: only p4": func(sys *checker.System[tallies]) {
			sys.Action("trip", checker.Optional, func(s *tallies) bool { return s.Of[4] == 2 }, func(*tallies) { panic("only p4") })
		},
	} {
		t.Run(problem, func(t *testing.T) {
			sys := tallying(5, 2)
			sys.Require(properties.Invariant("true", always[tallies]))
			spoil(sys)
			refused(t, just(sys), problem)
		})
	}
}

// One state in 59,049 breaks the invariant, so no sample of renamings is likely to meet it.
func TestAnAsymmetryThatChangesAVerdictIsFound(t *testing.T) {
	sys := tallying(10, 2)
	sys.Require(properties.Invariant("needle", func(s *tallies) bool { return !slices.Equal(s.Of, []uint8{1, 0, 2, 2, 0, 1, 0, 1, 2, 1}) }))
	want(t, len(refused(t, just(sys), `property "needle" is not symmetric`).Trace.Steps), 10)
}

func TestAsymmetricProcessesAreRefused(t *testing.T) {
	type peer struct {
		Asked bool
		Voted process.ID
	}
	type self = process.Self[peer, int]
	voting := func(none process.ID, vote func(p *self, from process.ID)) build {
		return func(s *checker.Settings) checker.Checkable {
			sys := process.New[int](s)
			peers := process.NewRole(sys, "p", 3, peer{Voted: none})
			peers.Symmetric()
			peers.Action("ask", process.Optional, func(p *self) bool { return !p.State.Asked }, func(p *self) { p.State.Asked = true; p.Broadcast(0) })
			peers.Receive(func(p *self, from process.ID, _ int) { vote(p, from) })
			sys.Require(properties.Invariant("true", always[process.World]))
			return sys
		}
	}
	latest := func(p *self, from process.ID) { p.State.Voted = from }
	want(t, check(t, voting(process.Nobody, latest), symmetric).Verdict(), checker.Holds)
	refused(t, voting(0, latest), "the set of initial states is not symmetric", "Nobody")
	fault := refused(t, voting(process.Nobody, func(p *self, from process.ID) {
		if from < p.ID {
			latest(p, from)
		}
	}), "the delivery of 0 from p", "is not symmetric")
	want(t, len(fault.Trace.Steps), 1)
}

func TestASymmetricFaultNamesTheProcessOfItsTrace(t *testing.T) {
	sys := tallying(4, 1)
	for i := range 4 {
		sys.Action("trip", checker.Optional, func(s *tallies) bool { return s.Of[i] == 1 }, func(*tallies) { panic("ouch") }).By(fmt.Sprint("p", i))
	}
	sys.Require(properties.Invariant("true", always[tallies]))
	fault := refused(t, just(sys))
	wantText(t, &fault, `action "trip" of `+fault.Trace.Steps[0].Process+" panicked: ouch")
}

func TestSymmetryThatCannotBeUsed(t *testing.T) {
	numbers := drawn("go 0>1")
	numbers.Symmetric(checker.Below(2))
	short := tallying(2, 1)
	short.Symmetric(checker.SetOf(2, 3))
	short.Require(properties.Invariant("true", always[tallies]))
	for problem, c := range map[string]struct {
		build
		settings []string
	}{
		"declares no symmetry":    {exclusion.Attempt3.Build, nil},
		"with these settings":     {exclusion.Central.Build, []string{"n=3", "requesters=2"}},
		"only the IDs 0 to 63":    {exclusion.Central.Build, []string{"n=65"}},
		"has no checker.ID":       {just(numbers), nil},
		"a PerID has no place":    {just(short), nil},
		"groups must not overlap": {func(*checker.Settings) checker.Checkable { short := tallying(2, 1); short.Symmetric(2); return short }, nil},
	} {
		t.Run(problem, func(t *testing.T) {
			_, err := attempt(c.build, symmetric, c.settings...)
			wantText(t, err, problem)
		})
	}
	_, err := attempt(exclusion.Central.Build, checker.Options{Symmetry: true, Search: checker.Random})
	wantText(t, err, "random search")
}

// In the first state that has the odd client's input, a shift or a monitor hides what it does differently.
func TestAnAsymmetryThatIsHiddenAtFirstIsRefused(t *testing.T) {
	type node struct {
		Done bool
		At   checker.Time
	}
	type self = process.Self[node, checker.Time]
	fresh := func(p *self) bool { return !p.State.Done }
	for name, hide := range map[string]func(sys *process.System[checker.Time], others *process.Role[node, checker.Time]) func(p *self, odd bool){
		"shift": func(sys *process.System[checker.Time], _ *process.Role[node, checker.Time]) func(*self, bool) {
			sys.ShiftTimes()
			return func(p *self, odd bool) { p.State.At += map[bool]checker.Time{false: 1, true: 2}[odd] }
		},
		"monitor": func(sys *process.System[checker.Time], others *process.Role[node, checker.Time]) func(*self, bool) {
			m := process.NewMonitor(sys, "m", 0, func(level *int, event int) { *level = max(*level, event*min(*level, 1), event/3) })
			others.Action("report", process.Optional, fresh, func(p *self) { m.Report(p, p.Between(1, 3)) })
			return func(p *self, odd bool) { m.Report(p, map[bool]int{false: 1, true: 2}[odd]) }
		},
	} {
		for odd := range process.ID(2) {
			t.Run(fmt.Sprint(name, odd), func(t *testing.T) {
				refused(t, func(s *checker.Settings) checker.Checkable {
					sys := process.New[checker.Time](s)
					clients, boss := process.NewRole(sys, "c", 2, node{}), process.NewRole(sys, "boss", 1, node{At: 1})
					clients.Symmetric()
					act := hide(sys, process.NewRole(sys, "other", 1, node{}))
					boss.Action("grant", process.Optional, fresh, func(p *self) {
						kept := p.Between(0, 1)
						p.Send(p.OneOf(clients.IDs()), p.State.At)
						*p.State = node{true, p.State.At * checker.Time(kept)}
					})
					clients.Receive(func(p *self, _ process.ID, at checker.Time) { p.State.At = at })
					clients.Action("go", process.Optional, func(p *self) bool { return p.State.At != 0 && fresh(p) }, func(p *self) {
						p.State.Done = true
						act(p, p.ID == odd)
					})
					sys.Require(properties.Invariant("true", func(*process.World) bool { return true }))
					return sys
				}, "is not symmetric")
			})
		}
	}
}
