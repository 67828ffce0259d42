package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"mcheck/checker/internal/mem"
)

type key [6]uint64

// twin keeps a set and a Go map in step.
type twin struct {
	*testing.T
	set      *Set
	numbered bool
	ids      map[key]uint64
	keys     []key
	bits     int
}

func newTwin(t *testing.T, numbered bool) *twin {
	pool := &mem.Pool{}
	t.Cleanup(pool.Close)
	return &twin{T: t, set: New(pool, numbered), numbered: numbered, ids: map[key]uint64{}}
}

func (w *twin) widen(bits int) {
	w.bits = bits
	w.set.Widen(bits, func(job func(int)) {
		for shard := range Shards {
			job(shard)
		}
	})
}

func (w *twin) visit(keys []key, request Result) {
	words := (w.bits + 63) / 64
	var records []uint64
	probes := make([]Probe, len(keys))
	for i, k := range keys {
		records = append(append(records, k[:words]...), 12345)
		probes[i] = (Probe{Hash: Hash(k[:words]), Index: uint32(i), Result: request})
		if words <= 2 {
			probes[i].High = k[1]
		}
	}
	w.set.Visit(probes, records, words+1)
	for i, p := range probes {
		id, known := w.ids[keys[i]]
		if want := map[bool]Result{true: Present, false: request}[known]; p.Result != want || known && w.numbered && p.High != id {
			w.Fatalf("at %d bits, key %x has result %d and ID %d; want %d and %d", w.bits, keys[i], p.Result, p.High, want, id)
		}
		if p.Result == Insert {
			w.ids[keys[i]], w.keys = p.High, append(w.keys, keys[i])
		}
	}
}

func (w *twin) verify() {
	w.visit(w.keys, Lookup)
	taken := map[uint64]bool{}
	for _, id := range w.ids {
		if w.numbered {
			if taken[id] {
				w.Fatalf("two keys have the ID %d", id)
			}
			taken[id] = true
		}
	}
}

// near returns old keys, and keys a bit away from one.
func (w *twin) near(r *rand.Rand, n int) []key {
	keys := make([]key, n)
	for i := range keys {
		if len(w.keys) > 0 {
			keys[i] = w.keys[r.IntN(len(w.keys))]
		}
		if bit := []int{r.IntN(w.bits), w.bits - 1}[r.IntN(2)]; r.IntN(4) > 0 {
			keys[i][bit/64] ^= 1 << (bit % 64)
		}
	}
	return keys
}

// colliding returns a key that has the hash of another, but not its last bit.
func (w *twin) colliding(k key) key {
	rest := func(k key) (rest uint64) {
		for _, word := range slices.Backward(k[1:]) {
			rest = mix(rest ^ word)
		}
		return rest
	}
	other := k
	other[(w.bits-1)/64] ^= 1 << ((w.bits - 1) % 64)
	other[0] ^= rest(k) ^ rest(other)
	if Hash(k[:]) != Hash(other[:]) {
		w.Fatal("the keys do not collide")
	}
	return other
}

func both(t *testing.T, test func(*twin)) {
	for _, numbered := range []bool{false, true} {
		t.Run(fmt.Sprint("numbered=", numbered), func(t *testing.T) { test(newTwin(t, numbered)) })
	}
}

func TestSetIsAMapThroughEveryChangeOfWidth(t *testing.T) {
	for _, widths := range [][]int{
		{1, 20, 64, 65, 72, 73, 81, 89, 97, 105, 113, 121, 128, 129, 192, 193, 384},
		{64, 128}, {64, 300}, {70, 130}, {200, 384},
	} {
		both(t, func(w *twin) {
			r := rand.New(rand.NewPCG(1, 2))
			for _, bits := range widths {
				w.widen(bits)
				for range 10 {
					w.visit(w.near(r, r.IntN(300)), Insert)
					w.visit(w.near(r, r.IntN(40)), Lookup)
				}
				for i := 0; bits > 64 && i < 50; i++ {
					twin := w.colliding(w.keys[r.IntN(len(w.keys))])
					w.visit([]key{twin}, Lookup)
					w.visit([]key{twin, twin}, Insert)
				}
				w.verify()
			}
		})
	}
}

// Keys that all fall in one shard take it through many sizes, and fill whole buckets.
func TestAShardKeepsItsKeysAsItGrows(t *testing.T) {
	both(t, func(w *twin) {
		r := rand.New(rand.NewPCG(3, 4))
		for _, bits := range []int{64, 100, 140} {
			w.widen(bits)
			var keys []key
			for len(keys) < 12_000 {
				k := key{r.Uint64()}
				k[(bits-1)/64] |= 1
				if Hash(k[:])>>(64-ShardBits) == 7 {
					keys = append(keys, k)
				}
			}
			w.visit(keys, Insert)
			w.verify()
		}
		w.set.Clear()
		clear(w.ids)
		w.visit(w.keys, Lookup)
	})
}

func TestHashIgnoresZeroWordsAtTheEnd(t *testing.T) {
	for _, k := range []key{{}, {1}, {0, 1}, {1<<64 - 1, 1 << 63}} {
		if h := Hash2(k[0], k[1]); h != Hash(k[:2]) || h != Hash(k[:]) || k[1] == 0 && h != Hash(k[:1]) {
			t.Errorf("the hashes of %x differ", k)
		}
	}
}
