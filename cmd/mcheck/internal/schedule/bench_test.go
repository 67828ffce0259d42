package schedule

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// A million operations of 100,000 transactions, scattered over 500,000 items.
func BenchmarkParseAndJudge(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	for range 1_000_000 {
		fmt.Fprintf(&text, "%c%d(x%d) ", "rw"[r.IntN(2)], r.IntN(100_000), r.IntN(500_000))
	}
	for b.Loop() {
		s, err := Parse(text.String())
		if err != nil {
			b.Fatal(err)
		}
		Judge(s)
	}
}
