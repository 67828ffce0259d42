package checker_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"slices"
	"testing"
	"time"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

// ordinary is some Go code, to be run as a plain system and as one process.
type ordinary[S any] struct {
	initial   S
	when      func(*S) bool // the guard of the last step
	steps     []func(*S)
	bad       func(*S) bool // the invariant "fine" is that this is false
	represent func(*S)
}

func (o ordinary[S]) guard(step int, s *S) bool {
	return o.when == nil || step < len(o.steps)-1 || o.when(s)
}

func (o ordinary[S]) fine(s *S) bool { return o.bad == nil || !o.bad(s) }

func (o ordinary[S]) plain(*checker.Settings) checker.Checkable {
	sys := checker.New(o.initial)
	for i, step := range o.steps {
		sys.Action(fmt.Sprint("step", i), checker.Optional, func(s *S) bool { return o.guard(i, s) }, step)
	}
	if o.represent != nil {
		sys.Represent(o.represent)
	}
	sys.Require(properties.Invariant("fine", o.fine))
	return sys
}

func (o ordinary[S]) process(s *checker.Settings) checker.Checkable {
	type me = *process.Self[S, int]
	sys := process.New[int](s)
	role := process.NewRole(sys, "p", 1, o.initial)
	for i, step := range o.steps {
		role.Action(fmt.Sprint("step", i), process.Optional, func(p me) bool { return o.guard(i, p.State) }, func(p me) { step(p.State) })
	}
	if o.represent != nil {
		sys.Represent(func(w *process.World) { o.represent(role.State(w, 0)) })
	}
	sys.Require(properties.Invariant("fine", func(w *process.World) bool { return o.fine(role.State(w, 0)) }))
	return sys
}

func (o ordinary[S]) layers(t *testing.T, test func(*testing.T, build)) {
	t.Run("plain", func(t *testing.T) { test(t, o.plain) })
	t.Run("process", func(t *testing.T) { test(t, o.process) })
}

func (o ordinary[S]) isViolatedIn(t *testing.T, steps int) {
	o.layers(t, func(t *testing.T, b build) {
		j := check(t, b, checker.Options{}).Property("fine")
		if j.Verdict != checker.Violated || len(j.Trace.Steps) != steps {
			t.Errorf("got %s, want a violation in %d steps", story(j), steps)
		}
	})
}

func (o ordinary[S]) holdsIn(t *testing.T, states int) {
	o.layers(t, func(t *testing.T, b build) {
		r := check(t, b, checker.Options{})
		want(t, r.Property("fine").Verdict, checker.Holds)
		want(t, r.States, states)
	})
}

func (o ordinary[S]) isRefused(t *testing.T, parts ...string) {
	o.layers(t, func(t *testing.T, b build) {
		wantText(t, errOf(attempt(b, checker.Options{})), append(parts, "copying_test.go:")...)
	})
}

type (
	failing struct {
		N        int
		Err      error
		Typed    *codeError
		ByError  map[error]bool
		Matched  bool
		Previous error
	}
	codeError struct{ Code int }
)

func (e *codeError) Error() string { return fmt.Sprint("code ", e.Code) }

var (
	errBusy    = errors.New("busy")
	errWrapped = fmt.Errorf("a sentinel made at run time: %w", io.EOF)
	errCode    = &codeError{7}
)

func storing(err func() error, matches func(error) bool) ordinary[failing] {
	return ordinary[failing]{
		steps: []func(*failing){
			func(s *failing) { s.Err = err() },
			func(s *failing) { s.Matched = s.Err != nil && matches(s.Err) },
		},
		bad: func(s *failing) bool { return s.Matched },
	}
}

func wraps(target error) func(error) bool {
	return func(err error) bool { return errors.Is(err, target) }
}

