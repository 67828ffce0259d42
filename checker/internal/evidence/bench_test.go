package evidence_test

import (
	"fmt"
	"testing"

	"mcheck/checker"
	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/model"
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
				evidence.Tidy(b.Context(), model.Compile(sys), 0, &graph.Path{Edges: make([]int, length), Loop: -1}, 0, false)
			}
		})
	}
}
