package serial_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties/serial"
)

func check(build func(*checker.Settings) checker.Checkable) (*checker.Judgement, error) {
	in, err := checker.Model{Name: "example", Build: build}.Configure(nil)
	if err != nil {
		return nil, err
	}
	r, err := in.Check(context.Background(), checker.Options{})
	if err != nil {
		return nil, err
	}
	return &r.Properties[0], nil
}

// Two transactions update x with no concurrency control.
func ExampleInvariant() {
	type state struct {
		Steps   [2]int
		History serial.History
	}
	j, _ := check(func(*checker.Settings) checker.Checkable {
		sys := checker.New(state{})
		for i := range 2 {
			sys.Action("read", checker.Obligatory, func(s *state) bool { return s.Steps[i] == 0 },
				func(s *state) { s.Steps[i]++; s.History.Read(i+1, "x") })
			sys.Action("write", checker.Obligatory, func(s *state) bool { return s.Steps[i] == 1 },
				func(s *state) { s.Steps[i]++; s.History.Write(i+1, "x"); s.History.Commit(i + 1) })
		}
		sys.Require(serial.Invariant("serializable", serial.ConflictSerializable, func(s *state) serial.History { return s.History }))
		return sys
	})
	fmt.Println(j.Trace.Reason)
	// Output: The history is not conflict-serializable: the precedence graph has the cycle T1 → T2 → T1: r1(x) comes before w2(x); r2(x) comes before w1(x).
}

// One process tells another about its write before it commits.
func ExampleInvariant_processes() {
	type node struct{ Wrote bool }
	type self = process.Self[node, string]
	j, _ := check(func(settings *checker.Settings) checker.Checkable {
		sys := process.New[string](settings)
		log := process.NewLog[serial.Op](sys, "history")
		nodes := process.NewRole(sys, "p", 2, node{})
		nodes.Action("write", checker.Obligatory, func(p *self) bool { return p.ID == 0 && !p.State.Wrote }, func(p *self) {
			p.State.Wrote = true
			log.Append(p, serial.Op{Kind: serial.Write, Txn: 1, Item: "x"})
			p.Send(1, "x")
		})
		nodes.Receive(func(p *self, _ process.ID, item string) {
			log.Append(p, serial.Op{Kind: serial.Read, Txn: 2, Item: item})
		})
		sys.Require(serial.Invariant("cascadeless", serial.Cascadeless, log.Entries))
		return sys
	})
	fmt.Println(j.Trace.Reason)
	// Output: The history is not cascadeless: r2(x) reads from w1(x) while T1 has not committed.
}

func checkHistory(c serial.Criterion, h serial.History) (*checker.Judgement, error) {
	type state struct{ History serial.History }
	return check(func(*checker.Settings) checker.Checkable {
		sys := checker.New(state{h})
		sys.Require(serial.Invariant("p", c, func(s *state) serial.History { return s.History }))
		return sys
	})
}

func TestGivingUpIsNeitherHoldsNorViolated(t *testing.T) {
	var h serial.History
	for _, kind := range []serial.Kind{serial.Write, serial.Write, serial.Commit} {
		for txn := range serial.MaxViewTransactions + 1 {
			h = append(h, serial.Op{Kind: kind, Txn: txn, Item: "x"})
		}
	}
	j, err := checkHistory(serial.ViewSerializable, h)
	if err != nil || j.Verdict != checker.Unknown || j.Cause != checker.GaveUp || !strings.Contains(j.Reason, "the limit is 1000") {
		t.Errorf("got %+v, %v", j, err)
	}
}

func TestInvalidHistoryIsAFaultInTheModel(t *testing.T) {
	var h serial.History
	h.Abort(1)
	h.Read(1, "x")
	_, err := checkHistory(serial.Strict, h)
	if fault, ok := errors.AsType[*checker.ModelError](err); !ok || !strings.Contains(fault.Message, "r1(x) comes after T1 has aborted") {
		t.Errorf("got %v", err)
	}
}