func TestSentinelErrorsKeepTheirIdentity(t *testing.T) {
	local := errors.New("made in Build")
	for _, sentinel := range []error{errBusy, errWrapped, errCode, local, context.Canceled} {
		storing(func() error { return sentinel }, func(err error) bool { return err == sentinel }).isViolatedIn(t, 2) //nolint:errorlint // == is under test
		storing(func() error { return fmt.Errorf("twice: %w", fmt.Errorf("once: %w", sentinel)) }, wraps(sentinel)).isViolatedIn(t, 2)
		storing(func() error { return errors.Join(errors.New("other"), sentinel) }, wraps(sentinel)).isViolatedIn(t, 2)
	}
	storing(func() error { return errWrapped }, wraps(io.EOF)).isViolatedIn(t, 2)
	ordinary[failing]{initial: failing{Err: errBusy, Previous: errBusy}, bad: func(s *failing) bool { return errors.Is(s.Err, errBusy) }}.isViolatedIn(t, 0)
	ordinary[failing]{
		steps: []func(*failing){func(s *failing) { s.Typed, s.ByError[errBusy] = errCode, true }},
		bad:   func(s *failing) bool { return s.Typed == errCode && s.ByError[errBusy] },
	}.isViolatedIn(t, 1)
}

func TestAFreshErrorIsNoSentinel(t *testing.T) {
	storing(func() error { return errors.New("busy") }, wraps(errBusy)).holdsIn(t, 2)
	ordinary[failing]{steps: []func(*failing){func(s *failing) {
		if s.Typed == nil {
			s.Typed = &codeError{}
		}
		s.Typed.Code = (s.Typed.Code + 1) % 3
	}}}.holdsIn(t, 4)
	twin := errors.New("busy")
	for _, other := range []func() error{func() error { return twin }, func() error { return errors.New("busy") }} {
		ordinary[failing]{steps: []func(*failing){
			func(s *failing) { s.Err = errBusy },
			func(s *failing) { s.Err = other() },
		}}.isRefused(t, "(busy) has the same contents as another")
	}
}

// failingAt counts to 400, past the states that are all audited, and stores an error on the way.
func failingAt(n int, err func() error, represent func(*failing)) ordinary[failing] {
	count := func(s *failing) {
		s.N = min(s.N+1, 400)
		if s.N == n {
			s.Err, s.Matched = err(), true
		}
	}
	return ordinary[failing]{steps: []func(*failing){count}, represent: represent, bad: func(s *failing) bool { return s.Matched }}
}

func TestRepresentKnowsASentinel(t *testing.T) {
	forgive := func(s *failing) { s.Matched = s.Matched && !errors.Is(s.Err, errBusy) }
	for _, n := range []int{1, 301} {
		failingAt(n, func() error { return errBusy }, forgive).holdsIn(t, 401)
		failingAt(n, func() error { return fmt.Errorf("once: %w", errBusy) }, forgive).holdsIn(t, 401)
		failingAt(n, func() error { return errors.New("busy") }, forgive).isViolatedIn(t, n)
	}
	failingAt(1, func() error { return errBusy }, forgive).layers(t, func(t *testing.T, b build) {
		r, err := resumed(t, b, 20)
		if err != nil {
			t.Fatal(err)
		}
		want(t, r.Property("fine").Verdict, checker.Holds)
		want(t, r.States, 401)
	})
}

func TestRepresentMayStoreASentinel(t *testing.T) {
	for _, n := range []int{1, 301} {
		o := failingAt(n, func() error { return nil }, func(s *failing) {
			if s.Matched {
				s.Err = errBusy
			}
		})
		o.bad = func(s *failing) bool { return errors.Is(s.Err, errBusy) }
		o.isViolatedIn(t, n)
	}
}

