package checker_test

import (
	"fmt"
	"runtime/debug"
	"testing"

	"mcheck/checker"
	"mcheck/properties"
)

// findRing checks a model whose only run is one cycle through all of its states.
func findRing(t testing.TB, states int) {
	sys := checker.New(0)
	sys.Action("next", checker.Obligatory, nil, func(s *int) { *s = (*s + 1) % states })
	sys.Require(properties.Eventually("leaves", func(s *int) bool { return *s < 0 }))
	r := check(t, just(sys), checker.Options{})
	if r.Verdict() != checker.Violated {
		t.Fatalf("no cycle is found: %+v", r.Properties)
	}
	trace := r.Trace()
	want(t, r.States, states)
	want(t, len(trace.Steps), states)
	want(t, *trace.Loop, 0)
	want(t, trace.At(states-1).Value.Text, fmt.Sprint(states-1))
}

// One frame for each state would not fit in this stack.
func TestALongCycleNeedsNoDeepStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	findRing(t, 100_000)
}

func BenchmarkLongCycle(b *testing.B) {
	for _, states := range []int{1_000_000, 5_000_000} {
		b.Run(fmt.Sprint(states), func(b *testing.B) {
			for b.Loop() {
				findRing(b, states)
			}
		})
	}
}
