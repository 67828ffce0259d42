package main

import (
	"testing"

	"mcheck/checker"
)

func BenchmarkCheck(b *testing.B) {
	for b.Loop() {
		if _, err := must(model.Configure(nil)).Check(b.Context(), checker.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