func TestASentinelTravelsInAMessage(t *testing.T) {
	type me = *process.Self[bool, error]
	r := check(t, func(s *checker.Settings) checker.Checkable {
		sys := process.New[error](s)
		role := process.NewRole(sys, "p", 2, false)
		role.Start(func(p me) { p.Broadcast(fmt.Errorf("from %d: %w", p.ID, errBusy)) })
		role.Receive(func(p me, _ process.ID, err error) { *p.State = errors.Is(err, errBusy) })
		sys.Require(properties.Invariant("never-retries", func(w *process.World) bool { return !*role.State(w, 0) }))
		return sys
	}, checker.Options{})
	want(t, r.Property("never-retries").Verdict, checker.Violated)
}

// resumed checks a model up to a number of states, and then builds it anew and goes on from the checkpoint.
func resumed(t *testing.T, b build, states int) (*checker.Result, error) {
	t.Helper()
	o := checker.Options{Checkpoint: t.TempDir(), Fingerprint: "same", MaxStates: states}
	want(t, check(t, b, o).Cause, checker.StateLimit)
	o.MaxStates = 0
	return attempt(b, o)
}

func TestASentinelOutlivesACheckpoint(t *testing.T) {
	ordinary[failing]{
		steps: []func(*failing){func(s *failing) {
			if s.N == 0 {
				s.Err = fmt.Errorf("first: %w", errBusy)
			}
			s.N = min(s.N+1, 50)
		}},
		bad: func(s *failing) bool { return s.N == 50 && errors.Is(s.Err, errBusy) },
	}.layers(t, func(t *testing.T, b build) {
		r, err := resumed(t, b, 20)
		if err != nil {
			t.Fatal(err)
		}
		want(t, r.Property("fine").Verdict, checker.Violated)
	})
}

func TestTimesAndAddressesCompareAsInGo(t *testing.T) {
	type state struct {
		At, Also time.Time
		Addr     netip.Addr
		Peers    map[netip.AddrPort]bool
	}
	for _, zone := range []*time.Location{time.UTC, time.Local, time.FixedZone("east", 3600)} {
		at := time.Unix(1e9, 5).In(zone)
		ordinary[state]{
			steps: []func(*state){func(s *state) { s.At, s.Also = at, at.Add(time.Hour) }},
			bad:   func(s *state) bool { return s.At == at && s.Also.Location() == zone }, //nolint:staticcheck // == is under test
		}.isViolatedIn(t, 1)
	}
	for _, text := range []string{"10.0.0.1", "fe80::1", "fe80::1%eth0"} {
		addr := netip.MustParseAddr(text)
		ordinary[state]{
			steps: []func(*state){func(s *state) { s.Addr, s.Peers[netip.AddrPortFrom(addr, 80)] = netip.MustParseAddr(text), true }},
			bad: func(s *state) bool {
				return s.Addr == addr && s.Addr.Is4() == addr.Is4() && s.Peers[netip.AddrPortFrom(addr, 80)]
			},
		}.isViolatedIn(t, 1)
	}
}

type lazy struct {
	N           int
	Votes, Sent map[int]bool
	List        []int
	Rows        []map[int]bool
	Bad         bool
}

func isBad(s *lazy) bool { return s.Bad }

func upTo(n int) func(*lazy) { return func(s *lazy) { s.N = min(s.N+1, n) } }

func TestNilIsGivenAsTheModelMadeIt(t *testing.T) {
	ordinary[lazy]{
		initial: lazy{Sent: map[int]bool{}},
		steps: []func(*lazy){func(s *lazy) {
			if s.Votes == nil {
				s.Votes = map[int]bool{0: true}
			}
			s.Sent[1] = true
		}},
		bad: func(s *lazy) bool { return s.Votes[0] },
	}.isViolatedIn(t, 1)
	ordinary[lazy]{initial: lazy{List: []int{}}, bad: func(s *lazy) bool { return s.List != nil && s.Votes == nil }}.isViolatedIn(t, 0)
	ordinary[lazy]{
		initial: lazy{Rows: make([]map[int]bool, 2)},
		steps:   []func(*lazy){upTo(300), func(s *lazy) { s.Bad = true }},
		when:    func(s *lazy) bool { return s.N == 300 && s.Rows[1] == nil },
		bad:     isBad,
	}.isViolatedIn(t, 301)
}

