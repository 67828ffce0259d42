package mdd

import (
	"maps"
	"math/rand/v2"
	"testing"
)

const levels = 4

type vectors map[[levels]uint32]bool

func randomSet(f *Forest, random *rand.Rand) (set Node, same vectors) {
	same = vectors{}
	for range random.IntN(60) {
		v := [levels]uint32{random.Uint32N(3), random.Uint32N(40), random.Uint32N(2), random.Uint32N(3)}
		set, same[v] = f.Union(0, set, f.Single(v[:])), true
	}
	return set, same
}

func expect(t *testing.T, f *Forest, what string, got Node, want vectors) {
	t.Helper()
	rebuilt := Empty
	for v := range want {
		rebuilt = f.Union(0, rebuilt, f.Single(v[:]))
		if !f.Has(got, v[:]) {
			t.Fatalf("the %s lacks %v", what, v)
		}
	}
	if count := f.Count(got).Int64(); count != int64(len(want)) || rebuilt != got {
		t.Fatalf("the %s has %d vectors, want %d; it is node %d, and an equal set %d", what, count, len(want), got, rebuilt)
	}
}

func TestOperationsAgreeWithMapsAcrossCollections(t *testing.T) {
	f, random := New(levels, nil, 1<<12), rand.New(rand.NewPCG(1, 1))
	defer f.Close()
	for range 200 {
		a, inA := randomSet(f, random)
		b, inB := randomSet(f, random)
		f.Collect([]Node{a, b})
		union, minus, even := maps.Clone(inA), maps.Clone(inA), maps.Clone(inA)
		maps.Copy(union, inB)
		maps.DeleteFunc(minus, func(v [levels]uint32, _ bool) bool { return inB[v] })
		maps.DeleteFunc(even, func(v [levels]uint32, _ bool) bool { return v[1]%2 != 0 })
		expect(t, f, "union", f.Union(0, a, b), union)
		expect(t, f, "difference", f.Minus(a, b), minus)
		expect(t, f, "selection", f.Select(a, 1, func(value uint32) bool { return value%2 == 0 }), even)
	}
	if words := len(f.words.Items); words > 50_000 {
		t.Errorf("the forest has grown to %d words, so garbage is not reused", words)
	}
}

func TestSizeClassesFitTheirNodes(t *testing.T) {
	sizes := map[int]int{}
	for words := header + 1; words < 1<<31-1<<28; words += 1 + words/50 {
		class, size := classOf(words)
		if size < words || class >= classes || sizes[class] != 0 && sizes[class] != size {
			t.Fatalf("%d words get class %d and %d words; others of that class got %d", words, class, size, sizes[class])
		}
		sizes[class] = size
	}
}
