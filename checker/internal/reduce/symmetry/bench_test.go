package symmetry_test

import (
	"testing"

	"mcheck/checker"
	"mcheck/models/agreement"
	"mcheck/models/commit"
	"mcheck/models/exclusion"
)

func BenchmarkSymmetry(b *testing.B) {
	for _, c := range []struct {
		model    checker.Model
		settings map[string]string
		property string
	}{
		{commit.TwoPhase, map[string]string{"n": "20"}, "consistent"},
		{agreement.Paxos, map[string]string{"acceptors": "4", "network": "unordered"}, "agreement"},
		{exclusion.Central, map[string]string{"n": "20"}, "mutual-exclusion"},
	} {
		b.Run(c.model.Name, func(b *testing.B) {
			in, err := c.model.Configure(c.settings)
			if err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				r, err := in.Check(b.Context(), checker.Options{Symmetry: true, Properties: []string{c.property}})
				if err != nil || r.Verdict() != checker.Holds {
					b.Fatal(r, err)
				}
				b.ReportMetric(float64(r.States), "classes")
			}
		})
	}
}
