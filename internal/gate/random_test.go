package gate

import (
	"sync/atomic"
	"testing"
	"time"

	"mcheck/checker"
	"mcheck/internal/runner"
	"mcheck/properties"
)

// The steps turn slow once a walk has met the violation, so time runs out while it is replayed.
func TestAViolationFoundTooLateIsNotNoViolation(t *testing.T) {
	var met atomic.Bool
	model := checker.Model{Name: "late", Build: func(*checker.Settings) checker.Checkable {
		sys := checker.New(0)
		sys.Action("add", checker.Obligatory, func(n *int) bool { return *n < 50 }, func(n *int) {
			*n++
			if met.Load() {
				time.Sleep(20 * time.Millisecond)
			}
		})
		sys.Require(properties.Invariant("small", func(n *int) bool {
			met.CompareAndSwap(false, *n == 50)
			return *n < 50
		}))
		return sys
	}}
	check := Check{Otherwise: NoViolation, Options: checker.Options{Search: checker.Random, Workers: 1, Timeout: 300 * time.Millisecond}}
	o := check.Run(t.Context(), runner.Local{Model: model}, "late", nil)
	if !met.Load() {
		t.Skip("no walk got that far in time")
	}
	if o.Status() == Passed {
		t.Errorf("it passed: %+v", o.Report.Result.Properties)
	}
}
