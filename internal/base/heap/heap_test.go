package heap

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPopTakesTheLeast(t *testing.T) {
	random, h := rand.New(rand.NewPCG(1, 2)), New(cmp.Less[int])
	var sorted []int
	for step := 0; step < 2000 || len(sorted) > 0; step++ {
		if step < 2000 && (len(sorted) == 0 || random.IntN(5) < 3) {
			item := random.IntN(100)
			h.Push(item)
			sorted = append(sorted, item)
			slices.Sort(sorted)
			continue
		}
		if h.Len() != len(sorted) || h.First() != sorted[0] || h.Pop() != sorted[0] {
			t.Fatalf("at step %d the heap differs from %v", step, sorted)
		}
		sorted = sorted[1:]
	}
}
