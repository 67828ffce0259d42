package reduced_test

import (
	"testing"

	"mcheck/checker"
	"mcheck/models/exclusion"
)

func BenchmarkRicartAgrawala(b *testing.B) {
	in, err := exclusion.RicartAgrawala.Configure(map[string]string{"n": "4", "rounds": "2"})
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		r, err := in.Check(b.Context(), checker.Options{Properties: []string{"mutual-exclusion"}, Search: checker.Reduced})
		if err != nil || r.Verdict() != checker.Holds {
			b.Fatal(r, err)
		}
	}
}