func TestNilAndEmptyAreOneState(t *testing.T) {
	empty := func(s *lazy) { delete(s.Votes, 1); s.List = s.List[:0] }
	for _, fill := range []func(*lazy){
		func(s *lazy) { s.Votes[1] = true },
		func(s *lazy) { s.Votes[1], s.Sent[1] = true, true; clear(s.Sent) },
		func(s *lazy) {
			if s.Votes == nil {
				s.Votes = map[int]bool{}
			}
			s.Votes[1] = true
		},
		func(s *lazy) { s.List = append(s.List, 1)[:1] },
	} {
		ordinary[lazy]{steps: []func(*lazy){fill, empty, func(s *lazy) { *s = lazy{} }}}.holdsIn(t, 2)
	}
	ordinary[lazy]{steps: []func(*lazy){upTo(500), func(s *lazy) {
		if s.N == 499 {
			s.Votes[1] = true
		}
	}}}.holdsIn(t, 503)
}

func TestTellingNilFromEmptyIsRefusedOnceBothOccur(t *testing.T) {
	const advice = "test len(x) == 0"
	for _, depth := range []int{0, 701} {
		at := func(step func(*lazy)) func(*lazy) {
			return func(s *lazy) {
				if s.N == depth {
					step(s)
				}
			}
		}
		ordinary[lazy]{steps: []func(*lazy){upTo(depth), at(func(s *lazy) {
			s.Bad = s.Votes != nil
			s.Votes = map[int]bool{}
		})}, bad: isBad}.isRefused(t, "lazy.Votes", `action "step1"`, advice)
		empties := at(func(s *lazy) { s.List = []int{} })
		ordinary[lazy]{
			steps: []func(*lazy){upTo(depth), empties, func(s *lazy) { s.Bad = true }},
			when:  func(s *lazy) bool { return s.N == depth && s.List != nil }, bad: isBad,
		}.isRefused(t, "lazy.List", `action "step2"`, advice)
		ordinary[lazy]{
			steps: []func(*lazy){upTo(depth), empties},
			bad:   func(s *lazy) bool { return s.N == depth && s.List != nil },
		}.isRefused(t, "lazy.List", `property "fine"`, advice)
	}
}

func TestWhatACheckpointKnowsOfNilIsKept(t *testing.T) {
	ordinary[lazy]{steps: []func(*lazy){func(s *lazy) {
		s.Bad = s.N == 3 && s.List != nil
		s.N = (s.N + 1) % 50
		if s.N == 0 {
			s.List = []int{}
		}
	}}, bad: isBad}.layers(t, func(t *testing.T, b build) {
		wantText(t, errOf(resumed(t, b, 20)), "lazy.List", "tells them apart")
	})
}

func TestAWriteToANilMapOfTheStepsOwnStillPanics(t *testing.T) {
	ordinary[lazy]{steps: []func(*lazy){func(s *lazy) {
		s.Votes = nil
		s.Votes[1] = true // the mistake under test
	}}}.isRefused(t, "assignment to entry in nil map")
}

func TestCapacityIsNoState(t *testing.T) {
	const advice = "depends on the capacity of a slice"
	room := lazy{List: make([]int, 0, 2)}
	push := func(s *lazy) { s.List = append(s.List, 1) }
	hasRoom := func(s *lazy) bool { return len(s.List) < cap(s.List) }
	ordinary[lazy]{initial: room, steps: []func(*lazy){push}, when: hasRoom}.isRefused(t, advice)
	ordinary[lazy]{initial: room, steps: []func(*lazy){func(s *lazy) {
		first, second := append(s.List, 1), append(s.List, 2) //nolint:gocritic // the mistake under test
		s.Bad = first[0] == second[0]
	}}, bad: isBad}.isRefused(t, advice)
	ordinary[lazy]{initial: room, steps: []func(*lazy){push}, when: func(s *lazy) bool { return len(s.List) < 4 }}.holdsIn(t, 5)
}

