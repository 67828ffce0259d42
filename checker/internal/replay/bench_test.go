package replay_test

import (
	"fmt"
	"testing"

	"mcheck/checker"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/replay"
	"mcheck/properties"
)

// BenchmarkTidy tries to shorten a long run that has no step to spare.
func BenchmarkTidy(b *testing.B) {
	for _, length := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			sys := checker.New(0)
			sys.Action("up", checker.Optional, nil, func(n *int) { *n++ })
			sys.Require(properties.Invariant("low", func(n *int) bool { return *n < length }))
			for b.Loop() {
				replay.Tidy(b.Context(), sys.Compile(), &graph.Path{Edges: make([]int, length), Loop: -1}, 0, false)
			}
		})
	}
}
