package tables

import (
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
)

// chase reads a field that depends on what it has read so far, and then two more in either order.
func chase(fields []uint64, swapped bool, note func(field int)) (sum uint64) {
	read := func(field int) uint64 {
		note(field)
		return fields[field]
	}
	for at := 0; at < 4; at += 1 + int(read(at)) {
		sum = 7*sum + read(at)
	}
	if swapped {
		return sum + 1000*read(5) + 100_000*read(4)
	}
	return sum + 100_000*read(4) + 1000*read(5)
}

func TestASharedTreeGivesWhatTheFunctionWould(t *testing.T) {
	const calls = 20_000
	space := NewSpace()
	var workers sync.WaitGroup
	var hits atomic.Int64 // of all, since one worker learns nothing while another is paused in the middle of learning
	for seed := range uint64(4) {
		workers.Go(func() {
			random, tree := rand.New(rand.NewPCG(seed, 1)), NewTree[uint64](space, "chase")
			for range calls {
				fields := make([]uint64, 6)
				for i := range fields {
					fields[i] = random.Uint64N(4)
				}
				want := chase(fields, false, func(int) {})
				if got := tree.Find(0, fields, nil); got != nil {
					hits.Add(1)
					if *got != want {
						t.Errorf("%v gives %d, want %d", fields, *got, want)
					}
					continue
				}
				trail := tree.Begin()
				tree.Learn(0, fields, nil, chase(fields, random.IntN(2) == 0, func(field int) { trail.Note(Source(field), uint32(fields[field])) }))
			}
		})
	}
	workers.Wait()
	if hits.Load() < calls/2 {
		t.Errorf("only %d calls were remembered", hits.Load())
	}
}

func TestATreeRestsWhenInputsNeverRecur(t *testing.T) {
	tree, rested := NewTree[bool](NewSpace(), "distinct"), 0
	const calls = 200_000
	for input := range uint64(calls) {
		if tree.Rests() {
			rested++
			continue
		}
		tree.Begin().Note(0, uint32(input))
		tree.Learn(0, []uint64{input}, nil, true)
	}
	if rested < calls*9/10 {
		t.Errorf("it rested for %d of %d calls", rested, calls)
	}
}