func TestSlicesMayShareUntilOneIsChangedInPlace(t *testing.T) {
	type logs struct {
		Log, Snapshot []int
		Array         [2]int
	}
	share := func(s *logs) { s.Snapshot = s.Log }
	grow := func(s *logs) {
		if len(s.Log) < 3 {
			s.Log = append(s.Log, 1)
		}
	}
	write := func(s *logs) { s.Log[0] = 9 }
	cut := func(s *logs) { s.Log = s.Log[:1] }
	initial := logs{Log: []int{1}}
	ordinary[logs]{initial: initial, steps: []func(*logs){share, grow}}.holdsIn(t, 9)
	ordinary[logs]{initial: initial, steps: []func(*logs){func(s *logs) { s.Snapshot = slices.Clone(s.Log) }, write}}.holdsIn(t, 5)
	for _, steps := range [][]func(*logs){{share, write}, {write, share}, {share, grow, cut}} {
		ordinary[logs]{initial: initial, steps: steps}.isRefused(t, "shares its array with", "slices.Clone")
	}
	ordinary[logs]{initial: logs{Log: initial.Log, Snapshot: initial.Log}, steps: []func(*logs){write}}.isRefused(t, "shares its array with")
	ordinary[logs]{steps: []func(*logs){func(s *logs) { s.Log = s.Array[:] }}}.isRefused(t, "logs.Log is a slice of an array")
}

func TestAModelCannotRecoverFromAFault(t *testing.T) {
	slip := func(*lazy) (ok bool) {
		defer func() { _ = recover() }()
		return checker.SetOf(64) != 0
	}
	const problem = "holds only the IDs 0 to 63"
	late := func(s *lazy) bool { return s.N == 301 && slip(s) }
	ordinary[lazy]{steps: []func(*lazy){upTo(400), func(s *lazy) { late(s) }}}.isRefused(t, `action "step1"`, problem)
	ordinary[lazy]{steps: []func(*lazy){upTo(400), upTo(0)}, when: late}.isRefused(t, `action "step1"`, problem)
	ordinary[lazy]{steps: []func(*lazy){upTo(400)}, bad: late}.isRefused(t, `property "fine"`, problem)
	for problem, do := range map[string]func(peer){
		"chooses among nothing":   func(p peer) { p.Choose(0) },
		"which is not declared":   func(p peer) { p.Assert("typo", false) },
		"2, which does not exist": func(p peer) { p.Send(2, tally{}) },
	} {
		wantText(t, mistake(t, pair(func(r *process.Role[tally, tally]) {
			r.Action("go", process.Optional, nil, func(p peer) {
				defer func() { _ = recover() }()
				do(p)
			})
		}), checker.Options{}), `action "go"`, problem)
	}
}

func TestAnAssertionCannotFailInAGuard(t *testing.T) {
	type me = *process.Self[bool, int]
	fails := func(p me) bool { p.Assert("positive", false); return false }
	for _, add := range []func(*process.Role[bool, int]){
		func(r *process.Role[bool, int]) { r.Accept(func(p me, _ process.ID, _ int) bool { return fails(p) }) },
		func(r *process.Role[bool, int]) { r.Action("go", process.Optional, fails, func(me) {}) },
	} {
		wantText(t, errOf(attempt(func(s *checker.Settings) checker.Checkable {
			sys := process.New[int](s)
			role := process.NewRole(sys, "p", 2, false)
			role.Start(func(p me) { p.Broadcast(-1) })
			role.Receive(func(me, process.ID, int) {})
			add(role)
			sys.Require(properties.Assertion[process.World]("positive"))
			return sys
		}, checker.Options{})), `has a guard in which the assertion "positive" fails`, "copying_test.go:")
	}
}
