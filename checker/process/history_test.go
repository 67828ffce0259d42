package process_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties/sequential"
)

// A server counts requests, and forgets the count when it crashes.
func ExampleNewHistory() {
	model := checker.Model{Name: "tickets", Build: func(s *checker.Settings) checker.Checkable {
		sys := process.New[int](s)
		clients := process.NewRole(sys, "c", 2, false)
		servers := process.NewRole(sys, "server", 1, 0)
		type self = process.Self[bool, int]

		counter := sequential.Spec[int, string, int]{Apply: func(count *int, _ string) (int, bool) {
			*count++
			return *count, true
		}}
		history := process.NewHistory(sys, counter)
		clients.Action("ask", process.Optional, func(p *self) bool { return !*p.State }, func(p *self) {
			history.Call(p, "next")
			*p.State = true
			p.Send(servers.ID(0), 0)
		})
		clients.Receive(func(p *self, _ process.ID, ticket int) { history.Return(p, ticket) })
		sys.Require(history.Linearizable("linearizable"))

		clients.Durable(func(fresh, old *bool) { *fresh = *old })
		servers.Receive(func(p *process.Self[int, int], from process.ID, _ int) {
			*p.State++
			p.Send(from, *p.State)
		})
		return sys
	}}
	fmt.Println(mustCheck(model, map[string]string{"crashes": "1"}).Verdict())
	fmt.Println(mustCheck(model, map[string]string{"crashes": "1", "recoveries": "1"}).Verdict())
	// Output:
	// holds
	// violated
}

type lockHistory = process.History[bool, sequential.LockOp, bool]

// checkClients has each of some symmetric clients go round the steps.
func checkClients(t *testing.T, spec sequential.Spec[bool, sequential.LockOp, bool], o checker.Options, steps ...func(*lockHistory, process.Process)) (*checker.Result, error) {
	t.Helper()
	in, err := checker.Model{Build: func(s *checker.Settings) checker.Checkable {
		sys := process.New[int](s)
		clients := process.NewRole(sys, "c", 3, 0)
		clients.Symmetric()
		h := process.NewHistory(sys, spec)
		clients.Action("step", process.Optional, nil, func(p *process.Self[int, int]) {
			steps[*p.State](h, p)
			*p.State = (*p.State + 1) % len(steps)
		})
		sys.Require(h.Linearizable("linearizable"))
		return sys
	}}.Configure(nil)
	if err != nil {
		t.Fatal(err)
	}
	return in.Check(t.Context(), o)
}

func calls(op sequential.LockOp) func(*lockHistory, process.Process) {
	return func(h *lockHistory, p process.Process) { h.Call(p, op) }
}

func succeeds(h *lockHistory, p process.Process) { h.Return(p, true) }

func TestClientsMayGoOnForEverAndBeSymmetric(t *testing.T) {
	toggle := sequential.Spec[bool, sequential.LockOp, bool]{Apply: func(held *bool, op sequential.LockOp) (bool, bool) {
		*held = op == sequential.Acquire
		return true, true
	}}
	var states []int
	for _, symmetry := range []bool{false, true} {
		r, err := checkClients(t, toggle, checker.Options{Symmetry: symmetry}, calls(sequential.Acquire), succeeds, calls(sequential.Release), succeeds)
		if err != nil || r.Verdict() != checker.Holds {
			t.Fatal(r, err)
		}
		states = append(states, r.States)
	}
	if states[1]*3 > states[0] || states[1]*6 < states[0] {
		t.Errorf("%d states make %d classes", states[0], states[1])
	}
}

func TestASecondHolderShouldHaveWaited(t *testing.T) {
	r, err := checkClients(t, sequential.Lock(), checker.Options{}, calls(sequential.Acquire), succeeds, calls(sequential.Release), succeeds)
	if err != nil {
		t.Fatal(err)
	}
	if trace := r.Trace(); len(trace.Steps) != 4 || !strings.HasSuffix(trace.Reason, "it would have to wait.") || !trace.Operations[1].Unexplained {
		t.Errorf("%+v", trace)
	}
}

func TestMistakesInAHistory(t *testing.T) {
	type steps = []func(*lockHistory, process.Process)
	fragile := sequential.Spec[bool, sequential.LockOp, bool]{Apply: func(_ *bool, op sequential.LockOp) (bool, bool) {
		return []bool{true, true}[op], true
	}}
	for says, c := range map[string]struct {
		steps
		length int
	}{
		"c0 returns true without a call":                        {steps{calls(sequential.Acquire), succeeds, succeeds}, 2},
		"c0 abandons its operation without a call":              {steps{(*lockHistory).Abandon}, 0},
		"c0 calls acquire() while it still waits for acquire()": {steps{calls(sequential.Acquire)}, 1},
		"panicked: runtime error: index out of range":           {steps{calls(sequential.Acquire), (*lockHistory).Abandon, calls(sequential.Release)}, 2},
	} {
		_, err := checkClients(t, fragile, checker.Options{}, c.steps...)
		fault, ok := errors.AsType[*checker.ModelError](err)
		if !ok || !strings.Contains(fault.Message, says) || fault.Trace == nil || len(fault.Trace.Steps) != c.length || !strings.HasSuffix(fault.File, "_test.go") {
			t.Errorf("got %v, want %q after %d steps", err, says, c.length)
		}
	}
}

func TestASpecificationMayMakeItsMapButNotTellNilFromEmpty(t *testing.T) {
	for first, says := range map[int]string{0: "", 10: "tells nil from empty"} {
		counter := sequential.Spec[map[int]int, int, int]{Apply: func(m *map[int]int, _ int) (int, bool) {
			if *m == nil {
				*m = map[int]int{0: first}
			}
			(*m)[0]++
			return (*m)[0], true
		}}
		in, err := checker.Model{Name: "test", Build: func(s *checker.Settings) checker.Checkable {
			sys := process.New[int](s)
			h := process.NewHistory(sys, counter)
			process.NewRole(sys, "c", 1, 0).Action("count", process.Optional, nil, func(p *process.Self[int, int]) {
				h.Call(p, 0)
				h.Return(p, 1)
			}).AtMost(1)
			sys.Require(h.Linearizable("linearizable"))
			return sys
		}}.Configure(nil)
		if err != nil {
			t.Fatal(err)
		}
		r, err := in.Check(t.Context(), checker.Options{})
		if says == "" && (err != nil || r.Verdict() != checker.Holds) || says != "" && (err == nil || !strings.Contains(err.Error(), says)) {
			t.Errorf("from %d: got %+v, %v", first, r, err)
		}
	}
}
