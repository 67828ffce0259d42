package exclusion_test

import (
	"testing"

	"mcheck/checker"
	"mcheck/models/exclusion"
	"mcheck/models/internal/modeltest"
)

// BenchmarkRequestOrder measures a search with an observer.
func BenchmarkRequestOrder(b *testing.B) {
	in := modeltest.Configure(b, exclusion.RicartAgrawala, "n=3 chats=1")
	for b.Loop() {
		r := modeltest.Check(b, in, checker.Options{Properties: []string{"request-order"}})
		b.ReportMetric(float64(r.States), "states")
	}
}
